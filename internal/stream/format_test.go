package stream

import (
	"strings"
	"testing"
)

func TestTextHasOneLineAndOneLinkForEachEvent(t *testing.T) {
	skipped := Notice{Kind: EventSkipped, Subscription: "billing", EventID: 7, Error: "HTTP 500"}.Event("dispatcher")
	b := Batch{Titles: map[string]string{"t_1": "Two\nlines"}, Events: []Event{
		{ID: 1, Stream: Board, Kind: "created", TaskID: "t_1", Payload: []byte(`{}`)},
		{ID: 2, Stream: "orders", Kind: "paid", Payload: []byte(`{"total":1.10}`)},
		skipped,
	}}
	lines := strings.Split(strings.TrimSuffix(b.Text("http://board"), "\n"), "\n")
	if len(lines) != 3 {
		t.Fatalf("the lines are %q", lines)
	}
	for i, parts := range [][]string{
		{"Two lines", " http://board/tasks/t_1"},
		{`orders paid {"total":1.10}`, " http://board/events"},
		{"event 7", "HTTP 500", " http://board/subscriptions/billing"},
	} {
		for _, part := range parts {
			if !strings.Contains(lines[i], part) {
				t.Errorf("%q is not in %q", part, lines[i])
			}
		}
	}
}

func TestNothingInASlackMessageCanMentionOrLink(t *testing.T) {
	const loud = "<!channel> <@U1> @here <http://x|y> &"
	for _, e := range []Event{
		{Stream: Board, Kind: "created", TaskID: "t_1"},
		{Stream: "orders", Kind: "paid", Payload: []byte(`"` + loud + `"`)},
		Notice{Kind: EventSkipped, Subscription: "billing", Error: loud}.Event(""),
	} {
		got := Batch{Events: []Event{e}, Titles: map[string]string{"t_1": loud}}.SlackText("http://board")
		words, linked := strings.CutSuffix(got, " <http://board"+e.Path()+"|Open>")
		if !linked || strings.ContainsAny(words, "<>") || strings.Contains(words, "@here") || !strings.Contains(words, "&lt;!channel&gt;") || !strings.Contains(words, "&amp;") {
			t.Errorf("the message is %q", got)
		}
	}
}

func TestAMessageIDDependsOnlyOnTheSubscriptionAndTheEvents(t *testing.T) {
	l := newLife(t, HaltOnFailure)
	id := l.batch(1, 2).MessageID()
	if again := l.gets(2, away, 1, 2).do(Seek(0)).do(Rotate("whsec_second")).batch(1, 2).MessageID(); again != id {
		t.Errorf("%s became %s", id, again)
	}
	other := l.batch(1, 2)
	other.Sub.Name = "audit"
	for _, b := range []Batch{l.batch(1), l.batch(12), l.batch(1, 2, 3), other} {
		if b.MessageID() == id {
			t.Errorf("%s with %v has the same id", b.Sub.Name, b.Events)
		}
	}
}
