package store

import (
	"context"
	"slices"

	"andon/internal/stream"
	"andon/internal/task"
)

// OfCards returns those of the events whose card matches a filter now. It reads only the cards of those events.
func (es Events) OfCards(ctx context.Context, events []stream.Event, filter TaskFilter) ([]stream.Event, error) {
	ids := make([]string, len(events))
	for i, e := range events {
		ids[i] = e.TaskID
	}
	matches, err := read(ctx, es.s, func(v *view) ([]task.ID, error) {
		where := filter.conditions()
		where.add(`tasks.id = wanted.value`)
		// A cross join keeps SQLite from reading all the cards of an assignee or a tenant instead.
		query := `SELECT tasks.id FROM json_each(?) AS wanted CROSS JOIN tasks` + where.String()
		return queryStrings[task.ID](v, query, append([]any{listArg(ids)}, where.args...)...)
	})
	if err != nil {
		return nil, err
	}
	isOfOtherCard := func(e stream.Event) bool { return !slices.Contains(matches, task.ID(e.TaskID)) }
	return slices.DeleteFunc(slices.Clone(events), isOfOtherCard), nil
}
