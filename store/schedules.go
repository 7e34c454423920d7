package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// Schedules is how far each schedule of config.yaml has come.
type Schedules struct{ s *Store }

// scheduleStates has an entry for each schedule in force, by name.
func (v *view) scheduleStates() ([]task.ScheduleState, error) {
	names := slices.Sorted(maps.Keys(v.policy.Schedules))
	return all(v, func(t *task.ScheduleState) []any {
		return append([]any{&t.Name, &t.Timing, at(&t.NextAt), at(&t.LastAt)}, bindRef(&t.LastCard)...)
	}, `SELECT value, ifnull(timing, ''), next_at, last_at, ifnull(tasks.id, ''), ifnull(title, ''), ifnull(status, '')
		FROM json_each(?) LEFT JOIN schedules ON name = value LEFT JOIN tasks ON tasks.id = last_card WHERE value NOT NULL ORDER BY value`, asJSON(&names))
}

// List returns every schedule.
func (ss Schedules) List(ctx context.Context) ([]task.ScheduleStatus, error) {
	return read(ctx, ss.s, func(v *view) ([]task.ScheduleStatus, error) {
		timetables, err := v.scheduleStates()
		list := make([]task.ScheduleStatus, len(timetables))
		for i, t := range timetables {
			list[i] = task.ScheduleStatus{Schedule: v.policy.Schedules[t.Name], ScheduleState: t}
			if t.Timing != list[i].Schedule.Timing() { // it was reloaded a moment ago
				list[i].NextAt = list[i].Next(v.now)
			}
		}
		return list, err
	})
}

// Tick makes the cards that are due, and returns when the next one is, or the zero time.
func (ss Schedules) Tick(ctx context.Context) (time.Time, error) {
	return write(ctx, ss.s, func(t *tx) (next time.Time, err error) {
		timetables, err := t.scheduleStates()
		if err != nil {
			return next, err
		}
		names := []string{}
		for _, timetable := range timetables {
			if err := t.tick(&timetable); err != nil {
				return next, err
			}
			if names = append(names, timetable.Name); next.IsZero() || timetable.NextAt.Before(next) {
				next = timetable.NextAt
			}
		}
		// One that comes back into config.yaml must not make up for the time that it was away.
		return next, t.exec(`UPDATE schedules SET timing = '' WHERE timing != '' AND name NOT IN (SELECT value FROM json_each(?))`, asJSON(&names))
	})
}

func (t *tx) tick(timetable *task.ScheduleState) (err error) {
	old, schedule := *timetable, t.policy.Schedules[timetable.Name]
	actor := "schedule:" + timetable.Name
	switch schedule.Tick(timetable, t.now) {
	case task.CreateCard:
		var card task.Task
		card, err = t.create(actor, task.Draft{Settings: schedule.Card})
		timetable.LastCard.ID = card.ID
	case task.Skip:
		err = t.appendEvent(stream.Notice{Kind: stream.ScheduleSkipped, Schedule: timetable.Name, TaskID: timetable.LastCard.ID}.Event(actor))
	}
	if err != nil || *timetable == old {
		return err
	}
	t.changes.Topics |= TopicCards
	return t.exec(`REPLACE INTO schedules VALUES (?, ?, ?, ?, ?)`,
		timetable.Name, timetable.Timing, at(&timetable.NextAt), at(&timetable.LastAt), timetable.LastCard.ID)
}
