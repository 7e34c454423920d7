package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
)

// Target names what a person wants removed: a card, or else the one comment or attachment of it whose id is set.
type Target struct {
	Card       task.ID
	Comment    int64
	Attachment int64
	// Seen is the version of the card that the caller saw, or [task.AnyVersion]. It guards only a whole card,
	// because the id of a comment or an attachment is never reused.
	Seen task.Version
}

// String names the target in a sentence.
func (t Target) String() string {
	switch {
	case t.Comment != 0:
		return fmt.Sprintf("comment %d of %s", t.Comment, t.Card)
	case t.Attachment != 0:
		return fmt.Sprintf("attachment %d of %s", t.Attachment, t.Card)
	default:
		return string(t.Card)
	}
}

// IsCard reports whether the target is a whole card.
func (t Target) IsCard() bool {
	return t.Comment == 0 && t.Attachment == 0
}

func (t Target) removal() removal {
	switch {
	case t.Comment != 0:
		return removal{Kind: removedComment, Key: string(t.Card), Number: t.Comment}
	case t.Attachment != 0:
		return removal{Kind: removedAttachment, Key: string(t.Card), Number: t.Attachment}
	default:
		return cardRemoval(t.Card)
	}
}

// Removed says where copies of a target may remain. It is zero if an earlier request removed the target.
type Removed struct {
	// Branch is a removed card's branch in Repository, if it has run in a worktree.
	Branch, Repository string
	// Readers lists the other cards whose workers could read the target, and its own card if that remains.
	Readers []task.ID
	// Twins lists the other cards that got the same comment, as they do from a retry by cause.
	Twins []task.ID
}

// Remove deletes a target, and blanks whatever quotes it. Removing it again is no error.
// The caller must then deal with [Tasks.PendingFiles], and call [Store.FinishRemovals].
func (ts Tasks) Remove(ctx context.Context, actor string, target Target) (Removed, error) {
	// The record of the removal answers a repeat.
	return write(withoutReceipt(ctx), ts.s, func(t *tx) (Removed, error) {
		done, err := t.isRemoved(target.removal())
		if err != nil || done {
			return Removed{}, err
		}
		card, err := t.task(target.Card)
		if err != nil {
			return Removed{}, err
		}
		switch {
		case target.Comment != 0:
			return t.removeComment(card, target.Comment, actor)
		case target.Attachment != 0:
			return t.removeAttachment(card, target.Attachment, actor)
		}
		dependent, err := t.unfinishedChild(card)
		if err != nil {
			return Removed{}, err
		}
		return t.removeCard(card, actor, task.IfVersion(target.Seen, task.Remove(dependent)))
	})
}

func (v *view) unfinishedChild(parent task.Task) (*task.Ref, error) {
	child, err := selectRow(v, bindRef, `FROM links CROSS JOIN tasks ON seq = child
		WHERE parent = ? AND (status NOT IN ('done', 'archived') OR open_run != 0) LIMIT 1`, parent.Seq)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &child, err
}

// removeCard deletes an archived card, if the rule allows it.
func (t *tx) removeCard(card task.Task, actor string, rule task.Action) (Removed, error) {
	if _, err := t.change(card, actor, rule); err != nil {
		return Removed{}, err
	}
	runs, err := selectRows(&t.view, bindRun, `FROM runs WHERE task_id = ?`, card.ID)
	if err != nil {
		return Removed{}, err
	}
	var removed Removed
	if workspace := t.policy.WorkspaceOf(card); workspace.Kind == task.Worktree && len(runs) > 0 {
		removed.Branch = task.BranchOf(card.ID, card.Branch, workspace)
		removed.Repository = workspace.Path
	}
	children, err := t.pastAndPresentChildren(card)
	if err != nil {
		return Removed{}, err
	}
	removed.Readers, err = t.scheduleContextRemoval(children, card.CreatedAt)
	if err != nil {
		return Removed{}, err
	}
	if err := t.unlinkChildren(card, actor); err != nil {
		return Removed{}, err
	}
	if err := t.blankCard(card, runs); err != nil {
		return Removed{}, err
	}
	if err := t.deleteCard(card, runs); err != nil {
		return Removed{}, err
	}
	return removed, t.recordAndErase(cardRemoval(card.ID))
}

func (t *tx) unlinkChildren(parent task.Task, actor string) error {
	children, err := t.children(parent)
	if err != nil {
		return err
	}
	for _, child := range children {
		if _, err := t.changeByID(child.ID, actor, task.Unlink(parent, task.LinkState{Linked: true})); err != nil {
			return err
		}
	}
	return t.exec(`DELETE FROM links WHERE parent = ?`, parent.Seq)
}

func (t *tx) deleteCard(card task.Task, runs []task.Run) error {
	for _, run := range runs {
		if err := t.uncountRun(run); err != nil {
			return err
		}
	}
	for _, statement := range []string{
		`DELETE FROM runs WHERE task_id = ?`,
		`DELETE FROM attachments WHERE task_id = ?`,
		`UPDATE schedules SET last_card = '' WHERE last_card = ?`,
		`UPDATE incidents SET trial_card = '', trial_result = '' WHERE trial_card = ?`,
		`INSERT OR IGNORE INTO pending_files VALUES (?, 0)`,
	} {
		if err := t.exec(statement, card.ID); err != nil {
			return err
		}
	}
	for _, statement := range []string{
		`DELETE FROM comments WHERE task = ?`,
		`DELETE FROM links WHERE child = ?`,
		`DELETE FROM abandoned_parents WHERE task = ?`,
		`DELETE FROM task_search WHERE docid = ?`,
		`DELETE FROM tasks WHERE seq = ?`,
	} {
		if err := t.exec(statement, card.Seq); err != nil {
			return err
		}
	}
	return nil
}

// uncountRun undoes [tx.countRunIfClosed]. It leaves first_run, which only has to be a lower bound.
func (t *tx) uncountRun(run task.Run) error {
	const where = ` WHERE grain = ? AND started_at = ? AND profile = ? AND outcome = ?`
	for _, grain := range []time.Duration{time.Minute, time.Hour} {
		key := []any{grain.Milliseconds(), timeArg(run.StartedAt.Truncate(grain)), run.Profile, run.Outcome}
		if err := t.exec(`UPDATE run_counts SET n = n - 1`+where, key...); err != nil {
			return err
		}
		if err := t.exec(`DELETE FROM run_counts`+where+` AND n = 0`, key...); err != nil {
			return err
		}
	}
	return nil
}

// recordAndErase is the last step of removing a card, a comment or an attachment.
func (t *tx) recordAndErase(r removal) error {
	t.changes.Topics |= TopicCards | TopicRuns | TopicEvents | TopicDeliveries | TopicWatchdogs
	if err := t.recordRemoval(r); err != nil {
		return err
	}
	if r.Kind == removedAttachment {
		return t.scheduleErasure(erasePages)
	}
	return t.scheduleErasure(eraseSearchIndex, erasePages)
}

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

	readers := []task.ID{card.ID}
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
	readers, err := t.scheduleContextRemoval(append([]task.ID{card.ID}, children...), a.CreatedAt)
	if err != nil {
		return Removed{}, err
	}
	r := Target{Card: card.ID, Attachment: id}.removal()
	r.CreatedAt = a.CreatedAt.UnixMilli()
	return Removed{Readers: readers}, t.recordAndErase(r)
}

// InBackup reports whether a backup holds any of the targets, or cannot be read and so may hold one.
func InBackup(ctx context.Context, path string, targets []Target) bool {
	db, err := connectToCopy(path)
	if err != nil {
		return true
	}
	defer db.Close()
	for _, target := range targets {
		holds, err := queryBool(&view{ctx: ctx, db: db}, `SELECT EXISTS (SELECT 1 FROM tasks WHERE id = ?1 AND (?4
			OR EXISTS (SELECT 1 FROM comments WHERE comments.id = ?2 AND task = seq)
			OR EXISTS (SELECT 1 FROM attachments WHERE attachments.id = ?3 AND task_id = ?1)))`,
			target.Card, target.Comment, target.Attachment, target.IsCard())
		if err != nil || holds {
			return true
		}
	}
	return false
}
