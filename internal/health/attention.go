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
	Incidents     []Incident
	// Decisions lists the cards that are in triage or in review.
	Decisions []PendingDecision
	// Watchdogs lists the watchdogs that have a missed deadline.
	Watchdogs []stream.WatchdogStatus
}

// HaltedProfile is a halted profile, with the cards that are waiting for it.
type HaltedProfile struct {
	task.Guard
	// Ready is the number of the profile's cards that are ready.
	Ready int
	// Cards lists the first few of those cards.
	Cards []task.Ref
}

// Incident is all the blocked cards that have the same cause.
type Incident struct {
	// Oldest is the incident's oldest card, which stands for the others.
	Oldest task.Task
	// Count is the number of cards in the incident.
	Count int
	// Cards lists the first few of those cards.
	Cards []task.Ref
	// Since is when the incident began.
	Since time.Time
	// Dependents is the number of queued cards that depend on the incident's cards, directly or indirectly.
	Dependents int
	// Trial is the incident's latest trial, if it has had one.
	Trial task.Trial
}

// PendingDecision is a card that waits for a person's decision, in triage or in review.
type PendingDecision struct {
	task.Task
	// ReviewRun is the run that requested the review, if the card is in review.
	ReviewRun *task.Run
	// Dependents is the number of queued cards that depend on this one, directly or indirectly.
	Dependents int
}

// Attention returns the items that need a person, most urgent first. Halts come first, because each one stops many
// cards or events. Stopped cards come next, and then dead letters and missed deadlines, which hold nothing up.
func (s AttentionState) Attention() []Item {
	var halts, cards, others []Item
	for _, profile := range s.Profiles {
		halts = append(halts, profile.Item())
	}
	for _, sub := range s.Subscriptions {
		if sub.Halt != "" {
			halts = append(halts, HaltedSubscriptionItem(sub))
		}
		if sub.DeadLetters > 0 {
			others = append(others, DeadLettersItem(sub))
		}
	}
	for _, incident := range s.Incidents {
		cards = append(cards, incident.Item())
	}
	for _, card := range s.Decisions {
		cards = append(cards, card.Item())
	}
	for _, watchdog := range s.Watchdogs {
		others = append(others, WatchdogItem(watchdog))
	}
	return slices.Concat(halts, cards, others)
}
