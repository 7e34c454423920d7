package store

import (
	"andon/internal/health"
	"andon/internal/task"
)

// The table abandoned_parents lists the cards that were archived unfinished and have a child in todo. Every page
// counts them, and most archived cards have no such child, so they are kept in a table and not searched for.

// isAbandoned is a condition on a row of tasks, like [task.Task.Abandoned].
const isAbandoned = `status = 'archived' AND completed_at IS NULL`

// fromWaitingChildren takes the Seq of a card, and selects what waits for it in todo: its children, and its own card.
const fromWaitingChildren = `FROM (SELECT child FROM links WHERE parent = ?1
		UNION SELECT card.seq FROM tasks AS step CROSS JOIN tasks AS card ON card.id = step.part_of
		WHERE step.seq = ?1 AND NOT step.dropped)
	CROSS JOIN tasks ON seq = child WHERE status = 'todo' `

// trackAbandonment keeps abandoned_parents up to date after a change to a card, which may be a parent or a child.
func (t *tx) trackAbandonment(old task.Task, c *task.Change) error {
	card := c.Task
	parents, err := t.abandonedParentsToTrack(old, card)
	if err != nil {
		return err
	}
	for _, parent := range parents {
		if err := t.trackParent(parent, c); err != nil {
			return err
		}
	}
	switch {
	case old.Abandoned() == card.Abandoned(), card.Dropped: // A dropped step is about to lose its links.
		return nil
	case len(parents) > 0:
		// The card's children were already stuck behind its own parent, so archiving a chain sends only one notice.
		_, err := t.updateAbandoned(card, c)
		return err
	default:
		return t.trackParent(card, c)
	}
}

// abandonedParentsToTrack returns a card's abandoned parents, if a change has moved the card into or out of todo.
func (v *view) abandonedParentsToTrack(old, card task.Task) ([]task.Task, error) {
	if card.OpenParents == 0 || (old.Status == task.Todo) == (card.Status == task.Todo) {
		return nil, nil
	}
	return selectRows(v, bindTaskWithoutBody, `FROM links CROSS JOIN tasks ON seq = parent
		WHERE child = ? AND `+isAbandoned, card.Seq)
}

// trackAbandonedSteps keeps abandoned_parents up to date after a card with steps has moved into or out of todo.
func (t *tx) trackAbandonedSteps(old task.Task, c *task.Change) error {
	card := c.Task
	if (old.Status == task.Todo) == (card.Status == task.Todo) || card.Steps.Stopped == 0 {
		return nil
	}
	steps, err := selectRows(&t.view, bindTaskWithoutBody,
		fromSteps+`AND `+isAbandoned, card.ID)
	if err != nil {
		return err
	}
	for _, step := range steps {
		if err := t.trackParent(step, c); err != nil {
			return err
		}
	}
	return nil
}

// trackLink keeps abandoned_parents up to date after a link from a parent was added or removed.
func (t *tx) trackLink(parent task.Task, child *task.Change) error {
	if !parent.Abandoned() {
		return nil
	}
	return t.trackParent(parent, child)
}

// trackParent is like [tx.updateAbandoned], but raises attention if the card is new there.
func (t *tx) trackParent(parent task.Task, c *task.Change) error {
	added, err := t.updateAbandoned(parent, c)
	if err != nil || !added {
		return err
	}
	abandoned, err := t.abandonedParent(parent, 0)
	if err != nil {
		return err
	}
	return t.raiseAttention(abandoned.Item())
}

// updateAbandoned adds a card to abandoned_parents or removes it, and reports whether it is new there.
// It takes the change that calls for this, which is to that card or to one that waits for it.
func (t *tx) updateAbandoned(parent task.Task, c *task.Change) (added bool, err error) {
	hasWaitingChild, err := queryBool(&t.view, `SELECT EXISTS (SELECT 1 `+fromWaitingChildren+`)`, parent.Seq)
	if err != nil {
		return false, err
	}
	if !parent.Abandoned() || !hasWaitingChild {
		if err := t.touchArchivedChain(parent, c.Task, health.AbandonedClearance(parent, c)); err != nil {
			return false, err
		}
		return false, t.exec(`DELETE FROM abandoned_parents WHERE task = ?`, parent.Seq)
	}
	listed, err := queryBool(&t.view, `SELECT EXISTS (SELECT 1 FROM abandoned_parents WHERE task = ?)`, parent.Seq)
	if err != nil || listed {
		return false, err
	}
	return true, t.exec(`INSERT INTO abandoned_parents VALUES (?)`, parent.Seq)
}

func (v *view) abandonedParents(limits AttentionLimits) ([]health.AbandonedParent, error) {
	parents, err := selectRows(v, bindTaskWithoutBody,
		`FROM abandoned_parents CROSS JOIN tasks ON seq = task ORDER BY task LIMIT ?`, limits.Items)
	if err != nil {
		return nil, err
	}
	return mapRows(parents, func(parent task.Task) (health.AbandonedParent, error) {
		return v.abandonedParent(parent, limits.Cards)
	})
}

func (v *view) abandonedParent(parent task.Task, maxCards int) (health.AbandonedParent, error) {
	count, err := queryInt[int](v, `SELECT count(*) `+fromWaitingChildren, parent.Seq)
	if err != nil {
		return health.AbandonedParent{}, err
	}
	children, err := selectRows(v, bindRef, fromWaitingChildren+`ORDER BY child LIMIT ?2`, parent.Seq, maxCards)
	if err != nil {
		return health.AbandonedParent{}, err
	}
	provenance, err := v.provenanceOf(parent)
	return health.AbandonedParent{Task: parent, Provenance: provenance, Count: count, Children: children}, err
}

// abandonedLinks lists the cards that wait for a parent which was archived unfinished.
func (v *view) abandonedLinks() ([]health.AbandonedLink, error) {
	bind := func(s *health.AbandonedLink) []column {
		return []column{
			stringColumn("p.id", &s.Parent),
			stringColumn("c.id", &s.Child),
		}
	}
	return selectRows(v, bind, `FROM abandoned_parents CROSS JOIN tasks AS p ON p.seq = task
		CROSS JOIN links ON parent = p.seq CROSS JOIN tasks AS c ON c.seq = child
		WHERE c.status = 'todo' LIMIT ?`, health.MaxProblemsPerKind)
}
