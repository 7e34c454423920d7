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
