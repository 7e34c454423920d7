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
		m := p.subscribe(t, fmt.Sprint("case-", cases))
		t.Repeat(map[string]func(*rapid.T){
			"append":     m.append,
			"begin":      m.beginCall,
			"calls":      m.makeCalls,
			"more calls": m.makeCalls,
			"restart":    m.restart,
			"resume":     m.resume,
			"seek":       m.seek,
			"pause":      m.pause,
			"move":       m.changeURL,
			"letter":     m.redriveOrDiscard,
			"": func(t *rapid.T) {
				m.check(t)
				m.checkNotices(t)
			},
		})
		m.drain(t)
		m.checkNotices(t)
	})
}

func (p *sharedStore) checkNotices(t *rapid.T) {
	if err := p.notices.check(p.ctx, p.Store); err != nil {
		t.Fatal(err)
	}
}

// sharedStore is the store that all cases share, each under a name of its own.
type sharedStore struct {
	*Store
	ctx  context.Context
	path string

	notices noticeAudit
}

// subscriptionModel is what the test expects of a subscription, worked out independently of the code under test.
type subscriptionModel struct {
	*sharedStore
	name  string
	id    int64
	skips bool

	inFlight *stream.Batch // inFlight is the batch of the call that has begun, if any.
	stale    bool          // stale is true if the cursor or the URL has changed since that call began.

	matching, pending, dead, delivered []int64
	strikes                            int
	streak                             []int64

	// accepted also has the events of the calls whose replies came too late to move the cursor.
	accepted []int64
	// givenUp has the events that were discarded, or passed over by a seek.
	givenUp []int64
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

func idsOf(b *stream.Batch) []int64 {
	var ids []int64
	for _, e := range b.Events {
		ids = append(ids, e.ID)
	}
	return ids
}

func (p *sharedStore) subscribe(t *rapid.T, name string) *subscriptionModel {
	s := stream.DefaultSettings()
	s.Streams = []string{name}
	s.Kinds = []string{"paid"}
	s.URL = "http://127.0.0.1/never-called"
	// The backoff is so long that only the test ends it.
	s.BackoffBase = time.Hour
	s.BackoffCap = time.Hour
	s.BatchSize = rapid.IntRange(1, 4).Draw(t, "batch")
	s.MaxAttempts = rapid.IntRange(2, 6).Draw(t, "attempts")
	s.OnFailingEvent = rapid.SampledFrom([]stream.OnFailure{"skip", "skip", "halt"}).Draw(t, "on failure")
	id := mustOrPanic(p.Subscriptions.Create(p.ctx, "ada", name, s, stream.StartNow)).ID
	m := &subscriptionModel{sharedStore: p, name: name, id: id, skips: s.OnFailingEvent == stream.SkipOnFailure}
	m.append(t)
	return m
}

func (m *subscriptionModel) status() stream.Status {
	return mustOrPanic(m.Subscriptions.Get(m.ctx, m.name))
}

// apply reports false for an action that does not fit the state.
func (m *subscriptionModel) apply(action stream.Action) bool {
	_, err := m.Subscriptions.Apply(m.ctx, m.name, "ada", action)
	if fault.CodeOf(err) == fault.Conflict {
		return false
	}
	return mustOrPanic(true, err)
}

func (m *subscriptionModel) append(t *rapid.T) {
	anyDraft := rapid.SampledFrom([]stream.Draft{{Kind: "paid"}, {Kind: "paid"}, {Kind: "viewed"}})
	drafts := rapid.SliceOfN(anyDraft, 3, 8).Draw(t, "events")
	for i, id := range mustOrPanic(m.Events.Append(m.ctx, "ada", m.name, drafts)) {
		if drafts[i].Kind == "paid" {
			m.matching = append(m.matching, id)
			m.pending = append(m.pending, id)
		}
	}
}

// beginCall opens a call, if one is due once any backoff has ended.
func (m *subscriptionModel) beginCall(t *rapid.T) {
	if m.inFlight != nil {
		return
	}
	b := mustOrPanic(m.Subscriptions.Next(m.ctx, m.id))
	if !b.Sub.NextAttemptAt.IsZero() && m.apply(stream.RetryNow) {
		b = mustOrPanic(m.Subscriptions.Next(m.ctx, m.id))
	}
	switch ids := idsOf(&b); {
	case len(ids) == 0:
		return
	case b.Redrive && (!slices.Contains(m.dead, ids[0]) || (len(m.pending) > 0 && b.Sub.Halt == "")):
		t.Fatalf("%v is redriven, while %v are dead and %v wait", ids, m.dead, m.pending)
	case !b.Redrive && !slices.Equal(ids, m.pending[:min(len(ids), len(m.pending))]):
		t.Fatalf("%v are sent, but %v are next", ids, m.pending)
	}
	m.inFlight = &b
	m.stale = false
}

func (m *subscriptionModel) makeCalls(t *rapid.T) {
	// Runs of replies reach the rare states, which single random ones seldom do.
	for _, code := range rapid.SampledFrom([][]int{
		{500}, {200}, {500, 500, 503, 500}, slices.Repeat([]int{500}, 11), {500, 500, 500, 200},
		{503, 0, 503}, {0}, {410},
	}).Draw(t, "statuses") {
		m.beginCall(t)
		if m.inFlight != nil {
			m.finishCall(code)
		}
	}
}

// finishCall ends the open call with a status, or with a timeout for 0.
func (m *subscriptionModel) finishCall(code int) {
	b := *m.inFlight
	ids := idsOf(m.inFlight)
	reply := stream.Reply{Code: code}
	if code == 0 {
		reply.Failure = "timed out"
		reply.TimedOut = true
	}
	m.inFlight = nil
	mustOrPanic(m.Subscriptions.Record(m.ctx, b, stream.NewCall(b, reply, nil, time.Now(), time.Now())))
	if code == 200 {
		m.accepted = append(m.accepted, ids...)
	}
	switch {
	case m.stale:
	case code == 200:
		m.delivered = append(m.delivered, ids...)
		m.dead = without(m.dead, ids...)
		if !b.Redrive {
			m.pending = without(m.pending, ids...)
			m.resetFailures()
		}
	case b.Redrive:
	case code != 500:
		m.strikes = 0
	case m.skips && len(ids) == 1:
		m.strikes++
		if m.strikes == 3 {
			m.strikes = 0
			m.streak = append(m.streak, ids[0])
			m.deadLetterNext()
		}
	}
}

func (m *subscriptionModel) deadLetterNext() {
	m.dead = append(without(m.dead, m.pending[0]), m.pending[0])
	m.pending = m.pending[1:]
}

func (m *subscriptionModel) resetFailures() {
	m.strikes = 0
	m.streak = nil
}

func (m *subscriptionModel) check(t *rapid.T) {
	var dead []int64
	for _, letter := range mustOrPanic(m.Subscriptions.DeadLetters(m.ctx, m.name, 0, 500)) {
		dead = append(dead, letter.Event.ID)
	}
	s := m.status()
	missedHalt := len(m.streak) >= 3 && s.Halt != stream.HaltSkipFuse
	if s.Lag != len(m.pending) || !slices.Equal(dead, slices.Sorted(slices.Values(m.dead))) || missedHalt {
		t.Fatalf("%d wait and %v are dead, with %+v; want %v and %v, after the skips %v",
			s.Lag, dead, s.Progress, m.pending, m.dead, m.streak)
	}
}

// drain accepts every call until nothing is left, and then checks that no event was lost.
func (m *subscriptionModel) drain(t *rapid.T) {
	m.checkOutcomes(t)
	m.resumeWith(false)
	for m.beginCall(t); m.inFlight != nil; m.beginCall(t) {
		m.finishCall(200)
	}
	m.check(t)
	m.checkOutcomes(t)
	lost := without(m.matching, slices.Concat(m.delivered, m.dead)...)
	if len(lost) == 0 {
		return
	}
	for _, e := range mustOrPanic(m.Events.List(m.ctx, EventFilter{Stream: stream.System}, lost[0], 10_000)) {
		var n stream.SystemEvent
		mustOrPanic(0, json.Unmarshal(e.Payload, &n))
		lost = slices.DeleteFunc(lost, func(id int64) bool {
			passedBySeek := n.From != nil && *n.From < id && id <= *n.To
			return e.About == m.name && (slices.Contains(n.EventIDs, id) || passedBySeek)
		})
	}
	if len(lost) > 0 {
		t.Fatalf("%v are neither delivered, dead nor recorded as passed", lost)
	}
}
