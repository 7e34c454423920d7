package dispatcher

import (
	"context"
	"slices"

	"andon/internal/diff"
	"andon/internal/fault"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/text"
)

// maxQuoteChars keeps a comment on a minified file from filling a worker's context.
const maxQuoteChars = 500

// QuoteLines returns the comments with the code on their lines, and with the commit that it is from.
// It refuses all of them if one names a line that the card's work does not have.
func (d *Dispatcher) QuoteLines(
	ctx context.Context, id task.ID, comments []task.LineComment,
) ([]task.LineComment, error) {
	if err := task.CheckLineCommentCount(len(comments)); err != nil {
		return nil, err
	}
	history, err := d.store.Tasks.History(ctx, id)
	if err != nil {
		return nil, err
	}
	if history.Changes == nil {
		return nil, fault.Field("comments",
			"%s has no work in a worktree, so it has no lines to comment on: give a reason instead", id)
	}
	work := d.home.WorkOf(history)
	// Git can stand in for a diff that cannot be read.
	index, _ := work.Index()

	quoted := slices.Clone(comments)
	for i := range quoted {
		line := &quoted[i].Line
		if line.Path == "" || line.Number < 1 {
			return nil, fault.Field("comments", "each comment needs a path, and a line that is counted from 1")
		}
		quote, found := findInDiff(work, index, *line)
		if !found {
			return nil, fault.Field("comments", "the diff has no line %s", text.Quote(line.String()))
		}
		line.Quote = text.Truncate(quote, maxQuoteChars)
		line.Commit = history.Changes.Commit
	}
	return quoted, nil
}

// findInDiff returns a line as the stored diff shows it, with the secrets of its run masked.
func findInDiff(work rundir.Patch, index diff.Index, wanted task.LineRef) (string, bool) {
	path := diff.DisplayPath(wanted.Path)
	position := slices.IndexFunc(index.Files, func(f diff.File) bool {
		return f.Path == path || (wanted.Old && f.OldPath == path)
	})
	if position < 0 {
		return "", false
	}
	fileText, err := work.Text(index.Files[position])
	if err != nil {
		return "", false
	}
	for line := range diff.ParseLines(fileText) {
		if (wanted.Old && line.Old == wanted.Number) || (!wanted.Old && line.New == wanted.Number) {
			return line.Text, true
		}
	}
	return "", false
}
