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

func problemFor(ctx context.Context, err error) *Problem {
	code := fault.CodeOf(err)
	if code == fault.Internal && ctx.Err() == nil {
		slog.Error("a request failed", "error", err)
	}
	return newProblem(code.Status(), err.Error())
}

func refuse(status int, detail string) http.HandlerFunc {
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

// validationProblem words huma's own refusals like Andon's: the cause is in the detail, and the input is not echoed.
func validationProblem(status int, message string, errs ...error) huma.StatusError {
	var causes []string
	for _, err := range errs[:min(len(errs), 5)] {
		detail, ok := errors.AsType[*huma.ErrorDetail](err)
		switch {
		case !ok:
			causes = append(causes, err.Error())
		case detail.Location == "body" || detail.Location == "":
			causes = append(causes, detail.Message)
		default:
			_, field, _ := strings.Cut(detail.Location, ".")
			causes = append(causes, text.Truncate(field, 80)+": "+detail.Message)
		}
	}
	if len(causes) > 0 {
		message = strings.Join(causes, "; ")
	}
	switch status {
	case http.StatusBadRequest:
		status = http.StatusUnprocessableEntity
	case http.StatusRequestEntityTooLarge:
		message = limit.Request.Exceeded("the request").Error()
	}
	return newProblem(status, message)
}
