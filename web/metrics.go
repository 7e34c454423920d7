package web

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/store"
)

// metrics serves Prometheus metrics. Each scrape reads them from the store, so a restart resets no counter.
func (s *server) metrics(w http.ResponseWriter, r *http.Request) {
	if err := s.authorizeMetrics(r); err != nil {
		writeTextError(w, err)
		return
	}
	metrics, err := s.readMetrics(r.Context())
	if err != nil {
		writeTextError(w, err)
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		metrics,
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}

func writeTextError(w http.ResponseWriter, err error) {
	code := fault.CodeOf(err)
	if code == fault.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	http.Error(w, err.Error(), code.HTTPStatus())
}

func (s *server) authorizeMetrics(r *http.Request) error {
	caller, err := s.metricsCaller(r)
	if err != nil {
		return err
	}
	return caller.Check(access.Read)
}

// metricsCaller identifies the caller by a bearer token, or by the sign-in cookie if there is no token.
func (s *server) metricsCaller(r *http.Request) (access.Caller, error) {
	token := access.BearerToken(r.Header.Get("Authorization"))
	if store.IsRunToken(token) {
		return access.Caller{}, fault.New(fault.Forbidden, "a run token only reaches its own card's tools")
	}
	if token != "" {
		return s.store.Tokens.Identify(r.Context(), token)
	}
	caller, err := s.signedInCaller(r)
	if fault.CodeOf(err) == fault.Unauthorized {
		return access.Caller{}, fault.New(fault.Unauthorized,
			"send the header Authorization: Bearer TOKEN, with one from `andon token create NAME --role viewer`")
	}
	return caller, err
}

func (s *server) readMetrics(ctx context.Context) (*metricSet, error) {
	m := &metricSet{}
	if err := m.addBoard(ctx, s.store); err != nil {
		return nil, err
	}
	if err := m.addProfiles(ctx, s.store); err != nil {
		return nil, err
	}
	if err := m.addBases(ctx, s.store); err != nil {
		return nil, err
	}
	if err := m.addSubscriptions(ctx, s.store); err != nil {
		return nil, err
	}
	m.gauge("outages", "Problems that stop the whole server.", len(s.outages()), nil)
	return m, nil
}
