package templates

import (
	"slices"

	"andon/internal/health"
	"andon/internal/text"
)

// AttentionView is what the attention page shows.
type AttentionView struct {
	Items []health.Item
	// Limit is how many items of each type the page lists at most.
	Limit int
	// MoreURL is the address of the page with a higher limit. It is empty if there is none.
	MoreURL string
}

// lastAtLimit returns the last of a section's items whose type has reached the limit, if any has.
func (v AttentionView) lastAtLimit(items []health.Item) (last health.Item, found bool) {
	counts := map[health.Type]int{}
	for _, item := range items {
		counts[item.Type]++
		if counts[item.Type] >= v.Limit {
			last, found = item, true
		}
	}
	return last, found
}

// itemGroup is a section of the attention page.
type itemGroup struct {
	id    string
	title string
}

var (
	haltsGroup     = itemGroup{"halts", "Halted"}
	serverGroup    = itemGroup{"server", "The server"}
	stuckGroup     = itemGroup{"stuck", "Stuck"}
	schedulesGroup = itemGroup{"schedules", "Schedules"}
	blocksGroup    = itemGroup{"blocks", "Blocked"}
	questionsGroup = itemGroup{"questions", "Questions"}
	decisionsGroup = itemGroup{"decisions", "Decisions"}
	missesGroup    = itemGroup{"misses", "Set aside or missed"}
	byPersonGroup  = itemGroup{"by-person", "Blocked by a person"}

	itemGroups = []itemGroup{
		haltsGroup, serverGroup, stuckGroup, schedulesGroup, blocksGroup, questionsGroup, decisionsGroup, missesGroup,
		byPersonGroup,
	}
)

func groupOf(item health.Item) itemGroup {
	switch item.Type {
	case health.Profile, health.Subscription, health.Base:
		return haltsGroup
	case health.Config, health.DiskSpace, health.Backups, health.Retention:
		return serverGroup
	case health.Stuck:
		return stuckGroup
	case health.Schedule:
		return schedulesGroup
	case health.Triage, health.Review:
		return decisionsGroup
	case health.DeadLetters, health.Watchdog:
		return missesGroup
	default:
		if item.Card.Block.IsQuestion() {
			return questionsGroup
		}
		if item.Card.Block.ByPerson {
			return byPersonGroup
		}
		return blocksGroup
	}
}

// filter returns the items that belong in the group.
func (g itemGroup) filter(items []health.Item) []health.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item health.Item) bool { return groupOf(item) != g })
}

// needYou says how many things need a person.
func needYou(n int) string {
	return text.Count(n, "thing") + text.Plural(n, " needs", " need") + " you"
}
