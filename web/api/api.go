// Package api serves the JSON endpoints, and describes them with OpenAPI.
// It is the only package that knows huma.
package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// Host is what the endpoints need of the running server, beyond its store.
type Host interface {
	Pulse() health.Pulse
	Reload() error
	// BackupError says why the last daily backup failed, or is "" if it did not.
	BackupError() string
	// Collect removes the folders of cards that finished before a time.
	Collect(ctx context.Context, before time.Time, dryRun bool) (wire.Collected, error)
	// Test sends a made-up event to a subscription.
	Test(ctx context.Context, subscription, actor string) (stream.Call, error)
	// URL is where people reach the server.
	URL() string
	// Stopping is closed when the server starts to shut down, which ends the streams.
	Stopping() <-chan struct{}
}

type server struct {
	huma  huma.API
	store *store.Store
	home  config.Home
	host  Host
}

// New returns the handler for the paths under [wire.Prefix], without that prefix.
func New(s *store.Store, home config.Home, host Host) http.Handler {
	router := chi.NewRouter()
	router.Use(treatBodiesAsJSON)
	router.NotFound(refuse(http.StatusNotFound, "there is no such endpoint: openapi.json lists them"))
	router.MethodNotAllowed(refuse(http.StatusMethodNotAllowed, "this endpoint does not take that method: openapi.json lists them"))

	api := &server{huma: humachi.New(router, humaConfig()), store: s, home: home, host: host}
	api.huma.UseMiddleware(api.authenticate)
	api.taskRoutes()
	api.actionRoutes()
	api.attachmentRoutes()
	api.runRoutes()
	api.profileRoutes()
	api.eventRoutes()
	api.subscriptionRoutes()
	api.watchdogRoutes()
	api.workerRoutes()
	api.serverRoutes()
	api.tokenRoutes()
	api.dataRoutes()
	api.importRoutes()
	schemas := api.huma.OpenAPI().Components.Schemas.Map()
	schemas["Task"].Properties["status"].Enum = enum(task.Statuses)
	schemas["Run"].Properties["outcome"].Enum = append(append(enum(task.Outcomes), enum(task.ImportedOutcomes)...), nil)
	return router
}

func humaConfig() huma.Config {
	c := huma.DefaultConfig("Andon", "1")
	c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", nil // no page from a CDN, and no $schema links
	c.RejectUnknownQueryParameters = true
	c.Servers = []*huma.Server{{URL: wire.Prefix}}
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	c.Security = []map[string][]string{{"token": {}}}

	format := huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshal}
	c.Formats = map[string]huma.Format{"application/json": format, "json": format}

	describeClearable[string](c)
	describeClearable[int](c)
	describeClearable[float64](c)
	describeClearable[bool](c)
	describeClearable[wire.Unix](c)
	describeClearable[int64](c)
	describeClearable[[]string](c)
	describeClearable[map[string]string](c)
	describeClearable[stream.OnFailure](c)
	describeClearable[stream.Format](c)
	return c
}

func enum[T ~string](words []T) []any {
	return wire.List(words, func(word T) any { return string(word) })
}

func describeClearable[T any](c huma.Config) {
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[wire.Clearable[T]](), reflect.TypeFor[*T]())
}

func unmarshal(data []byte, into any) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if err := limit.CheckNesting("the JSON", data); err != nil {
		return err
	}
	if !utf8.Valid(data) {
		return errors.New("the JSON is not UTF-8 text")
	}
	if _, forSchema := into.(*any); forSchema && json.Valid(data) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber() // a payload may hold a number that no float does
		return decoder.Decode(into)
	}
	err := json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // the schema has caught all other types
		return fmt.Errorf("%s must be a plain whole number, not the %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	} else if err != nil {
		return fmt.Errorf("the JSON is broken: %w", err)
	}
	return nil
}

// treatBodiesAsJSON lets `curl -d` work. Only a bearer token gets in, so a forged form gains nothing.
func treatBodiesAsJSON(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsUpload(r) {
			r.Header.Set("Content-Type", "application/json")
		}
		next.ServeHTTP(w, r)
	})
}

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
