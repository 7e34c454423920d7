package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

type runKey struct{}

// runOf returns the run whose worker has made a request.
func runOf(ctx context.Context) task.Run {
	run, _ := ctx.Value(runKey{}).(task.Run)
	return run
}

// BearerToken reads the value of an Authorization header.
func BearerToken(header string) string {
	scheme, token, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// needOf makes every endpoint an operator's, but for those that only read and the one that appends.
func needOf(op *huma.Operation) access.Permission {
	switch {
	case op.OperationID == "append":
		return access.Emit
	case op.Method == http.MethodGet && op.Path != "/tokens":
		return access.Read
	default:
		return access.Operate
	}
}

// authenticate guards every endpoint, before its body is read.
func (s *server) authenticate(request huma.Context, next func(huma.Context)) {
	token := BearerToken(request.Header("Authorization"))
	ctx, err := s.identify(request.Context(), token, request.Operation())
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
	next(huma.WithContext(request, ctx))
}

// identify lets workers use their tools and nothing else, and nobody else use those.
func (s *server) identify(ctx context.Context, token string, op *huma.Operation) (context.Context, error) {
	workerTool := strings.HasPrefix(op.Path, "/worker/")
	if token == "" {
		return ctx, fault.New(fault.Unauthorized, "this needs a token: send the header Authorization: Bearer TOKEN, with the one in admin.token")
	}
	if store.IsRunToken(token) {
		run, err := s.store.Runs.ByToken(ctx, token)
		if err == nil && !workerTool {
			err = fault.New(fault.Forbidden, "a run token only reaches its own card's tools: use `andon worker VERB`")
		}
		return context.WithValue(ctx, runKey{}, run), err
	}
	caller, err := s.store.Tokens.Identify(ctx, token)
	if err == nil && workerTool {
		err = fault.New(fault.Forbidden, "worker tools need the ANDON_RUN_TOKEN of a run")
	}
	return access.WithCaller(ctx, caller), cmp.Or(err, caller.Check(needOf(op)))
}
