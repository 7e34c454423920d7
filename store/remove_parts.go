package store

import (
	"database/sql"
	"errors"

	"andon/internal/fault"
	"andon/internal/task"
)

func (t *tx) removeComment(card task.Task, id int64, actor string) (Removed, error) {
	comment, err := selectRow(&t.view, bindComment, `FROM comments WHERE id = ? AND task = ?`, id, card.Seq)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "%s has no comment %d: `andon comments %[1]s` shows the ids", card.ID, id)
	}
	if err != nil {
		return Removed{}, err
	}
	if err := t.exec(`DELETE FROM comments WHERE id = ?`, id); err != nil {
		return Removed{}, err
	}
	hasOtherAnswer, err := queryBool(&t.view,
		`SELECT EXISTS (SELECT 1 FROM comments WHERE task = ? AND created_at > ?)`, card.Seq, timeArg(card.Since))
	if err != nil {
		return Removed{}, err
	}
	c, err := t.change(card, actor, task.RemoveComment(comment, hasOtherAnswer))
	if err != nil {
		return Removed{}, err
	}
	if err := t.blankComment(card, comment); err != nil {
		return Removed{}, err
	}

	readers, err := queryStrings[task.ID](&t.view, `SELECT ? UNION SELECT id `+fromSteps, card.ID, card.ID)
	if err != nil {
		return Removed{}, err
	}
	if c.Task.Summary != card.Summary || c.Task.Result != card.Result {
		children, err := t.pastAndPresentChildren(card)
		if err != nil {
			return Removed{}, err
		}
		readers = append(readers, children...)
	}
	var removed Removed
	removed.Readers, err = t.scheduleContextRemoval(readers, comment.CreatedAt)
	if err != nil {
		return Removed{}, err
	}
	removed.Twins, err = queryStrings[task.ID](&t.view, `SELECT DISTINCT tasks.id FROM comments JOIN tasks ON seq = task
		WHERE comments.created_at = ? AND comments.body = ? ORDER BY seq`, timeArg(comment.CreatedAt), comment.Body)
	if err != nil {
		return Removed{}, err
	}
	r := Target{Card: card.ID, Comment: id}.removal()
	r.CreatedAt = comment.CreatedAt.UnixMilli()
	return removed, t.recordAndErase(r)
}

func (t *tx) removeAttachment(card task.Task, id int64, actor string) (Removed, error) {
	a, err := selectRow(&t.view, bindAttachment, `FROM attachments WHERE id = ? AND task_id = ?`, id, card.ID)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound, "%s has no attachment %d: `andon attachments %[1]s` shows the ids", card.ID, id)
	}
	if err != nil {
		return Removed{}, err
	}
	if err := t.exec(`DELETE FROM attachments WHERE id = ?`, id); err != nil {
		return Removed{}, err
	}
	if _, err := t.change(card, actor, task.RemoveAttachment(a)); err != nil {
		return Removed{}, err
	}
	if err := t.blankAttachment(a); err != nil {
		return Removed{}, err
	}
	children, err := t.pastAndPresentChildren(card)
	if err != nil {
		return Removed{}, err
	}
	removed, err := t.originOf(card, a)
	if err != nil {
		return Removed{}, err
	}
	removed.Readers, err = t.scheduleContextRemoval(append([]task.ID{card.ID}, children...), a.CreatedAt)
	if err != nil {
		return Removed{}, err
	}
	r := Target{Card: card.ID, Attachment: id}.removal()
	r.CreatedAt = a.CreatedAt.UnixMilli()
	return removed, t.recordAndErase(r)
}

// originOf says where the original of an attachment is, if one of the card's workers has attached it.
func (v *view) originOf(card task.Task, a task.Attachment) (Removed, error) {
	isArtifact, err := queryBool(v,
		`SELECT EXISTS (SELECT 1 FROM runs WHERE task_id = ? AND profile = ?)`, card.ID, a.UploadedBy)
	if err != nil || !isArtifact {
		return Removed{}, err
	}
	origin := Removed{Workspace: v.policy.WorkspaceOf(card)}
	if origin.Workspace.Kind == task.Worktree {
		origin.Branch = task.BranchOf(card.ID, card.Branch, origin.Workspace)
		origin.Repository = origin.Workspace.Path
	}
	return origin, nil
}
