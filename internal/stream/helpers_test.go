package stream

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

var epoch = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// Replies that the tests of the policy use.
var (
	taken    = Reply{Code: 200}
	refused  = Reply{Code: 500, Body: []byte("boom")}
	away     = Reply{Code: 503}
	gone     = Reply{Code: 410}
	timedOut = Reply{Trouble: "timed out", TimedOut: true}
)

// life is one subscription, with what its changes have left behind.
type life struct {
	Subscription
	t       *testing.T
	now     time.Time
	chance  float64
	log     Log
	notices []Notice
	dead    []int64
}

func hook() Settings {
	s := DefaultSettings()
	s.Streams, s.URL = []string{"orders"}, "http://127.0.0.1:8080/hook"
	return s
}

func newLife(t *testing.T, onFailure OnFailure) *life {
	t.Helper()
	l := &life{t: t, now: epoch, chance: 0.5, log: Log{Head: 100, Receivers: []string{"archive"}}}
	settings := hook()
	settings.OnFailingEvent = onFailure
	return l.do(Subscribe("billing", settings, Beginning, "whsec_first", "marker"))
}

func (l *life) try(action Action) error {
	c := &Change{Sub: l.Subscription, Actor: "ada", Now: l.now, Jitter: l.chance, Log: l.log}
	if err := action(c); err != nil {
		return err
	}
	l.Subscription, l.notices = c.Sub, append(l.notices, c.Notices...)
	l.dead = slices.DeleteFunc(l.dead, func(id int64) bool { return slices.Contains(c.Revived, id) })
	for _, letter := range c.Buried {
		l.dead = append(l.dead, letter.Event.ID)
	}
	return nil
}

func (l *life) do(action Action) *life {
	l.t.Helper()
	if err := l.try(action); err != nil {
		l.t.Fatal(err)
	}
	return l
}

func (l *life) edit(change func(*Settings)) *life {
	l.t.Helper()
	return l.do(Edit(func(s *Settings) error { change(s); return nil }))
}

func (l *life) batch(ids ...int64) Batch {
	b := Batch{Sub: l.Subscription}
	for _, id := range ids {
		b.Events = append(b.Events, Event{ID: id, Stream: "orders", Kind: "paid"})
	}
	return b
}

func (l *life) answer(b Batch, r Reply) {
	l.t.Helper()
	l.do(Delivered(b, NewCall(b, r, nil, l.now, l.now)))
}

// gets makes n calls that each get the same reply.
func (l *life) gets(n int, r Reply, ids ...int64) *life {
	l.t.Helper()
	for range n {
		l.answer(l.batch(ids...), r)
	}
	return l
}

func blownFuse(t *testing.T) *life {
	t.Helper()
	return newLife(t, SkipOnFailure).gets(3, refused, 1).gets(3, refused, 2).gets(3, refused, 3)
}

func (l *life) waits() time.Duration {
	if l.NextAttemptAt.IsZero() {
		return 0
	}
	return l.NextAttemptAt.Sub(l.now)
}

func (l *life) told(kind NoticeKind) []Notice {
	return slices.DeleteFunc(slices.Clone(l.notices), func(n Notice) bool { return n.Kind != kind })
}

func wantRefusal(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if err == nil || fault.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal of code %d with %q", err, code, words)
	}
}
