package worktree

import (
	"context"
	"slices"

	"andon/internal/task"
)

// resolve merges two commits, and applies the choices that a person has made. Any other conflict gets Andon's markers
// if it may and can, and otherwise keeps the card's side, so that the conflicts of later merges can still be found.
func (c *card) resolve(ctx context.Context, ours, theirs, with string, mark bool) (string, []task.Conflict, error) {
	git := c.merger(c.Repository, c.Worktree)
	if c.pinsNewFiles {
		git = git.set(directoryRenames, "false")
	}
	tree, clashes, err := git.mergeTrees(ctx, ours, theirs)
	if err != nil {
		return "", nil, err
	}
	var conflicts []task.Conflict
	var edits []entry
	for _, clash := range clashes {
		clash, err := c.relabelVersions(ctx, clash, ours, theirs, with)
		if err != nil {
			return "", nil, err
		}
		marked, err := c.withMarkers(ctx, tree, clash, ours, theirs, with)
		if err != nil {
			return "", nil, err
		}
		conflict := task.Conflict{
			Path: c.showPath(clash.path), With: with, HasMarkers: marked != "", Versions: clash.versions(),
		}
		conflict.Keep = c.choiceFor(conflict)
		conflict.Lacking = clash.lacking()
		if conflict.HasMarkers && len(conflicts) < maxQuotedConflicts {
			conflict.CardLines = c.quoteSide(marked, task.CardSide)
			conflict.BaseLines = c.quoteSide(marked, task.BaseSide)
		}
		conflicts = append(conflicts, conflict)

		var resolution []entry
		if conflict.HasMarkers && conflict.Keep == "" && mark {
			resolution, err = c.withContent(ctx, clash, marked)
		} else {
			resolution, err = c.choose(ctx, clash, conflict)
		}
		if err != nil {
			return "", nil, err
		}
		edits = append(edits, resolution...)
	}
	tree, err = c.repo().editTree(ctx, tree, edits)
	return tree, conflicts, err
}

// choiceFor returns the side that was chosen for these very versions of a file, if any.
func (c *card) choiceFor(conflict task.Conflict) task.Side {
	for _, known := range c.Conflicts {
		if known.Path == conflict.Path && known.Versions == conflict.Versions && known.Keep != "" {
			return known.Keep
		}
	}
	return ""
}

// choose returns the edits that keep the side that was chosen for a conflict, or else the card's.
func (c *card) choose(ctx context.Context, clash clash, conflict task.Conflict) ([]entry, error) {
	if clash.nested {
		var err error
		if clash, err = c.chooseInVersions(ctx, clash, conflict.Keep); err != nil {
			return nil, err
		}
	}
	if conflict.HasMarkers {
		return c.chooseHunks(ctx, clash, conflict.Keep)
	}
	return chooseFile(clash, conflict.Keep), nil
}

// chooseHunks merges a text, and takes one side only where the two conflict.
func (c *card) chooseHunks(ctx context.Context, clash clash, keep task.Side) ([]entry, error) {
	texts, err := c.textsOf(ctx, clash)
	if err != nil {
		return nil, err
	}
	side := "--ours"
	if keep == task.BaseSide {
		side = "--theirs"
	}
	content, err := c.repo().mergeTexts(ctx, texts.ours, texts.ancestor, texts.theirs, side)
	if err != nil {
		return nil, err
	}
	return c.withContent(ctx, clash, content)
}

// clashTexts has the content of each version of a file. The ancestor's is empty if both sides have added it.
type clashTexts struct {
	ancestor, ours, theirs string
}

func (c *card) textsOf(ctx context.Context, clash clash) (texts clashTexts, err error) {
	if clash.ancestor.isRegular() {
		if texts.ancestor, err = c.repo().blob(ctx, clash.ancestor.id); err != nil {
			return texts, err
		}
	}
	if texts.ours, err = c.repo().blob(ctx, clash.ours.id); err != nil {
		return texts, err
	}
	texts.theirs, err = c.repo().blob(ctx, clash.theirs.id)
	return texts, err
}

// withContent returns the edit that gives a text its merged content, and any mode that one side has given it.
func (c *card) withContent(ctx context.Context, clash clash, content string) ([]entry, error) {
	mode := clash.ours.mode
	if mode == clash.ancestor.mode {
		mode = clash.theirs.mode
	}
	id, err := c.repo().writeBlob(ctx, content)
	return []entry{{mode, id, clash.path}}, err
}

// chooseFile returns the edits that keep one side's version of a path, even if that side has deleted it.
func chooseFile(clash clash, keep task.Side) []entry {
	chosen := clash.ours
	if keep == task.BaseSide {
		chosen = clash.theirs
	}
	anyID := max(clash.ancestor.id, clash.ours.id, clash.theirs.id) // Git wants an id even for a removal.
	var edits []entry
	for _, path := range slices.Compact(clash.written) {
		edits = append(edits, entry{absentMode, anyID, path})
	}
	if chosen.mode != "" {
		edits = append(edits, entry{chosen.mode, chosen.id, clash.path})
	}
	return edits
}
