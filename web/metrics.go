package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
	"andon/web/api"
)

// metrics takes a viewer's token or a sign-in. It keeps nothing: each scrape reads the store, so restarts reset no count.
func (s *site) metrics(w http.ResponseWriter, r *http.Request) {
	var figures scrape
	err := s.admitScraper(r)
	if err == nil {
		err = cmp.Or(figures.readCards(r.Context(), s.store), figures.readHandlers(r.Context(), s.store))
	}
	if fault.CodeOf(err) == fault.Unauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if err != nil {
		http.Error(w, err.Error(), fault.CodeOf(err).Status())
		return
	}
	figures.gauge("outages", "Problems that stop the whole server.", len(health.Outages(s.store.WriteError(), s.host.DispatcherStatus())))
	registry := prometheus.NewRegistry()
	registry.MustRegister(figures, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}

func (s *site) admitScraper(r *http.Request) error {
	caller, err := s.store.Tokens.SignedIn(r.Context(), s.signInSecret(r))
	switch token := api.BearerToken(r.Header.Get("Authorization")); {
	case store.IsRunToken(token):
		return fault.New(fault.Forbidden, "a run token only reaches its own card's tools")
	case token != "":
		caller, err = s.store.Tokens.Identify(r.Context(), token)
	case fault.CodeOf(err) == fault.Unauthorized:
		return fault.New(fault.Unauthorized, "send the header Authorization: Bearer TOKEN, with one from `andon token create NAME --role viewer`")
	}
	return cmp.Or(err, caller.Check(access.Read))
}

// scrape is the figures of one moment.
type scrape []prometheus.Metric

func (scrape) Describe(chan<- *prometheus.Desc) {}

func (s scrape) Collect(out chan<- prometheus.Metric) {
	for _, metric := range s {
		out <- metric
	}
}

// add takes its labels as name, value, name, value.
func (s *scrape) add(kind prometheus.ValueType, name, help string, value int, labels ...string) {
	named := prometheus.Labels{}
	for pair := range slices.Chunk(labels, 2) {
		named[pair[0]] = pair[1]
	}
	*s = append(*s, prometheus.MustNewConstMetric(prometheus.NewDesc("andon_"+name, help, nil, named), kind, float64(value)))
}

func (s *scrape) gauge(name, help string, value int, labels ...string) {
	s.add(prometheus.GaugeValue, name, help, value, labels...)
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (s *scrape) readCards(ctx context.Context, st *store.Store) error {
	stats, statsErr := st.Tasks.Stats(ctx)
	for status, n := range stats.ByStatus {
		s.gauge("cards", "Cards, by status.", n, "status", string(status))
	}
	totals, totalsErr := st.Runs.Totals(ctx)
	for _, t := range totals {
		s.add(prometheus.CounterValue, "runs_total", "Closed runs, by profile and outcome.", t.Runs, "profile", t.Profile, "outcome", string(t.Outcome))
	}
	tally, tallyErr := st.Overview(ctx)
	s.gauge("attention_items", "Things that need a person.", tally.AttentionItems)
	s.gauge("board_paused", "1 while the board is paused.", oneIf(tally.Board.PausedBy != ""))
	return cmp.Or(statsErr, totalsErr, tallyErr)
}

func (s *scrape) readHandlers(ctx context.Context, st *store.Store) error {
	profiles, profilesErr := st.Profiles.List(ctx)
	for _, p := range profiles {
		for _, state := range []task.ProfileState{task.Active, task.Held, task.Halted, task.Paused} {
			s.gauge("profile_state", "1 for the state that a profile is in.", oneIf(p.State == state), "profile", p.Profile, "state", string(state))
		}
	}
	subs, subsErr := st.Subscriptions.List(ctx)
	for _, sub := range subs {
		s.gauge("subscription_lag", "Events that wait, up to 10,000.", sub.Lag, "subscription", sub.Name)
		s.gauge("subscription_dead_letters", "Events that were set aside.", sub.DeadLetters, "subscription", sub.Name)
		for _, state := range []stream.State{stream.Active, stream.Retrying, stream.Halted, stream.Paused} {
			s.gauge("subscription_state", "1 for the state that a subscription is in.", oneIf(sub.State() == state), "subscription", sub.Name, "state", string(state))
		}
	}
	return cmp.Or(profilesErr, subsErr)
}
