package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/limit"
)

// handler serves an endpoint. huma fills In from the request's path, query, headers and body.
type handler[In, Out any] = func(context.Context, *In) (Out, error)

// route registers an endpoint that responds with status 200 and a JSON body.
// The id is its OpenAPI operation id, and the pattern is a method and a path, such as "GET /tasks".
func route[In, Out any](s *server, id, pattern, summary string, handle handler[In, Out]) {
	routeOperation(s, operation(id, pattern, summary), handle)
}

// routeCreated is like [route], but responds with status 201.
func routeCreated[In, Out any](s *server, id, pattern, summary string, handle handler[In, Out]) {
	op := operation(id, pattern, summary)
	op.DefaultStatus = http.StatusCreated
	routeOperation(s, op, handle)
}

// routeNoContent is like [route], but responds with status 204 and no body.
func routeNoContent[In any](s *server, id, pattern, summary string, handle func(context.Context, *In) error) {
	routeRaw(s, operation(id, pattern, summary), func(ctx context.Context, in *In) (*struct{}, error) {
		return nil, handle(ctx, in)
	})
}

// routeOperation is like [route], for an operation that the caller has described itself.
func routeOperation[In, Out any](s *server, op huma.Operation, handle handler[In, Out]) {
	routeRaw(s, op, func(ctx context.Context, in *In) (*withBody[Out], error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, err
		}
		return &withBody[Out]{Body: out}, nil
	})
}

// routeRaw registers an endpoint that sets its own status or headers, or that streams its body.
func routeRaw[In, Out any](s *server, op huma.Operation, handle handler[In, *Out]) {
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
		OperationID:     id,
		Method:          method,
		Path:            path,
		Summary:         summary,
		MaxBodyBytes:    int64(limit.Request),
		BodyReadTimeout: time.Minute,
	}
}
