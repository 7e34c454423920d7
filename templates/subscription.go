package templates

import (
	"fmt"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// SubscriptionsView is everything that takes events in or sends them on.
type SubscriptionsView struct {
	Subscriptions []stream.Status
	Hooks         []stream.HookStatus
	Watchdogs     []stream.WatchdogStatus
	// ServerURL starts the address of each hook.
	ServerURL string
}

// SubscriptionView is one subscription, with one page of its dead letters and one page of its calls.
type SubscriptionView struct {
	stream.Status
	LastEventID    int64 // LastEventID is the id of the newest event in the log.
	Chart          DeliveryChart
	Letters        []stream.DeadLetter
	MoreLettersURL string
	Calls          []store.NumberedCall
	OlderCallsURL  string
	// A trigger has cards in place of calls.
	Cards         []task.Card
	OlderCardsURL string
	// FirstLettersURL and LatestURL lead back to the start of the lists. Each is empty if the page is there.
	FirstLettersURL string
	LatestURL       string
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
	if s.MaxAttempts == 1 {
		return "1"
	}
	return fmt.Sprintf("%s, with waits from %s to %s",
		text.Number(s.MaxAttempts), text.ExactDuration(s.BackoffBase), text.ExactDuration(s.BackoffCap))
}

// subscriptionIndicator is like [deliveryIndicator], but also shows that a trigger waits for its cards.
func subscriptionIndicator(s stream.Status) indicator {
	if s.State() == stream.Active && s.IsFull() {
		return indicator{amber, "◔", "Waiting"}
	}
	return deliveryIndicator(s.State())
}

// describeSkip says which events the button that skips gives up.
func describeSkip(s stream.Status) string {
	if s.Halt == stream.HaltSkipFuse {
		return "The " + text.Count(len(s.SkipStreak), "refused event") + " stay dead letters, and are not sent again"
	}
	return fmt.Sprintf("Event %d becomes a dead letter", s.Position+1)
}

// describeCursor says where a cursor is, after "from" or "to".
func describeCursor(position int64) string {
	if position == 0 {
		return "the start of the log"
	}
	return fmt.Sprint("event ", position)
}

// offersPause reports whether the count of a seek is likely to change before the person has confirmed it.
func offersPause(f Form, s stream.Status) bool {
	isBusy := f.Problem != "" || time.Since(s.DeliveredAt) < time.Minute
	return isBusy && s.PausedBy == "" && s.Halt == ""
}

// seekLabel is the text of the button that confirms a seek.
func seekLabel(s store.SeekResult) string {
	if s.Effect == (stream.SeekEffect{}) {
		return "Move the cursor"
	}
	return text.Capitalize(s.Effect.Describe(s.IsTrigger))
}

// describeStart says what must happen before the work of a trigger's card starts.
func describeStart(card task.Draft) string {
	switch {
	case card.Status == task.Triage && card.Plan:
		return "in triage, and then with a plan for a person to approve"
	case card.Status == task.Triage:
		return "in triage, until a person promotes it"
	case card.Plan:
		return "with a plan for a person to approve"
	default:
		return "at once"
	}
}
