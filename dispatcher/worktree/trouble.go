package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"andon/dispatcher/forge"
	"andon/internal/task"
)

// troubleError ends a landing for a reason that is not the card's fault.
type troubleError struct {
	task.BaseTrouble
}

func (e *troubleError) Error() string {
	return e.Evidence
}

// troubleIn returns the trouble of a base that an error stands for, or nil if it stands for none.
func (j Job) troubleIn(err error, branch string) *task.BaseTrouble {
	var trouble task.BaseTrouble
	if failure, ok := errors.AsType[*troubleError](err); ok {
		trouble = failure.BaseTrouble
	} else if failure, ok := errors.AsType[*forge.Error](err); ok {
		trouble = failure.Trouble(j.Repository, branch)
	} else {
		return nil
	}
	trouble.Repository = j.Repository
	trouble.Branch = branch
	trouble.Evidence = j.Secrets.Mask(trouble.Evidence)
	return &trouble
}

// troubleOf returns an obstacle as a trouble, with its present state.
func (j Job) troubleOf(ctx context.Context, branch string, o *obstacle) (*troubleError, error) {
	trouble := task.BaseTrouble{
		Kind: task.CheckoutInTheWay, Repository: j.Repository, Branch: branch, Evidence: o.evidence, Files: o.files,
	}
	var err error
	trouble.State, err = j.checkoutState(ctx, trouble, j.Source)
	return &troubleError{trouble}, err
}

// TroubleState returns the present value of a trouble's State. It takes no lock, and reads none of a person's files
// but those that are in the way.
func (g Git) TroubleState(ctx context.Context, trouble task.BaseTrouble) (string, error) {
	switch trouble.Kind {
	case task.BaseFailsCheck:
		ref, _, _ := strings.Cut(trouble.State, " ")
		commit, err := g.in(trouble.Repository).commitOf(ctx, ref)
		return refState(ref, commit), err
	case task.CheckoutInTheWay:
		_, source, _ := strings.Cut(trouble.State, " ")
		return g.checkoutState(ctx, trouble, source)
	default:
		return "", nil
	}
}

// refState is the state of a base that fails its check. It names the ref, because the base may be a remote's branch.
func refState(ref, commit string) string {
	return ref + " " + commit
}

// checkoutState is a digest followed by the source, without which the checkout may not be found again.
func (g Git) checkoutState(ctx context.Context, trouble task.BaseTrouble, source string) (string, error) {
	tip, err := g.in(trouble.Repository).commitOf(ctx, branchRef(trouble.Branch))
	if err != nil {
		return "", err
	}
	checkouts, err := g.checkoutsOf(ctx, trouble.Repository, source, trouble.Branch)
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	fmt.Fprintln(digest, tip)
	for _, c := range checkouts {
		fmt.Fprintln(digest, c, exists(c.path))
	}
	if len(trouble.Files) == 0 {
		// Locks come and go all the time, so they count only when nothing else is in the way.
		fmt.Fprintln(digest, locksOf(trouble.Repository, trouble.Branch, checkouts))
	} else if len(checkouts) == 1 && exists(checkouts[0].path) {
		files, err := g.filesState(ctx, trouble, checkouts[0])
		if err != nil {
			return "", err
		}
		fmt.Fprintln(digest, files)
	}
	return fmt.Sprintf("%x %s", digest.Sum(nil)[:16], source), nil
}

// filesState describes the files that are in the way. It does not change while their owner goes on editing them.
func (g Git) filesState(ctx context.Context, trouble task.BaseTrouble, c checkout) (string, error) {
	// The server does not know which filters are the owner's, so it runs none.
	g, err := g.guard(ctx, trouble.Repository, nil)
	if err != nil {
		return "", err
	}
	// The keeper and the server must get the same answer, although they may have different home folders.
	g.overrides = append(g.overrides, setting{"core.excludesFile", os.DevNull})
	changes, err := g.statusOf(ctx, c, trouble.Files...)
	state := fmt.Sprint(changes)
	for _, file := range trouble.Files {
		path := filepath.Join(c.path, file)
		state += fmt.Sprint(exists(path), hasEntries(path))
	}
	return state, err
}
