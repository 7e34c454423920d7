package health

import (
	"slices"
	"strings"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Type says what an [Item] is about, which decides the actions that a person can take on it.
type Type string

// The types of item.
const (
	Profile      Type = "profile"      // A profile is halted.
	Subscription Type = "subscription" // A subscription is halted.
	Cause        Type = "cause"        // One or more cards are blocked for the same cause.
	Triage       Type = "triage"       // A card is in triage.
	Review       Type = "review"       // A card is in review.
	DeadLetters  Type = "dead_letters" // A subscription has dead letters.
	Watchdog     Type = "watchdog"     // A watchdog has missed deadlines.
)

// Item is one entry in the attention list: something that has stopped and needs a person.
type Item struct {
	Type Type
	// Key identifies the subject in a command or a URL. It is a name, a card's id or a cause.
	Key string
	// Name is what people call the subject, such as a profile's name or a card's title.
	Name string
	// Title says what has stopped and how, as in "The profile builder is halted".
	Title string
	// Explanation adds Andon's explanation to the title, such as how many cards are waiting.
	Explanation string
	// Evidence is the error, the question or the summary, exactly as the worker, receiver or person gave it.
	Evidence string
	// Since is when the subject stopped.
	Since time.Time
	// Fix is the command that resolves the item.
	Fix string

	// Count is the number of cards, waiting events, dead letters or missed deadlines that the item covers.
	Count int
	// Cards lists the first few of the item's cards.
	Cards []task.Ref
	// Dependents is the number of queued cards that depend on the item's cards, directly or indirectly.
	Dependents int
	// Card is the card in triage or review, or the oldest card of an incident. It is zero for other types.
	Card task.Task
	// Trial is an incident's latest trial, if it has had one.
	Trial task.Trial
	// ReviewRun is the run that requested the review, for a card in review.
	ReviewRun *task.Run

	// errorSummary is the Evidence of a subscription or of dead letters, without anything that the receiver said.
	errorSummary string
}

// aboutSubscription reports whether the item's Key names a subscription.
func (i Item) aboutSubscription() bool {
	return i.Type == Subscription || i.Type == DeadLetters
}

// WithoutReply returns the item without anything that a receiver said, so that a viewer may see it.
func (i Item) WithoutReply() Item {
	if i.aboutSubscription() {
		i.Evidence = i.errorSummary
	}
	return i
}

// Detail returns the evidence, the explanation and the state of any trial, joined into one line.
func (i Item) Detail() string {
	parts := []string{text.Truncate(text.SingleLine(i.Evidence), 600), i.Explanation, i.Trial.Describe()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Anchor returns the item's HTML id on the attention page.
func (i Item) Anchor() string {
	return string(i.Type) + "-" + i.Key
}

// RaisedEvent returns the attention/raised event that notifies people of the item.
func (i Item) RaisedEvent(serverURL string) stream.Event {
	notice := stream.SystemEvent{
		Kind:     stream.AttentionRaised,
		Type:     string(i.Type),
		Key:      i.Key,
		Title:    i.Title,
		Evidence: i.Detail(),
		Link:     serverURL + "/attention#" + i.Anchor(),
	}
	if i.aboutSubscription() {
		notice.Subscription = i.Key
		notice.ErrorSummary = i.WithoutReply().Detail()
	}
	return notice.Event(task.Dispatcher)
}
