package worktree

import (
	"context"
	"errors"
	"fmt"

	"andon/internal/task"
)

// merged is the result of merging into a card's branch. With no conflicts, the merge is done.
type merged struct {
	Conflicts []task.Conflict
	// Marked is true if the conflicts were committed with their markers. Otherwise the branch has not moved.
	Marked bool
}

// result returns the end of a run that has met conflicts.
func (m merged) result(base string) task.GitResult {
	return task.GitResult{Outcome: task.Conflicted, Base: base, Conflicts: m.Conflicts, Marked: m.Marked}
}

// mergePlan is a series of merges that exists only as commits, so that all or none of it reaches the branch.
type mergePlan struct {
	tip string
	// mark is true if conflicts may be committed with markers.
	mark      bool
	conflicts []task.Conflict
	// blocked is true if a conflict needs a person's choice.
	blocked bool
}

// merge merges a commit into the card's branch. With names the commit in a conflict.
func (c *card) merge(ctx context.Context, commit, with string) (merged, error) {
	plan := mergePlan{tip: c.tip, mark: c.MarkConflicts}
	if err := c.planMerge(ctx, &plan, commit, with); err != nil {
		return merged{}, err
	}
	return c.applyPlan(ctx, plan)
}

var errUnrelated = errors.New("have no commit in common")

// planMerge adds the merge of a commit to a plan.
func (c *card) planMerge(ctx context.Context, plan *mergePlan, commit, with string) error {
	common, err := c.repo().output(ctx, "merge-base", plan.tip, commit)
	if exitCode(err) == 1 {
		return fmt.Errorf("%s and %s %w: give the card another --base or --branch", c.Branch, with, errUnrelated)
	}
	if err != nil || common == commit {
		return err
	}
	if common == plan.tip {
		plan.tip = commit
		return nil
	}
	tree, conflicts, err := c.resolve(ctx, plan.tip, commit, with, plan.mark)
	if err != nil {
		return err
	}
	for _, conflict := range conflicts {
		isMarked := conflict.HasMarkers && plan.mark
		plan.blocked = plan.blocked || conflict.Keep == "" && !isMarked
	}
	plan.conflicts = append(plan.conflicts, conflicts...)
	plan.tip, err = c.commitTree(ctx, tree, fmt.Sprintf("Merge %s into %s", with, c.Branch), plan.tip, commit)
	return err
}

// applyPlan moves the card's branch to the end of a plan, unless that is blocked.
func (c *card) applyPlan(ctx context.Context, plan mergePlan) (merged, error) {
	if plan.blocked {
		return merged{Conflicts: plan.conflicts}, nil
	}
	if plan.tip == c.tip {
		return merged{}, nil
	}
	marked := c.record.noteConflicts(plan)
	if err := c.moveTo(ctx, plan.tip); err != nil {
		return merged{}, err
	}
	return merged{Conflicts: marked, Marked: len(marked) > 0}, nil
}

// noteConflicts remembers how the conflicts of a plan were dealt with, and returns those that have markers.
func (r *record) noteConflicts(plan mergePlan) (marked []task.Conflict) {
	for _, conflict := range plan.conflicts {
		if conflict.Keep == "" {
			marked = append(marked, conflict)
		} else {
			r.Chosen = append(r.Chosen, conflict)
		}
	}
	r.Marked = append(r.Marked, marked...)
	return marked
}

// gainsFrom lists the paths that merging one commit into another would change without a conflict.
// Where they conflict, the first has other work in place of the second's.
func (c *card) gainsFrom(ctx context.Context, into, commit string) ([]string, error) {
	tree, clashes, err := c.merger(c.Repository, c.Worktree).mergeTrees(ctx, into, commit)
	if err != nil {
		return nil, err
	}
	conflicted := pathSet{}
	for _, clash := range clashes {
		for _, path := range clash.written {
			conflicted[path] = true
		}
	}
	changed, err := c.repo().differences(ctx, into, tree)
	var paths []string
	for _, e := range changed {
		if !conflicted[e.path] {
			paths = append(paths, e.path)
		}
	}
	return paths, err
}
