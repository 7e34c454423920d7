package web

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// metricSet is a [prometheus.Collector] that holds the values of one scrape.
type metricSet struct {
	metrics []prometheus.Metric
}

// Describe sends nothing, which tells the registry to accept whatever metrics Collect sends.
func (*metricSet) Describe(chan<- *prometheus.Desc) {}

// Collect sends the metrics that have been added.
func (m *metricSet) Collect(out chan<- prometheus.Metric) {
	for _, metric := range m.metrics {
		out <- metric
	}
}

func (m *metricSet) add(kind prometheus.ValueType, name, help string, value int, labels prometheus.Labels) {
	desc := prometheus.NewDesc("andon_"+name, help, nil, labels)
	m.metrics = append(m.metrics, prometheus.MustNewConstMetric(desc, kind, float64(value)))
}

func (m *metricSet) gauge(name, help string, value int, labels prometheus.Labels) {
	m.add(prometheus.GaugeValue, name, help, value, labels)
}

func (m *metricSet) addBoard(ctx context.Context, st *store.Store) error {
	stats, err := st.Tasks.Stats(ctx)
	if err != nil {
		return err
	}
	for status, count := range stats.ByStatus {
		m.gauge("cards", "Cards, by status.", count, prometheus.Labels{"status": string(status)})
	}

	totals, err := st.Runs.Totals(ctx)
	if err != nil {
		return err
	}
	for _, total := range totals {
		labels := prometheus.Labels{"profile": total.Profile, "outcome": string(total.Outcome)}
		m.add(prometheus.CounterValue, "runs_total", "Closed runs, by profile and outcome.", total.Runs, labels)
	}

	overview, err := st.Overview(ctx)
	if err != nil {
		return err
	}
	m.gauge("attention_items", "Items that need a person.", overview.AttentionItems, nil)
	m.gauge("board_paused", "1 while the board is paused.", boolToInt(overview.Board.PausedBy != ""), nil)
	return nil
}

func (m *metricSet) addProfiles(ctx context.Context, st *store.Store) error {
	profiles, err := st.Profiles.List(ctx)
	if err != nil {
		return err
	}
	for _, profile := range profiles {
		for _, state := range []task.ProfileState{task.Active, task.Held, task.Halted, task.Paused} {
			labels := prometheus.Labels{"profile": profile.Profile, "state": string(state)}
			m.gauge("profile_state", "1 for the state that a profile is in.", boolToInt(profile.State == state), labels)
		}
	}
	return nil
}

func (m *metricSet) addBases(ctx context.Context, st *store.Store) error {
	bases, err := st.Bases.List(ctx)
	if err != nil {
		return err
	}
	for _, base := range bases {
		labels := prometheus.Labels{
			"base":    string(base.ID),
			"branch":  text.SingleLine(base.Trouble.Branch),
			"trouble": string(base.Trouble.Kind),
		}
		m.gauge("base_waiting_cards", "Cards that wait for a base in which they cannot land.", base.Waiting, labels)
	}
	return nil
}

func (m *metricSet) addSubscriptions(ctx context.Context, st *store.Store) error {
	subs, err := st.Subscriptions.List(ctx)
	if err != nil {
		return err
	}
	for _, sub := range subs {
		labels := prometheus.Labels{"subscription": sub.Name}
		m.gauge("subscription_lag", "Events that are waiting for delivery, counted up to 10,000.", sub.Lag, labels)
		m.gauge("subscription_dead_letters", "Events that were skipped.", sub.DeadLetters, labels)
		for _, state := range []stream.State{stream.Active, stream.Retrying, stream.Halted, stream.Paused} {
			labels := prometheus.Labels{"subscription": sub.Name, "state": string(state)}
			value := boolToInt(sub.State() == state)
			m.gauge("subscription_state", "1 for the state that a subscription is in.", value, labels)
		}
	}
	return nil
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
