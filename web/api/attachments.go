package api

import (
	"context"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) attachmentRoutes() {
	route(s, "list-attachments", "GET /tasks/{id}/attachments", "List a card's attachments, oldest first", s.listAttachments)

	routeWith(s, http.StatusCreated, "attach", "POST /tasks/{id}/attachments", "Attach a file of up to 25 MiB", s.attach)
	form := &huma.Schema{Type: huma.TypeObject, Required: []string{"file"}, Properties: map[string]*huma.Schema{"file": {Type: huma.TypeString, Format: "binary"}}}
	s.huma.OpenAPI().Paths["/tasks/{id}/attachments"].Post.RequestBody = &huma.RequestBody{
		Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: form}},
	}

	download := operation("download", "GET /attachments/{id}", "Download an attachment")
	download.Responses = streamOf("application/octet-stream", "Its content.")
	routeRaw(s, download, s.download)
}

func (s *server) listAttachments(ctx context.Context, in *taskListQuery) (wire.Page[wire.Attachment], error) {
	list, err := s.store.Attachments.List(ctx, in.id(), in.Cursor, in.toFetch())
	return pageOf(in.Paging, list, func(a task.Attachment) int64 { return a.ID }, wire.FromAttachment), err
}

type uploadInput struct {
	TaskPath
	request *http.Request
}

// Resolve hands over the request, so that its body is stored as it arrives.
func (in *uploadInput) Resolve(ctx huma.Context) []error {
	in.request, _ = humachi.Unwrap(ctx)
	return nil
}

func (s *server) attach(ctx context.Context, in *uploadInput) (wire.Attachment, error) {
	file, err := Upload(in.request)
	if err != nil {
		return wire.Attachment{}, err
	}
	a, err := s.store.Attachments.Add(ctx, in.id(), access.CallerOf(ctx).Name, file)
	return wire.FromAttachment(a), err
}

// IsUpload reports whether a request brings a file, and so has a larger limit than others.
func IsUpload(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/attachments")
}

// Upload finds the file in a form.
func Upload(r *http.Request) (store.File, error) {
	const most = int64(limit.Attachment + limit.Note) // with the form around it
	if r.ContentLength > most {
		return store.File{}, limit.Attachment.Exceeded("the file")
	}
	r.Body = http.MaxBytesReader(nil, r.Body, most)
	parts, err := r.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil && part.FileName() != "" {
			return store.File{Name: part.FileName(), Content: part}, nil
		}
	}
	return store.File{}, fault.Field("file", "this takes a file in a multipart form, as `curl -F file=@report.pdf` sends it")
}

type attachmentPath struct {
	ID int64 `path:"id"`
}

func (s *server) download(ctx context.Context, in *attachmentPath) (*huma.StreamResponse, error) {
	a, err := s.store.Attachments.Get(ctx, in.ID)
	return &huma.StreamResponse{Body: func(out huma.Context) {
		_, w := humachi.Unwrap(out)
		Download(ctx, w, s.store, a)
	}}, err
}

// Download serves an attachment so that no browser shows it as a page.
func Download(ctx context.Context, w http.ResponseWriter, s *store.Store, a task.Attachment) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(a.Size, 10))
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.Filename}))
	_ = s.Attachments.Copy(ctx, w, a) // the length shows that it broke off
}
