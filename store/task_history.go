package store

import (
	"bytes"
	"context"
	"math"
	"slices"

	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

// CardDetails is a card with its history and its latest events.
type CardDetails struct {
	task.History
	Events []stream.Event
}

// historyLimits says how many of the latest entries of each of a card's lists to read.
type historyLimits struct {
	comments, runs, attachments int
}

const (
	onePage = limit.MaxPageSize
	noLimit = math.MaxInt
)

// Details returns what people are shown of a card: its links, and the latest page of each of its other lists.
func (ts Tasks) Details(ctx context.Context, id task.ID) (CardDetails, error) {
	return read(ctx, ts.s, func(v *view) (CardDetails, error) {
		history, err := v.history(id, historyLimits{comments: onePage, runs: onePage, attachments: onePage})
		if err != nil {
			return CardDetails{}, err
		}
		return v.withEvents(history)
	})
}

// History returns what a card's worker is told at its start. That includes every attachment,
// but only the latest page of comments and runs, which is more than a context has room for.
func (ts Tasks) History(ctx context.Context, id task.ID) (task.History, error) {
	return read(ctx, ts.s, func(v *view) (task.History, error) { return v.workerHistory(id, onePage) })
}

// DetailsForWorker returns what a worker can ask for, which is everything but the card's older events.
func (ts Tasks) DetailsForWorker(ctx context.Context, id task.ID) (CardDetails, error) {
	return read(ctx, ts.s, func(v *view) (CardDetails, error) {
		history, err := v.workerHistory(id, noLimit)
		if err != nil {
			return CardDetails{}, err
		}
		return v.withEvents(history)
	})
}

func (v *view) workerHistory(id task.ID, n int) (task.History, error) {
	h, err := v.history(id, historyLimits{comments: n, runs: n, attachments: noLimit})
	if err != nil {
		return task.History{}, err
	}
	// A step has its card's files and its card's parents, and what a parent's steps have attached
	// counts as the parent's.
	h.ParentAttachments, err = selectRows(v, bindAttachment, `FROM attachments WHERE task_id IN (
		WITH parents AS (SELECT tasks.id FROM links JOIN tasks ON seq = parent
			WHERE child IN (?1, (SELECT seq FROM tasks WHERE id = ?2)))
		SELECT id FROM parents UNION ALL SELECT ?2
		UNION ALL SELECT id FROM tasks WHERE part_of IN parents AND part_of != '') ORDER BY id`, h.Seq, h.PartOf)
	return h, err
}

func (v *view) withEvents(h task.History) (CardDetails, error) {
	const from = `FROM events WHERE task_id = ? AND task_id != ''`
	events, omitted, err := latestRows(v, bindEvent, from, h.ID, "id", onePage)
	h.Omitted.Events = omitted
	return CardDetails{History: h, Events: events}, err
}

// history returns a card's own history, with what it has to do with steps and triggers.
func (v *view) history(id task.ID, n historyLimits) (task.History, error) {
	h, err := v.ownHistory(id, n)
	if err != nil {
		return task.History{}, err
	}
	if h.IsStep() {
		whole, err := v.ownHistory(h.PartOf, n)
		if err != nil {
			return task.History{}, err
		}
		h.Whole = &whole
	}
	h.StepList, err = v.stepList(h.Task)
	if err != nil {
		return task.History{}, err
	}
	h.Event, err = v.triggerEvent(h.EventID)
	return h, err
}

// triggerEvent returns nil if there is no such event, or if a removal has blanked it.
func (v *view) triggerEvent(id int64) (*task.TriggerEvent, error) {
	if id == 0 {
		return nil, nil
	}
	events, err := selectRows(v, bindEvent, `FROM events WHERE id = ?`, id)
	if len(events) == 0 || bytes.Equal(events[0].Payload, events[0].Blanked().Payload) {
		return nil, err
	}
	e := events[0]
	return &task.TriggerEvent{
		ID: e.ID, Stream: e.Stream, Kind: e.Kind, Card: task.ID(e.TaskID),
		Payload: e.Payload, PayloadForViewer: e.ForViewer().Payload,
	}, nil
}

func (v *view) ownHistory(id task.ID, n historyLimits) (task.History, error) {
	card, err := v.cardByID(id)
	if err != nil {
		return task.History{}, err
	}
	h := task.History{Card: card}
	h.Parents, err = v.parents(card.Task)
	if err != nil {
		return task.History{}, err
	}
	h.Children, err = v.children(card.Task)
	if err != nil {
		return task.History{}, err
	}
	h.Runs, h.Omitted.Runs, err = latestRows(v, bindRun, `FROM runs WHERE task_id = ?`, id, "attempt", n.runs)
	if err != nil {
		return task.History{}, err
	}
	h.Attachments, h.Omitted.Attachments, err = latestRows(v, bindAttachment,
		`FROM attachments WHERE task_id = ?`, id, "id", n.attachments)
	if err != nil {
		return task.History{}, err
	}
	h.Comments, h.Omitted.Comments, err = latestRows(v, bindComment,
		`FROM comments WHERE task = ?`, card.Seq, "id", n.comments)
	if err != nil {
		return task.History{}, err
	}
	return h, nil
}

// latestRows returns the last n of a card's rows in the order of a column, and counts the ones before them.
// from has one placeholder, which takes the card's key.
func latestRows[T any, Key task.ID | int64](
	v *view, bind func(*T) []column, from string, card Key, order string, n int,
) (rows []T, omitted int, err error) {
	rows, err = selectRows(v, bind, from+` ORDER BY `+order+` DESC LIMIT ?`, card, n)
	if err != nil {
		return nil, 0, err
	}
	slices.Reverse(rows)
	if len(rows) < n {
		return rows, 0, nil
	}
	total, err := queryInt[int](v, `SELECT count(*) `+from, card)
	return rows, total - n, err
}
