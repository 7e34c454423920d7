package stream

import "slices"

// Class says whether a call succeeded, and if it did not, whether the receiver or the event is at fault.
type Class string

// The classes of reply.
const (
	Success     Class = "success"
	Unavailable Class = "unavailable"   // The receiver is not working, so no event is to blame.
	Refused     Class = "failing_event" // The receiver is working, and rejected an event.
	GoneForGood Class = "gone"          // The receiver asked never to be called again.
)

// Reply is the raw result of one call, whether or not the receiver answered.
type Reply struct {
	// Command is true if the receiver is a command, and false if it is a webhook.
	Command bool
	// Code is a command's exit code, or a webhook's HTTP status. It is zero for a webhook that did not answer.
	Code int
	// Trouble says why there is no complete answer, such as a failed connection, a signal or a timeout.
	Trouble string
	// Malformed is true if the answer was not valid HTTP. [Reply.Trouble] may then quote the receiver's bytes.
	Malformed bool
	TimedOut  bool
	// Body is the body of a webhook's response, or a command's stdout.
	Body   []byte
	Stderr string
	// RetryAfter is the value of the Retry-After header.
	RetryAfter string
	// NotReady is true if ready_url was checked, and the check failed.
	NotReady bool
}

// ReplyLimit is how many bytes of a reply are read. It also limits the length of an error chain.
const ReplyLimit = 64 << 10

const statusGone = 410

var (
	// These statuses report a problem with credentials, routing, load or a gateway, which any event would meet.
	unavailableStatuses = []int{401, 403, 404, 405, 407, 408, 425, 429, 502, 503, 504}
	// These are EX_TEMPFAIL, EX_CONFIG, and the shell's codes for a program that is not executable or not found.
	unavailableExitCodes = []int{75, 78, 126, 127}
)

// Acknowledged reports whether the receiver accepted the events.
func (r Reply) Acknowledged() bool {
	if r.Command {
		return r.Trouble == "" && r.Code == 0
	}
	return r.Code/100 == 2
}

// Classify returns the class of a reply. A failure whose JSON body names one of the unavailableErrors
// is the receiver's fault, whatever its status or exit code.
func Classify(r Reply, unavailableErrors []string) Class {
	switch {
	case r.Acknowledged():
		return Success
	case r.Trouble != "" || r.NotReady || r.hasUnavailableCode():
		return Unavailable
	case parseErrorChain(r.Body).find(unavailableErrors) != nil:
		return Unavailable
	case !r.Command && r.Code == statusGone:
		return GoneForGood
	default:
		return Refused
	}
}

func (r Reply) hasUnavailableCode() bool {
	if r.Command {
		return slices.Contains(unavailableExitCodes, r.Code)
	}
	redirect := r.Code/100 == 3
	return redirect || slices.Contains(unavailableStatuses, r.Code)
}
