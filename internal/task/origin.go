package task

import "time"

// Origin records where a card comes from. It is zero for a card that a person created. A step has its card's.
type Origin struct {
	// CreatorCard is the card whose worker created or planned this one.
	CreatorCard ID
	// Generation counts the workers that have created a card on the way from Root to this one.
	Generation int
	// Root is the card that no worker made, below which a worker has made this one.
	Root ID

	// Schedule is the name of the schedule that created the card, and ScheduledFor is the time that it was due.
	Schedule     string
	ScheduledFor time.Time

	// Trigger is the name of the trigger that created the card or its Root, for the event that has EventID.
	Trigger string
	EventID int64
	// TriggerDepth is 1 if no trigger's card caused that event, and otherwise one more than that card's.
	TriggerDepth int
	// Untrusted is true once an agent that reads the event has a hand in the card. See outside.go.
	Untrusted bool
}
