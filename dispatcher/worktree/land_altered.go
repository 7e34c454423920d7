package worktree

import (
	"context"
	"fmt"

	"andon/internal/task"
	"andon/internal/text"
)

// refuseAlteredWork ends the landing if another card has landed some of this card's commits, as a child that was
// unlinked does, and has changed the same files. Git would take the work for merged, even if that card has undone it.
func (l *landing) refuseAlteredWork(ctx context.Context, base string) (task.GitResult, error) {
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
	if isOthers, err := l.repo().contains(ctx, before, shared); isOthers || err != nil {
		return task.GitResult{}, err
	}
	altered, err := l.changedTwice(ctx, before, shared, by.commit)
	if len(altered) == 0 || err != nil {
		return task.GitResult{}, err
	}
	reason := fmt.Sprintf("%s has landed this card's commits, but has changed its work on %s: "+
		"request changes, so that its worker adds whatever %s still lacks",
		by.card, text.JoinFirst(altered, maxFilesNamed, text.SingleLine), l.base)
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

// changedTwice lists the paths that differ between the first two of three commits, and again between the last two.
func (j Job) changedTwice(ctx context.Context, first, second, third string) ([]string, error) {
	earlier, err := j.repo().differences(ctx, first, second)
	if err != nil {
		return nil, err
	}
	later, err := j.repo().differences(ctx, second, third)
	changedLater := pathSet{}
	for _, e := range later {
		changedLater[e.path] = true
	}
	var paths []string
	for _, e := range earlier {
		if changedLater[e.path] {
			paths = append(paths, e.path)
		}
	}
	return paths, err
}
