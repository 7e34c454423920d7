package stream

import "slices"

// Class says whom a reply blames.
type Class string

// The classes of reply.
const (
	Success     Class = "success"
	Unavailable Class = "unavailable"   // the receiver: it has judged no event
	Refused     Class = "failing_event" // the event
	GoneForGood Class = "gone"
)

// Reply is all that came of one call.
type Reply struct {
	Command    bool   // Code is an exit code, and not an HTTP status
	Code       int    // 0 for a webhook that did not answer
	Trouble    string // why there is no whole answer: no connection, a reset, a signal, a timeout
	Malformed  bool   // Trouble may quote bytes from the receiver that were not valid HTTP.
	TimedOut   bool
	Body       []byte // a command's stdout
	Stderr     string
	RetryAfter string
	NotReady   bool // ready_url was asked, and did not say yes
}

var (
	unavailableStatuses = []int{401, 403, 404, 405, 407, 408, 425, 429, 502, 503, 504}
	unavailableExits    = []int{75, 78, 126, 127}
)

// Acknowledged reports whether the receiver has taken the events.
func (r Reply) Acknowledged() bool {
	if r.Command {
		return r.Trouble == "" && r.Code == 0
	}
	return r.Code/100 == 2
}

// Classify asks of a reply whether the event is at fault, or the thing that handles it.
func Classify(r Reply, unavailableErrors []string) Class {
	switch {
	case r.Acknowledged():
		return Success
	case r.Trouble != "" || r.NotReady,
		r.Command && slices.Contains(unavailableExits, r.Code),
		!r.Command && (r.Code/100 == 3 || slices.Contains(unavailableStatuses, r.Code)),
		findNamed(errorChain(r.Body), unavailableErrors) != nil:
		return Unavailable
	case !r.Command && r.Code == 410:
		return GoneForGood
	default:
		return Refused
	}
}
