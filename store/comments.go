package store

import (
	"context"

	"andon/internal/task"
)

// Comments returns up to n of a card's comments after the one with this id, oldest first.
func (ts Tasks) Comments(ctx context.Context, id task.ID, after int64, n int) ([]task.Comment, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Comment, error) {
		card, err := v.task(id)
		if err != nil {
			return nil, err
		}
		return selectRows(v, bindComment, `FROM comments WHERE task = ? AND id > ? ORDER BY id LIMIT ?`,
			card.Seq, after, n)
	})
}

// lastCommentID returns zero if the card has no comment.
func (v *view) lastCommentID(card task.Task) (int64, error) {
	return queryInt[int64](v, `SELECT ifnull(max(id), 0) FROM comments WHERE task = ?`, card.Seq)
}

// markCommentsReceived records the run as the receiver of the comments that have reached no earlier one.
func (t *tx) markCommentsReceived(old, run *task.Run) error {
	from, to := old.LastReceivedComment(), run.LastReceivedComment()
	if to <= from {
		return nil
	}
	t.changes.Topics |= TopicCards
	return t.exec(`UPDATE comments SET received_by = ?1 WHERE task = (SELECT seq FROM tasks WHERE id = ?2)
		AND id > ?3 AND id <= ?4 AND received_by = 0 AND written_by != ?1`, run.Attempt, run.TaskID, from, to)
}

// maxTakenBytes keeps the comments of one reply within what an agent passes on whole. One comment is always taken.
const maxTakenBytes = 16 << 10

// TakeComments returns the oldest of the comments that a run's worker has not been given, and records that it now has.
// A repeat of the request gets the same ones.
func (rs Runs) TakeComments(ctx context.Context, id task.RunID) ([]task.Comment, error) {
	ctx = WithRequestPart(ctx, "comments")
	// Few calls find a comment, and a write would cost each of them a sync.
	mayHaveAny, err := read(ctx, rs.s, func(v *view) (bool, error) {
		run, err := v.run(id)
		if err != nil || (run.HasUnreadComments && run.TakesComments()) {
			return true, err
		}
		return v.hasReceipt(requestOf(ctx))
	})
	if !mayHaveAny || err != nil {
		return nil, err
	}
	taken, err := write(ctx, rs.s, func(t *tx) (takenComments, error) { return t.takeComments(id) })
	return taken.Comments, err
}

// takenComments names the card, so that removing it finds the receipt that has its comments.
type takenComments struct {
	Card     task.ID
	Comments []task.Comment
}

func (t *tx) takeComments(id task.RunID) (takenComments, error) {
	run, err := t.run(id)
	if err != nil || !run.TakesComments() {
		return takenComments{}, err
	}
	const page = 100
	unread, err := selectRows(&t.view, bindComment, `FROM comments WHERE task = (SELECT seq FROM tasks WHERE id = ?)
		AND id > ? AND written_by != ? ORDER BY id LIMIT ?`, run.TaskID, run.LastComment, run.Attempt, page+1)
	if err != nil {
		return takenComments{}, err
	}
	taken := takenComments{Card: run.TaskID}
	var last int64
	size := 0
	for _, comment := range unread[:min(len(unread), page)] {
		if size += len(comment.Body); size > maxTakenBytes && last != 0 {
			break
		}
		comment.ReceivedBy = run.Attempt
		taken.Comments = append(taken.Comments, comment)
		last = comment.ID
	}
	_, err = t.changeRun(run, task.ByWorker(task.ReadComments(last, len(taken.Comments) < len(unread))))
	return taken, err
}
