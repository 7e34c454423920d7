package health

import (
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// AttentionState is everything that has stopped and needs a person. On a large board, its lists may be incomplete.
type AttentionState struct {
	Profiles []HaltedProfile
	// Subscriptions lists the subscriptions that are halted or have dead letters.
	Subscriptions []stream.Status
	Bases         []TroubledBase
	Server        []ServerProblem
	StuckRuns     []StuckRun
	Schedules     []task.ScheduleStatus
	// Incidents lists the groups of blocked cards.
	Incidents []Incident
	// Triage lists the cards in triage, those that looped there for one cause together.
	Triage  []Incident
	Reviews []PendingReview
	// AbandonedParents lists the cards that were archived unfinished while others wait for them.
	AbandonedParents []AbandonedParent
	// Watchdogs lists the watchdogs that have a missed deadline.
	Watchdogs []stream.WatchdogStatus
}

// HaltedProfile is a halted profile, with the cards that are waiting for it.
type HaltedProfile struct {
	task.Guard
	// Ready is the number of the profile's cards that are ready.
	Ready int
	// ServesOthers is that of its [task.ProfileStatus].
	ServesOthers bool
	// Cards lists the first few of those cards.
	Cards []task.Ref
}

// Provenance says where a stopped card comes from.
type Provenance struct {
	// WholeTitle is the title of the card that it is a step of, if it is a step.
	WholeTitle string
	// EarlierFailures is how many cards of its schedule have failed in a row before this one did.
	EarlierFailures int
}

// Incident is all the blocked cards that have the same cause, or all the cards in triage that have the same cause.
type Incident struct {
	// Oldest is the incident's oldest card, which stands for the others.
	Oldest task.Task
	Provenance
	// Count is the number of cards in the incident.
	Count int
	// Cards lists the first few of those cards.
	Cards []task.Ref
	// Since is when the incident began.
	Since time.Time
	// LastJoinedAt is when the latest card joined the incident.
	LastJoinedAt time.Time
	// Dependents is the number of queued cards that depend on the incident's cards, directly or indirectly.
	Dependents int
	Trial      TrialStatus
	// RaisedCostLimit and CanStartOver are those of the oldest card's [task.Card].
	RaisedCostLimit task.USD
	CanStartOver    bool
}

// TrialStatus is an incident's latest trial, if it has had one, and how far a trial in progress has come.
type TrialStatus struct {
	task.Trial
	// Profile is the profile that runs the card on trial.
	Profile string
	// Waiting says why the card on trial has not started. It is nil if nothing is in the way.
	Waiting *task.Waiting
	// Latecomers is the number of cards that have joined the incident since the trial started.
	// The trial does not release them.
	Latecomers int
}

// Stuck reports whether something lasting keeps the trial from starting.
func (t TrialStatus) Stuck() bool {
	return t.Waiting != nil && t.Waiting.IsLasting()
}

// NeedsResume reports whether the trial cannot start until a person resumes its profile or the board.
func (t TrialStatus) NeedsResume() bool {
	return t.Waiting != nil && t.Waiting.NeedsResume()
}

// PendingReview is a card that waits for a person's approval.
type PendingReview struct {
	task.Task
	Provenance
	// Run is the run that did the work.
	Run *task.Run
	// Dependents is the number of queued cards that depend on this one, directly or indirectly.
	Dependents int
	// CanStartOver is that of its [task.Card].
	CanStartOver bool
}

// AbandonedParent is a card that was archived unfinished, with the queued cards that wait for it.
type AbandonedParent struct {
	task.Task
	Provenance
	// Count is the number of those children.
	Count int
	// Children lists the first few of them.
	Children []task.Ref
}

// Attention returns the items that need a person, most urgent first. Halts come first, because each one stops many
// cards or events, and then the server's own problems, which put everything at risk. Stopped cards come next,
// and then dead letters and missed deadlines, which hold nothing up.
func (s AttentionState) Attention() []Item {
	var haltedSubscriptions, deadLetters []Item
	for _, sub := range s.Subscriptions {
		if sub.Halt != "" {
			haltedSubscriptions = append(haltedSubscriptions, HaltedSubscriptionItem(sub))
		}
		if sub.DeadLetters > 0 {
			deadLetters = append(deadLetters, DeadLettersItem(sub))
		}
	}
	return slices.Concat(
		itemsOf(s.Profiles, HaltedProfile.Item),
		haltedSubscriptions,
		itemsOf(s.Bases, TroubledBase.Item),
		itemsOf(s.Server, ServerProblem.Item),
		itemsOf(s.StuckRuns, StuckRun.Item),
		itemsOf(s.Schedules, ScheduleItem),
		itemsOf(s.Incidents, Incident.Item),
		itemsOf(s.AbandonedParents, AbandonedParent.Item),
		itemsOf(s.Triage, Incident.Item),
		itemsOf(s.Reviews, PendingReview.Item),
		deadLetters,
		itemsOf(s.Watchdogs, WatchdogItem),
	)
}

// CountBeforeIncidents returns how many items [AttentionState.Attention] lists before the first incident.
func (s AttentionState) CountBeforeIncidents() int {
	count := len(s.Profiles) + len(s.Bases) + len(s.Server) + len(s.StuckRuns) + len(s.Schedules)
	for _, sub := range s.Subscriptions {
		if sub.Halt != "" {
			count++
		}
	}
	return count
}

func itemsOf[T any](subjects []T, itemOf func(T) Item) []Item {
	items := make([]Item, len(subjects))
	for i, subject := range subjects {
		items[i] = itemOf(subject)
	}
	return items
}
