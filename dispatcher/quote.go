package dispatcher

import (
	"context"
	"slices"

	"andon/internal/fault"
	"andon/internal/task"
)

// QuoteLines returns the comments with the code on their lines, and with the commit of the work that they are about.
// It refuses all of them if one names a line that the work does not have.
func (d *Dispatcher) QuoteLines(
	ctx context.Context, id task.ID, comments []task.LineComment,
) ([]task.LineComment, error) {
	if err := task.CheckLineCommentCount(len(comments)); err != nil {
		return nil, err
	}
	card, err := d.store.Tasks.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	work := card.Changes
	if work == nil || work.FromFirstRelease() {
		return nil, fault.Field("comments",
			"%s has no committed work, so it has no lines to comment on: give a reason instead", id)
	}

	git := d.gitFor(card)
	quoted := slices.Clone(comments)
	for i := range quoted {
		line := &quoted[i].Line
		commit := work.Commit
		if line.Old {
			commit = work.Base
		}
		line.Commit = work.Commit
		line.Quote, err = git.QuoteLine(ctx, work.Repository, commit, line.Path, line.Number)
		if fault.CodeOf(err) == fault.Invalid {
			return nil, explainMissingLine(*line, err)
		}
		if err != nil {
			return nil, err
		}
	}
	return quoted, nil
}

func explainMissingLine(line task.LineRef, err error) error {
	when := "after"
	if line.Old {
		when = "before"
	}
	return fault.Field("comments", "nothing was sent, as %v: a comment needs a path from the top of the repository, "+
		"and a line that the file has %s the change", err, when)
}
