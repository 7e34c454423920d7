package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"

	"andon/internal/task"
)

func bindOccurrence(o *task.Occurrence) []column {
	return []column{
		rowIDColumn("id", &o.ID),
		stringColumn("schedule", &o.Schedule),
		timeColumn("due_at", &o.DueAt),
		stringColumn("actor", &o.By),
		stringColumn("card_id", &o.CardID),
		boolColumn("superseded", &o.Superseded),
		stringColumn("skip", &o.Skip),
		intColumn("times", &o.Times),
		timeColumn("last_due_at", &o.LastDueAt),
	}
}

// HistoryLimits says how much of a schedule's history is read.
type HistoryLimits struct {
	// Before is the id of the occurrence before which the history ends. Zero means that it ends with the newest.
	Before      int64
	Occurrences int
	// Steps limits the steps that are read of each card.
	Steps int
}

// History returns a schedule with a page of its history.
func (ss Schedules) History(ctx context.Context, name string, limits HistoryLimits) (task.ScheduleHistory, error) {
	return read(ctx, ss.s, func(v *view) (task.ScheduleHistory, error) {
		status, err := v.schedule(name)
		if err != nil {
			return task.ScheduleHistory{}, err
		}
		return v.scheduleHistory(status, limits)
	})
}

// Histories is like [Schedules.History], for every schedule.
func (ss Schedules) Histories(ctx context.Context, limits HistoryLimits) ([]task.ScheduleHistory, error) {
	return read(ctx, ss.s, func(v *view) ([]task.ScheduleHistory, error) {
		list, err := v.schedules(v.scheduleNames()...)
		if err != nil {
			return nil, err
		}
		return mapRows(list, func(s task.ScheduleStatus) (task.ScheduleHistory, error) {
			return v.scheduleHistory(s, limits)
		})
	})
}

func (v *view) scheduleHistory(status task.ScheduleStatus, limits HistoryLimits) (task.ScheduleHistory, error) {
	unfinished, err := v.unfinishedCardOf(status.ScheduleState)
	if err != nil {
		return task.ScheduleHistory{}, err
	}
	occurrences, err := v.occurrences(status.Name, limits.Before, limits.Occurrences)
	if err != nil {
		return task.ScheduleHistory{}, err
	}
	history := task.ScheduleHistory{ScheduleStatus: status, Obstacle: status.ObstacleIn(unfinished)}
	history.Occurrences, err = mapRows(occurrences, func(o task.Occurrence) (task.OccurrenceDetails, error) {
		return v.occurrenceDetails(o, limits.Steps)
	})
	return history, err
}

// occurrences returns up to n entries of a schedule's history, newest first.
func (v *view) occurrences(schedule string, before int64, n int) ([]task.Occurrence, error) {
	return selectRows(v, bindOccurrence, `FROM occurrences INDEXED BY occurrences_by_schedule
		WHERE schedule = ? AND id < ? ORDER BY id DESC LIMIT ?`, schedule, cmp.Or(before, math.MaxInt64), n)
}

func (v *view) occurrenceDetails(o task.Occurrence, maxSteps int) (task.OccurrenceDetails, error) {
	details := task.OccurrenceDetails{Occurrence: o}
	if o.CardID == "" {
		return details, nil
	}
	card, err := v.taskWithoutBody(o.CardID)
	if err != nil {
		return task.OccurrenceDetails{}, err
	}
	details.Card = card
	if card.HasSteps() && maxSteps > 0 {
		details.Steps, err = selectRows(v, bindStepResult, fromSteps+`ORDER BY seq LIMIT ?`, card.ID, maxSteps)
		if err != nil {
			return task.OccurrenceDetails{}, err
		}
	}
	if card.Finished() || card.Status == task.Archived {
		details.EndedAt = cmp.Or(card.CompletedAt, card.Since)
	}
	return details, v.addStopped(&details)
}

// bindStepResult reads as much of a step as shows how it went.
func bindStepResult(t *task.Task) []column {
	return []column{
		stringColumn("id", &t.ID),
		stringColumn("step", &t.Step),
		stringColumn("status", &t.Status),
		timeColumn("completed_at", &t.CompletedAt),
		intColumn("(SELECT count(*) FROM runs WHERE task_id = tasks.id AND stage = 'work')", &t.Attempts),
		stringColumn("block_kind", &t.Block.Kind),
		stringColumn("substr(last_error, 1, 1)", &t.LastError), // Only whether there is one matters.
	}
}

// addStopped fills in [task.OccurrenceDetails.Stopped], and what follows from it.
func (v *view) addStopped(o *task.OccurrenceDetails) error {
	stopped, found, err := v.stoppedPartOf(o.Card)
	if err != nil || !found {
		return err
	}
	cards, err := v.cards([]task.Task{stopped})
	if err != nil {
		return err
	}
	o.Stopped = &cards[0]
	if len(o.Steps) > 0 && stopped.IsStep() &&
		!slices.ContainsFunc(o.Steps, func(step task.Task) bool { return step.ID == stopped.ID }) {
		o.Steps = append(o.Steps, stopped)
	}
	if o.Card.Steps.Running > 0 {
		return nil
	}
	o.EndedAt, err = queryTime(v, `SELECT ifnull(max(ended_at), ?) FROM runs WHERE task_id = ?`,
		timeArg(stopped.Since), stopped.ID)
	return err
}

// stoppedPartOf finds the card or the step that needs a person, or that had failed when the card was archived.
func (v *view) stoppedPartOf(card task.Task) (stopped task.Task, found bool, err error) {
	if card.Status.NeedsPerson() || card.HasFailed() {
		return card, true, nil
	}
	if card.Steps.Stopped == 0 {
		return task.Task{}, false, nil
	}
	stopped, err = selectRow(v, bindTaskWithoutBody, `FROM tasks INDEXED BY tasks_stopped_steps
		WHERE part_of = ? AND part_of != '' AND NOT dropped AND completed_at IS NULL
		AND status IN ('blocked', 'triage', 'review', 'archived') AND (? OR last_error != '') ORDER BY seq LIMIT 1`,
		card.ID, card.Status != task.Archived)
	if errors.Is(err, sql.ErrNoRows) {
		return task.Task{}, false, nil
	}
	return stopped, err == nil, err
}

func (v *view) hasOccurrence(schedule string, due time.Time) (bool, error) {
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM occurrences WHERE schedule = ? AND due_at = ?)`,
		schedule, timeArg(due))
}

// recordSkip adds a skipped time to the history.
func (t *tx) recordSkip(skipped task.Occurrence) error {
	latest, err := t.occurrences(skipped.Schedule, 0, 1)
	if err != nil {
		return err
	}
	if len(latest) > 0 && latest[0].Absorb(skipped) {
		skipped = latest[0]
	}
	return t.replaceRow("occurrences", bindOccurrence(&skipped))
}
