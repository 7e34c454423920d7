package wire

import "andon/internal/task"

// Stats counts the cards on the board, and totals what its agents have cost.
type Stats struct {
	ByStatus              map[task.Status]int            `json:"by_status"`
	ByAssignee            map[string]map[task.Status]int `json:"by_assignee" doc:"Counts by status, without archived cards."`
	OldestReadyAgeSeconds *int64                         `json:"oldest_ready_age_seconds"`
	Costs                 Costs                          `json:"costs"`
	Now                   Unix                           `json:"now"`
}
