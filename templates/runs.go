package templates

import (
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// RunsView is one page of the run history.
type RunsView struct {
	Runs     []store.RunWithCard
	Wholes   store.Wholes // Wholes has the card of each step among the runs.
	Filter   store.RunFilter
	Within   time.Duration // Within is the length of the chosen period, or 0 for any time.
	Before   task.RunID
	Profiles []string
	Chart    Chart
	// Costs covers the chosen period and profile, whatever the outcome and the cause. It is zero for a schedule.
	Costs     store.Costs
	NewestURL string
	OlderURL  string
}

// needsStageNamed reports whether a list must say what a run was for. If it has a special purpose, its label says so
// while it is open, and its summary once it has succeeded.
func needsStageNamed(run task.Run) bool {
	return run.Stage.PastWork() || (run.Purpose != "" && !run.Open() && runIndicator(run).colour != green)
}

// describeStage says what a run was for.
func describeStage(run task.Run) string {
	switch {
	case run.Stage == task.StageReview:
		return "review by " + run.Profile
	case run.Stage == task.StageLand:
		return "landing"
	case run.Purpose == task.ToPlan:
		return "planning"
	case run.Purpose == task.ToBranch:
		return "preparing the branch for its steps"
	case run.Purpose == task.ToGather:
		return "gathering the work of its steps"
	default:
		return "work"
	}
}

// describeAttempt says what sets a run apart in the list of its card's attempts, as in "Resumed · $0.41".
func describeAttempt(run task.Run) string {
	var parts []string
	if needsStageNamed(run) {
		parts = append(parts, describeStage(run))
	}
	if run.Resumed {
		parts = append(parts, "resumed")
	}
	if run.CostUSD != nil {
		parts = append(parts, describeRunCost(run))
	}
	return text.Capitalize(strings.Join(parts, " · "))
}
