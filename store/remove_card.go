package store

import (
	"database/sql"
	"errors"
	"slices"
	"time"

	"andon/internal/task"
)

func (v *view) unfinishedChild(parent task.Task) (*task.Ref, error) {
	child, err := selectRow(v, bindRef, `FROM links CROSS JOIN tasks ON seq = child
		WHERE parent = ? AND `+isUnfinished+` LIMIT 1`, parent.Seq)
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
		removed.Landed = slices.ContainsFunc(runs, func(r task.Run) bool { return r.Outcome == task.Landed })
	}
	removed.PullRequest = card.Landing.PullRequest.URL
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
	// A count of zero still names an assignee, which the card may have had at any time.
	return t.exec(`DELETE FROM task_counts WHERE n = 0`)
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
