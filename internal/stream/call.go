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

// Call is the record of one attempt to deliver a [Batch]. The secrets in its text are masked.
type Call struct {
	// At is when the call started.
	At       time.Time
	Duration time.Duration
	// FirstID and LastID are the ids of the batch's first and last events.
	FirstID int64
	LastID  int64
	// Events is the number of events in the batch.
	Events int
	// Redrive is true if the call sent a dead letter again.
	Redrive bool

	Class Class
	// Code is the HTTP or SMTP status, or the exit code. It is nil if there was none.
	Code *int
	// Excerpt is the start of the reply.
	Excerpt string

	// Error says why the call failed, and may quote the reply. It is empty if the call succeeded.
	Error string
	// ErrorSummary is Error without anything that the receiver said, so a viewer may see it.
	ErrorSummary string

	TimedOut bool
	// NotReady is true if ready_url was checked, and the check failed.
	NotReady bool
	// RetryAfter is the time before which the receiver asked not to be called, or zero if it did not ask.
	RetryAfter time.Time
}

const (
	maxExcerptChars = 1000
	maxErrorChars   = 300
)

// MaxRetryAfter is the longest that a receiver can ask not to be called.
const MaxRetryAfter = time.Hour

// NewCall classifies the reply to a batch, and returns the record of the call.
func NewCall(b Batch, r Reply, secrets secret.Set, started, ended time.Time) Call {
	output := secrets.Mask(strings.TrimSpace(string(r.Body) + "\n" + r.Stderr))
	call := Call{
		At:         started,
		Duration:   ended.Sub(started),
		FirstID:    b.Events[0].ID,
		LastID:     b.Events[len(b.Events)-1].ID,
		Events:     len(b.Events),
		Redrive:    b.Redrive,
		Class:      b.classify(r),
		Excerpt:    text.Plain(text.Truncate(output, maxExcerptChars)),
		TimedOut:   r.TimedOut,
		NotReady:   r.NotReady,
		RetryAfter: r.retryAt(ended),
	}
	if r.Code != 0 || r.Acknowledged() {
		call.Code = &r.Code
	}
	if call.Class != ClassSuccess {
		call.Error = text.Truncate(text.SingleLine(r.errorText(b.Sub.UnavailableErrors, secrets)), maxErrorChars)
		call.ErrorSummary = text.Truncate(text.SingleLine(r.errorSummary(secrets)), maxErrorChars)
	}
	return call
}

// errorText says why a call failed, and quotes the receiver's own error if it gave one.
func (r Reply) errorText(unavailableErrors []string, secrets secret.Set) string {
	if r.Failure != "" {
		return secrets.Mask(r.Failure)
	}
	message := secrets.Mask(parseErrorChain(r.Body).describe(unavailableErrors))
	if message == "" && r.IsCommand {
		message = logscan.ErrorLine(secrets.Mask(cmp.Or(strings.TrimSpace(r.Stderr), string(r.Body))))
	}
	if message == "" {
		message = strings.TrimSpace(secrets.Mask(string(r.Body)))
	}
	return strings.TrimSuffix(r.status()+": "+message, ": ")
}

// errorSummary says why a call failed, without quoting the receiver.
func (r Reply) errorSummary(secrets secret.Set) string {
	switch {
	case r.MayQuoteReply && r.MailStep != "":
		return "the reply was not SMTP"
	case r.MayQuoteReply:
		return "the reply was not HTTP"
	case r.Failure != "":
		return secrets.Mask(r.Failure)
	default:
		return r.status()
	}
}

// status formats the status or the exit code, and mentions a failed check of ready_url.
func (r Reply) status() string {
	status := fmt.Sprint("HTTP ", r.Code)
	if r.IsCommand {
		status = fmt.Sprint("exit ", r.Code)
	}
	if r.MailStep != "" {
		status = fmt.Sprintf("SMTP %d for %s", r.Code, r.MailStep)
	}
	if r.NotReady {
		status += ", and ready_url says no"
	}
	return status
}

// retryAt returns the time before which the receiver asked not to be called, or zero if it did not ask.
func (r Reply) retryAt(now time.Time) time.Time {
	at := parseRetryAfter(r.RetryAfter, now)
	// The store truncates times to milliseconds, and the added one keeps the retry from coming too early.
	if afterPause := now.Add(min(r.Pause, MaxRetryAfter) + time.Millisecond); r.Pause > 0 && afterPause.After(at) {
		return afterPause
	}
	return at
}

// parseRetryAfter parses a Retry-After header, which holds seconds or a date.
// The result is at most MaxRetryAfter from now, and is zero if the value is invalid.
func parseRetryAfter(value string, now time.Time) time.Time {
	value = strings.TrimSpace(value)

	// The store truncates times to milliseconds. Rounding up first keeps the retry from coming too early.
	now = now.Add(time.Millisecond - 1).Truncate(time.Millisecond)

	if value != "" && strings.Trim(value, "0123456789") == "" {
		// The only possible error is overflow, for which ParseUint returns the largest value.
		seconds, _ := strconv.ParseUint(value, 10, 32)
		return now.Add(min(time.Duration(seconds)*time.Second, MaxRetryAfter))
	}
	for _, layout := range []string{time.RFC1123, time.RFC1123Z, time.RFC850, time.ANSIC} {
		if date, err := time.Parse(layout, value); err == nil {
			return now.Add(min(date.Sub(now), MaxRetryAfter))
		}
	}
	return time.Time{}
}
