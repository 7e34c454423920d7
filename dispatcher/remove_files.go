package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

const (
	contextInUse   = "its worker is still running, so it is cleared once that has ended"
	hasOriginal    = "it is the workspace that the attachment came from, and may still have the original"
	removedContext = "This context was cleared, because it quoted something that has been removed.\n"
)

// removeFiles deletes the files that are pending, and those of some targets, which a repeated request tries again.
// It returns the ones that it has kept. The caller must hold gcMu.
func (d *Dispatcher) removeFiles(ctx context.Context, targets []store.Target) ([]wire.Kept, error) {
	pending, err := d.store.Tasks.PendingFiles(ctx)
	if err != nil || len(pending)+len(targets) == 0 {
		return nil, err
	}
	root, err := os.OpenRoot(string(d.home))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	c := &collector{Dispatcher: d, root: root}

	cards := map[task.ID]bool{}
	for _, file := range pending {
		if file.Run == 0 {
			cards[file.Card] = true
		} else {
			c.clearContext(file)
		}
	}
	for _, target := range targets {
		if target.IsCard() {
			cards[target.Card] = true
		} else if target.Attachment != 0 {
			c.deleteInputs("*", fmt.Sprint(target.Attachment, "-*"))
		}
	}
	if err := c.removeFolders(ctx, cards); err != nil {
		return c.result.Kept, err
	}
	done := slices.DeleteFunc(pending, func(file store.PendingFile) bool { return file.InUse })
	return c.result.Kept, d.store.Tasks.ForgetFiles(ctx, done)
}

// nameOf is the reverse of [collector.pathOf].
func (c *collector) nameOf(path string) string {
	return strings.TrimPrefix(path, string(c.home)+"/")
}

func (c *collector) clearContext(file store.PendingFile) {
	name := c.nameOf(c.home.RunDir(task.Run{ID: file.Run, TaskID: file.Card}).ContextFile())
	if file.InUse {
		c.reportKept(name, contextInUse)
		return
	}
	// The file is replaced and not overwritten, because a worker may have left a link in its place.
	err := c.root.Remove(name)
	if err == nil {
		err = c.root.WriteFile(name, []byte(removedContext), 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.reportFailure(name, err)
	}
}

// deleteInputs deletes the copies of attachments that match a pattern.
// Any that a crash leaves are deleted when their run closes.
func (c *collector) deleteInputs(pattern ...string) {
	folder := c.nameOf(c.store.Policy().InputsFolder)
	names, _ := fs.Glob(c.root.FS(), filepath.Join(folder, filepath.Join(pattern...))) // The pattern is valid.
	for _, name := range names {
		c.deleteEntry(name)
	}
}

// removeFolders removes the folders of cards that are gone. It keeps a worktree that has work which is on no branch,
// and a folder that something else uses as its workspace or its repository.
func (c *collector) removeFolders(ctx context.Context, cards map[task.ID]bool) error {
	if len(cards) == 0 {
		return nil
	}
	usage, err := c.findUsage(ctx)
	if err != nil {
		return err
	}
	defer usage.needs.Close()
	c.reasonToKeep = usage.reasonInUse

	for id := range cards {
		c.deleteInputs(string(id))
	}
	for folder, pattern := range entryPatterns {
		entries, err := fs.ReadDir(c.root.FS(), folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			c.reportFailure(folder, err)
		}
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			original, isLeftOver := strings.CutSuffix(entry.Name(), removingSuffix)
			switch {
			case !cards[cardOf(original)] || !pattern.MatchString(original):
			case isLeftOver:
				c.deleteEntry(name)
			default:
				if _, err := c.collectEntry(ctx, name); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// cardsWithFolders lists the cards that have a folder in the data folder, whether or not they are on the board.
// It leaves out a folder that a person keeps there, such as "notes".
func (d *Dispatcher) cardsWithFolders() map[task.ID]bool {
	cards := map[task.ID]bool{}
	for folder, pattern := range entryPatterns {
		entries, _ := os.ReadDir(filepath.Join(string(d.home), folder)) // A missing folder has no card's files.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "t_") && pattern.MatchString(entry.Name()) {
				cards[cardOf(entry.Name())] = true
			}
		}
	}
	return cards
}
