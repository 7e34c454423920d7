package hermes

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// contents is everything that is read from a board.
type contents struct {
	Report
	cards  map[task.ID]Card
	events []stream.Event
}

func readAll(t *testing.T, path string) contents {
	t.Helper()
	b, err := Open(t.Context(), path)
	check(t, err)
	defer b.Close()
	c := contents{cards: map[task.ID]Card{}}
	check(t, b.Choose(t.Context(), func(task.ID, time.Time) (bool, error) { return true, nil }))
	check(t, b.EachCard(t.Context(), func(card Card) error {
		c.cards[card.ID] = card
		return nil
	}))
	check(t, b.EachEvent(t.Context(), func(e stream.Event) error {
		c.events = append(c.events, e)
		return nil
	}))
	c.Report = b.Report
	return c
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantRemark(t *testing.T, remarks Remarks, words string, count int) {
	t.Helper()
	for _, r := range remarks {
		if strings.Contains(r.What, words) && r.Count == count {
			return
		}
	}
	t.Errorf("no remark counts %d of %q: %+v", count, words, remarks)
}
