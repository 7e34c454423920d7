package keeper

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"andon/dispatcher/agent"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/text"
)

const (
	// usageInterval is how often the agent's usage is read and compared with its allowance.
	usageInterval = 100 * time.Millisecond
	// progressInterval is the shortest time between two ordinary reports of progress.
	progressInterval = 500 * time.Millisecond
)

// follow reports a turn's progress until it has ended, and ends it once the allowance is spent.
// Nothing else may use the conversation or the progress meanwhile.
func (a *agentRun) follow(events *transcript, ended <-chan struct{}, endTurn context.CancelCauseFunc) {
	ticks := time.Tick(usageInterval)
	var publishedAt time.Time
	for {
		urgent := false
		select {
		case <-ended:
			return
		case <-events.advanced:
			urgent = true
		case <-ticks:
		}
		report := events.report(nil)
		usage := a.conversation.Usage(report)
		if (urgent || time.Since(publishedAt) >= progressInterval) && a.publish(report, usage) {
			publishedAt = time.Now()
		}
		if a.exceedsAllowance(usage) && !agent.NamesCost(a.options.Agent) {
			endTurn(interruption(task.OutOfBudget))
		}
	}
}

// publish tells the server of the agent's progress, and reports whether that has changed.
func (a *agentRun) publish(report agent.Report, usage task.Usage) bool {
	progress := task.Progress{LatestAction: cmp.Or(report.LatestAction, a.progress.LatestAction), Usage: usage}
	if progress.LatestAction == a.progress.LatestAction && usage.Equal(a.progress.Usage) {
		return false
	}
	a.progress = progress
	_ = a.dir.WriteProgress(progress) // If this fails, the card only shows older news.
	return true
}

func (a *agentRun) exceedsAllowance(usage task.Usage) bool {
	allowance := a.spec.AgentLaunch.Allowance
	return allowance != 0 && usage.CostUSD != nil && *usage.CostUSD >= allowance
}

func (a *agentRun) allowanceIsSpent() bool {
	return a.exceedsAllowance(a.progress.Usage)
}

// allowanceLeft returns what the next turn may cost, or zero if there is no limit. No turn follows one that spends all.
func (a *agentRun) allowanceLeft() task.USD {
	allowance := a.spec.AgentLaunch.Allowance
	if cost := a.progress.Usage.CostUSD; allowance != 0 && cost != nil {
		return allowance - *cost
	}
	return allowance
}

// logUsage ends the agent's part of the log with the run's share.
func (a *agentRun) logUsage() {
	usage := a.progress.Usage
	if usage.InputTokens == nil || *usage.InputTokens == 0 && !usage.Answered {
		return
	}
	_, _ = fmt.Fprintf(a.folder.log, "[%s tokens in, %s out; cost %s]\n",
		text.Number(*usage.InputTokens), text.Number(*usage.OutputTokens), usage.FormatCost())
}

// RecoverUsage returns the usage of a run whose keeper was killed, and puts its conversation away as the keeper would
// have. The run's processes must have ended. Even with an error, the usage is the best that is known.
func RecoverUsage(dir rundir.Dir) (task.Usage, error) {
	progress, _ := dir.Progress()
	spec, err := dir.Spec()
	if err != nil || spec.AgentLaunch == nil || spec.AgentLaunch.Conversations == "" {
		return progress.Usage, nil //nolint:nilerr // A run that never launched has no spec.
	}
	usage, err := agent.RecoverConversation(agentOptions(dir, spec), spec.Secrets)
	if !isMoreComplete(usage, progress.Usage) {
		return progress.Usage, err
	}
	usage.Answered = usage.Answered || progress.Usage.Answered
	return usage, err
}

// isMoreComplete compares two accounts of one run. The stored conversation is usually ahead, but it may be gone.
func isMoreComplete(usage, other task.Usage) bool {
	if usage.InputTokens == nil || other.InputTokens == nil {
		return usage.InputTokens != nil && (*usage.InputTokens > 0 || !other.Answered)
	}
	hasCost := usage.CostUSD != nil && other.CostUSD == nil
	return *usage.InputTokens > *other.InputTokens || (*usage.InputTokens == *other.InputTokens && hasCost)
}
