package api

import (
	"context"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) attachmentRoutes() {
	route(s, "list-attachments", "GET /tasks/{id}/attachments",
		"List a card's attachments, oldest first", s.listAttachments)

	routeCreated(s, "attach", "POST /tasks/{id}/attachments", "Attach a file of up to 25 MiB", s.uploadAttachment)
	// The body is described only after the route is registered, because huma would otherwise read it into memory.
	s.huma.OpenAPI().Paths["/tasks/{id}/attachments"].Post.RequestBody = uploadBody()

	download := operation("download", "GET /attachments/{id}", "Download an attachment")
	download.Responses = streamedResponse("application/octet-stream", "The content of the file.")
	routeRaw(s, download, s.downloadAttachment)
}

// uploadBody describes a multipart form with one file.
func uploadBody() *huma.RequestBody {
	form := &huma.Schema{
		Type:       huma.TypeObject,
		Required:   []string{"file"},
		Properties: map[string]*huma.Schema{"file": {Type: huma.TypeString, Format: "binary"}},
	}
	return &huma.RequestBody{Content: map[string]*huma.MediaType{"multipart/form-data": {Schema: form}}}
}

func (s *server) listAttachments(ctx context.Context, in *cardListInput) (wire.Page[wire.Attachment], error) {
	attachments, err := s.store.Attachments.List(ctx, in.id(), in.Cursor, in.fetchLimit())
	if err != nil {
		return wire.Page[wire.Attachment]{}, err
	}
	key := func(a task.Attachment) int64 { return a.ID }
	return pageByKey(in.Paging, attachments, key, wire.FromAttachment), nil
}

type uploadInput struct {
	TaskIDParam
	request *http.Request
}

// Resolve is called by huma before the handler. It keeps the raw request, so that the file can be stored as it arrives.
func (in *uploadInput) Resolve(ctx huma.Context) []error {
	in.request, _ = humachi.Unwrap(ctx)
	return nil
}

func (s *server) uploadAttachment(ctx context.Context, in *uploadInput) (wire.Attachment, error) {
	file, err := UploadedFile(in.request)
	if err != nil {
		return wire.Attachment{}, err
	}
	attachment, err := s.store.Attachments.Add(ctx, in.id(), actorOf(ctx), file)
	if err != nil {
		return wire.Attachment{}, err
	}
	return wire.FromAttachment(attachment), nil
}

// IsUpload reports whether a request uploads a file, and so has a larger size limit than other requests.
func IsUpload(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/attachments")
}

// maxUploadBytes leaves room for the multipart form around a file of the largest size.
const maxUploadBytes = int64(limit.Attachment + limit.Note)

var errNoFile = fault.Field("file", "this takes a file in a multipart form, as `curl -F file=@report.pdf` sends it")

// UploadedFile returns the first file in a multipart form. Its content is read straight from the request's body.
func UploadedFile(r *http.Request) (store.File, error) {
	if r.ContentLength > maxUploadBytes {
		return store.File{}, limit.Attachment.ExceededError("the file")
	}
	r.Body = http.MaxBytesReader(nil, r.Body, maxUploadBytes)
	parts, err := r.MultipartReader()
	if err != nil {
		return store.File{}, errNoFile
	}
	for {
		part, err := parts.NextPart()
		if err != nil {
			return store.File{}, errNoFile
		}
		if part.FileName() != "" {
			return store.File{Name: part.FileName(), Content: part}, nil
		}
	}
}

type attachmentIDParam struct {
	ID int64 `path:"id"`
}

func (s *server) downloadAttachment(ctx context.Context, in *attachmentIDParam) (*huma.StreamResponse, error) {
	attachment, err := s.store.Attachments.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		_, w := humachi.Unwrap(out)
		ServeAttachment(ctx, w, s.store, attachment)
	}}, nil
}

// ServeAttachment writes an attachment as a download, so that no browser renders it as a page.
func ServeAttachment(ctx context.Context, w http.ResponseWriter, st *store.Store, a task.Attachment) {
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": a.Filename})
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(a.Size, 10))
	w.Header().Set("Content-Disposition", disposition)
	_ = st.Attachments.Copy(ctx, w, a) // If the copy fails, the client sees fewer bytes than Content-Length.
}
