package stream

import (
	"math"
	"sort"
	"time"
)

// A chat service refuses a message that is too large, or cuts it and still answers 200. The limits are in bytes,
// because a text never has more characters than bytes, however a service counts them.
const (
	// maxChatBytes is what Discord takes, which is also the least of the services that accept Slack's format.
	maxChatBytes = 2000
	// maxTextBytes is a little less than what ntfy takes.
	maxTextBytes = 4000
)

// style is how the lines of a message are written for one kind of receiver.
type style struct {
	escape func(string) string
	// link ends a line, with an address in place of its %s.
	link string
	// maxBytes is the size of the largest text that one call may carry, after escaping.
	maxBytes int
}

func (s Settings) style() style {
	switch {
	case s.IsMail():
		return style{escape: breakLinks, link: "\n%s\n", maxBytes: math.MaxInt}
	case s.Format == FormatSlack:
		return style{escape: escapeSlack, link: " <%s|Open>", maxBytes: maxChatBytes}
	case s.Format == FormatDiscord:
		return style{escape: escapeDiscord, link: " [Open](<%s>)", maxBytes: maxChatBytes}
	case s.Format == FormatNtfy, formatShownBy(s.URL) == FormatNtfy:
		return style{escape: breakLinks, link: " %s", maxBytes: maxTextBytes}
	case s.URL != "":
		return style{escape: verbatim, link: " %s", maxBytes: maxTextBytes}
	default:
		return style{escape: verbatim, link: " %s", maxBytes: math.MaxInt}
	}
}

// shortenedMark ends a line that was too long for a call. The link that follows it leads to the whole text.
const shortenedMark = "… [shortened]"

// fit escapes a description and adds an ending to it. If the line would not fit in a message of its own,
// the description is shortened, and never in the middle of a character or an escape.
func (s style) fit(description, ending string) string {
	room := s.maxBytes - len(ending)
	if escaped := s.escape(description); len(escaped) <= room {
		return escaped + ending
	}
	characters := []rune(description)
	kept := sort.Search(len(characters), func(n int) bool {
		return len(s.escape(string(characters[:n+1])))+len(shortenedMark) > room
	})
	return s.escape(string(characters[:kept])) + shortenedMark + ending
}

// Fit returns the batch with as many of its first events as fit in one message. The others stay for the next call.
func (b Batch) Fit(serverURL string) Batch {
	if b.Sub.Format == FormatJSON {
		return b
	}
	room := b.Sub.style().maxBytes
	for i, e := range b.Events {
		room -= len(b.linkedLine(e, serverURL))
		if i > 0 && room < 0 {
			b.Events = b.Events[:i]
			break
		}
	}
	return b
}

// Rate is how often a receiver may be called. The zero value sets no limit.
type Rate struct {
	// Key names what the service counts calls for. Subscriptions with the same key share the rate.
	Key string
	// Interval is the time between the starts of two calls, once the burst is used up.
	Interval time.Duration
	// Burst is how many calls may come at once after a quiet time.
	Burst int
}

// Rate returns how often the receiver may be called. A chat service may drop messages that come faster, or block
// their sender.
func (s Settings) Rate() Rate {
	switch s.Format {
	case FormatSlack:
		return Rate{Key: s.URL + s.Receiver, Interval: time.Second, Burst: 1}
	case FormatDiscord:
		return Rate{Key: s.URL, Interval: 2 * time.Second, Burst: 1}
	case FormatNtfy:
		// ntfy allows a client 60 requests at once, for all topics. Some are left for a phone at the same address.
		return Rate{Key: Host(s.URL), Interval: 5 * time.Second, Burst: 50}
	default:
		return Rate{}
	}
}
