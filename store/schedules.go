package store

import (
	"context"
	"maps"
	"slices"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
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
	}
}

func bindScheduleWithCard(s *task.ScheduleState) []column {
	return append(bindSchedule(s),
		nullStringColumn("tasks.title", &s.LastCard.Title),
		nullStringColumn("tasks.status", &s.LastCard.Status),
	)
}

// scheduleStates returns the state of each schedule in the policy, sorted by name.
// A schedule that has no row yet has only its name.
func (v *view) scheduleStates() ([]task.ScheduleState, error) {
	names := slices.Sorted(maps.Keys(v.policy.Schedules))
	stored, err := selectRows(v, bindScheduleWithCard, `FROM schedules LEFT JOIN tasks ON tasks.id = last_card
		WHERE name IN (SELECT value FROM json_each(?))`, listArg(names))
	if err != nil {
		return nil, err
	}
	states := make([]task.ScheduleState, len(names))
	for i, name := range names {
		states[i].Name = name
	}
	for _, state := range stored {
		states[slices.Index(names, state.Name)] = state
	}
	return states, nil
}

// List returns every schedule.
func (ss Schedules) List(ctx context.Context) ([]task.ScheduleStatus, error) {
	return read(ctx, ss.s, func(v *view) ([]task.ScheduleStatus, error) {
		states, err := v.scheduleStates()
		if err != nil {
			return nil, err
		}
		list := make([]task.ScheduleStatus, len(states))
		for i, state := range states {
			schedule := v.policy.Schedules[state.Name]
			if state.Timing != schedule.Timing() { // The schedule was reloaded, and no tick has followed yet.
				state.NextAt = schedule.Next(v.now)
			}
			list[i] = task.ScheduleStatus{Schedule: schedule, ScheduleState: state}
		}
		return list, nil
	})
}

// Tick creates the cards that are due, and returns when the next one is due, or the zero time.
func (ss Schedules) Tick(ctx context.Context) (time.Time, error) {
	return write(ctx, ss.s, func(t *tx) (time.Time, error) {
		states, err := t.scheduleStates()
		if err != nil {
			return time.Time{}, err
		}
		var next time.Time
		names := []string{}
		for _, state := range states {
			if err := t.tickSchedule(&state); err != nil {
				return time.Time{}, err
			}
			names = append(names, state.Name)
			if next.IsZero() || state.NextAt.Before(next) {
				next = state.NextAt
			}
		}
		// A schedule that is removed from config.yaml and added again must not make up for the time in between.
		err = t.exec(`UPDATE schedules SET timing = ''
			WHERE timing != '' AND name NOT IN (SELECT value FROM json_each(?))`, listArg(names))
		if err != nil {
			return time.Time{}, err
		}
		return next, nil
	})
}

func (t *tx) tickSchedule(state *task.ScheduleState) error {
	old := *state
	schedule := t.policy.Schedules[state.Name]
	actor := "schedule:" + state.Name
	result := schedule.Tick(state, t.now)
	switch result {
	case task.CreateCard:
		card, err := t.create(actor, schedule.Card)
		if err != nil {
			return err
		}
		state.LastCard.ID = card.ID
		if err := t.blockIfDueBeforeRestore(card, old.NextAt); err != nil {
			return err
		}
	case task.SkipCard:
		skipped := stream.SystemEvent{Kind: stream.ScheduleSkipped, Schedule: state.Name, TaskID: state.LastCard.ID}
		if err := t.appendEvent(skipped.Event(actor)); err != nil {
			return err
		}
	}
	if *state == old {
		return nil
	}
	t.changes.Topics |= TopicCards
	return t.replaceRow("schedules", bindSchedule(state))
}
