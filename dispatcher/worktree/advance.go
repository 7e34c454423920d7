package worktree

import (
	"context"
	"errors"
	"regexp"
	"time"

	"andon/internal/wait"
)

// move is one step of a base branch.
type move struct {
	branch   string
	from, to string
}

// errBaseMoved means that the base is no longer what the card was merged with and checked against.
var errBaseMoved = errors.New("the base has moved")

const (
	maxAdvanceTries = 6
	// obstaclePause outlasts the locks that an editor's git takes in passing.
	obstaclePause = 300 * time.Millisecond
)

// advance makes a move. If it returns nil the base has moved, even if ctx has ended.
// It returns a [*troubleError] if something of a person's is in the way.
func (j Job) advance(ctx context.Context, m move) error {
	lock, err := j.lockRefs(ctx)
	if err != nil {
		return err
	}
	defer lock.release()

	// An obstacle counts only if it is still there after its state was read. Otherwise the queue could wait for a
	// change that has happened already.
	var seen *troubleError
	for range maxAdvanceTries {
		err = j.tryAdvance(ctx, lock, m)
		if err == nil || errors.Is(err, errBaseMoved) || ctx.Err() != nil {
			return err
		}
		if found, ok := errors.AsType[*obstacle](err); ok {
			if seen != nil && seen.Evidence == found.evidence {
				return seen
			}
			if seen, err = j.troubleOf(ctx, m.branch, found); err != nil {
				return err
			}
			err = seen
		} else {
			j.say("%s could not be moved: %v", m.branch, err)
		}
		if err := wait.Sleep(ctx, obstaclePause); err != nil {
			return err
		}
	}
	return err
}

func (j Job) tryAdvance(ctx context.Context, lock refLock, m move) error {
	tip, err := j.repo().commitOf(ctx, branchRef(m.branch))
	if err != nil {
		return err
	}
	if tip != m.from {
		return errBaseMoved
	}
	checkouts, err := j.checkoutsOf(ctx, j.Repository, j.Source, m.branch)
	if err != nil {
		return err
	}
	if err := j.removeStaleLocks(ctx, m, checkouts); err != nil {
		return err
	}
	if err := j.findObstacle(ctx, m, checkouts); err != nil {
		return err
	}
	// From here on nothing is cancelled, so that no step is left half done.
	ctx = context.WithoutCancel(ctx)
	if len(checkouts) == 0 {
		return j.moveRef(ctx, lock, m)
	}
	return j.fastForward(ctx, lock, m, checkouts[0])
}

const reflogMessage = "andon: land"

// moveRef moves a base that is not checked out.
func (j Job) moveRef(ctx context.Context, lock refLock, m move) error {
	ref := branchRef(m.branch)
	if _, err := lock.run(j.repo(), "update-ref", "-m", reflogMessage, ref, m.to, m.from); err != nil {
		return err
	}
	// If someone has checked the base out in this instant and got the old files, their next commit would revert the
	// card. The landing is then taken back, and the next try moves their files too.
	checkouts, _ := j.checkoutsOf(ctx, j.Repository, j.Source, m.branch) // The base has moved, even if this fails.
	if len(checkouts) == 0 {
		return nil
	}
	obstacle := j.findObstacle(ctx, m, checkouts)
	if obstacle == nil {
		return nil
	}
	if _, err := lock.run(j.repo(), "update-ref", "-m", "andon: undo", ref, m.from, m.to); err != nil {
		return errBaseMoved
	}
	return obstacle
}

// updating matches the line in which git says from which commit it fast-forwards.
var updating = regexp.MustCompile(`(?m)^Updating ([0-9a-f]+)\.\.`)

// fastForward moves a base together with the files of its checkout.
func (j Job) fastForward(ctx context.Context, lock refLock, m move, c checkout) error {
	// The owner's settings for merges could otherwise turn the fast-forward into a squash or a merge commit.
	git := j.inCheckout(c).set("branch."+m.branch+".mergeOptions", "").set("pull.twohead", "ort").
		set("core.abbrev", "no").with("GIT_REFLOG_ACTION="+reflogMessage, "GIT_MERGE_VERBOSITY=2")
	out, err := lock.run(git, "merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore",
		"--no-verify-signatures", "--no-stat", m.to)
	if files := filesRefused(stderrOf(err)); len(files) > 0 {
		// Git can mistake the files of a landing that was cut short for a person's. Only the ref is left to move then.
		if j.isStaged(ctx, m, c) {
			return j.moveRef(ctx, lock, m)
		}
		return filesInTheWay(m.branch, c, files)
	}
	if err != nil {
		return err
	}
	match := updating.FindStringSubmatch(out)
	if match == nil {
		return errBaseMoved
	}
	// Git fast-forwards whatever is checked out, which a person may have switched or rewound in this instant.
	from := match[1]
	landed, err := j.repo().contains(ctx, branchRef(m.branch), m.to)
	if err != nil || (landed && from == m.from) {
		return err
	}
	j.say("%s changed during the landing, which is undone", c.path)
	if _, err := lock.run(git, "read-tree", "-m", "-u", m.to, from); err != nil {
		return err
	}
	if _, err := lock.run(git, "update-ref", "-m", "andon: undo", "HEAD", from, m.to); err != nil {
		return err
	}
	return errBaseMoved
}
