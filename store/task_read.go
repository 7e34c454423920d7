package store

import (
	"context"
	"slices"

	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

// cards works out how tasks stand now.
func (v *view) cards(tasks []task.Task) (_ []task.Card, err error) {
	var load task.Load
	if slices.ContainsFunc(tasks, func(t task.Task) bool { return t.Status.Queued() }) {
		if load, err = v.load(); err != nil {
			return nil, err
		}
	}
	return mapRows(tasks, func(t task.Task) (task.Card, error) { return v.cardUnderLoad(t, load) })
}

func (v *view) cardUnderLoad(t task.Task, load task.Load) (card task.Card, err error) {
	var run *task.Run
	if t.OpenRun != 0 {
		if run, err = v.lastRun(t); err != nil {
			return card, err
		}
	}
	var parent task.Ref
	if t.Status == task.Todo {
		if parent, err = v.openParent(t); err != nil {
			return card, err
		}
	}
	card = v.policy.NewCard(t, run, parent, load, v.now)
	switch t.Status {
	case task.Blocked:
		card.SameCause, err = one(v, value[int], `SELECT n - 1 FROM incidents WHERE cause = ?`, t.Block.Cause)
	case task.Review:
		card.ReviewRun, err = v.lastRun(t)
	}
	return card, err
}

func (v *view) card(t task.Task) (task.Card, error) {
	cards, err := v.cards([]task.Task{t})
	if err != nil {
		return task.Card{}, err
	}
	return cards[0], nil
}

// Get returns one card.
func (ts Tasks) Get(ctx context.Context, id task.ID) (task.Card, error) {
	return read(ctx, ts.s, func(v *view) (task.Card, error) {
		t, err := v.task(id)
		if err != nil {
			return task.Card{}, err
		}
		return v.card(t)
	})
}

// CardDetails is a card with its links and the latest page of its comments, runs and events.
type CardDetails struct {
	task.History
	Events []stream.Event
}

// Details returns all that is known of a card.
func (ts Tasks) Details(ctx context.Context, id task.ID) (CardDetails, error) {
	return read(ctx, ts.s, func(v *view) (s CardDetails, err error) {
		if s.History, err = v.history(id); err != nil {
			return s, err
		}
		s.Events, err = all(v, bindEvent, selectEvents+` WHERE task_id = ? AND task_id != '' ORDER BY id DESC LIMIT ?`, id, limit.Page)
		slices.Reverse(s.Events)
		return s, err
	})
}

// History returns what a card's worker is told.
func (ts Tasks) History(ctx context.Context, id task.ID) (task.History, error) {
	return read(ctx, ts.s, func(v *view) (task.History, error) { return v.history(id) })
}

func (v *view) history(id task.ID) (h task.History, err error) {
	t, err := v.task(id)
	if err != nil {
		return h, err
	}
	if h.Card, err = v.card(t); err != nil {
		return h, err
	}
	if h.Parents, err = v.parents(t); err != nil {
		return h, err
	}
	if h.Children, err = v.children(t); err != nil {
		return h, err
	}
	if h.Runs, err = all(v, bindRun, selectRuns+` WHERE task_id = ? ORDER BY attempt DESC LIMIT ?`, id, limit.Page); err != nil {
		return h, err
	}
	if h.Attachments, h.Inherited, err = v.attachments(t); err != nil {
		return h, err
	}
	h.Comments, err = all(v, func(c *task.Comment) []any { return []any{&c.Author, at(&c.CreatedAt), &c.Body} },
		`SELECT author, created_at, body FROM comments WHERE task = ? ORDER BY id DESC LIMIT ?`, t.Seq, limit.Page)
	slices.Reverse(h.Runs)
	slices.Reverse(h.Comments)
	return h, err
}

// TaskFilter picks cards. Its zero value picks all that are not archived.
type TaskFilter struct {
	Status   task.Status
	Assignee string
	Tenant   string
	Search   string
	Archived bool // include archived cards
}

// Narrows reports whether the filter leaves out cards of a status that it takes.
func (f TaskFilter) Narrows() bool {
	return f.Assignee != "" || f.Tenant != "" || f.Search != ""
}

func (f TaskFilter) conditions() *conditions {
	var c conditions
	c.when(f.Status != "", `status = ?`, f.Status)
	c.when(f.Status == "" && !f.Archived, `status != 'archived'`)
	c.when(f.Assignee != "", `assignee = lower(?)`, f.Assignee)
	c.when(f.Tenant != "", `tenant = ? AND tenant != ''`, f.Tenant)
	c.when(f.Search != "", `seq IN (SELECT docid FROM task_search WHERE words MATCH ?)`, matchQuery(f.Search))
	return &c
}

const manyMatches = 5000

// List returns up to n cards that were made after the one with this Seq, oldest first.
func (ts Tasks) List(ctx context.Context, filter TaskFilter, after int64, n int) ([]task.Card, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Card, error) {
		where := filter.conditions()
		where.add(`seq > ?`, after)
		matches, err := v.countUpTo(manyMatches, where)
		if err != nil {
			return nil, err
		}
		from := selectTasks
		if matches == manyMatches { // an index would have to sort them all for each page, so the table is read in order
			from += ` NOT INDEXED`
		}
		tasks, err := all(v, bindTask, from+where.String()+` ORDER BY seq LIMIT ?`, append(where.args, n)...)
		if err != nil {
			return nil, err
		}
		return v.cards(tasks)
	})
}

func (v *view) countUpTo(most int, where *conditions) (int, error) {
	return one(v, value[int], `SELECT count(*) FROM (SELECT 1 FROM tasks`+where.String()+` LIMIT ?)`, append(where.args, most)...)
}
