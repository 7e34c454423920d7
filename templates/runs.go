package templates

import (
	"time"

	"andon/internal/task"
	"andon/store"
)

// RunsView is one page of the run history.
type RunsView struct {
	Runs      []store.RunWithCard
	Filter    store.RunFilter
	Within    time.Duration // Within is the length of the chosen period, or 0 for any time.
	Before    task.RunID
	Profiles  []string
	Chart     Chart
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
