package api

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/access"
	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/web/permit"
)

type runKey struct{}

// runOf returns the run whose worker sent the request.
func runOf(ctx context.Context) task.Run {
	run, _ := ctx.Value(runKey{}).(task.Run)
	return run
}

// actorOf returns the name of the token that sent the request.
func actorOf(ctx context.Context) string {
	return access.CallerOf(ctx).Name
}

// authenticate is the middleware that guards every endpoint. It runs before the body is read.
func (s *server) authenticate(request huma.Context, next func(huma.Context)) {
	token := access.BearerToken(request.Header("Authorization"))
	ctx, err := s.authorize(request.Context(), token, request.Operation())
	if err != nil {
		if fault.CodeOf(err) == fault.Unauthorized {
			request.SetHeader("WWW-Authenticate", "Bearer")
		}
		problem := problemFor(request.Context(), err)
		_ = huma.WriteErr(s.huma, request, problem.Status, problem.Detail)
		return
	}
	if id := request.Header(wire.RequestIDHeader); id != "" {
		// The key includes the token and the endpoint, so that reusing an id cannot fetch the saved result of
		// another caller or of another endpoint.
		key := strings.Join([]string{token, request.Method(), request.URL().Path, id}, " ")
		ctx = store.WithRequest(ctx, key)
	}
	next(huma.WithContext(request, ctx))
}

// authorize checks that the token may call the operation, and returns a context that identifies the caller.
func (s *server) authorize(ctx context.Context, token string, op *huma.Operation) (context.Context, error) {
	switch {
	case token == "":
		return nil, fault.New(fault.Unauthorized,
			"this needs a token: send the header Authorization: Bearer TOKEN, with the one in admin.token")
	case store.IsRunToken(token):
		return s.authorizeWorker(ctx, token, op)
	default:
		return s.authorizeUser(ctx, token, op)
	}
}

// authorizeWorker lets a run's token call the worker tools, and nothing else.
func (s *server) authorizeWorker(ctx context.Context, token string, op *huma.Operation) (context.Context, error) {
	run, err := s.store.Runs.ByToken(ctx, token)
	if err != nil {
		return nil, err
	}
	if !isWorkerTool(op) {
		return nil, fault.New(fault.Forbidden, "a run token only reaches its own card's tools: use `andon worker VERB`")
	}
	return context.WithValue(ctx, runKey{}, run), nil
}

// authorizeUser lets a named token call what its role allows. No role may call the worker tools.
func (s *server) authorizeUser(ctx context.Context, token string, op *huma.Operation) (context.Context, error) {
	caller, err := s.store.Tokens.Identify(ctx, token)
	if err != nil {
		return nil, err
	}
	if isWorkerTool(op) {
		return nil, fault.New(fault.Forbidden, "worker tools need the ANDON_RUN_TOKEN of a run")
	}
	if err := caller.Check(requiredPermission(op)); err != nil {
		return nil, err
	}
	return access.WithCaller(ctx, caller), nil
}

func isWorkerTool(op *huma.Operation) bool {
	return strings.HasPrefix(op.Path, "/worker/")
}

// responses lists the operations, other than actions on cards, that a responder's buttons stand for.
var responses = []string{
	"retry-cause", "promote-cause", "retry-base", "unlink", "resume-board", "resume-profile", "resume-schedule",
	"run-schedule", "resume-subscription", "redrive", "dismiss-watchdog", "reload", "backup", "gc", "doctor",
}

// requiredPermission defaults to an operator's permission, so that a new endpoint that writes is guarded.
func requiredPermission(op *huma.Operation) access.Permission {
	if action, err := cardspec.FindAction(op.OperationID); err == nil && op.Method == http.MethodPost {
		return permit.ForAction(action)
	}
	switch {
	case op.OperationID == "append":
		return access.Emit
	case slices.Contains(responses, op.OperationID):
		return access.Respond
	case op.Method == http.MethodGet && !isAboutAccess(op):
		return access.Read
	default:
		return access.Operate
	}
}

// isAboutAccess reports whether an operation deals with who may use the board, which only operators may read.
func isAboutAccess(op *huma.Operation) bool {
	resource := strings.Split(op.Path, "/")[1]
	return resource == "tokens" || resource == "invitations" || resource == "sign-ins"
}
