package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/task"
)

// markerLine matches the line that opens or closes a conflict, and captures the marker and its label.
var markerLine = regexp.MustCompile(`(?m)^(<{7,}|>{7,}) ([^\r\n]*)`)

// markerPrefix starts the label of both markers. It has the card's id, so that no other text is mistaken for one.
// A step uses its card's, because a fix resolves the conflicts that its card has met.
func (j Job) markerPrefix() string {
	return "andon " + string(cmp.Or(j.PartOf, j.Card)) + ": "
}

// markerPattern matches this card's markers, in the syntax of both Go and `git grep -E`.
func (j Job) markerPattern() string {
	return `^(<{7,}|>{7,}) ` + regexp.QuoteMeta(j.markerPrefix())
}

// relabel gives Andon's labels to the markers whose labels are accepted, and reports whether there were any.
func (j Job) relabel(content, with string, accept func(label string) bool) (string, bool) {
	found := false
	content = markerLine.ReplaceAllStringFunc(content, func(line string) string {
		marker, label, _ := strings.Cut(line, " ")
		if !accept(label) {
			return line
		}
		found = true
		if marker[0] == '<' {
			return marker + " " + j.markerPrefix() + "this card's version"
		}
		return marker + " " + j.markerPrefix() + "the version from " + with
	})
	return content, found
}

// withMarkers returns the text of a merged file with Andon's markers, or "" if its text cannot show the conflict.
func (c *card) withMarkers(ctx context.Context, tree string, clash clash, ours, theirs, with string) (string, error) {
	if !clash.ours.isRegular() || !clash.theirs.isRegular() || clash.ours.path != clash.path {
		return "", nil
	}
	content, err := c.repo().blob(ctx, tree+":"+clash.path)
	if err != nil || strings.HasPrefix(content, "version https://git-lfs.") {
		return "", err // Markers in an LFS pointer would only break it.
	}
	content, found := c.relabel(content, with, isLabelOf(ours, theirs))
	if !found {
		return "", nil
	}
	texts, err := c.textsOf(ctx, clash)
	if err != nil {
		return "", err
	}
	lookalikes := lengthsIn(texts.ours+"\n"+texts.theirs, dividerLine)
	if !slices.ContainsFunc(c.markerSizes(content), func(size int) bool { return slices.Contains(lookalikes, size) }) {
		return content, nil
	}
	// A side has a line that looks like the divider, under a heading or in an earlier conflict, so the markers grow.
	content, err = c.merger(c.Repository, c.Worktree).mergeTexts(ctx, texts.ours, texts.ancestor, texts.theirs,
		fmt.Sprintf("--marker-size=%d", lookalikes[0]+1), "-L", ours, "-L", "ancestor", "-L", theirs)
	if code := exitCode(err); code < 1 || code > maxConflictsCounted {
		return "", err
	}
	content, _ = c.relabel(content, with, isLabelOf(ours, theirs))
	return content, nil
}

// isLabelOf returns a function that recognizes git's labels for the markers of a merge of two commits.
func isLabelOf(ours, theirs string) func(label string) bool {
	return func(label string) bool {
		label, _, _ = strings.Cut(label, ":") // The label of a renamed file also has its path.
		return slices.Contains([]string{ours, theirs, oursLabel, theirsLabel}, label)
	}
}

// markUnmerged makes the markers of a merge that the worker left unresolved Andon's, so that they cannot complete.
func (c *card) markUnmerged(changes []change) error {
	const with = "the worker's own merge"
	for _, f := range changes {
		if !f.unmerged {
			continue
		}
		file := filepath.Join(c.Worktree, f.path)
		content, found := c.relabel(contentOf(file), with, func(string) bool { return true })
		if !found {
			continue
		}
		c.record.Marked = append(c.record.Marked, task.Conflict{
			Path: c.showPath(f.path), With: with, HasMarkers: true, Versions: clash{ours: f.entry}.versions(),
		})
		if err := c.save(); err != nil {
			return err
		}
		// The file is replaced in one step, because a kill must not leave half of it to be committed.
		info, err := os.Lstat(file)
		if err != nil {
			return err
		}
		draft := file + ".andon-draft"
		if err := os.WriteFile(draft, []byte(content), info.Mode()); err != nil {
			return err
		}
		if err := os.Rename(draft, file); err != nil {
			return err
		}
	}
	return nil
}

// markers returns the conflicts whose markers are still in the card's tip, even if a file has been renamed since.
func (c *card) markers(ctx context.Context) ([]task.Conflict, error) {
	known := slices.Concat(c.Conflicts, c.record.Marked)
	if len(known) == 0 {
		return nil, nil
	}
	files, err := c.repo().fields(ctx, "grep", "-l", "-z", "-E", "--no-textconv", "-e", c.markerPattern(), c.tip, "--")
	if err != nil && exitCode(err) != 1 {
		return nil, err
	}
	var conflicts []task.Conflict
	for _, file := range files {
		path := c.showPath(strings.TrimPrefix(file, c.tip+":"))
		conflict := task.Conflict{Path: path, With: known[len(known)-1].With, HasMarkers: true}
		for _, other := range known {
			if other.Path == path {
				conflict.With, conflict.Versions = other.With, other.Versions
			}
		}
		conflicts = append(conflicts, conflict)
	}
	return conflicts, nil
}

// showPath returns a path as a card stores it.
func (c *card) showPath(path string) string {
	return c.maskAll(strings.ToValidUTF8(path, "\uFFFD"))
}

func pathsIn(conflicts []task.Conflict) []string {
	var paths []string
	for _, conflict := range conflicts {
		paths = append(paths, conflict.Path)
	}
	return paths
}

// Markers returns the conflicted files that still have Andon's markers in the worktree. It runs no git and changes
// nothing, so the worker may be running.
func (j Job) Markers(ctx context.Context) ([]string, error) {
	r, err := loadRecord(j.Worktree)
	if err != nil {
		return nil, err
	}
	marker := regexp.MustCompile("(?m)" + j.markerPattern())
	paths := pathsIn(slices.Concat(j.Conflicts, r.Marked))
	slices.Sort(paths)
	var marked []string
	for _, path := range slices.Compact(paths) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if marker.MatchString(contentOf(filepath.Join(j.Worktree, path))) {
			marked = append(marked, path)
		}
	}
	return marked, nil
}
