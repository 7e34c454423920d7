package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// Schedules stores how far each schedule of config.yaml has come.
type Schedules struct{ s *Store }

func bindSchedule(s *task.ScheduleState) []column {
	return []column{
		stringColumn("name", &s.Name),
		stringColumn("timing", &s.Timing),
		timeColumn("next_at", &s.NextAt),
		timeColumn("last_at", &s.LastAt),
		stringColumn("last_card", &s.LastCard.ID),
		timeColumn("last_due_at", &s.LastDueAt),
		boolColumn("repeats", &s.Repeats),
		stringColumn("paused_by", &s.PausedBy),
		stringColumn("skipped_by", &s.SkippedBy),
		timeColumn("halted_at", &s.HaltedAt),
		intColumn("failures", &s.Failures),
		timeColumn("failing_since", &s.FailingSince),
		stringColumn("last_failed", &s.LastFailed),
		boolColumn("has_skipped", &s.HasSkipped),
		timeColumn("stalled_at", &s.StalledAt),
		timeColumn("no_profile_since", &s.NoProfileSince),
	}
}

func bindScheduleStatus(s *task.ScheduleStatus) []column {
	return append(qualify("schedules", bindSchedule(&s.ScheduleState)),
		nullStringColumn("card.title", &s.LastCard.Title),
		nullStringColumn("card.status", &s.LastCard.Status),
		intColumn("ifnull(card.version, 0)", &s.LastCard.Version),
		intColumn("ifnull(card.steps_stopped, 0)", &s.StoppedSteps),
		nullStringColumn("failed.step", &s.FailedStep),
		nullStringColumn("failed.last_error", &s.FailedError),
	)
}

// storedSchedules returns the policy's schedules of some names, in that order, as their last tick left them.
func (v *view) storedSchedules(names ...string) ([]task.ScheduleStatus, error) {
	if len(names) == 0 {
		return nil, nil
	}
	stored, err := selectRows(v, bindScheduleStatus, `FROM schedules
		LEFT JOIN tasks AS card ON card.id = last_card LEFT JOIN tasks AS failed ON failed.id = last_failed
		WHERE name`+inList, listArg(names))
	if err != nil {
		return nil, err
	}
	byName := map[string]task.ScheduleStatus{}
	for _, status := range stored {
		byName[status.Name] = status
	}
	return mapRows(names, func(name string) (task.ScheduleStatus, error) {
		schedule, known := v.policy.Schedules[name]
		if !known {
			return task.ScheduleStatus{},
				fault.New(fault.NotFound, "there is no schedule %s in config.yaml", text.Quote(name))
		}
		status := byName[name]
		status.Name, status.Schedule = name, schedule
		status.MissingProfiles = v.policy.MissingProfiles(schedule.Card)
		return status, nil
	})
}

// schedules is like [view.storedSchedules], but is up to date even between a reload and the tick that follows it.
func (v *view) schedules(names ...string) ([]task.ScheduleStatus, error) {
	list, err := v.storedSchedules(names...)
	for i := range list {
		status := &list[i]
		if status.ScheduleState.Timing != status.Schedule.Timing() {
			status.NextAt = status.Next(v.now)
		}
		if status.NoProfileSince.IsZero() && len(status.MissingProfiles) > 0 {
			status.NoProfileSince = v.now
		}
	}
	return list, err
}

func (v *view) schedule(name string) (task.ScheduleStatus, error) {
	list, err := v.schedules(strings.ToLower(name))
	if err != nil {
		return task.ScheduleStatus{}, err
	}
	return list[0], nil
}

func (v *view) scheduleNames() []string {
	return slices.Sorted(maps.Keys(v.policy.Schedules))
}

// troubledSchedules returns the schedules that are items of the attention list.
func (v *view) troubledSchedules() ([]task.ScheduleStatus, error) {
	list, err := v.schedules(v.scheduleNames()...)
	return slices.DeleteFunc(list, func(s task.ScheduleStatus) bool { return !s.Condition().NeedsAttention() }), err
}

// List returns every schedule, sorted by name.
func (ss Schedules) List(ctx context.Context) ([]task.ScheduleStatus, error) {
	return read(ctx, ss.s, func(v *view) ([]task.ScheduleStatus, error) { return v.schedules(v.scheduleNames()...) })
}

// Get returns a schedule.
func (ss Schedules) Get(ctx context.Context, name string) (task.ScheduleStatus, error) {
	return read(ctx, ss.s, func(v *view) (task.ScheduleStatus, error) { return v.schedule(name) })
}

// unfinishedCardOf returns what [task.ScheduleChange.Unfinished] holds.
func (v *view) unfinishedCardOf(state task.ScheduleState) ([]task.Task, error) {
	if !state.HasUnfinishedCard() {
		return nil, nil
	}
	card, err := v.taskWithoutBody(state.LastCard.ID)
	if err != nil || card.Steps.Stopped == 0 {
		return []task.Task{card}, err
	}
	steps, err := v.stepsOf(card)
	return append([]task.Task{card}, steps...), err
}

func (v *view) taskWithoutBody(id task.ID) (task.Task, error) {
	return selectRow(v, bindTaskWithoutBody, `FROM tasks WHERE id = ?`, id)
}

// earlierFailures returns how many cards of its schedule have been superseded in a row before a card or a step.
func (v *view) earlierFailures(card task.Task) (int, error) {
	if _, known := v.policy.Schedules[card.Schedule]; !known {
		return 0, nil
	}
	return queryInt[int](v, `SELECT ifnull(max(failures), 0) FROM schedules WHERE name = ? AND last_card = ?`,
		card.Schedule, card.WholeID())
}
