package store

import (
	"context"
	"slices"
	"time"

	"andon/internal/limit"
	"andon/internal/stream"
)

// Prune removes the events from before a time that nothing needs, and says how many. It takes a page
// at a time, so that it holds up no other write for long.
func (es Events) Prune(ctx context.Context, before time.Time, dryRun bool) (total int, err error) {
	ctx = WithRequest(ctx, "") // it is many writes, and repeating it is harmless
	for after := int64(0); ; {
		old, err := read(ctx, es.s, func(v *view) ([]int64, error) {
			return all(v, value[int64], `SELECT id FROM events WHERE id > ? AND created_at <= ? ORDER BY id LIMIT ?`, after, at(&before), limit.Batch)
		})
		if err != nil || len(old) == 0 {
			return total, err
		}
		n, err := write(ctx, es.s, func(t *tx) (int, error) {
			ids, err := t.prunableEvents(old)
			if err != nil || dryRun {
				return len(ids), err
			}
			t.changes.Topics |= TopicEvents
			return len(ids), t.exec(`DELETE FROM events WHERE id IN (SELECT value FROM json_each(?))`, asJSON(&ids))
		})
		if total, after = total+n, old[len(old)-1]; err != nil {
			return total, err
		}
	}
}

// prunableEvents leaves out dead letters, the history of unfinished cards, and what any subscription has yet to send.
func (v *view) prunableEvents(among []int64) ([]int64, error) {
	subs, err := all(v, bindSubscription, selectSubscriptions)
	if err != nil {
		return nil, err
	}
	events, err := all(v, func(e *stream.Event) []any { return []any{&e.ID, &e.Stream, &e.Kind, &e.About} }, `
		SELECT id, stream, kind, about FROM events WHERE id IN (SELECT value FROM json_each(?))
		AND NOT EXISTS (SELECT 1 FROM dead_letters WHERE event = id)
		AND NOT EXISTS (SELECT 1 FROM tasks WHERE tasks.id = task_id AND status NOT IN ('done', 'archived'))`, asJSON(&among))
	ids := []int64{}
	for _, e := range events {
		if !slices.ContainsFunc(subs, func(s stream.Subscription) bool { return s.Needs(e) }) {
			ids = append(ids, e.ID)
		}
	}
	return ids, err
}

// FoldersInUse lists the workspaces of profiles and of unfinished cards, and every repository that holds a card's branch.
func (ts Tasks) FoldersInUse(ctx context.Context) ([]string, error) {
	return read(ctx, ts.s, func(v *view) ([]string, error) {
		folders, err := all(v, value[string], `SELECT DISTINCT workspace_path FROM tasks
			WHERE workspace_path != '' AND (status NOT IN ('done', 'archived') OR workspace_kind = 'worktree')`)
		for _, profile := range v.policy.Profiles {
			if profile.Workspace.Path != "" {
				folders = append(folders, profile.Workspace.Path)
			}
		}
		return folders, err
	})
}
