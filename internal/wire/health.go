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
	Paused        bool  `json:"paused"`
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
			Paused: r.Board.PausedBy != "", Stalled: r.Dispatcher.Stalled(), LastPassAt: unixOrNull(r.Dispatcher.LastPass),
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

// Item is one thing that needs a person.
type Item struct {
	Type    health.Type `json:"type" enum:"cause,triage,review,profile,subscription,dead_letters,watchdog"`
	Key     string      `json:"key" doc:"What its action takes: a cause, a card's id, or a name."`
	Title   string      `json:"title"`
	Detail  string      `json:"detail"`
	Since   Unix        `json:"since"`
	TaskIDs []task.ID   `json:"task_ids" doc:"Its first 1,000 cards. Those of a profile are the ones that wait for it."`
	Count   int         `json:"count" doc:"Of its cards, waiting events, dead letters or misses."`
	Fix     string      `json:"fix" doc:"A command to type."`
}

// FromItem converts an item.
func FromItem(i health.Item) Item {
	return Item{
		Type: i.Type, Key: i.Key, Title: i.Title, Detail: i.Detail(), Since: unix(i.Since),
		TaskIDs: List(i.Cards, func(r task.Ref) task.ID { return r.ID }), Count: i.Count, Fix: i.Fix,
	}
}

// Retry is the body of a retry by cause.
type Retry struct {
	Note string `json:"note,omitempty" doc:"Left on every card of the incident."`
	All  bool   `json:"all,omitempty" doc:"Unblock them together, with no trial."`
}

// Retried is the answer to a retry by cause.
type Retried struct {
	Count int      `json:"count" doc:"The cards of the incident."`
	Trial *task.ID `json:"trial" doc:"The card that is tried first; null if all were unblocked."`
}
