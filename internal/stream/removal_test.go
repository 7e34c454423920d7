package stream

import (
	"strings"
	"testing"

	"andon/internal/text"
)

func TestOnlyAWholeOrShortenedTextIsEvidence(t *testing.T) {
	long := strings.Repeat("no; such\nfile… ", 100)
	shortened := text.Truncate(text.SingleLine(long), 600)
	for _, c := range []struct {
		event  SystemEvent
		quoted string
		want   bool
	}{
		{SystemEvent{Error: "exit 1"}, "exit 1", true},
		{SystemEvent{Error: "exit 1: database is down"}, "exit 1", false},
		{SystemEvent{Evidence: "exit 1; 2 cards wait"}, "exit 1", true},
		{SystemEvent{Evidence: "exit 1: database is down; 2 cards wait"}, "exit 1", false},
		{SystemEvent{Evidence: "exit 1; 2 cards wait"}, "exit 1; and more", false},
		{SystemEvent{Evidence: shortened + "; 2 cards wait"}, long, true},
		{SystemEvent{Evidence: shortened + "; 2 cards wait"}, long[:200] + "and something else", false},
		{SystemEvent{}, "", false},
	} {
		if got := c.event.Event("ada").GivesAsEvidence([]string{c.quoted}); got != c.want {
			t.Errorf("%+v gives %q as evidence: %v", c.event, c.quoted, got)
		}
	}
}
