package store

import (
	"context"
	"fmt"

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
	// Workspace is where the card's worker ran, if that worker has made the removed attachment.
	Workspace task.Workspace
	// Branch is the card's branch in Repository, if a worktree has had the removed card or attachment.
	Branch, Repository string
	// StepBranches lists the branches that the removed card's steps have had there.
	StepBranches []string
	// Landed is true if the removed card has ever landed in Repository, and PullRequest is the page of its latest one.
	Landed      bool
	PullRequest string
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
		removed, err := t.remove(target, actor)
		if err == nil || fault.CodeOf(err) != fault.NotFound {
			return removed, err
		}
		// The record is read last, because a backup of an earlier version may have another comment with that id.
		done, readErr := t.isRemoved(target.removal())
		if readErr != nil || done {
			return Removed{}, readErr
		}
		return Removed{}, err
	})
}

func (t *tx) remove(target Target, actor string) (Removed, error) {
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
	dependent, err := t.unfinishedDependent(card)
	if err != nil {
		return Removed{}, err
	}
	return t.removeCard(card, actor, task.IfVersion(target.Seen, task.Remove(dependent)))
}

// RemoveLost is like [Tasks.Remove], for a card that a restore has dropped from the board.
// Its folders may remain, and another restore could bring it back.
func (ts Tasks) RemoveLost(ctx context.Context, actor string, id task.ID) error {
	return update(withoutReceipt(ctx), ts.s, func(t *tx) error {
		exists, err := queryBool(&t.view, `SELECT EXISTS (SELECT 1 FROM tasks WHERE id = ?)`, id)
		if err != nil {
			return err
		}
		if exists {
			return fault.New(fault.Conflict, "cannot remove %s: it has just been added to the board", id)
		}
		if err := t.exec(`INSERT OR IGNORE INTO pending_files VALUES (?, 0)`, id); err != nil {
			return err
		}
		event := task.Event{Kind: task.EventRemoved, Detail: task.Detail{Status: task.Archived}}
		if err := t.appendCardEvent(task.Task{ID: id}, actor, event); err != nil {
			return err
		}
		return t.recordRemoval(cardRemoval(id))
	})
}

// recordAndErase is the last step of removing a card, a comment or an attachment.
func (t *tx) recordAndErase(r removal) error {
	t.changes.Topics |= TopicCards | TopicRuns | TopicEvents | TopicDeliveries | TopicWatchdogs
	if err := t.recordRemoval(r); err != nil {
		return err
	}
	return t.scheduleErasure(eraseSearchIndex, erasePages)
}

// InBackup reports whether a backup holds any of the targets.
func InBackup(ctx context.Context, path string, targets []Target) (bool, error) {
	db, err := connectToCopy(path)
	if err != nil {
		return false, err
	}
	defer db.Close()
	for _, target := range targets {
		holds, err := queryBool(&view{ctx: ctx, db: db}, `SELECT EXISTS (SELECT 1 FROM tasks WHERE id = ?1 AND (?4
			OR EXISTS (SELECT 1 FROM comments WHERE comments.id = ?2 AND task = seq)
			OR EXISTS (SELECT 1 FROM attachments WHERE attachments.id = ?3 AND task_id = ?1)))`,
			target.Card, target.Comment, target.Attachment, target.IsCard())
		if err != nil || holds {
			return holds, err
		}
	}
	return false, nil
}
