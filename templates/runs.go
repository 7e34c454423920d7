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
	Filter   store.RunFilter
	Within   time.Duration // Within is the length of the chosen period, or 0 for any time.
	Before   task.RunID
	Profiles []string
	Chart    Chart
	// Costs covers the chosen period and profile, whatever the other filters are.
	Costs     store.Costs
	NewestURL string
	OlderURL  string
}

// describeStage says what a run was for.
func describeStage(run task.Run) string {
	switch run.Stage {
	case task.StageReview:
		return "review by " + run.Profile
	case task.StageLand:
		return "landing"
	default:
		return "work"
	}
}

// describeAttempt says what sets a run apart in the list of its card's attempts, as in "Resumed · $0.41".
func describeAttempt(run task.Run) string {
	var parts []string
	if run.Stage.PastWork() {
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
