package stream

import (
	"slices"
	"time"
)

// Class says whether a call succeeded, and if it did not, whether the receiver or the event is at fault.
type Class string

// The classes of reply.
const (
	ClassSuccess      Class = "success"
	ClassUnavailable  Class = "unavailable"   // The receiver is not working, so no event is to blame.
	ClassFailingEvent Class = "failing_event" // The receiver is working, and rejected an event.
	ClassGone         Class = "gone"          // The receiver asked never to be called again.
)

// Reply is the raw result of one call, whether or not the receiver answered.
type Reply struct {
	// IsCommand is true if the receiver is a command, and false if it is a webhook.
	IsCommand bool
	// MailStep is the step that a mail server answered. It is empty for any other receiver.
	MailStep MailStep
	// Code is a command's exit code, or an HTTP or SMTP status. It is zero for a server that did not answer.
	Code int
	// Failure says why there is no complete answer, such as a failed connection, a signal or a timeout.
	Failure string
	// MayQuoteReply is true if [Reply.Failure] may hold the receiver's bytes, as when its answer is not valid HTTP.
	MayQuoteReply bool
	TimedOut      bool
	// Body is the body of a webhook's response, a mail server's words, or a command's stdout.
	Body   []byte
	Stderr string
	// RetryAfter is the value of the Retry-After header.
	RetryAfter string
	// Pause is how long a chat service has asked, in a way of its own, not to be called.
	Pause time.Duration
	// NotReady is true if ready_url was checked, and the check failed.
	NotReady bool
}

// MaxReplyBytes is how many bytes of a reply are read. It also limits the length of an error chain.
const MaxReplyBytes = 64 << 10

const (
	statusNotFound = 404
	statusGone     = 410
)

var (
	// These statuses report a problem with credentials, routing, load or a gateway, which any event would meet.
	unavailableStatuses = []int{401, 403, 404, 405, 407, 408, 425, 429, 502, 503, 504}
	// These are EX_TEMPFAIL, EX_CONFIG, and the shell's codes for a program that is not executable or not found.
	unavailableExitCodes = []int{75, 78, 126, 127}
)

// Acknowledged reports whether the receiver accepted the events.
func (r Reply) Acknowledged() bool {
	if r.IsCommand {
		return r.Failure == "" && r.Code == 0
	}
	return r.Code/100 == 2
}

// Classify returns the class of a reply. A failure whose JSON body names one of the unavailableErrors
// is the receiver's fault, whatever its status or exit code.
func Classify(r Reply, unavailableErrors []string) Class {
	switch {
	case r.Acknowledged():
		return ClassSuccess
	case r.Failure != "" || r.NotReady:
		return ClassUnavailable
	case r.MailStep != "":
		return classifyMail(r)
	case r.hasUnavailableCode() || parseErrorChain(r.Body).find(unavailableErrors) != nil:
		return ClassUnavailable
	case !r.IsCommand && r.Code == statusGone:
		return ClassGone
	default:
		return ClassFailingEvent
	}
}

func (r Reply) hasUnavailableCode() bool {
	if r.IsCommand {
		return slices.Contains(unavailableExitCodes, r.Code)
	}
	redirect := r.Code/100 == 3
	return redirect || slices.Contains(unavailableStatuses, r.Code)
}
