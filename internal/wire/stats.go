package wire

import "andon/internal/task"

// Stats counts the cards on the board.
type Stats struct {
	ByStatus              map[task.Status]int            `json:"by_status"`
	ByAssignee            map[string]map[task.Status]int `json:"by_assignee" doc:"Counts by status, without archived cards."`
	OldestReadyAgeSeconds *int64                         `json:"oldest_ready_age_seconds"`
	Now                   Unix                           `json:"now"`
}
