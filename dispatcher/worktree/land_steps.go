package worktree

import (
	"context"
	"fmt"
	"slices"

	"andon/internal/task"
	"andon/internal/text"
)

// verifyApproval ends the landing unless the card's branch is as it was approved.
func (l *landing) verifyApproval(ctx context.Context, base string) (task.GitResult, error) {
	markers, err := l.markers(ctx)
	if len(markers) > 0 || err != nil {
		return merged{Conflicts: markers, Marked: true}.result(l.base), err
	}
	if l.Approved == "" {
		return task.GitResult{}, nil
	}
	if approved, err := l.asApproved(ctx, base); approved || err != nil {
		return task.GitResult{}, err
	}
	return needsReview("its branch has changed since %s was approved", task.ShortCommit(l.Approved)), nil
}

// findEarlierLanding ends the landing if the base already has the approved commit.
func (l *landing) findEarlierLanding(ctx context.Context, base string) (task.GitResult, error) {
	commit, landed, err := l.findLanding(ctx, base, l.work)
	if !landed || err != nil {
		return task.GitResult{}, err
	}
	l.say("%s already has the card's work", l.base)
	return task.GitResult{Outcome: task.Landed, Commit: commit}, nil
}

// refuseUnseenWork ends a merge that would bring the base more than the card's diff showed. A forge shows it all.
func (l *landing) refuseUnseenWork(ctx context.Context, base string) (task.GitResult, error) {
	if l.byPullRequest() || l.Previous == nil {
		return task.GitResult{}, nil
	}
	// The diff also left out what the base had then, which its owner may have amended or dropped since.
	compared, err := l.repo().firstCommit(ctx, l.Previous.Base)
	if err != nil {
		return task.GitResult{}, err
	}
	unseen, err := l.sharedWith(ctx, compared)
	if err != nil {
		return task.GitResult{}, err
	}
	for _, carried := range slices.Concat(l.Previous.Carried, unseen) {
		if inBase, err := l.hasWorkOf(ctx, base, carried, carried); !inBase || err != nil {
			return needsReview("it would also land commit %s, which was not in its diff and is not in %s",
				task.ShortCommit(carried), l.base), err
		}
	}
	return task.GitResult{}, nil
}

func needsReview(format string, args ...any) task.GitResult {
	return task.GitResult{Outcome: task.ReviewRequested, Reason: fmt.Sprintf(format, args...)}
}

// hasCommit is like [runner.contains], but for commits that the repository may lack.
func (j Job) hasCommit(ctx context.Context, tip, commit string) (bool, error) {
	for _, id := range []string{tip, commit} {
		if found, err := j.repo().commitOf(ctx, id); found == "" || err != nil {
			return false, err
		}
	}
	return j.repo().contains(ctx, tip, commit)
}

func (l *landing) refuseSecrets(ctx context.Context, base string) (task.GitResult, error) {
	found, err := l.scanWork(ctx, base, l.tip)
	l.largeFiles = found.largeFiles
	if found.leak == "" || err != nil {
		return task.GitResult{}, err
	}
	reason := fmt.Sprintf("%s holds one of the profile's secrets: rewrite the card's commits in %s without it, "+
		"as a later commit cannot remove it from history, and then unblock the card", found.leak, l.Worktree)
	return task.GitResult{Outcome: task.RunBlocked, Reason: reason}, nil
}

// mergeBase merges the base into the card's branch. It ends the landing on a conflict, or if the card adds nothing.
func (l *landing) mergeBase(ctx context.Context, base string) (task.GitResult, error) {
	if l.detached() {
		l.MarkConflicts = false // There is no branch on which a worker could resolve them.
	}
	outcome, err := l.merge(ctx, base, l.base)
	if len(outcome.Conflicts) > 0 {
		l.say("merging %s gives conflicts in %s", l.base, text.Count(len(outcome.Conflicts), "file"))
	}
	if len(outcome.Conflicts) > 0 || err != nil {
		return outcome.result(l.base), err
	}
	same, err := l.repo().test(ctx, "diff-tree", "--quiet", "--ignore-submodules=none", base, l.tip)
	if !same || err != nil {
		return task.GitResult{}, err
	}
	l.say("the card has nothing to add to %s", l.base)
	return task.GitResult{Outcome: task.Landed}, nil
}

// refuseMovedFiles ends the landing if merging the base has put the card's new files where its diff did not show them.
// Git takes a folder for renamed as soon as its last file has been moved out.
func (l *landing) refuseMovedFiles(ctx context.Context, base string) (task.GitResult, error) {
	if approved, err := l.asApproved(ctx, base); approved || l.Approved == "" || err != nil {
		return task.GitResult{}, err
	}
	return needsReview("merging %s has moved some of its new files into a folder that was renamed", l.base), nil
}

// commitToBase advances the base by one merge commit, which has exactly the tree that was checked.
func (l *landing) commitToBase(ctx context.Context, base string) (task.GitResult, error) {
	commit, err := l.commitTree(ctx, l.tip+"^{tree}", l.landingMessage(), base, l.tip)
	if err != nil {
		return task.GitResult{}, err
	}
	if err := l.advance(ctx, move{branch: l.base, from: base, to: commit}); err != nil {
		return task.GitResult{}, err
	}
	l.say("landed in %s as %s", l.base, task.ShortCommit(commit))
	return task.GitResult{Outcome: task.Landed, Commit: commit}, nil
}
