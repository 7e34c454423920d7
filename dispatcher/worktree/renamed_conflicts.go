package worktree

import (
	"context"

	"andon/internal/task"
)

// relabelVersions gives Andon's labels to the markers inside the two versions of a clash. A renamed file can conflict
// over both its name and its lines, and git then gives the text with markers as a side's version. Git's labels name
// the commits, so with them a choice would lapse whenever the base moved.
func (c *card) relabelVersions(ctx context.Context, clash clash, ours, theirs, with string) (clash, error) {
	for version, commit := range map[*entry]string{&clash.ours: ours, &clash.theirs: theirs} {
		err := c.editText(ctx, version, func(content string) (string, error) {
			marked, found := c.relabel(content, with, isLabelOf(ours, theirs))
			if found && c.hasSpareDivider(marked) {
				// The sides cannot be told apart, but each commit still has its own.
				return c.repo().blob(ctx, commit+":"+clash.path)
			}
			clash.nested = clash.nested || found
			return marked, nil
		})
		if err != nil {
			return clash, err
		}
	}
	return clash, nil
}

// chooseInVersions keeps one side of the conflicts inside the two versions of a clash.
func (c *card) chooseInVersions(ctx context.Context, clash clash, keep task.Side) (clash, error) {
	for _, version := range []*entry{&clash.ours, &clash.theirs} {
		err := c.editText(ctx, version, func(content string) (string, error) { return c.keepSide(content, keep), nil })
		if err != nil {
			return clash, err
		}
	}
	return clash, nil
}

// editText replaces the content of a version, if that is a regular file.
func (c *card) editText(ctx context.Context, version *entry, edit func(string) (string, error)) error {
	if !version.isRegular() {
		return nil
	}
	content, err := c.repo().blob(ctx, version.id)
	if err != nil {
		return err
	}
	edited, err := edit(content)
	if err != nil || edited == content {
		return err
	}
	version.id, err = c.repo().writeBlob(ctx, edited)
	return err
}
