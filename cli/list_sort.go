package cli

import (
	"cmp"
	"maps"
	"slices"

	"andon/internal/limit"
	"andon/internal/wire"
)

// cardOrder sorts a whole list of cards, which is in the order in which they were added to the board.
// Sorting after the last page means that no card is missed or repeated if it changes while the pages are read.
type cardOrder func([]wire.Task)

// cardOrders has the values of `list --sort`, with the meanings that scripts for Hermes expect.
func cardOrders() map[string]cardOrder {
	createdAt := func(c wire.Task) wire.Unix { return c.CreatedAt }
	return map[string]cardOrder{
		"created":        ascending(createdAt),
		"created-desc":   descending(createdAt),
		"priority":       ascending(func(c wire.Task) int { return ^c.Priority }), // A minus could overflow.
		"priority-desc":  ascending(func(c wire.Task) int { return c.Priority }),
		"status":         ascending(func(c wire.Task) string { return string(c.Status) }),
		"assignee":       ascending(func(c wire.Task) string { return wire.OrZero(c.Assignee) }),
		"title":          ascending(func(c wire.Task) string { return c.Title }),
		"updated":        descending(func(c wire.Task) wire.Unix { return wire.OrZero(c.StartedAt) }),
		"completed-desc": descending(func(c wire.Task) wire.Unix { return wire.OrZero(c.CompletedAt) }),
	}
}

// ascending puts the lowest key first, and the older of two cards that have the same key.
func ascending[K cmp.Ordered](key func(wire.Task) K) cardOrder {
	return func(cards []wire.Task) {
		slices.SortStableFunc(cards, func(a, b wire.Task) int {
			return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(a.CreatedAt, b.CreatedAt))
		})
	}
}

// descending is the exact reverse of [ascending].
func descending[K cmp.Ordered](key func(wire.Task) K) cardOrder {
	return func(cards []wire.Task) {
		ascending(key)(cards)
		slices.Reverse(cards)
	}
}

func cardOrderNames() []string {
	return slices.Sorted(maps.Keys(cardOrders()))
}

func parseCardOrder(s string) (cardOrder, error) {
	name, err := limit.OneOf("the order", s, cardOrderNames())
	return cardOrders()[name], err
}
