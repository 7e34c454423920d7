package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

const hasOriginal = "it is the workspace that the attachment came from, and may still have the original"

// removedFiles is what [Dispatcher.removeFiles] has to report.
type removedFiles struct {
	kept []wire.Kept
	// conversations lists the cards of which a conversation was deleted.
	conversations []task.ID
}

// logKept warns of each file that stays for good, when no person is waiting for a report.
func (r removedFiles) logKept() {
	for _, k := range r.kept {
		if !isInUse(k) {
			slog.Warn("a removal has kept a file", "path", k.Path, "reason", k.Reason)
		}
	}
}

func isInUse(k wire.Kept) bool {
	return k.Reason == contextInUse
}

// removeFiles deletes the files that are pending, and those of some targets, which a repeated request tries again.
// The caller must hold gcMu.
func (d *Dispatcher) removeFiles(ctx context.Context, targets []store.Target) (removedFiles, error) {
	pending, err := d.store.Tasks.PendingFiles(ctx)
	if err != nil || len(pending)+len(targets) == 0 {
		return removedFiles{}, err
	}
	root, err := os.OpenRoot(string(d.home))
	if err != nil {
		return removedFiles{}, err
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
	c.deleteConversations(pending)
	for _, target := range targets {
		if target.IsCard() {
			cards[target.Card] = true
		} else if target.Attachment != 0 {
			c.deleteInputs("*", fmt.Sprint(target.Attachment, "-*"))
		}
	}
	err = c.removeFolders(ctx, cards)
	result := removedFiles{kept: c.result.Kept, conversations: c.lostConversations}
	if err != nil {
		return result, err
	}
	done := slices.DeleteFunc(pending, func(file store.PendingFile) bool { return file.InUse })
	return result, d.store.Tasks.ForgetFiles(ctx, done)
}

// nameOf is the reverse of [collector.pathOf].
func (c *collector) nameOf(path string) string {
	return strings.TrimPrefix(path, string(c.home)+"/")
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
				gone, err := c.collectEntry(ctx, name)
				if err != nil {
					return err
				}
				if gone && folder == config.ConversationsFolder {
					c.lostConversations = append(c.lostConversations, cardOf(name))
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
