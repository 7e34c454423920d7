package templates

import (
	"github.com/a-h/templ"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// isHalt reports whether an item is a halted profile or subscription, or a base in which cards cannot land.
func isHalt(item health.Item) bool {
	return groupOf(item) == haltsGroup
}

func itemIndicator(item health.Item) indicator {
	switch {
	case item.Type == health.Schedule:
		return conditionIndicator(*item.Schedule)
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
	case item.Type == health.Base:
		return indicator{red, "■", "Cannot land"}
	case item.Card.AwaitsResolution():
		return indicator{red, "■", "Conflict"}
	case item.Type == health.Stuck:
		return runIndicator(*item.Run)
	case item.Type == health.Abandoned:
		return indicator{red, "■", "Archived unfinished"}
	case groupOf(item) == serverGroup:
		return indicator{red, "■", text.Capitalize(string(item.Type))}
	case isHalt(item):
		return profileIndicator(task.Halted)
	case item.Card.Block.IsQuestion():
		return indicator{red, "?", "Question"}
	case item.Card.Block.Kind == task.CostLimitReached:
		return runIndicator(task.Run{Outcome: task.OverBudget})
	case item.Card.Block.Kind == task.GaveUp:
		return indicator{red, "■", "Gave up"}
	default:
		return statusIndicator(task.Blocked)
	}
}

// isGroup reports whether an item is an incident that is acted on as a whole, and not as its one card.
func isGroup(item health.Item) bool {
	return item.Card.Status.NeedsPerson() && (item.Count > 1 || item.Trial.Card != "")
}

// decidedOnItsPage returns the label of the link to a card whose row cannot show all that a decision would do,
// such as its diff, or else "".
func decidedOnItsPage(item health.Item) string {
	switch {
	case isGroup(item):
		return ""
	case item.Type == health.Review && item.Card.Steps.Proposed:
		return "Review the plan"
	case item.Type == health.Review && item.Card.Changes != nil:
		return "Review"
	case item.Card.AwaitsResolution():
		return "Resolve"
	default:
		return ""
	}
}

// itemURL returns the path of the page that has the details of an item, or "" if there is no such page.
func itemURL(item health.Item) string {
	switch {
	case groupOf(item) == serverGroup || item.Type == health.Base:
		return ""
	case item.Type == health.Profile && item.NeedsReload():
		return ProfileURL(item.Key) // Its settings have halted it, so it may have no runs.
	case item.Type == health.Profile:
		return profileRunsURL(item.Key, "")
	case item.Type == health.Schedule:
		return scheduleLink(item.Key)
	case item.Type == health.Watchdog:
		return watchdogPath(item.Key)
	case item.Type == health.Stuck:
		return TaskURL(item.Run.TaskID)
	case item.Card.ID == "":
		return SubscriptionURL(item.Key)
	case isGroup(item):
		return itemCardsURL(item)
	default:
		return TaskURL(item.Card.ID)
	}
}

// itemKind returns the word after an item's name: what it is, or for a card, who runs it. It is "" where the name
// says enough, and for a group, whose cards may have different assignees.
func itemKind(item health.Item) string {
	switch {
	case isHalt(item) || item.Type == health.DeadLetters || item.Type == health.Watchdog:
		return item.Noun()
	case isGroup(item) && item.Count > 1:
		return ""
	default:
		return item.Card.Assignee
	}
}

// itemCardsURL returns the address of a list that has all of an item's cards.
func itemCardsURL(item health.Item) string {
	switch item.Type {
	case health.Profile:
		return waitingCardsURL(item.Key, item.ServesOthers)
	case health.Base:
		return withColumn("/", task.Ready)
	case health.Abandoned:
		return TaskURL(item.Card.ID) + "/all/" + string(ChildList)
	default:
		return withColumn("/?cause="+item.Key, item.Card.Status)
	}
}

// itemName is the heading of an item. It has room for a longer title than a row does.
func itemName(item health.Item) string {
	return text.Truncate(text.SingleLine(item.Name), 200)
}

// maxShownText is how many characters of a summary or a reason an item shows.
const maxShownText = 2000

// itemProse returns an item's question, reason or summary. A question is never shortened.
func itemProse(item health.Item) string {
	if item.Card.Block.IsQuestion() {
		return text.Plain(item.Evidence)
	}
	if item.Card.Block.Kind == task.CostLimitReached {
		return blockReason(item.Card.Block)
	}
	return text.Plain(text.Truncate(item.Evidence, maxShownText))
}

// isAgentsSummary reports whether an item's evidence is a coding agent's summary, which is Markdown.
func isAgentsSummary(item health.Item) bool {
	return item.Type == health.Review && item.Run != nil && item.Run.Agent != ""
}

// isProse reports whether an item's evidence is written for people, unlike a program's error.
func isProse(item health.Item) bool {
	return item.Type == health.Review || item.Card.Block.IsQuestion() || item.Card.Block.Kind == task.CostLimitReached
}

// gcAttrs are for the button that removes old data, which cannot be undone and can take long.
var gcAttrs = templ.Attributes{
	"hx-confirm": "This removes the logs, folders and events of cards that finished over 30 days ago. Continue?",
	"hx-config":  "timeout:0",
}

// backupAttrs are for the button that writes a backup, which can take long.
var backupAttrs = templ.Attributes{"hx-config": "timeout:0"}
