package templates

import (
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"andon/internal/diff"
	"andon/internal/task"
	"andon/internal/text"
)

// DiffScope says which of a run's diffs is meant.
type DiffScope string

// The scopes of a diff.
const (
	AllChanges  DiffScope = "all"
	SinceReview DiffScope = "since"
)

// These are the query parameters of a page that shows a diff.
const (
	ScopeParam     = "changes"
	PathParam      = "path"
	FirstFileParam = "from"
)

const filesPerPage = 100

// Diff is one of a run's diffs, with the comments that may belong on its lines.
type Diff struct {
	Run      task.Run
	Scope    DiffScope
	Index    diff.Index
	Comments []LineComment
}

// DiffView is the part of a page that shows a diff.
type DiffView struct {
	Diff
	// PagePath is the path of the page.
	PagePath string
	// SinceLabel names the diff since the last review. It is empty if there is none.
	SinceLabel string
	// Unchanged is true if the work is as it was at its last review.
	Unchanged bool
	// Filter is text that the path of every listed file contains, and First is how many such files are skipped.
	Filter string
	First  int
	// CanComment is true if a click on a line starts a comment.
	CanComment bool
	// Loaded has the parts that come with the page. The browser fetches each of the others when it comes into view.
	Loaded map[PartID][]diff.Line
}

// Page returns the positions in the index of the files on this page, and how many files match the filter.
func (v DiffView) Page() (positions []int, matches int) {
	for i, file := range v.Index.Files {
		if !strings.Contains(file.Path, v.Filter) && !strings.Contains(file.OldPath, v.Filter) {
			continue
		}
		if matches >= v.First && len(positions) < filesPerPage {
			positions = append(positions, i)
		}
		matches++
	}
	return positions, matches
}

// hasFiles reports whether there is anything to list, in either scope.
func (v DiffView) hasFiles() bool {
	return len(v.Index.Files) > 0 || v.SinceLabel != ""
}

// describe summarizes the diff. The run's own counts are true even if its stored diff is cut or has been removed.
func (v DiffView) describe() string {
	changes := *v.Run.Changes
	if v.Scope == SinceReview {
		changes.Files = len(v.Index.Files)
		changes.Insertions, changes.Deletions = v.Index.Totals()
	}
	return changes.Describe()
}

func (v DiffView) downloadLabel() string {
	if v.Scope == SinceReview {
		return "Download all changes"
	}
	return "Download"
}

func (v DiffView) describePage(shown, matches int) string {
	if shown == 0 {
		return "No file matches."
	}
	return fmt.Sprintf("Files %s–%s of %s", text.Number(v.First+1), text.Number(v.First+shown), text.Number(matches))
}

// pageURL returns the address of this view with another first file.
func (v DiffView) pageURL(first int) string {
	return diffURL(v.PagePath, v.Scope, v.Filter, first)
}

func diffURL(pagePath string, scope DiffScope, filter string, first int) string {
	query := url.Values{ScopeParam: {string(scope)}}
	if filter != "" {
		query.Set(PathParam, filter)
	}
	if first > 0 {
		query.Set(FirstFileParam, strconv.Itoa(first))
	}
	return pagePath + "?" + query.Encode() + "#diff"
}

// fileID is the id of a file's element. An update replaces the element if the id has changed, and otherwise keeps it.
func (d Diff) fileID(position int) string {
	return fmt.Sprint("file-", d.Run.ID, "-", d.Scope, "-", position)
}

// StartsOpen reports whether a file's lines are shown before anyone asks for them.
func (d Diff) StartsOpen(file diff.File) bool {
	return file.FoldReason() == "" || len(d.commentsOn(file)) > 0
}

// folderOf returns the start of a path, up to the file's own name.
func folderOf(filePath string) string {
	return strings.TrimSuffix(filePath, path.Base(filePath))
}

// fileNotes says what is special about a file, such as that it is new or folded.
func fileNotes(file diff.File) string {
	notes := file.Notes()
	if reason := file.FoldReason(); reason != "" {
		notes = append(notes, reason)
	}
	return strings.Join(notes, " · ")
}
