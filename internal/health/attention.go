package health

import (
	"slices"
	"strings"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Stopped is all that needs a person. Its lists are bounded, and hold the oldest cases.
type Stopped struct {
	Profiles      []HaltedProfile
	Subscriptions []stream.Status // halted, or with dead letters
	Incidents     []Incident
	Undecided     []Undecided
	Watchdogs     []stream.WatchdogStatus // with a miss
}

// HaltedProfile is a profile with the cards that wait for it.
type HaltedProfile struct {
	task.Guard
	Ready int
	Cards []task.Ref // the first of them
}

// Incident is the blocked cards that share a cause.
type Incident struct {
	Oldest task.Task
	Count  int
	Cards  []task.Ref // the first of them
	Since  time.Time
	Behind int
	Trial  task.Trial
}

// Undecided is a card in triage or review.
type Undecided struct {
	task.Task
	Reviewed *task.Run
	Behind   int
}

// Type says which action an item takes.
type Type string

// The types of item.
const (
	Profile      Type = "profile"
	Subscription Type = "subscription"
	Cause        Type = "cause"
	Triage       Type = "triage"
	Review       Type = "review"
	DeadLetters  Type = "dead_letters"
	Watchdog     Type = "watchdog"
)

// Item is one thing that needs a person.
type Item struct {
	Type     Type
	Key      string // what its action takes
	Name     string // what has stopped
	Title    string // that, with how
	Words    string // what follows from it
	Evidence string // the error or the question, as it was given
	Since    time.Time
	Fix      string // a command to type

	Count    int        // of its cards, dead letters or misses
	Cards    []task.Ref // the first of its cards
	Behind   int        // cards that wait for those
	Card     task.Task  // the oldest of them
	Trial    task.Trial
	Reviewed *task.Run

	// errorSummary is the Evidence of a subscription or of dead letters, without anything that the receiver said.
	errorSummary string
}

// aboutSubscription reports whether the item's Key names a subscription.
func (i Item) aboutSubscription() bool {
	return i.Type == Subscription || i.Type == DeadLetters
}

// WithoutReply returns the item with nothing in it that a receiver said.
func (i Item) WithoutReply() Item {
	if i.aboutSubscription() {
		i.Evidence = i.errorSummary
	}
	return i
}

// Detail is all that there is to say after the title.
func (i Item) Detail() string {
	parts := []string{text.Truncate(text.Line(i.Evidence), 600), i.Words, i.Trial.Describe()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Anchor is the item's id on the page that lists it.
func (i Item) Anchor() string {
	return string(i.Type) + "-" + i.Key
}

// Raised is the event that tells a person of the item.
func (i Item) Raised(server string) stream.Event {
	n := stream.Notice{
		Kind: stream.AttentionRaised, Type: string(i.Type), Key: i.Key, Title: i.Title,
		Evidence: i.Detail(), Link: server + "/attention#" + i.Anchor(),
	}
	if i.aboutSubscription() {
		n.Subscription = i.Key
		n.ErrorSummary = i.WithoutReply().Detail()
	}
	return n.Event(task.Dispatcher)
}

// Attention lists the items, worst first: what holds up the most comes before what holds up one card.
func (s Stopped) Attention() []Item {
	var halts, cards, rest []Item
	for _, p := range s.Profiles {
		halts = append(halts, p.Item())
	}
	for _, sub := range s.Subscriptions {
		if sub.Halt != "" {
			halts = append(halts, OfHalt(sub))
		}
		if sub.DeadLetters > 0 {
			rest = append(rest, OfLetters(sub))
		}
	}
	for _, incident := range s.Incidents {
		cards = append(cards, incident.Item())
	}
	for _, card := range s.Undecided {
		cards = append(cards, card.Item())
	}
	for _, w := range s.Watchdogs {
		rest = append(rest, OfMisses(w))
	}
	return slices.Concat(halts, cards, rest)
}
