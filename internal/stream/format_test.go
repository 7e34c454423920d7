package stream

import (
	"strings"
	"testing"
)

func TestTextHasOneLineAndOneLinkForEachEvent(t *testing.T) {
	skipped := SystemEvent{Kind: EventSkipped, Subscription: "billing", EventID: 7, Error: "HTTP 500"}
	b := Batch{Titles: map[string]string{"t_1": "Two\nlines"}, Events: []Event{
		{ID: 1, Stream: Board, Kind: "created", TaskID: "t_1", Payload: []byte(`{}`)},
		{ID: 2, Stream: "orders", Kind: "paid", Payload: []byte(`{"total":1.10}`)},
		skipped.Event("dispatcher"),
	}}
	lines := strings.Split(strings.TrimSuffix(b.Message("http://board"), "\n"), "\n")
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
	const markup = "<!channel> <@U1> @here <http://x|y> &"
	for _, e := range []Event{
		{Stream: Board, Kind: "created", TaskID: "t_1"},
		{Stream: "orders", Kind: "paid", Payload: []byte(`"` + markup + `"`)},
		SystemEvent{Kind: EventSkipped, Subscription: "billing", Error: markup}.Event(""),
	} {
		b := Batch{Events: []Event{e}, Titles: map[string]string{"t_1": markup}}
		b.Sub.Format = FormatSlack
		got := b.Message("http://board")
		message, linked := strings.CutSuffix(got, " <http://board"+e.PagePath()+"|Open>\n")
		if !linked || strings.ContainsAny(message, "<>") || strings.Contains(message, "@here") ||
			!strings.Contains(message, "&lt;!channel&gt;") || !strings.Contains(message, "&amp;") {
			t.Errorf("the message is %q", got)
		}
	}
}

func TestAMessageIDDependsOnlyOnTheSubscriptionAndTheEvents(t *testing.T) {
	sub := newTestSub(t, HaltOnFailure)
	id := sub.batch(1, 2).MessageID()
	sub.call(2, unavailable, 1, 2).do(Seek(0)).do(RotateSecret("whsec_second"))
	if again := sub.batch(1, 2).MessageID(); again != id {
		t.Errorf("%s became %s", id, again)
	}
	other := sub.batch(1, 2)
	other.Sub.Name = "audit"
	for _, b := range []Batch{sub.batch(1), sub.batch(12), sub.batch(1, 2, 3), other} {
		if b.MessageID() == id {
			t.Errorf("%s with %v has the same id", b.Sub.Name, b.Events)
		}
	}
}

func TestALineThatIsTooLongAfterEscapingIsShortenedWithAMarkAndKeepsItsLink(t *testing.T) {
	for padding := range 5 {
		title := strings.Repeat("x", padding)
		notice := SystemEvent{Kind: AttentionRaised, Title: title, Evidence: strings.Repeat("&", 600)}.Event("")
		b := Batch{Events: []Event{notice, notice}}
		b.Sub.Format = FormatSlack
		b = b.Fit("http://board")
		got := b.Message("http://board")
		ending := "&amp;… [shortened] <http://board" + notice.PagePath() + "|Open>\n"
		if len(b.Events) != 1 || len(got) > 2000 || len(got) < 1990 || !strings.HasSuffix(got, ending) {
			t.Errorf("%d events give %d bytes, which end %q", len(b.Events), len(got), got[len(got)-80:])
		}
	}
}
