package api

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
	"andon/internal/wire"
)

// Problem is [wire.Problem] as huma sends it.
type Problem struct{ wire.Problem }

// GetStatus gives huma the HTTP status.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType gives huma the media type.
func (p *Problem) ContentType(string) string { return "application/problem+json" }

func newProblem(status int, detail string) *Problem {
	return &Problem{wire.Problem{Title: http.StatusText(status), Status: status, Detail: detail}}
}

// problemFor converts a handler's error. It logs an unexpected one, unless the client has disconnected.
func problemFor(ctx context.Context, err error) *Problem {
	code := fault.CodeOf(err)
	if code == fault.Internal && ctx.Err() == nil {
		slog.Error("a request failed", "error", err)
	}
	return newProblem(code.HTTPStatus(), err.Error())
}

// problemHandler responds to every request with the same problem.
func problemHandler(status int, detail string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		p := newProblem(status, detail)
		w.Header().Set("Content-Type", p.ContentType(""))
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(p)
	}
}

// huma is configured through package variables.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = validationProblem
}

// maxValidationErrors is how many of a request's validation errors are reported.
const maxValidationErrors = 5

// validationProblem formats huma's own errors like Andon's: the detail has the reasons, and the input is not echoed.
func validationProblem(status int, message string, errs ...error) huma.StatusError {
	if len(errs) > 0 {
		reported := errs[:min(len(errs), maxValidationErrors)]
		message = strings.Join(wire.ConvertAll(reported, describeValidationError), "; ")
	}
	switch status {
	case http.StatusBadRequest:
		status = http.StatusUnprocessableEntity
	case http.StatusRequestEntityTooLarge:
		message = limit.Request.ExceededError("the request").Error()
	}
	return newProblem(status, message)
}

// describeValidationError returns huma's message, after the name of the field that it is about.
func describeValidationError(err error) string {
	detail, ok := errors.AsType[*huma.ErrorDetail](err)
	if !ok {
		return err.Error()
	}
	if detail.Location == "body" || detail.Location == "" {
		return detail.Message
	}
	_, field, _ := strings.Cut(detail.Location, ".") // A location looks like "body.title" or "query.limit".
	return text.Truncate(field, 80) + ": " + detail.Message
}
