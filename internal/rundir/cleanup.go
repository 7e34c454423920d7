package rundir

import (
	"errors"
	"os"
	"slices"
	"strings"

	"andon/internal/remove"
	"andon/internal/task"
)

// Cleanup removes the files that only an open run needs, which are the ones that hold secrets. They include the
// tools folder, where Gemini keeps its whole conversation unmasked. Work cannot be committed without the spec,
// so Cleanup first saves what became of it, and removes nothing if that fails.
func (d Dir) Cleanup(committed task.Committed) error {
	if !committed.IsZero() {
		if err := d.writeJSON("changes.json", committed); err != nil {
			return err
		}
	}
	// Each removal is tried even if another fails.
	return errors.Join(
		ignoreMissing(os.Remove(d.path("spec.json"))),
		ignoreMissing(os.Remove(d.path("orders"))),
		remove.All(d.ToolsFolder()),
	)
}

// Committed reads what [Dir.Cleanup] has saved, which may be nothing.
func (d Dir) Committed() (task.Committed, error) {
	var committed task.Committed
	err := d.readJSON("changes.json", &committed)
	return committed, ignoreMissing(err)
}

// Compact removes all but the content of a closed run: its context, its log and its diffs.
// With keepResult it also keeps what a server needs to close the run again, after a restore.
func (d Dir) Compact(keepResult bool) error {
	entries, err := os.ReadDir(string(d))
	errs := []error{ignoreMissing(err), d.removeSpares()}
	for _, entry := range entries {
		name := entry.Name()
		isResult := name == "exit.json" || name == "changes.json" || name == "lock"
		if d.isContent(name) || (isResult && keepResult) {
			continue
		}
		errs = append(errs, remove.All(d.path(name)))
	}
	return errors.Join(errs...)
}

func (d Dir) isContent(name string) bool {
	switch strings.TrimSuffix(name, indexSuffix) {
	case allChangesName:
		info, err := os.Stat(d.path(name))
		return err != nil || info.Size() > 0
	case sinceReviewName:
		return true // An empty one says that nothing has changed since the review.
	default:
		return slices.Contains(d.PromptFiles(), d.path(name)) || name == "log" || strings.HasPrefix(name, "log.")
	}
}
