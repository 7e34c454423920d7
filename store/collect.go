package store

import (
	"context"
	"encoding/json"
	"time"

	"andon/internal/task"
)

// InactiveSince reports for each of the cards whether it exists, and was done or archived by a time.
func (ts Tasks) InactiveSince(ctx context.Context, ids []task.ID, before time.Time) (map[task.ID]bool, error) {
	bind := func(t *task.Task) []column {
		return []column{
			stringColumn("id", &t.ID),
			stringColumn("status", &t.Status),
			timeColumn("since", &t.Since),
			intColumn("open_run", &t.OpenRun),
		}
	}
	cards, err := read(ctx, ts.s, func(v *view) ([]task.Task, error) {
		return selectRows(v, bind, `FROM tasks WHERE id IN (SELECT value FROM json_each(?))`, listArg(ids))
	})
	if err != nil {
		return nil, err
	}
	inactive := map[task.ID]bool{}
	for _, card := range cards {
		inactive[card.ID] = card.InactiveSince(before)
	}
	return inactive, nil
}

// RetentionState returns what is stored about the daily garbage collection.
func (s *Store) RetentionState(ctx context.Context) (task.RetentionState, error) {
	return read(ctx, s, func(v *view) (task.RetentionState, error) {
		var state task.RetentionState
		stored, err := queryString(v, `SELECT ifnull(max(value), '{}') FROM settings WHERE name = 'retention'`)
		if err != nil {
			return state, err
		}
		err = json.Unmarshal([]byte(stored), &state)
		return state, err
	})
}

// SetRetentionState replaces what is stored about the daily garbage collection.
func (s *Store) SetRetentionState(ctx context.Context, state task.RetentionState) error {
	encoded, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return update(ctx, s, func(t *tx) error {
		return t.exec(`REPLACE INTO settings (name, value) VALUES ('retention', ?)`, string(encoded))
	})
}
