package worktree

import (
	"context"

	"andon/internal/task"
)

// applyChoices resolves the markers in the card's tip for which a person has chosen a side, and returns those that
// remain.
func (c *card) applyChoices(ctx context.Context) ([]task.Conflict, error) {
	markers, err := c.markers(ctx)
	if err != nil {
		return nil, err
	}
	var edits []entry
	for _, conflict := range markers {
		keep := c.choiceFor(conflict)
		if keep == "" {
			continue
		}
		lines, err := c.tree.runner().fields(ctx, "ls-files", "--stage", "-z", "--", ":(literal)"+conflict.Path)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			file := parseEntry(line)
			content, err := c.repo().blob(ctx, file.id)
			if err != nil {
				return nil, err
			}
			resolved := c.keepSide(content, keep)
			if resolved == content {
				continue
			}
			if file.id, err = c.repo().writeBlob(ctx, resolved); err != nil {
				return nil, err
			}
			edits = append(edits, file)
		}
	}
	if len(edits) == 0 {
		return markers, nil
	}
	tree, err := c.repo().editTree(ctx, c.tip, edits)
	if err != nil {
		return nil, err
	}
	commit, err := c.commitTree(ctx, tree, "Resolve conflicts as a person chose", c.tip)
	if err != nil {
		return nil, err
	}
	if err := c.moveTo(ctx, commit); err != nil {
		return nil, err
	}
	return c.markers(ctx)
}
