package wire

import (
	"time"

	"andon/internal/task"
)

// Schedule creates a card each time that it is due.
type Schedule struct {
	Name         string                 `json:"name"`
	Cron         string                 `json:"cron"`
	Timing       string                 `json:"timing" doc:"The cron line in words."`
	Timezone     string                 `json:"timezone"`
	AfterFailure task.AfterFailure      `json:"after_failure" enum:"supersede,wait"`
	State        task.ScheduleCondition `json:"state" enum:"active,paused,halted,no_profile,stalled,stopped,failing"`
	Failures     int                    `json:"failures" doc:"How many cards have been superseded since one succeeded."`
	NextAt       *Unix                  `json:"next_at" doc:"When it next means to create a card; null while it is paused or halted."`
	SkipAt       *Unix                  `json:"skip_at" doc:"The time that a person has asked it to skip."`
	LastAt       *Unix                  `json:"last_at" doc:"When it last created a card."`
	LastTaskID   *task.ID               `json:"last_task_id"`
	LastStatus   *task.Status           `json:"last_status" doc:"The current status of that card."`
}

// FromSchedule converts a schedule.
func FromSchedule(s task.ScheduleStatus) Schedule {
	schedule := Schedule{
		Name:         s.Name,
		Cron:         s.Cron,
		Timing:       s.Words,
		Timezone:     s.Zone.String(),
		AfterFailure: s.AfterFailure,
		State:        s.Condition(),
		Failures:     s.Failures,
		NextAt:       unixOrNull(s.NextCardAt()),
		LastAt:       unixOrNull(s.LastAt),
		LastTaskID:   OrNull(s.LastCard.ID),
		LastStatus:   OrNull(s.LastCard.Status),
	}
	if s.SkippedBy != "" {
		schedule.SkipAt = unixOrNull(s.NextAt)
	}
	return schedule
}

// RunSchedule is the body of a request to create a schedule's card now.
type RunSchedule struct {
	ScheduledFor *Unix `json:"scheduled_for,omitempty" minimum:"1" maximum:"100000000000" doc:"A past time at which the schedule was due, to repeat it."`
}

// Occurrence is an entry in a schedule's history: a card, or one or more times that were skipped in a row.
type Occurrence struct {
	ScheduledFor Unix                  `json:"scheduled_for"`
	Result       task.OccurrenceResult `json:"result" doc:"skipped, superseded, or the status of the card or of the step that holds it up."`
	Detail       string                `json:"detail" doc:"The summary, the error, the progress, or why it was skipped."`
	TaskID       *task.ID              `json:"task_id"`
	StoppedID    *task.ID              `json:"stopped_id" doc:"The card or the step that needs a person, or that failed."`
	DurationMS   *int64                `json:"duration_ms"`
	SkipReason   *task.SkipReason      `json:"skip_reason" doc:"requested, paused, halted, missed, unfinished, needs_person, at_most_once or failed."`
	Times        int                   `json:"times" doc:"How many due times the entry stands for. For missed it is 1, however many there were."`
	By           *string               `json:"by" doc:"The person who ran, skipped or paused the schedule."`
}

// FromOccurrence converts an occurrence.
func FromOccurrence(o task.OccurrenceDetails) Occurrence {
	occurrence := Occurrence{
		ScheduledFor: unix(o.DueAt),
		Result:       o.Result(),
		Detail:       o.Describe(),
		TaskID:       OrNull(o.CardID),
		DurationMS:   OrNull(o.Duration(time.Now()).Milliseconds()),
		SkipReason:   OrNull(o.Skip),
		Times:        o.Times,
		By:           OrNull(o.By),
	}
	if o.Stopped != nil {
		occurrence.StoppedID = &o.Stopped.ID
	}
	return occurrence
}
