package health

import (
	"cmp"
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
	Profile      Type = "profile"         // A profile is halted.
	Subscription Type = "subscription"    // A subscription is halted.
	Base         Type = "base"            // Cards cannot land in a base branch.
	Config       Type = "config"          // The latest reload refused config.yaml.
	DiskSpace    Type = "disk"            // The data folder's disk is nearly full.
	Backups      Type = "backup"          // The daily backup is failing.
	Retention    Type = "retention"       // The daily garbage collection is failing.
	Stuck        Type = "stuck_run"       // A run cannot close.
	Schedule     Type = "schedule"        // A schedule creates no cards, or only cards that fail.
	Cause        Type = "cause"           // One or more cards are blocked for the same cause.
	Abandoned    Type = "archived_parent" // Cards wait for a parent that was archived unfinished.
	Triage       Type = "triage"          // A card is in triage, or several have looped there for the same cause.
	Review       Type = "review"          // A card is in review.
	DeadLetters  Type = "dead_letters"    // A subscription has dead letters.
	Watchdog     Type = "watchdog"        // A watchdog has missed deadlines.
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
	// Card is the card in review, the archived parent, or the oldest card of an incident. It is zero for other types.
	Card task.Task
	// Provenance says where Card comes from.
	Provenance
	// Schedule is the schedule that the item is about. It is nil for other types.
	Schedule *task.ScheduleStatus
	// LastJoinedAt is when the latest card joined an incident.
	LastJoinedAt time.Time
	// Trial is an incident's latest trial, if it has had one.
	Trial TrialStatus
	// Run is the run that is stuck, or the one that requested a review.
	Run *task.Run
	// RaisedCostLimit and CanStartOver are those of Card's [task.Card], if it needs a person.
	RaisedCostLimit task.USD
	CanStartOver    bool
	// Halt is why a profile is halted.
	Halt task.HaltReason
	// ServesOthers is that of a halted profile's [task.ProfileStatus].
	ServesOthers bool

	// Seen is what the buttons of a subscription, dead letters, a watchdog or a base send back as [stream.SeenField].
	Seen string

	// errorSummary is what a viewer gets in place of Evidence that quotes a receiver or config.yaml.
	errorSummary string
	// noun is what people call the subject, if that is not its Type.
	noun string
}

// Noun says what kind of thing the item is about, such as "profile" or "trigger".
func (i Item) Noun() string {
	return cmp.Or(i.noun, string(i.Type))
}

// aboutSubscription reports whether the item's Key names a subscription.
func (i Item) aboutSubscription() bool {
	return i.Type == Subscription || i.Type == DeadLetters
}

// hasPrivateEvidence reports whether the item's Evidence may quote a receiver or config.yaml, and so hold a secret.
func (i Item) hasPrivateEvidence() bool {
	return i.aboutSubscription() || i.Type == Config
}

// ForViewer returns the item without anything that a viewer may not see.
func (i Item) ForViewer() Item {
	if i.hasPrivateEvidence() {
		i.Evidence = i.errorSummary
	}
	return i
}

// maxDetailEvidence is how many characters of evidence a detail includes.
const maxDetailEvidence = 600

// Detail returns the evidence, the explanation and the state of any trial, joined into one line.
// A question is never shortened, because nobody can answer half of one.
func (i Item) Detail() string {
	evidence := text.SingleLine(i.Evidence)
	if !i.Card.Block.IsQuestion() {
		evidence = text.Truncate(evidence, maxDetailEvidence)
	}
	parts := []string{evidence, i.Explanation, i.Trial.Describe()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// Anchor returns the item's HTML id on the attention page.
func (i Item) Anchor() string {
	return i.ID().Anchor()
}

// IncidentAnchor returns the HTML id of the item that lists a card which has a cause.
// It stays the same while other cards join and leave the item.
func IncidentAnchor(t task.Task) string {
	return ItemOf(t).Anchor()
}

// RaisedEvent returns the attention/raised event that notifies people of the item.
func (i Item) RaisedEvent(serverURL string) stream.Event {
	if i.Type == Config {
		i = i.ForViewer() // The error may quote a secret in the file, which must reach neither a chat nor the log.
	}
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
		notice.ErrorSummary = i.ForViewer().Detail()
	}
	event := notice.Event(task.Dispatcher)
	event.TriggerDepth = i.Card.TriggerDepth
	return event
}
