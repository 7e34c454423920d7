package templates

import (
	"fmt"
	"time"

	"andon/internal/stream"
	"andon/internal/text"
	"andon/store"
)

// SubscriptionView is one subscription, with one page of its dead letters and one page of its calls.
type SubscriptionView struct {
	stream.Status
	LastEventID    int64 // LastEventID is the id of the newest event in the log.
	Letters        []stream.DeadLetter
	MoreLettersURL string
	Calls          []store.NumberedCall
	OlderCallsURL  string
}

// url returns the path of an action on the subscription.
func (v SubscriptionView) url(verb string) string {
	return SubscriptionURL(v.Name) + "/" + verb
}

// callDuration formats how long a call took. The shortest that it shows is 1 ms.
func callDuration(d time.Duration) string {
	return text.RoughDuration(max(d, time.Millisecond))
}

func describeRetries(s stream.Status) string {
	return fmt.Sprintf("%s, with waits from %s to %s",
		text.Number(s.MaxAttempts), text.ExactDuration(s.BackoffBase), text.ExactDuration(s.BackoffCap))
}
