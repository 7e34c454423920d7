package api

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// caller is who made a request: a named token, or the worker of a run.
type caller struct {
	name string
	run  task.Run
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// authenticate guards every endpoint, before its body is read.
func (s *server) authenticate(request huma.Context, next func(huma.Context)) {
	ctx := request.Context()
	scheme, token, _ := strings.Cut(request.Header("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	who, err := s.identify(ctx, strings.TrimSpace(token), strings.HasPrefix(request.Operation().Path, "/worker/"))
	if err != nil {
		if fault.CodeOf(err) == fault.Unauthorized {
			request.SetHeader("WWW-Authenticate", "Bearer")
		}
		p := problemFor(ctx, err)
		_ = huma.WriteErr(s.huma, request, p.Status, p.Detail)
		return
	}
	if id := request.Header(wire.RequestIDHeader); id != "" {
		// One caller's id for one endpoint can never fetch another's result.
		ctx = store.WithRequest(ctx, strings.Join([]string{token, request.Method(), request.URL().Path, id}, " "))
	}
	next(huma.WithContext(request, context.WithValue(ctx, callerKey{}, who)))
}

// identify lets workers use their tools and nothing else, and nobody else use those.
func (s *server) identify(ctx context.Context, token string, workerTool bool) (who caller, err error) {
	isWorker := store.IsRunToken(token)
	switch {
	case token == "":
		err = fault.New(fault.Unauthorized, "this needs a token: send the header Authorization: Bearer TOKEN, with the one in admin.token")
	case isWorker:
		who.run, err = s.store.Runs.ByToken(ctx, token)
	default:
		who.name, err = s.store.Tokens.Name(ctx, token)
	}
	switch {
	case err != nil || isWorker == workerTool:
		return who, err
	case isWorker:
		return who, fault.New(fault.Forbidden, "a run token only reaches its own card's tools: use `andon worker VERB`")
	default:
		return who, fault.New(fault.Forbidden, "worker tools need the ANDON_RUN_TOKEN of a run")
	}
}
