package wire

import (
	"andon/internal/health"
	"andon/internal/task"
)

// Diagnostics says what is wrong, and how to fix it.
type Diagnostics struct {
	Healthy    bool                `json:"healthy" doc:"True when there are no problems."`
	Dispatcher Dispatcher          `json:"dispatcher"`
	Counts     map[task.Status]int `json:"counts"`
	Problems   []Finding           `json:"problems" doc:"Worst first, and at most 100 of each kind."`
	Partial    bool                `json:"partial" doc:"True if there may be more problems of some kind."`
}

// Dispatcher is the state of the loop that starts cards.
type Dispatcher struct {
	Paused        bool  `json:"paused"`
	Stalled       bool  `json:"stalled"`
	LastPassAt    *Unix `json:"last_pass_at"`
	Running       int   `json:"running"`
	MaxInProgress int   `json:"max_in_progress"`
}

// Finding is one problem that the diagnostics have found.
type Finding struct {
	Kind     health.ProblemKind `json:"kind"`
	Severity health.Severity    `json:"severity"`
	Subject  string             `json:"subject"`
	Detail   string             `json:"detail"`
	Fix      string             `json:"fix" doc:"The command that fixes it."`
}

// FromReport converts a health report.
func FromReport(r health.Report) Diagnostics {
	return Diagnostics{
		Healthy: r.Healthy(),
		Dispatcher: Dispatcher{
			Paused:        r.Board.PausedBy != "",
			Stalled:       r.Dispatcher.Stalled(),
			LastPassAt:    unixOrNull(r.Dispatcher.LastPassAt),
			Running:       len(r.OpenRuns),
			MaxInProgress: r.Policy.MaxInProgress,
		},
		Counts:   r.Counts,
		Problems: ConvertAll(r.Problems, func(p health.Problem) Finding { return Finding(p) }),
		Partial:  r.Partial(),
	}
}
