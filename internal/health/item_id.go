package health

import "andon/internal/task"

// ItemID identifies an item for as long as it is listed. An item's Key does not: that of a card in triage
// changes when a second card joins it.
type ItemID struct {
	Type Type
	// Subject is the cause of the item's cards if they have one, and otherwise the item's Key.
	Subject string
}

// ServerKey is the Key of every item about a [ServerProblem].
const ServerKey = "server"

// ID returns the item's identity.
func (i Item) ID() ItemID {
	if i.Card.Block.Cause != "" {
		return ItemOf(i.Card)
	}
	return ItemID{Type: i.Type, Subject: i.Key}
}

// ItemOf returns the item that lists a card which is blocked, in triage or in review. It is zero for any other card.
func ItemOf(t task.Task) ItemID {
	switch {
	case t.Status == task.Review:
		return ItemID{Type: Review, Subject: string(t.ID)}
	case t.Status == task.Triage && t.Block.Cause == "":
		return ItemID{Type: Triage, Subject: string(t.ID)}
	case t.Status == task.Triage:
		return ItemID{Type: Triage, Subject: string(t.Block.Cause)}
	case t.Status == task.Blocked:
		return ItemID{Type: Cause, Subject: string(t.Block.Cause)}
	default:
		return ItemID{}
	}
}

// Anchor returns the item's HTML id on the attention page.
func (id ItemID) Anchor() string {
	return string(id.Type) + "-" + id.Subject
}
