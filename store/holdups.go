package store

import (
	"context"
	"slices"

	"andon/internal/cardspec"
	"andon/internal/task"
)

// Holdup says what a card keeps from going on.
func (ts Tasks) Holdup(ctx context.Context, id task.ID) (cardspec.Holdup, error) {
	return read(ctx, ts.s, func(v *view) (cardspec.Holdup, error) {
		card, err := v.task(id)
		if err != nil {
			return cardspec.Holdup{}, err
		}
		isAwaited, err := queryBool(v, `SELECT EXISTS (SELECT 1 FROM abandoned_parents WHERE task = ?)`, card.Seq)
		if err != nil {
			return cardspec.Holdup{}, err
		}
		schedules, err := v.troubledSchedules()
		stalls := slices.ContainsFunc(schedules, func(s task.ScheduleStatus) bool {
			return s.Condition() == task.ScheduleStalled && s.LastCard.ID == id
		})
		return cardspec.Holdup{Children: isAwaited, Schedule: stalls}, err
	})
}
