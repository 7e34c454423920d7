package worktree

import (
	"context"
	"fmt"

	"andon/internal/task"
	"andon/internal/text"
)

// refuseUndoneWork ends the landing if another card has landed some of this card's commits, as a child that was
// unlinked does, and has undone some of their changes. Git would take that work for merged.
func (l *landing) refuseUndoneWork(ctx context.Context, base string) (task.GitResult, error) {
	if l.Previous == nil {
		return task.GitResult{}, nil
	}
	before, err := l.repo().firstCommit(ctx, l.Previous.Base)
	if before == "" || err != nil {
		return task.GitResult{}, err
	}
	shared, err := l.repo().output(ctx, "merge-base", base, l.work)
	if shared == before || exitCode(err) == 1 {
		return task.GitResult{}, nil
	}
	if err != nil {
		return task.GitResult{}, err
	}
	by, err := l.landingThatBrought(ctx, base, shared)
	if by.card == "" || by.card == l.Card || err != nil {
		return task.GitResult{}, err
	}
	undone, err := l.undoneBy(ctx, by.commit, before, shared)
	if len(undone) == 0 || err != nil {
		return task.GitResult{}, err
	}
	reason := fmt.Sprintf("%s has landed this card's commits, but has undone its work on %s: "+
		"request changes, so that its worker adds whatever %s still lacks",
		by.card, text.JoinFirst(undone, maxFilesNamed, text.SingleLine), l.base)
	return task.GitResult{Outcome: task.RunBlocked, Reason: reason}, nil
}

// landingThatBrought returns the landing by which a base got a commit. It is zero if a person has merged that.
func (j Job) landingThatBrought(ctx context.Context, base, commit string) (cardLanding, error) {
	later, err := j.landingsAfter(ctx, base, commit)
	if len(later) == 0 || err != nil {
		return cardLanding{}, err
	}
	if hadIt, err := j.repo().contains(ctx, later[0].commit+"^", commit); hadIt || err != nil {
		return cardLanding{}, err
	}
	return later[0], nil
}

// undoneBy lists the paths in which a landing lacks the work that the card did between two commits.
func (l *landing) undoneBy(ctx context.Context, landing, before, shared string) ([]string, error) {
	if shared != l.work {
		// The card has run again since, and may have taken in a newer base.
		var err error
		if before, err = l.repo().output(ctx, "merge-base", before, shared); err != nil {
			return nil, err
		}
	}
	// These have the same files, but a history in which git does not take the work for merged.
	var sides [2]string
	for i, commit := range []string{landing, shared} {
		var err error
		if sides[i], err = l.commitTree(ctx, commit+"^{tree}", "One side of a comparison", before); err != nil {
			return nil, err
		}
	}
	return l.gainsFrom(ctx, sides[0], sides[1])
}
