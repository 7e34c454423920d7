package stream

import (
	"math"
	"strings"
	"time"
)

// A chat service refuses a message that is too large, or cuts it and still answers 200. The limits are in bytes,
// because a text never has more characters than bytes, however a service counts them.
const (
	// maxSlackBytes is what Discord takes, which is the least of the services that accept Slack's format.
	maxSlackBytes = 2000
	// maxTextBytes is a little less than what ntfy takes.
	maxTextBytes = 4000
)

// shortenedMark ends a line that was too long for a call. The link that follows it leads to the whole text.
const shortenedMark = "… [shortened]"

// maxMessageBytes returns the size of the largest text that one call may carry, after escaping.
func (s Settings) maxMessageBytes() int {
	switch {
	case s.Format == FormatSlack:
		return maxSlackBytes
	case s.Format == FormatText && s.URL != "":
		return maxTextBytes
	default:
		return math.MaxInt
	}
}

// CallInterval returns the least time between the starts of two calls. Slack may drop messages that come faster.
func (s Settings) CallInterval() time.Duration {
	if s.Format == FormatSlack {
		return time.Second
	}
	return 0
}

// Fit returns the batch with as many of its first events as fit in one message. The others stay for the next call.
func (b Batch) Fit(serverURL string) Batch {
	if b.Sub.Format == FormatJSON {
		return b
	}
	lineOf := b.textLine
	if b.Sub.Format == FormatSlack {
		lineOf = b.slackLine
	}
	size := 0
	for i, e := range b.Events {
		size += len(lineOf(e, serverURL))
		if i > 0 && size > b.Sub.maxMessageBytes() {
			b.Events = b.Events[:i]
			break
		}
	}
	return b
}

// fitLine escapes a description and adds a link to it. If the line would not fit in a message of its own,
// the description is shortened, and never in the middle of a character or an escape.
func (b Batch) fitLine(description string, escaper *strings.Replacer, link string) string {
	room := b.Sub.maxMessageBytes() - len(link)
	if escaped := escaper.Replace(description); len(escaped) <= room {
		return escaped + link
	}
	var kept strings.Builder
	for _, character := range description {
		escaped := escaper.Replace(string(character))
		if kept.Len()+len(escaped)+len(shortenedMark) > room {
			break
		}
		kept.WriteString(escaped)
	}
	return kept.String() + shortenedMark + link
}
