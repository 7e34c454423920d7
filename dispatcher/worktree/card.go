package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// card is a job with its worktree and that worktree's record. Its git is guarded.
type card struct {
	Job
	tree   linkedTree
	record record
	// tip is the card's commit.
	tip string
	// pinsNewFiles keeps a merge from moving a new file into its renamed folder.
	pinsNewFiles bool
}

// load reads a card's record, or starts one. It changes nothing.
func (j Job) load(ctx context.Context) (*card, error) {
	r, err := loadRecord(j.Worktree)
	if err != nil {
		return nil, err
	}
	config, err := j.configuration(ctx, j.Repository)
	if err != nil {
		return nil, err
	}
	if r.Phase == "" || r.Unused {
		r.Trusted = j.notFromParents(j.programs(config, j.Repository))
	}
	if r.Phase == "" {
		r.EarlierStashes = j.stashes(ctx)
	}
	if r.Phase == "" && j.Previous != nil {
		r.BaseBranch, r.BaseSetting, r.Start = j.Previous.BaseBranch, j.Previous.BaseSetting, j.Previous.Start
	}
	j.trust = trust{j.Repository, r.Trusted}
	j.Git = j.guardWith(config)
	if j.Parents, err = j.followMovedParents(ctx); err != nil {
		return nil, err
	}
	r.Repository = j.Repository
	r.Untrusted = j.untrusted

	tree := linkedTree{git: j.Git, repository: j.Repository, path: j.Worktree, admin: r.adminFolder()}
	tree.confined = j.Confined
	return &card{Job: j, tree: tree, record: r}, nil
}

// notFromParents leaves out the programs that were configured after a parent's worktree was created.
func (j Job) notFromParents(programs []setting) []setting {
	for _, parent := range j.Parents {
		r, _ := loadRecord(j.sibling(parent.Changes.Worktree)) // A parent's record may have been collected.
		programs = slices.DeleteFunc(programs, func(s setting) bool { return slices.Contains(r.Untrusted, s) })
	}
	return programs
}

// open returns the card with a whole worktree, in which all that can be committed has been.
// It does not fetch or merge.
func (j Job) open(ctx context.Context) (*card, error) {
	c, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.resolveBase(ctx); err != nil {
		return nil, err
	}
	if err := c.createAndSettle(ctx, ""); err != nil {
		return nil, err
	}
	_, err = c.applyChoices(ctx)
	return c, err
}

// createAndSettle creates the worktree unless it is whole, and settles it. The base is as for [card.create].
func (c *card) createAndSettle(ctx context.Context, base string) error {
	if err := c.noteStart(ctx); err != nil {
		return err
	}
	if !c.isWhole() {
		if err := c.create(ctx, base); err != nil {
			return err
		}
	}
	return c.settle(ctx)
}

// isWhole reports whether there is a worktree that may hold work.
func (c *card) isWhole() bool {
	return c.record.Phase != creating && hasEntries(c.Worktree)
}

// settle brings a whole worktree to rest, wherever a kill or a worker has left it: HEAD is the card's branch, the
// card's work is committed to it, and the files are those of that commit. No other process may be using the worktree.
func (c *card) settle(ctx context.Context) error {
	if err := c.reconnect(ctx); err != nil {
		return err
	}
	switch c.record.Phase {
	case moving:
		if err := c.finishMove(ctx); err != nil {
			return err
		}
	case running:
		if err := c.finishCommand(ctx); err != nil {
			return err
		}
	}
	return c.commitWork(ctx)
}

// reconnect makes it safe and possible to run git in the worktree.
func (c *card) reconnect(ctx context.Context) error {
	if c.tree.admin == "" {
		c.tree.admin = findAdmin(c.Repository, c.Worktree)
	}
	if c.record.Phase == "" {
		if err := c.adopt(); err != nil {
			return err
		}
	}
	if err := c.noticeReplacement(ctx); err != nil {
		return err
	}
	if err := c.removeRefLocks(); err != nil {
		return err
	}
	if !isFolder(c.tree.admin) {
		if err := c.registerAgain(ctx); err != nil {
			return err
		}
	}
	if err := c.tree.relink(); err != nil {
		return err
	}
	if c.record.Phase == adopting {
		return c.markMissingFiles(ctx)
	}
	return nil
}

// removeRefLocks removes the locks that a killed git has left on the card's own refs.
func (c *card) removeRefLocks() error {
	refs := privateRefs(c.Worktree)
	if !c.detached() {
		refs = append(refs, branchRef(c.Branch))
	}
	for _, ref := range refs {
		if lock := filepath.Join(c.Repository, ref+".lock"); isFile(lock) {
			if err := os.Remove(lock); err != nil && !errors.Is(err, os.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// savePhase saves the record in a phase.
func (c *card) savePhase(p phase) error {
	c.record.Phase = p
	if c.tree.admin != "" {
		c.record.Admin = filepath.Base(c.tree.admin)
	}
	return c.record.save(c.Worktree)
}

func (c *card) save() error {
	return c.savePhase(c.record.Phase)
}

// detached reports whether the card has given up its branch, so that its tip moves without it.
func (c *card) detached() bool {
	return c.record.Detached
}

// commitTree creates a commit, and moves no ref. It runs no hook, and does not sign.
func (c *card) commitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	message = strings.ReplaceAll(c.Secrets.Mask(message), "\x00", "")
	return c.repo().commit(ctx, tree, message, parents)
}
