package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/limit"
)

// reply is a response that has only a body.
type reply[T any] struct {
	Body T
}

// route registers an endpoint that answers with a body.
func route[In, Out any](s *server, id, pattern, summary string, handle func(context.Context, *In) (Out, error)) {
	routeWith(s, http.StatusOK, id, pattern, summary, handle)
}

// routeWith is route with another status for success.
func routeWith[In, Out any](s *server, status int, id, pattern, summary string, handle func(context.Context, *In) (Out, error)) {
	op := operation(id, pattern, summary)
	op.DefaultStatus = status
	routeOperation(s, op, handle)
}

// routeOperation is route for an operation that the caller has described itself.
func routeOperation[In, Out any](s *server, op huma.Operation, handle func(context.Context, *In) (Out, error)) {
	routeRaw(s, op, func(ctx context.Context, in *In) (*reply[Out], error) {
		out, err := handle(ctx, in)
		return &reply[Out]{Body: out}, err
	})
}

// routeRaw registers an endpoint that sets its own status, headers or stream.
func routeRaw[In, Out any](s *server, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	huma.Register(s.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problemFor(ctx, err)
		}
		return out, nil
	})
}

// operation describes an endpoint, from a pattern such as "GET /tasks".
func operation(id, pattern, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	return huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary,
		MaxBodyBytes: int64(limit.Request), BodyReadTimeout: time.Minute,
	}
}

// withBody is an input that has only a body.
type withBody[T any] struct {
	Body T
}

// none is the body of an action that takes nothing.
type none struct{}

// NamePath is the subscription, watchdog, stream or profile that a path names.
type NamePath struct {
	Name string `path:"name"`
}

type namedInput[T any] struct {
	NamePath
	Body T
}
