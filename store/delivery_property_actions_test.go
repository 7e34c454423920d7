package store

import (
	"slices"

	"pgregory.net/rapid"

	"andon/internal/stream"
)

func (m *subscriptionModel) restart(*rapid.T) {
	mustOrPanic(0, m.Close())
	m.Store = mustOrPanic(Open(m.ctx, m.path, testPolicy()))
	m.inFlight = nil
}

func (m *subscriptionModel) resume(t *rapid.T) {
	m.resumeWith(rapid.Bool().Draw(t, "skip"))
}

func (m *subscriptionModel) resumeWith(skip bool) {
	fused := m.status().Halt == stream.HaltSkipFuse
	if !m.apply(stream.Resume(skip)) {
		return
	}
	if fused && !skip {
		stillDead := without(m.streak, without(m.streak, m.dead...)...)
		m.pending = slices.Concat(stillDead, m.pending)
		m.dead = without(m.dead, stillDead...)
		m.stale = true
	} else if !fused && skip && len(m.pending) > 0 {
		m.deadLetterNext()
		m.stale = true
	}
	m.resetFailures()
}

func (m *subscriptionModel) seek(t *rapid.T) {
	if len(m.matching) == 0 {
		t.Skip()
	}
	i := rapid.IntRange(0, len(m.matching)-1).Draw(t, "to")
	m.apply(stream.Seek(m.matching[i] - 1))
	m.givenUp = append(m.givenUp, without(m.pending, m.matching[i:]...)...)
	m.pending = slices.Clone(m.matching[i:])
	m.resetFailures()
	m.stale = true
}

func (m *subscriptionModel) pause(t *rapid.T) {
	m.apply(stream.Pause)
	if rapid.IntRange(0, 3).Draw(t, "stays") < 3 {
		m.resumeWith(false)
	}
}

func (m *subscriptionModel) changeURL(*rapid.T) {
	m.apply(stream.Edit(func(s *stream.Settings) error {
		s.URL += "/v"
		return nil
	}, false))
	m.strikes = 0
	m.stale = true
}

func (m *subscriptionModel) redriveOrDiscard(t *rapid.T) {
	if len(m.dead) == 0 {
		t.Skip()
	}
	one := DeadLetterSelection{EventIDs: []int64{rapid.SampledFrom(m.dead).Draw(t, "letter")}}
	if rapid.Bool().Draw(t, "discard") {
		mustOrPanic(m.Subscriptions.Discard(m.ctx, m.name, "ada", one))
		m.dead = without(m.dead, one.EventIDs...)
		m.givenUp = append(m.givenUp, one.EventIDs...)
	} else {
		mustOrPanic(m.Subscriptions.Redrive(m.ctx, m.name, one))
	}
}

// checkOutcomes compares what each event's page would say with what the model saw happen.
func (m *subscriptionModel) checkOutcomes(t *rapid.T) {
	sub := m.status().Subscription
	for _, e := range mustOrPanic(m.Events.List(m.ctx, EventFilter{Stream: m.name}, 0, 10_000)) {
		got := mustOrPanic(read(m.ctx, m.Store, func(v *view) (stream.Outcome, error) {
			delivery, _, err := v.delivery(sub, e)
			return delivery.Outcome, err
		}))
		want := []stream.Outcome{""}
		switch {
		case slices.Contains(m.dead, e.ID):
			want = []stream.Outcome{stream.OutcomeDeadLetter}
		case slices.Contains(m.pending, e.ID):
			want = []stream.Outcome{stream.OutcomeWaiting, stream.OutcomeFailing}
		case slices.Contains(m.accepted, e.ID):
			want = []stream.Outcome{stream.OutcomeDelivered}
		case slices.Contains(m.givenUp, e.ID):
			want = []stream.Outcome{stream.OutcomeDiscarded, stream.OutcomePassedOver}
		}
		if !slices.Contains(want, got) {
			t.Fatalf("event %d is %q, want one of %q", e.ID, got, want)
		}
	}
}
