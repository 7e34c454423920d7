package templates

import (
	"andon/internal/task"
	"andon/internal/text"
)

// describeRunningCost says what a card has cost while its agent runs, and what it may cost. It returns "" for any other
// card, and if there is nothing to say.
func describeRunningCost(c task.Card) string {
	if c.Status != task.Running || c.Run.Agent == "" {
		return ""
	}
	if c.Cost() == 0 && c.Run.CostUSD == nil {
		if c.CostLimit == 0 {
			return ""
		}
		return "limit " + c.CostLimit.String()
	}
	cost := c.Cost().String() + plusIf(c.UnpricedRuns > 0)
	if c.CostLimit > 0 {
		cost += " of " + c.CostLimit.String()
	}
	if c.Run.CostUSD == nil {
		return cost + " before this attempt"
	}
	return cost + " so far"
}

// describeRunCost says what a run has cost. It returns "" for a run that has no agent, or has yet to name a cost.
func describeRunCost(run task.Run) string {
	switch {
	case run.CostUSD == nil && (run.Agent == "" || run.Open()):
		return ""
	case run.Open():
		return run.FormatCost() + " so far"
	default:
		return run.FormatCost()
	}
}

func describeInputTokens(usage task.Usage) string {
	switch {
	case usage.InputTokens == nil:
		return ""
	case usage.CachedInputTokens == nil:
		return text.Number(*usage.InputTokens)
	default:
		return text.Number(*usage.InputTokens) + " (" + text.Number(*usage.CachedInputTokens) + " cached)"
	}
}

// describeResumed says whether a run has continued a conversation. It returns "" until its agent has one.
func describeResumed(run task.Run) string {
	switch {
	case run.Resumed:
		return "resumed"
	case run.Conversation != "":
		return "new"
	default:
		return ""
	}
}

// describeSandboxed returns "" for a landing, which runs no worker.
func describeSandboxed(run task.Run) string {
	switch {
	case run.Sandboxed:
		return "yes"
	case run.Stage == task.StageLand:
		return ""
	default:
		return "no"
	}
}

// promptTitle is the heading of what a run's worker was sent.
func promptTitle(run task.Run) string {
	if run.Resumed {
		return "What it was told on resuming"
	}
	return "The context it was given"
}
