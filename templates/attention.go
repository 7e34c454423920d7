package templates

import (
	"slices"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// itemGroup is a section of the attention page.
type itemGroup struct {
	id    string
	title string
	types []health.Type
}

var itemGroups = []itemGroup{
	{"halts", "Halted", []health.Type{health.Profile, health.Subscription}},
	{"blocks", "Blocked", []health.Type{health.Cause}},
	{"decisions", "Decisions", []health.Type{health.Triage, health.Review}},
	{"misses", "Set aside or missed", []health.Type{health.DeadLetters, health.Watchdog}},
}

// filter returns the items that belong in the group.
func (g itemGroup) filter(items []health.Item) []health.Item {
	var members []health.Item
	for _, item := range items {
		if slices.Contains(g.types, item.Type) {
			members = append(members, item)
		}
	}
	return members
}

// isHalt reports whether an item is a halted profile or a halted subscription.
func isHalt(item health.Item) bool {
	return item.Type == health.Profile || item.Type == health.Subscription
}

func itemIndicator(item health.Item) indicator {
	switch {
	case item.Type == health.Review:
		return statusIndicator(task.Review)
	case item.Type == health.Triage && len(item.Card.BlockHistory) > 0:
		return indicator{red, "↻", "Loop"}
	case item.Type == health.Triage:
		return statusIndicator(task.Triage)
	case item.Type == health.DeadLetters:
		return indicator{red, "■", text.Plural(item.Count, "Dead letter", "Dead letters")}
	case item.Type == health.Watchdog:
		return indicator{red, "■", "Missed"}
	case item.Type != health.Cause:
		return profileIndicator(task.Halted)
	case item.Card.Block.Kind == task.NeedsInput:
		return indicator{red, "?", "Question"}
	case item.Card.Block.Kind == task.GaveUp:
		return indicator{red, "■", "Gave up"}
	default:
		return statusIndicator(task.Blocked)
	}
}

// itemURL returns the path of the page that has the details of an item.
func itemURL(item health.Item) string {
	switch {
	case item.Type == health.Profile:
		return "/runs?profile=" + item.Key
	case item.Type == health.Watchdog:
		return "/subscriptions#watchdog-" + item.Key
	case item.Card.ID == "":
		return SubscriptionURL(item.Key)
	case item.Count > 1:
		return "/runs?cause=" + item.Key
	default:
		return TaskURL(item.Card.ID)
	}
}

// itemName is the heading of an item. It has room for a longer title than a row does.
func itemName(item health.Item) string {
	return text.Truncate(text.SingleLine(item.Name), 200)
}
