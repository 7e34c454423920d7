package store

import (
	"context"
	"strconv"

	"andon/internal/health"
	"andon/internal/task"
)

// Link names a parent and a child.
type Link struct {
	Parent, Child task.ID
	// Seen is the version of the child that the caller saw, or [task.AnyVersion].
	Seen task.Version
}

// Link makes a child wait for a parent, and returns the child.
func (ts Tasks) Link(ctx context.Context, actor string, link Link) (task.Card, error) {
	return ts.changeCard(ctx, func(t *tx) (*task.Change, error) {
		return t.changeLink(actor, link, task.Link, (*tx).insertLink)
	})
}

// Unlink stops a child from waiting for a parent, and returns the child.
func (ts Tasks) Unlink(ctx context.Context, actor string, link Link) (task.Card, error) {
	return ts.changeCard(ctx, func(t *tx) (*task.Change, error) {
		return t.changeLink(actor, link, task.Unlink, (*tx).deleteLink)
	})
}

func (t *tx) link(parent, child task.ID, actor string) error {
	_, err := t.changeLink(actor, Link{Parent: parent, Child: child}, task.Link, (*tx).insertLink)
	return err
}

// changeLink applies a rule to the child, and calls save if the rule allows the change.
func (t *tx) changeLink(
	actor string, link Link,
	rule func(parent task.Task, state task.LinkState) task.Action,
	save func(t *tx, parentSeq, childSeq int64) error,
) (*task.Change, error) {
	parent, err := t.task(link.Parent)
	if err != nil {
		return nil, err
	}
	child, err := t.task(link.Child)
	if err != nil {
		return nil, err
	}
	state, err := t.linkState(parent, child)
	if err != nil {
		return nil, err
	}
	c, err := t.change(child, actor, task.IfVersion(link.Seen, rule(parent, state)))
	if err != nil {
		return nil, err
	}
	if err := save(t, parent.Seq, child.Seq); err != nil {
		return nil, err
	}
	return c, t.trackLink(parent, c)
}

func (t *tx) insertLink(parentSeq, childSeq int64) error {
	return t.upsertRow("links", []column{
		intColumn("parent", &parentSeq),
		intColumn("child", &childSeq),
	}, `ON CONFLICT DO NOTHING`)
}

func (t *tx) deleteLink(parentSeq, childSeq int64) error {
	return t.exec(`DELETE FROM links WHERE parent = ? AND child = ?`, parentSeq, childSeq)
}

// linkState searches for a cycle downwards from the child, which is usually the newer card and has fewer relatives.
// A card waits for its steps, and they wait for its parents. So linked is true of a card that is reached by a link.
func (v *view) linkState(parent, child task.Task) (task.LinkState, error) {
	const parentDescendsFromChild = `EXISTS (
		WITH RECURSIVE below (seq, linked) AS (
			VALUES (?2, 1)
			UNION SELECT child, 1 FROM below CROSS JOIN links ON parent = below.seq
			UNION SELECT card.seq, 0 FROM below CROSS JOIN tasks AS step ON step.seq = below.seq
				CROSS JOIN tasks AS card ON card.id = step.part_of
			UNION SELECT step.seq, 0 FROM below CROSS JOIN tasks AS card ON card.seq = below.seq
				CROSS JOIN tasks AS step ON step.part_of = card.id AND step.part_of != '' WHERE linked)
		SELECT 1 FROM below WHERE seq = ?1)`
	bind := func(s *task.LinkState) []column {
		return []column{
			boolColumn(`EXISTS (SELECT 1 FROM links WHERE parent = ?1 AND child = ?2)`, &s.Linked),
			boolColumn(parentDescendsFromChild, &s.WouldCycle),
			intColumn(`(SELECT count(*) FROM links WHERE child = ?2)`, &s.ParentCount),
		}
	}
	return selectRow(v, bind, "", parent.Seq, child.Seq)
}

// awaitedCard returns the card to mention as the reason why a card is in todo. It is zero if there is none to name.
func (v *view) awaitedCard(t task.Task, openParents map[int64]task.Ref) (task.Ref, error) {
	switch {
	case t.OpenParents > 0:
		return openParents[t.Seq], nil
	case t.IsStep():
		return selectRow(v, bindRef, `FROM tasks WHERE id = ?`, t.PartOf)
	case t.Steps.Stopped > 0:
		return v.stoppedStep(t)
	default:
		return task.Ref{}, nil
	}
}

// openParents returns, by the Seq of each card in todo, its unfinished parent that is least likely to finish by itself.
// It asks once for all of them, because a card's page may list a thousand steps.
func (v *view) openParents(tasks []task.Task) (map[int64]task.Ref, error) {
	var children []int64
	for _, t := range tasks {
		if t.Status == task.Todo && t.OpenParents > 0 {
			children = append(children, t.Seq)
		}
	}
	if len(children) == 0 {
		return nil, nil
	}

	return selectMap(v, intColumn[int64], "waiting.value", bindRef,
		`FROM json_each(?) AS waiting CROSS JOIN tasks ON tasks.seq = (
			SELECT seq FROM links JOIN tasks ON seq = links.parent WHERE child = waiting.value AND completed_at IS NULL
			ORDER BY status = 'archived' DESC, status IN ('blocked', 'triage', 'review') DESC, seq LIMIT 1)`,
		listArg(children))
}

func (v *view) parentTasks(child task.Task) ([]task.Task, error) {
	return selectRows(v, bindTaskWithoutBody,
		`FROM tasks JOIN links ON seq = parent WHERE child = ? ORDER BY parent`, child.Seq)
}

func (v *view) parents(child task.Task) ([]task.Parent, error) {
	tasks, err := v.parentTasks(child)
	if err != nil {
		return nil, err
	}
	parents := make([]task.Parent, len(tasks))
	for i, t := range tasks {
		parents[i] = v.policy.AsParent(t)
	}
	return parents, nil
}

func (v *view) children(parent task.Task) ([]task.Ref, error) {
	return selectRows(v, bindRef, `FROM links JOIN tasks ON seq = child WHERE parent = ? ORDER BY child`, parent.Seq)
}

// countDescendants counts the cards that wait for some others, directly or through further cards, up to
// [health.MaxDependents]. seqQuery is the SQL that gives the Seq of each of those others.
func (v *view) countDescendants(seqQuery string, args ...any) (int, error) {
	return queryInt[int](v, `
		WITH RECURSIVE below (seq) AS (
			SELECT child FROM links CROSS JOIN tasks ON seq = child WHERE parent IN (`+seqQuery+`) AND status = 'todo'
			UNION
			SELECT child FROM below CROSS JOIN links ON parent = below.seq CROSS JOIN tasks ON tasks.seq = child
			WHERE status = 'todo'
			LIMIT `+strconv.Itoa(health.MaxDependents)+`)
		SELECT count(*) FROM below`, args...)
}
