package stream

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// The tests of the delivery policy use these replies.
var (
	accepted    = Reply{Code: 200}
	rejected    = Reply{Code: 500, Body: []byte("boom")}
	unavailable = Reply{Code: 503}
	gone        = Reply{Code: 410}
	timedOut    = Reply{Failure: "timed out", TimedOut: true}
)

// testSub applies actions to one subscription and keeps the results, as the store would.
type testSub struct {
	Subscription
	t            *testing.T
	now          time.Time
	jitter       float64
	log          LogState
	systemEvents []SystemEvent
	deadLetters  []int64
}

// webhookSettings returns valid settings for a webhook.
func webhookSettings() Settings {
	s := DefaultSettings()
	s.Streams = []string{"orders"}
	s.URL = "http://127.0.0.1:8080/hook"
	return s
}

func newTestSub(t *testing.T, onFailure OnFailure) *testSub {
	t.Helper()
	sub := &testSub{t: t, now: epoch, jitter: 0.5, log: LogState{Head: 100, Receivers: []string{"archive"}}}
	settings := webhookSettings()
	settings.OnFailingEvent = onFailure
	return sub.do(Subscribe("billing", settings, StartBeginning, "whsec_first", "marker"))
}

// try applies an action, and keeps its effects only if it succeeds.
func (sub *testSub) try(action Action) error {
	c := &Change{Sub: sub.Subscription, Actor: "ada", Now: sub.now, Jitter: sub.jitter, Log: sub.log}
	if err := action(c); err != nil {
		return err
	}
	sub.Subscription = c.Sub
	sub.systemEvents = append(sub.systemEvents, c.SystemEvents...)
	sub.deadLetters = slices.DeleteFunc(sub.deadLetters, func(id int64) bool {
		return slices.Contains(c.RemovedDeadLetters, id)
	})
	for _, letter := range c.NewDeadLetters {
		sub.deadLetters = append(sub.deadLetters, letter.Event.ID)
	}
	return nil
}

// do applies an action, and fails the test if it returns an error.
func (sub *testSub) do(action Action) *testSub {
	sub.t.Helper()
	if err := sub.try(action); err != nil {
		sub.t.Fatal(err)
	}
	return sub
}

func (sub *testSub) edit(change func(*Settings)) *testSub {
	sub.t.Helper()
	return sub.do(editing(change))
}

// editing is Edit for a change that cannot fail.
func editing(change func(*Settings)) Action {
	return Edit(func(s *Settings) error {
		change(s)
		return nil
	}, false)
}

func (sub *testSub) batch(ids ...int64) Batch {
	b := Batch{Sub: sub.Subscription}
	for _, id := range ids {
		b.Events = append(b.Events, Event{ID: id, Stream: "orders", Kind: "paid"})
	}
	return b
}

func (sub *testSub) applyReply(b Batch, r Reply) {
	sub.t.Helper()
	sub.do(RecordCall(b, NewCall(b, r, nil, sub.now, sub.now)))
}

// call makes n calls that each send the events with these ids, and each get the same reply.
func (sub *testSub) call(n int, r Reply, ids ...int64) *testSub {
	sub.t.Helper()
	for range n {
		sub.applyReply(sub.batch(ids...), r)
	}
	return sub
}

// haltedByFuse returns a subscription that has halted after skipping the events 1, 2 and 3.
func haltedByFuse(t *testing.T) *testSub {
	t.Helper()
	sub := newTestSub(t, SkipOnFailure)
	return sub.call(3, rejected, 1).call(3, rejected, 2).call(3, rejected, 3)
}

// backoff returns the time until the next attempt.
func (sub *testSub) backoff() time.Duration {
	if sub.NextAttemptAt.IsZero() {
		return 0
	}
	return sub.NextAttemptAt.Sub(sub.now)
}

// recorded returns the system events of one kind that the actions have produced.
func (sub *testSub) recorded(kind SystemEventKind) []SystemEvent {
	return slices.DeleteFunc(slices.Clone(sub.systemEvents), func(e SystemEvent) bool { return e.Kind != kind })
}

func wantError(t *testing.T, err error, code fault.Code, message string) {
	t.Helper()
	if err == nil || fault.CodeOf(err) != code || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v, want an error of code %d with %q", err, code, message)
	}
}
