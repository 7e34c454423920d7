package store

import (
	"context"

	"andon/internal/task"
)

const insertLink = `INSERT INTO links (parent, child) VALUES (?, ?) ON CONFLICT DO NOTHING`

// Link makes child wait for parent, and returns the child.
func (ts Tasks) Link(ctx context.Context, actor string, parent, child task.ID) (task.Card, error) {
	return ts.relink(ctx, actor, parent, child, task.Link, insertLink)
}

// Unlink frees child from parent, and returns the child.
func (ts Tasks) Unlink(ctx context.Context, actor string, parent, child task.ID) (task.Card, error) {
	return ts.relink(ctx, actor, parent, child, task.Unlink, `DELETE FROM links WHERE parent = ? AND child = ?`)
}

func (ts Tasks) relink(ctx context.Context, actor string, parentID, childID task.ID,
	rule func(task.Task, task.LinkState) task.Action, statement string,
) (task.Card, error) {
	return ts.changeCard(ctx, func(t *tx) (*task.Change, error) {
		parent, err := t.task(parentID)
		if err != nil {
			return nil, err
		}
		child, err := t.task(childID)
		if err != nil {
			return nil, err
		}
		kin, err := t.linkState(parent, child)
		if err != nil {
			return nil, err
		}
		c, err := t.change(child, actor, rule(parent, kin))
		if err != nil {
			return nil, err
		}
		return c, t.exec(statement, parent.Seq, child.Seq)
	})
}

// linkState looks for a cycle downwards from the child, which is new more often than its parent.
func (v *view) linkState(parent, child task.Task) (task.LinkState, error) {
	return one(v, func(k *task.LinkState) []any { return []any{&k.Linked, &k.WouldCycle, &k.ParentCount} }, `
		WITH RECURSIVE below (seq) AS (VALUES (?2) UNION SELECT child FROM links JOIN below ON parent = below.seq)
		SELECT EXISTS (SELECT 1 FROM links WHERE parent = ?1 AND child = ?2),
		       EXISTS (SELECT 1 FROM below WHERE seq = ?1),
		       (SELECT count(*) FROM links WHERE child = ?2)`, parent.Seq, child.Seq)
}

// openParent returns the unfinished parent that is least likely to finish by itself.
func (v *view) openParent(child task.Task) (task.Ref, error) {
	return one(v, bindRef, `SELECT id, title, status FROM links JOIN tasks ON seq = parent
		WHERE child = ? AND completed_at IS NULL
		ORDER BY status = 'archived' DESC, status IN ('blocked', 'triage', 'review') DESC, seq LIMIT 1`, child.Seq)
}

func (v *view) parents(child task.Task) ([]task.Parent, error) {
	tasks, err := all(v, bindTask, selectWithoutBody+` JOIN links ON seq = parent WHERE child = ? ORDER BY parent`, child.Seq)
	parents := make([]task.Parent, len(tasks))
	for i, t := range tasks {
		parents[i] = v.policy.AsParent(t)
	}
	return parents, err
}

func (v *view) children(parent task.Task) ([]task.Ref, error) {
	return all(v, bindRef, `SELECT id, title, status FROM links JOIN tasks ON seq = child WHERE parent = ? ORDER BY child`, parent.Seq)
}
