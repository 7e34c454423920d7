package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/hook"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) hookRoutes() {
	route(s, "list-hooks", "GET /hooks", "List hooks, with what they have received and refused", s.listHooks)
}

func (s *server) listHooks(ctx context.Context, in *Paging) (wire.Page[wire.Hook], error) {
	hooks, err := s.store.Hooks.List(ctx)
	if err != nil {
		return wire.Page[wire.Hook]{}, err
	}
	convert := func(h stream.HookStatus) wire.Hook { return wire.FromHook(h, s.host.URL()) }
	return pageByOffset(*in, hooks, convert), nil
}

// HookHandler takes the deliveries to the hook that the route's parameter "name" names.
// It accepts no cookie and no token of Andon's: the hook's own secret is the only way in.
func HookHandler(st *store.Store) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := strings.ToLower(chi.URLParam(r, "name"))
		h, exists := st.Policy().Hooks[name]
		if !exists {
			problemHandler(http.StatusNotFound, "there is no such hook in config.yaml")(w, r)
			return
		}
		received, err := receive(w, r, st, name, h)
		if err != nil {
			problem := problemFor(r.Context(), err)
			if err := st.Hooks.CountRefusal(context.WithoutCancel(r.Context()), name, problem.Detail); err != nil {
				slog.Error("a hook's refusal was not counted", "hook", name, "error", err)
			}
			problemHandler(problem.Status, problem.Detail)(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(wire.Received(received)) // A sender that has gone will try again, or not care.
	}
}

func receive(
	w http.ResponseWriter, r *http.Request, st *store.Store, name string, h task.Hook,
) (store.Received, error) {
	endpoint, err := hook.Open(name, h, os.Getenv)
	if err != nil {
		return store.Received{}, err
	}
	body, err := readDelivery(w, r)
	if err != nil {
		return store.Received{}, err
	}
	event, err := endpoint.Accept(hook.Delivery{Header: r.Header, Body: body})
	if err != nil {
		return store.Received{}, err
	}
	// A forge sends each event only once, so it is stored even if the forge has stopped waiting for the answer.
	return st.Hooks.Receive(context.WithoutCancel(r.Context()), name, h.Stream, event)
}

// readDelivery reads none of a body that is declared too large, and no more than the limit of any other.
func readDelivery(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > int64(limit.Body) {
		w.Header().Set("Connection", "close") // Otherwise net/http would read on before it answers.
		return nil, limit.Body.ExceededError("the body")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limit.Body)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, limit.Body.ExceededError("the body")
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "the body did not arrive whole")
	}
	return body, nil
}
