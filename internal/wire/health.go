package wire

import (
	"andon/internal/health"
	"andon/internal/task"
)

// Stats is the board in numbers.
type Stats struct {
	ByStatus              map[task.Status]int            `json:"by_status"`
	ByAssignee            map[string]map[task.Status]int `json:"by_assignee" doc:"Counts by status, without archived cards."`
	OldestReadyAgeSeconds *int64                         `json:"oldest_ready_age_seconds"`
	Now                   Unix                           `json:"now"`
}

// Diagnostics says what is wrong, and how to mend it.
type Diagnostics struct {
	Healthy    bool                `json:"healthy" doc:"True when there are no problems."`
	Dispatcher Dispatcher          `json:"dispatcher"`
	Counts     map[task.Status]int `json:"counts"`
	Problems   []Finding           `json:"problems" doc:"Worst first, and at most 100 of each kind."`
}

// Dispatcher is the state of the loop that starts cards.
type Dispatcher struct {
	Stalled       bool  `json:"stalled"`
	LastPassAt    *Unix `json:"last_pass_at"`
	Running       int   `json:"running"`
	MaxInProgress int   `json:"max_in_progress"`
}

// Finding is one thing that is wrong.
type Finding struct {
	Kind     health.Kind     `json:"kind"`
	Severity health.Severity `json:"severity"`
	Subject  string          `json:"subject"`
	Detail   string          `json:"detail"`
	Fix      string          `json:"fix" doc:"A command to type."`
}

// FromReport converts a diagnosis.
func FromReport(r health.Report) Diagnostics {
	return Diagnostics{
		Healthy: r.Healthy(),
		Dispatcher: Dispatcher{
			Stalled: r.Dispatcher.Stalled(), LastPassAt: unixOrNull(r.Dispatcher.LastPass),
			Running: len(r.OpenRuns), MaxInProgress: r.Policy.MaxInProgress,
		},
		Counts:   r.Counts,
		Problems: List(r.Problems, func(p health.Problem) Finding { return Finding(p) }),
	}
}

// Reloaded is the answer to a reload.
type Reloaded struct {
	Profiles []string `json:"profiles"`
}

// SignInLink signs one browser in.
type SignInLink struct {
	URL       string `json:"url"`
	ExpiresAt Unix   `json:"expires_at"`
}

// SignInURL is the address of a link's code on a server.
func SignInURL(server, code string) string {
	return server + "/login?link=" + code
}
