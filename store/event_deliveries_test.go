package store

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// subscribeBilling creates a subscription to the kind "paid" on the stream "orders", which halts at any failure.
func (b board) subscribeBilling() {
	b.t.Helper()
	settings := stream.DefaultSettings()
	settings.Filter = stream.Filter{Streams: []string{"orders"}, Kinds: []string{"paid"}}
	settings.URL = "http://127.0.0.1/never-called"
	settings.MaxAttempts = 1
	must(b.Subscriptions.Create(b.t.Context(), "ada", "billing", settings, stream.StartNow))(b.t)
}

func (b board) billing() stream.Status {
	b.t.Helper()
	return must(b.Subscriptions.Get(b.t.Context(), "billing"))(b.t)
}

func (b board) actOnBilling(action stream.Action) {
	b.t.Helper()
	must(b.Subscriptions.Apply(b.t.Context(), "billing", "ada", action))(b.t)
}

func (b board) order(kind string, n int) []int64 {
	b.t.Helper()
	return must(b.Events.Append(b.t.Context(), "ada", "orders", slices.Repeat([]stream.Draft{{Kind: kind}}, n)))(b.t)
}

// answerBilling makes one call for each status.
func (b board) answerBilling(statuses ...int) {
	b.t.Helper()
	for _, status := range statuses {
		batch := must(b.Subscriptions.Next(b.t.Context(), b.billing().ID))(b.t)
		call := stream.NewCall(batch, stream.Reply{Code: status}, nil, time.Now(), time.Now())
		must(b.Subscriptions.Record(b.t.Context(), batch, call))(b.t)
	}
}

func (b board) deliveriesOf(id int64) []stream.Delivery {
	b.t.Helper()
	e := must(b.Events.List(b.t.Context(), EventFilter{}, id-1, 1))(b.t)[0]
	return must(b.Subscriptions.Deliveries(b.t.Context(), e))(b.t)
}

// wantOutcomes checks what the board's only subscription did with some events. "" means that it is not listed.
func (b board) wantOutcomes(ids []int64, want ...stream.Outcome) {
	b.t.Helper()
	got := make([]stream.Outcome, len(ids))
	for i, id := range ids {
		for _, d := range b.deliveriesOf(id) {
			got[i] = d.Outcome
		}
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("the events %v are %q, want %q", ids, got, want)
	}
}

func (b board) countRows(table string) int {
	b.t.Helper()
	return must(read(b.t.Context(), b.Store, func(v *view) (int, error) {
		return queryInt[int](v, `SELECT count(*) FROM `+table)
	}))(b.t)
}

func TestOnlyAnAcceptedEventIsDelivered(t *testing.T) {
	b := newBoard(t)
	ids := b.order("paid", 1)
	b.subscribeBilling()
	ids = append(ids, b.order("paid", 6)...)
	b.answerBilling(200, 500)
	b.actOnBilling(stream.Resume(true))
	must(b.Subscriptions.Discard(t.Context(), "billing", "ada", DeadLetterSelection{All: true}))(t)
	b.actOnBilling(stream.Seek(ids[3]))
	b.answerBilling(500)
	b.actOnBilling(stream.Resume(true))
	b.answerBilling(503)
	b.wantOutcomes(ids, "before_start", "delivered", "discarded", "passed_over", "dead_letter", "failing", "waiting")

	// Seeking back and forward again does not undo a delivery, and a redrive is one.
	b.actOnBilling(stream.Seek(0))
	b.wantOutcomes(ids[:2], "waiting", "waiting")
	b.actOnBilling(stream.Seek(ids[6]))
	must(b.Subscriptions.Redrive(t.Context(), "billing", DeadLetterSelection{All: true}))(t)
	b.answerBilling(200)
	b.wantOutcomes([]int64{ids[0], ids[1], ids[4], ids[5]}, "passed_over", "delivered", "delivered", "passed_over")
}

var selectRefunds = stream.Edit(func(s *stream.Settings) error {
	s.Kinds = []string{"refunded"}
	return nil
}, false)

func TestAnEditedFilterChangesNothingAboutEarlierEvents(t *testing.T) {
	b := newBoard(t)
	b.subscribeBilling()
	ids := slices.Concat(b.order("paid", 1), b.order("refunded", 1), b.order("paid", 1))
	b.answerBilling(200, 200)
	b.wantOutcomes(ids, "delivered", "", "delivered")

	b.actOnBilling(selectRefunds)
	ids = append(ids, b.order("refunded", 1)...)
	b.answerBilling(200)
	b.wantOutcomes(ids, "delivered", "not_selected", "delivered", "delivered")
}

func TestACallThatOutlastsItsFilterIsRecordedUnderThatFilter(t *testing.T) {
	b := newBoard(t)
	b.subscribeBilling()
	ids := slices.Concat(b.order("refunded", 1), b.order("paid", 1))
	batch := must(b.Subscriptions.Next(t.Context(), b.billing().ID))(t)
	b.actOnBilling(stream.Seek(ids[1]))
	b.actOnBilling(selectRefunds)
	call := stream.NewCall(batch, stream.Reply{Code: 200}, nil, time.Now(), time.Now())
	must(b.Subscriptions.Record(t.Context(), batch, call))(t)
	b.wantOutcomes(ids, "not_selected", "delivered")
}

func TestATriggerSaysWhichEventsGotACard(t *testing.T) {
	b := newBoard(t)
	ids := b.openIssues("forge", "yes")
	trigger := onIssues()
	trigger.Where = task.Where{"title": {"yes"}}
	b.loadIssues(trigger)
	ids = append(ids, b.openIssues("forge", "no", "yes", "no")...)
	card := b.wantFired("yes")[0]
	b.actOnIssues(stream.Pause)
	ids = append(ids, b.openIssues("forge", "yes", "yes")...)
	b.actOnIssues(stream.Seek(ids[4]))

	b.wantOutcomes(ids, "before_start", "unmatched", "card_created", "unmatched", "passed_over", "waiting")
	if got := b.deliveriesOf(ids[2])[0].Card; got == nil || got.ID != card.ID {
		t.Errorf("the event's card is %+v, want %s", got, card.ID)
	}
	if got := b.lastMinutes(b.issuesTrigger(), 2); got[0].Delivered+got[1].Delivered != 1 {
		t.Errorf("the chart has %+v", got)
	}
}

func TestCallsShareASpanWhichGoesWithItsEvents(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.subscribeBilling()
		first := b.order("paid", 1)
		b.answerBilling(200)
		for range maxStoredCalls + 10 {
			time.Sleep(time.Second)
			b.order("viewed", 1)
			b.order("paid", 1)
			b.answerBilling(200)
		}
		b.wantOutcomes(first, "delivered")
		if span := b.deliveriesOf(b.head())[0].Span; !span.FirstAt.Equal(time.Now()) {
			t.Errorf("the latest event was delivered from %s, want %s", span.FirstAt, time.Now())
		}

		time.Sleep(2 * maxSpanAge)
		last := b.order("paid", 2)
		b.answerBilling(200)
		time.Sleep(time.Minute)
		b.answerBilling(200)
		if n := b.countRows("delivery_spans"); n != 2 {
			t.Errorf("there are %d spans", n)
		}
		must(b.Events.Prune(t.Context(), b.needs(), Cleanup{Before: time.Now().Add(-time.Hour)}))(t)
		if n := b.countRows("delivery_spans"); n != 1 {
			t.Errorf("pruning leaves %d spans", n)
		}
		b.wantOutcomes(last, "delivered", "delivered")
	})
}

func TestAnOlderBoardClaimsOnlyTheDeliveriesThatItsCallsProve(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 16))(t)
	for id := 1; id <= 4; id++ {
		insertOldRow(t, db, "events", map[string]any{"id": id, "stream": "orders", "kind": "paid", "payload": "{}"})
	}
	insertOldRow(t, db, "subscriptions", map[string]any{
		"id": 1, "name": "billing", "streams": `["orders"]`, "kinds": "null", "cursor": 3, "old_secrets": "null",
		"unavailable_errors": "null", "headers": "null", "retaken": "null", "streak": "null",
		"url": "http://127.0.0.1/never-called",
	})
	for id, class := range map[int]stream.Class{2: stream.ClassSuccess, 3: stream.ClassFailingEvent} {
		insertOldRow(t, db, "calls", map[string]any{
			"subscription": 1, "slot": id, "first_id": id, "last_id": id, "events": 1, "class": class,
		})
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	s := must(Open(t.Context(), path, testPolicy()))(t)
	t.Cleanup(func() { s.Close() })

	b := board{s, t}
	b.wantOutcomes([]int64{1, 2, 3, 4}, "unrecorded", "delivered", "unrecorded", "waiting")
	if must(b.Subscriptions.History(t.Context(), b.billing(), time.Minute, 1))(t).CountedSince.IsZero() {
		t.Error("the chart does not say when its counts begin")
	}

	// Seeking back and forward again says nothing about what the earlier release may have delivered.
	b.actOnBilling(stream.Seek(0))
	b.actOnBilling(stream.Seek(4))
	b.wantOutcomes([]int64{1, 2, 3, 4}, "unrecorded", "delivered", "unrecorded", "passed_over")
}
