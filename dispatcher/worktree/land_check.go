package worktree

import (
	"context"
	"path/filepath"

	"andon/internal/task"
	"andon/internal/text"
)

// inNewWorktree ends the proof of a check that saw nothing but the committed files and what the setup made of them.
const inNewWorktree = " in a new worktree"

// runCheck ends the landing unless the merged tree passes the check.
func (l *landing) runCheck(ctx context.Context, base string) (task.GitResult, error) {
	tree, err := l.repo().treeOf(ctx, l.tip)
	if l.CheckID == "" || err != nil {
		return task.GitResult{}, err
	}
	// These do not land: ignored files, by-products, withheld files and empty folders.
	untracked, err := l.tree.runner().fields(ctx, "ls-files", "-z", "--others", "--directory")
	if err != nil {
		return task.GitResult{}, err
	}
	// Git does not list those in a submodule.
	mayHaveMore := len(untracked) > 0 || isFile(filepath.Join(l.Worktree, ".gitmodules"))
	if l.Passed == l.Proof(tree)+inNewWorktree || l.Passed == l.Proof(tree) && !mayHaveMore {
		l.say("these files have passed the check already")
		return task.GitResult{}, nil
	}

	l.say("checking the card together with %s", l.base)
	// The card's own worktree was set up for the files that it had at first.
	needsNewWorktree := mayHaveMore || l.HasSetup
	if err := l.checkTip(ctx, needsNewWorktree); err != nil || l.checked.Passed {
		return task.GitResult{}, err
	}

	l.say("checking %s alone", l.base)
	alone, err := l.checkAt(ctx, base)
	if alone, err = countSetupAsCheck(ctx, alone, err); alone.Passed || err != nil {
		if len(untracked) > 0 {
			names := l.Secrets.Mask(text.JoinFirst(untracked, maxFilesNamed, text.SingleLine))
			l.checked.Output += "\nThe check ran in a new worktree, without what is not committed here: " + names +
				". What the check needs must be committed, or be created by the profile's setup.\n"
		}
		return task.GitResult{Outcome: task.CheckFailed}, err
	}
	if needsNewWorktree && !l.HasSetup {
		l.say("no new worktree passes without a setup, so the check runs again with what the worker has installed")
		if err := l.checkTip(ctx, false); err != nil || l.checked.Passed {
			return task.GitResult{}, err
		}
	}
	state := refState(baseRef(l.LandMode, l.Forge, l.base), base)
	trouble := task.BaseTrouble{Kind: task.BaseFailsCheck, Evidence: alone.Error, State: state}
	return task.GitResult{}, &troubleError{trouble}
}

// checkTip runs the check on the card's tip, in its own worktree or in a new one, and records the result.
func (l *landing) checkTip(ctx context.Context, newWorktree bool) error {
	var result task.CheckResult
	var err error
	if newWorktree {
		result, err = l.checkAt(ctx, l.tip)
	} else {
		result, err = l.check(ctx)
	}
	if result, err = countSetupAsCheck(ctx, result, err); err != nil {
		return err
	}
	if result.Passed {
		if newWorktree {
			result.Proof += inNewWorktree
		}
		l.Passed = result.Proof
	}
	l.checked = &result
	return nil
}

// countSetupAsCheck turns a failed setup into a failed check, because the files are as likely to be at fault.
func countSetupAsCheck(ctx context.Context, result task.CheckResult, err error) (task.CheckResult, error) {
	if isSetupError(err) && ctx.Err() == nil {
		return task.CheckResult{Error: err.Error(), Output: err.Error()}, nil
	}
	return result, err
}
