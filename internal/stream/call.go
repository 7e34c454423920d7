package stream

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"andon/internal/logscan"
	"andon/internal/secret"
	"andon/internal/text"
)

// Call is a reply once it has been judged, with no secret left in it.
type Call struct {
	At       time.Time
	Duration time.Duration
	FirstID  int64
	LastID   int64
	Events   int
	Redrive  bool

	Class   Class
	Code    *int   // the HTTP status or the exit code, if there was one
	Excerpt string // Excerpt is the start of the reply.

	// Error says why the call failed, and may quote the reply. It is empty if the call succeeded.
	Error string
	// ErrorSummary is Error without anything that the receiver said, so a viewer may see it.
	ErrorSummary string

	TimedOut   bool
	NotReady   bool
	RetryAfter time.Time
}

const (
	longestExcerpt    = 1000 // characters
	longestError      = 300
	longestRetryAfter = time.Hour
)

// NewCall turns the reply to a batch, which came between two moments, into a call.
func NewCall(b Batch, r Reply, secrets secret.Set, started, ended time.Time) Call {
	names := b.Sub.UnavailableErrors
	call := Call{
		At: started, Duration: ended.Sub(started), Redrive: b.Redrive,
		FirstID: b.Events[0].ID, LastID: b.Events[len(b.Events)-1].ID, Events: len(b.Events),
		Class: Classify(r, names), TimedOut: r.TimedOut, NotReady: r.NotReady, RetryAfter: parseRetryAfter(r.RetryAfter, ended),
		Excerpt: text.Plain(text.Truncate(secrets.Mask(strings.TrimSpace(string(r.Body)+"\n"+r.Stderr)), longestExcerpt)),
	}
	if r.Code != 0 || r.Acknowledged() {
		call.Code = &r.Code
	}
	if call.Class != Success {
		call.Error = text.Truncate(text.Line(r.explain(names, secrets)), longestError)
		call.ErrorSummary = text.Truncate(text.Line(r.summarize(secrets)), longestError)
	}
	return call
}

// summarize says why a call failed, without quoting the receiver.
func (r Reply) summarize(secrets secret.Set) string {
	switch {
	case r.Malformed:
		return "the reply was not HTTP"
	case r.Trouble != "":
		return secrets.Mask(r.Trouble)
	default:
		return r.status()
	}
}

// status names the HTTP status or the exit code.
func (r Reply) status() string {
	status := fmt.Sprint("HTTP ", r.Code)
	if r.Command {
		status = fmt.Sprint("exit ", r.Code)
	}
	if r.NotReady {
		status += ", and ready_url says no"
	}
	return status
}

// explain says why a call failed, with the receiver's own error if it gave one.
func (r Reply) explain(names []string, secrets secret.Set) string {
	if r.Trouble != "" {
		return secrets.Mask(r.Trouble)
	}
	said := secrets.Mask(gist(errorChain(r.Body), names))
	if said == "" && r.Command {
		said = logscan.ErrorLine(secrets.Mask(cmp.Or(strings.TrimSpace(r.Stderr), string(r.Body))))
	}
	return strings.TrimSuffix(r.status()+": "+cmp.Or(said, strings.TrimSpace(secrets.Mask(string(r.Body)))), ": ")
}

// gist words the error that decided the class, or else the outermost that says anything.
func gist(chain []link, names []string) string {
	if named := findNamed(chain, names); named != nil {
		chain = []link{*named}
	}
	for _, l := range chain {
		if l != (link{}) {
			return strings.Trim(l.name+": "+l.message, ": ")
		}
	}
	return ""
}

// parseRetryAfter reads seconds or a date. Nonsense gives the zero time.
func parseRetryAfter(value string, now time.Time) time.Time {
	value = strings.TrimSpace(value)
	now = now.Add(time.Millisecond - 1).Truncate(time.Millisecond) // the store would round it down
	if value != "" && strings.Trim(value, "0123456789") == "" {
		seconds, _ := strconv.ParseUint(value, 10, 32) // one that is too large gives the largest
		return now.Add(min(time.Duration(seconds)*time.Second, longestRetryAfter))
	}
	for _, layout := range []string{time.RFC1123, time.RFC1123Z, time.RFC850, time.ANSIC} {
		if date, err := time.Parse(layout, value); err == nil {
			return now.Add(min(date.Sub(now), longestRetryAfter))
		}
	}
	return time.Time{}
}
