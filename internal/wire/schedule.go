package wire

import "andon/internal/task"

// Schedule creates a card each time that it is due.
type Schedule struct {
	Name       string       `json:"name"`
	Cron       string       `json:"cron"`
	Timezone   string       `json:"timezone"`
	NextAt     *Unix        `json:"next_at"`
	LastAt     *Unix        `json:"last_at" doc:"When it last created a card."`
	LastTaskID *task.ID     `json:"last_task_id"`
	LastStatus *task.Status `json:"last_status" doc:"The current status of that card. No other card is created until it is done or archived."`
}

// FromSchedule converts a schedule.
func FromSchedule(s task.ScheduleStatus) Schedule {
	return Schedule{
		Name:       s.Name,
		Cron:       s.Cron,
		Timezone:   s.Zone.String(),
		NextAt:     unixOrNull(s.NextAt),
		LastAt:     unixOrNull(s.LastAt),
		LastTaskID: OrNull(s.LastCard.ID),
		LastStatus: OrNull(s.LastCard.Status),
	}
}
