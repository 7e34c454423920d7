package store

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"andon/internal/fault"
	"andon/internal/task"
)

func TestAFailedOperationDoesNotAffectTheRestOfItsBatch(t *testing.T) {
	b := newBoard(t)
	create := func(title string, then func() error) *operation {
		return &operation{done: make(chan struct{}), apply: func(t *tx) error {
			if _, err := t.create("admin", draft(title, "")); err != nil {
				return err
			}
			return then()
		}}
	}
	batch := []*operation{
		create("kept", func() error { return nil }),
		create("refused", func() error { return errors.New("no") }),
		create("buggy", func() error { panic("oops") }),
		create("kept too", func() error { return nil }),
	}
	b.writer.processBatch(batch)

	if batch[0].err != nil || batch[1].err == nil || batch[2].err == nil || batch[3].err != nil {
		t.Errorf("the errors are %v, %v, %v, %v", batch[0].err, batch[1].err, batch[2].err, batch[3].err)
	}
	for search, want := range map[string]int{"": 2, "kept": 2, "refused": 0} {
		if cards := must(b.Tasks.List(t.Context(), TaskFilter{Search: search}, 0, 10))(t); len(cards) != want {
			t.Errorf("%q finds %d cards", search, len(cards))
		}
	}
	if b.head() != 2 {
		t.Errorf("the log has %d events", b.head())
	}
}

func TestEightUnblocksAtOnceReleaseACardOnce(t *testing.T) {
	b := newBoard(t)
	d := draft("x", "shell")
	d.Status = task.Blocked
	id := b.create(d)
	var clicks sync.WaitGroup
	var accepted atomic.Int32
	for range 8 {
		clicks.Go(func() {
			if _, err := b.Tasks.Apply(t.Context(), id, "admin", task.Unblock("go")); err == nil {
				accepted.Add(1)
			}
		})
	}
	clicks.Wait()
	details := must(b.Tasks.Details(t.Context(), id))(t)
	if accepted.Load() != 1 || len(details.Comments) != 1 || len(b.claim()) != 1 {
		t.Errorf("%d were accepted, with %d comments", accepted.Load(), len(details.Comments))
	}
}

func TestARepeatedRequestHappensOnce(t *testing.T) {
	b := newBoard(t)
	ctx := WithRequest(t.Context(), "request-1")
	first := must(b.Tasks.Create(ctx, "admin", draft("x", "shell")))(t)
	b.claim()
	before := b.head()
	again := must(b.Tasks.Create(ctx, "admin", draft("x", "shell")))(t)
	if again.ID != first.ID || again.Existed || b.head() != before {
		t.Errorf("got %+v", again)
	}
}

func TestListenersHearOnlyOfCommitsOnTheirTopics(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("x", "shell"))
	b.claim()
	cards, orders := b.Listen(TopicCards), b.Listen(TopicStopsAndVerdicts)
	want := func(after string, wantCards, wantOrders int) {
		t.Helper()
		if len(cards.C) != wantCards || len(orders.C) != wantOrders {
			t.Fatalf("after %s there are %d and %d wake-ups", after, len(cards.C), len(orders.C))
		}
	}
	b.apply(id, task.Heartbeat("note"))
	b.claim()
	want("a heartbeat and an idle pass", 0, 0)
	b.create(draft("y", ""))
	b.create(draft("z", ""))
	want("two new cards", 1, 0)
	b.apply(id, task.Reclaim)
	want("a reclaim", 1, 1)
}

func TestAFullDatabaseRefusesWritesAndRecovers(t *testing.T) {
	b := newBoard(t)
	limitPages := func(n int) {
		t.Helper()
		pragma := fmt.Sprint("PRAGMA max_page_count = ", n)
		if err := update(t.Context(), b.Store, func(t *tx) error { return t.control(pragma) }); err != nil {
			t.Fatal(err)
		}
	}
	kept := b.create(draft("kept", ""))
	big := task.Draft{Settings: task.Settings{Title: "big", Body: strings.Repeat("x ", 100_000)}}

	limitPages(1) // SQLite raises the limit to the current size, so the file cannot grow.
	_, err := b.Tasks.Create(t.Context(), "admin", big)
	if fault.CodeOf(err) != fault.Unavailable || !strings.Contains(b.WriteError(), "full") {
		t.Fatalf("got %v, and health says %q", err, b.WriteError())
	}
	limitPages(1 << 20)
	b.create(big)
	cards := must(b.Tasks.List(t.Context(), TaskFilter{}, 0, 10))(t)
	if len(cards) != 2 || cards[0].ID != kept || b.WriteError() != "" {
		t.Errorf("there are %d cards, and health says %q", len(cards), b.WriteError())
	}
}

func TestTheWriterIsDurableAndChecksForeignKeys(t *testing.T) {
	b := newBoard(t)
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		got := must(write(t.Context(), b.Store, func(t *tx) (string, error) {
			return queryString(&t.view, "SELECT CAST("+pragma+" AS TEXT) FROM pragma_"+pragma)
		}))(t)
		if got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
}
