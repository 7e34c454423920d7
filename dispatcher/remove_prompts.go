package dispatcher

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"andon/internal/task"
	"andon/store"
)

// This file clears what a card's workers were told, once that quotes something which has been removed.

const (
	contextInUse   = "its worker is still running, so it is cleared once that has ended"
	removedContext = "This context was cleared, because it quoted something that has been removed.\n"
)

// clearContext deletes a run's prompts, and leaves a note in place of its context.
func (c *collector) clearContext(file store.PendingFile) {
	dir := c.home.RunDir(task.Run{ID: file.Run, TaskID: file.Card})
	if file.InUse {
		c.reportKept(c.nameOf(dir.ContextFile()), contextInUse)
		return
	}
	for _, path := range dir.PromptFiles() {
		name := c.nameOf(path)
		// The context is replaced and not overwritten, because a worker may have left a link in its place.
		err := c.root.Remove(name)
		if err == nil && path == dir.ContextFile() {
			err = c.root.WriteFile(name, []byte(removedContext), 0o600)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			c.reportFailure(name, err)
		}
	}
}

// deleteConversations deletes the conversations of each card that has a context to clear, unless a run that was told
// the removed text is still open. No later run can be using them, because of [Dispatcher.awaitRemovals].
func (c *collector) deleteConversations(pending []store.PendingFile) {
	inUse := map[task.ID]bool{}
	for _, file := range pending {
		if file.Run != 0 {
			inUse[file.Card] = inUse[file.Card] || file.InUse
		}
	}
	for _, id := range slices.Sorted(maps.Keys(inUse)) {
		for _, stage := range []task.Stage{task.StageWork, task.StageReview} {
			name := c.nameOf(c.home.Conversations(task.Run{TaskID: id, Stage: stage}))
			_, err := c.root.Lstat(name)
			switch {
			case errors.Is(err, fs.ErrNotExist):
			case inUse[id]:
				c.reportKept(name, contextInUse)
			case c.deleteEntry(name):
				c.lostConversations = append(c.lostConversations, id)
			}
		}
	}
}

// awaitRemovals deletes what removals have left of a card's conversations, before an agent's run starts a new one in
// the same folder.
func (d *Dispatcher) awaitRemovals(ctx context.Context, run task.Run) error {
	if run.Agent == "" {
		return nil
	}
	pending, err := d.store.Tasks.HasPendingFiles(ctx, run.TaskID)
	if err != nil || !pending {
		return err
	}
	d.gcMu.Lock()
	defer d.gcMu.Unlock()
	files, err := d.removeFiles(ctx, nil)
	files.logKept()
	return err
}
