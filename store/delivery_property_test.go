package store

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"andon/internal/fault"
	"andon/internal/stream"
)

// Whatever the replies, actions and restarts, each matching event is delivered in order,
// is a dead letter, or was passed by an action that the log records.
func TestNoEventIsLostOrReordered(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == seed.DefValue {
		defer func() { _ = seed.Value.Set(seed.DefValue) }()
		_ = seed.Value.Set("1")
	}
	p := &sharedStore{ctx: t.Context(), path: filepath.Join(t.TempDir(), "andon.db")}
	p.Store = must(Open(p.ctx, p.path, testPolicy()))(t)
	defer func() { _ = p.Close() }()
	cases := 0
	rapid.Check(t, func(t *rapid.T) {
		cases++
		l := p.subscribe(t, fmt.Sprint("case-", cases))
		t.Repeat(map[string]func(*rapid.T){
			"append": l.append, "begin": l.begin, "calls": l.calls, "more calls": l.calls, "restart": l.restart,
			"resume": l.resume, "seek": l.seek, "pause": l.pause, "move": l.move, "letter": l.letter,
			"": l.check,
		})
		l.settle(t)
	})
}

// sharedStore is the store that all cases share, each under a name of its own.
type sharedStore struct {
	*Store
	ctx  context.Context
	path string
}

// subscriptionModel is what the test expects of a subscription, worked out with none of the policy's state.
type subscriptionModel struct {
	*sharedStore
	name  string
	id    int64
	skips bool

	open  *stream.Batch // the call in flight
	stale bool          // a person has moved the cursor or the target since it began

	matching, owed, dead, delivered []int64
	strikes                         int
	streak                          []int64
}

func mustOrPanic[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func without(ids []int64, gone ...int64) []int64 {
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return slices.Contains(gone, id) })
}

func idsOf(b *stream.Batch) (ids []int64) {
	for _, e := range b.Events {
		ids = append(ids, e.ID)
	}
	return ids
}

func (p *sharedStore) subscribe(t *rapid.T, name string) *subscriptionModel {
	s := stream.DefaultSettings()
	s.Streams, s.Kinds, s.URL = []string{name}, []string{"paid"}, "http://127.0.0.1/never-called"
	s.BackoffBase, s.BackoffCap = time.Hour, time.Hour // so that only the test ends a wait
	s.BatchSize, s.MaxAttempts = rapid.IntRange(1, 4).Draw(t, "batch"), rapid.IntRange(2, 6).Draw(t, "attempts")
	s.OnFailingEvent = rapid.SampledFrom([]stream.OnFailure{"skip", "skip", "halt"}).Draw(t, "on failure")
	id := mustOrPanic(p.Subscriptions.Create(p.ctx, "ada", name, s, stream.Now)).ID
	l := &subscriptionModel{sharedStore: p, name: name, id: id, skips: s.OnFailingEvent == stream.SkipOnFailure}
	l.append(t)
	return l
}

func (l *subscriptionModel) status() stream.Status {
	return mustOrPanic(l.Subscriptions.Get(l.ctx, l.name))
}

// apply reports false for an action that does not fit the state.
func (l *subscriptionModel) apply(action stream.Action) bool {
	_, err := l.Subscriptions.Apply(l.ctx, l.name, "ada", action)
	return fault.CodeOf(err) != fault.Conflict && mustOrPanic(true, err)
}

func (l *subscriptionModel) append(t *rapid.T) {
	drafts := rapid.SliceOfN(rapid.SampledFrom([]stream.Draft{{Kind: "paid"}, {Kind: "paid"}, {Kind: "viewed"}}), 3, 8).Draw(t, "events")
	for i, id := range mustOrPanic(l.Events.Append(l.ctx, "ada", l.name, drafts)) {
		if drafts[i].Kind == "paid" {
			l.matching, l.owed = append(l.matching, id), append(l.owed, id)
		}
	}
}

// begin opens a call, if one is due once any backoff has ended.
func (l *subscriptionModel) begin(t *rapid.T) {
	if l.open != nil {
		return
	}
	b := mustOrPanic(l.Subscriptions.Next(l.ctx, l.id))
	if !b.Sub.NextAttemptAt.IsZero() && l.apply(stream.RetryNow) {
		b = mustOrPanic(l.Subscriptions.Next(l.ctx, l.id))
	}
	switch ids := idsOf(&b); {
	case len(ids) == 0:
		return
	case b.Redrive && (!slices.Contains(l.dead, ids[0]) || (len(l.owed) > 0 && b.Sub.Halt == "")):
		t.Fatalf("%v is redriven, while %v are dead and %v wait", ids, l.dead, l.owed)
	case !b.Redrive && !slices.Equal(ids, l.owed[:min(len(ids), len(l.owed))]):
		t.Fatalf("%v are sent, but %v are next", ids, l.owed)
	}
	l.open, l.stale = &b, false
}

func (l *subscriptionModel) calls(t *rapid.T) {
	// Runs of replies reach the rare states, which single random ones seldom do.
	for _, code := range rapid.SampledFrom([][]int{
		{500}, {200}, {500, 500, 503, 500}, slices.Repeat([]int{500}, 11), {500, 500, 500, 200}, {503, 0, 503}, {0}, {410},
	}).Draw(t, "statuses") {
		if l.begin(t); l.open != nil {
			l.answer(code)
		}
	}
}

// answer ends the open call with a status, or with a timeout for 0.
func (l *subscriptionModel) answer(code int) {
	b, ids, reply := *l.open, idsOf(l.open), stream.Reply{Code: code}
	if code == 0 {
		reply.Trouble, reply.TimedOut = "timed out", true
	}
	l.open = nil
	mustOrPanic(l.Subscriptions.Record(l.ctx, b, stream.NewCall(b, reply, nil, time.Now(), time.Now())))
	switch {
	case l.stale:
	case code == 200:
		l.delivered, l.dead = append(l.delivered, ids...), without(l.dead, ids...)
		if !b.Redrive {
			l.owed, l.strikes, l.streak = without(l.owed, ids...), 0, nil
		}
	case b.Redrive:
	case code != 500:
		l.strikes = 0
	case l.skips && len(ids) == 1:
		if l.strikes++; l.strikes == 3 {
			l.strikes, l.streak = 0, append(l.streak, ids[0])
			l.buryNext()
		}
	}
}

func (l *subscriptionModel) buryNext() {
	l.dead, l.owed = append(without(l.dead, l.owed[0]), l.owed[0]), l.owed[1:]
}

func (l *subscriptionModel) restart(*rapid.T) {
	mustOrPanic(0, l.Close())
	l.Store, l.open = mustOrPanic(Open(l.ctx, l.path, testPolicy())), nil
}

func (l *subscriptionModel) resume(t *rapid.T) {
	l.resumeWith(rapid.Bool().Draw(t, "skip"))
}

func (l *subscriptionModel) resumeWith(skip bool) {
	fused := l.status().Halt == stream.SkipFuse
	if !l.apply(stream.Resume(skip)) {
		return
	}
	if fused && !skip {
		stillDead := without(l.streak, without(l.streak, l.dead...)...)
		l.owed, l.dead, l.stale = slices.Concat(stillDead, l.owed), without(l.dead, stillDead...), true
	} else if !fused && skip && len(l.owed) > 0 {
		l.buryNext()
		l.stale = true
	}
	l.strikes, l.streak = 0, nil
}

func (l *subscriptionModel) seek(t *rapid.T) {
	if len(l.matching) == 0 {
		t.Skip()
	}
	i := rapid.IntRange(0, len(l.matching)-1).Draw(t, "to")
	l.apply(stream.Seek(l.matching[i] - 1))
	l.owed, l.strikes, l.streak, l.stale = slices.Clone(l.matching[i:]), 0, nil, true
}

func (l *subscriptionModel) pause(t *rapid.T) {
	if l.apply(stream.Pause); rapid.IntRange(0, 3).Draw(t, "stays") < 3 {
		l.resumeWith(false)
	}
}

func (l *subscriptionModel) move(*rapid.T) {
	l.apply(stream.Edit(func(s *stream.Settings) error { s.URL += "/v"; return nil }))
	l.strikes, l.stale = 0, true
}

func (l *subscriptionModel) letter(t *rapid.T) {
	if len(l.dead) == 0 {
		t.Skip()
	}
	one := DeadLetterSelection{EventIDs: []int64{rapid.SampledFrom(l.dead).Draw(t, "letter")}}
	if rapid.Bool().Draw(t, "discard") {
		mustOrPanic(l.Subscriptions.Discard(l.ctx, l.name, "ada", one))
		l.dead = without(l.dead, one.EventIDs...)
	} else {
		mustOrPanic(l.Subscriptions.Redrive(l.ctx, l.name, one))
	}
}

func (l *subscriptionModel) check(t *rapid.T) {
	var dead []int64
	for _, letter := range mustOrPanic(l.Subscriptions.DeadLetters(l.ctx, l.name, 0, 500)) {
		dead = append(dead, letter.Event.ID)
	}
	s := l.status()
	if s.Lag != len(l.owed) || !slices.Equal(dead, slices.Sorted(slices.Values(l.dead))) || (len(l.streak) >= 3 && s.Halt != stream.SkipFuse) {
		t.Fatalf("%d wait and %v are dead, with %+v; want %v and %v, after the skips %v", s.Lag, dead, s.Progress, l.owed, l.dead, l.streak)
	}
}

// settle mends the receiver, and then looks for every event.
func (l *subscriptionModel) settle(t *rapid.T) {
	l.resumeWith(false)
	for l.begin(t); l.open != nil; l.begin(t) {
		l.answer(200)
	}
	l.check(t)
	lost := without(l.matching, slices.Concat(l.delivered, l.dead)...)
	if len(lost) == 0 {
		return
	}
	for _, e := range mustOrPanic(l.Events.List(l.ctx, EventFilter{Stream: stream.System}, lost[0], 10_000)) {
		var n stream.Notice
		mustOrPanic(0, json.Unmarshal(e.Payload, &n))
		lost = slices.DeleteFunc(lost, func(id int64) bool {
			return e.About == l.name && (slices.Contains(n.EventIDs, id) || (n.From != nil && *n.From < id && id <= *n.To))
		})
	}
	if len(lost) > 0 {
		t.Fatalf("%v are neither delivered, dead nor recorded as passed", lost)
	}
}
