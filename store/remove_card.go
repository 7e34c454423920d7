package store

import (
	"database/sql"
	"errors"
	"slices"
	"time"

	"andon/internal/health"
	"andon/internal/task"
)

// unfinishedDependent returns a child of a card or of its steps that is unfinished, or a step that still has a worker.
func (v *view) unfinishedDependent(card task.Task) (*task.Ref, error) {
	dependent, err := selectRow(v, bindRef, `FROM tasks WHERE seq IN (`+selectDependents+`) AND `+isUnfinished+`
		OR part_of = ?1 AND part_of != '' AND open_run != 0 LIMIT 1`, card.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &dependent, err
}

// selectDependents takes a card's id, and gives the Seq of each other card that is a child of it or of its steps.
const selectDependents = `SELECT child FROM tasks AS own CROSS JOIN links ON parent = own.seq
	CROSS JOIN tasks AS other ON other.seq = child
	WHERE (own.id = ?1 OR own.part_of = ?1 AND own.part_of != '') AND other.part_of != ?1`

// removeCard deletes an archived card with its steps, if the rule allows it.
func (t *tx) removeCard(card task.Task, actor string, rule task.Action) (Removed, error) {
	if _, err := t.change(card, actor, rule); err != nil {
		return Removed{}, err
	}
	ids, err := queryStrings[task.ID](&t.view,
		`SELECT id FROM tasks WHERE part_of = ? AND part_of != '' ORDER BY seq DESC`, card.ID)
	if err != nil {
		return Removed{}, err
	}
	steps, err := mapRows(ids, func(id task.ID) (Removed, error) {
		c, err := t.changeByID(id, actor, task.RecordRemoval)
		if err != nil {
			return Removed{}, err
		}
		return t.eraseCard(c.Task, actor)
	})
	if err != nil {
		return Removed{}, err
	}
	removed, err := t.eraseCard(card, actor)
	for _, step := range steps {
		removed.Readers = append(removed.Readers, step.Readers...)
		if step.Branch != "" {
			removed.StepBranches = append(removed.StepBranches, step.Branch)
		}
	}
	removed.Readers = slices.DeleteFunc(removed.Readers, func(id task.ID) bool { return slices.Contains(ids, id) })
	return removed, err
}

// eraseCard deletes one card or step, and blanks its copies.
func (t *tx) eraseCard(card task.Task, actor string) (Removed, error) {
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
	if err := t.touchArchivedChain(card, card, health.Clearance{Actor: actor, How: "removed"}); err != nil {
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
		`DELETE FROM plans WHERE run IN (SELECT id FROM runs WHERE task_id = ?)`,
		`DELETE FROM runs WHERE task_id = ?`,
		`DELETE FROM attachments WHERE task_id = ?`,
		`UPDATE schedules SET last_card = '' WHERE last_card = ?`,
		`UPDATE schedules SET last_failed = '' WHERE last_failed = ?`,
		`DELETE FROM occurrences WHERE card_id = ? AND card_id != ''`,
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
