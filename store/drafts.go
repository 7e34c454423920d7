package store

import (
	"context"
	"crypto/sha256"
	"fmt"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// Drafts holds the comments on lines that people have written and not yet sent. Only its author can reach a draft.
type Drafts struct{ s *Store }

// DraftComment is a comment on a line that has not been sent.
type DraftComment struct {
	ID     int64
	TaskID task.ID
	Author string
	task.LineComment
}

func bindDraft(d *DraftComment) []column {
	return []column{
		rowIDColumn("id", &d.ID),
		stringColumn("task_id", &d.TaskID),
		stringColumn("author", &d.Author),
		jsonColumn("line", &d.Line, func(a, b task.LineRef) bool { return a == b }),
		stringColumn("body", &d.Body),
	}
}

// DraftList is one person's drafts on one card, oldest first.
type DraftList []DraftComment

// Seen identifies the drafts as they stand. It is empty if there are none.
func (l DraftList) Seen() string {
	if len(l) == 0 {
		return ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", l)))
}

// List returns a person's drafts on a card.
func (ds Drafts) List(ctx context.Context, card task.ID, author string) (DraftList, error) {
	return read(ctx, ds.s, func(v *view) (DraftList, error) { return v.drafts(card, author) })
}

func (v *view) drafts(card task.ID, author string) (DraftList, error) {
	return selectRows(v, bindDraft, `FROM draft_comments WHERE task_id = ? AND author = ? ORDER BY id`, card, author)
}

// Add stores a new draft. It does so whatever has become of the card's work, so that nothing typed is lost.
func (ds Drafts) Add(ctx context.Context, draft DraftComment) error {
	if err := limit.Note.Require("body", draft.Body); err != nil {
		return err
	}
	return update(ctx, ds.s, func(t *tx) error {
		if _, err := t.task(draft.TaskID); err != nil {
			return err
		}
		others, err := t.drafts(draft.TaskID, draft.Author)
		if err != nil {
			return err
		}
		if len(others) >= task.MaxLineComments {
			return fault.Field("body", "one request for changes takes at most %s, so send those first",
				text.Count(task.MaxLineComments, "comment"))
		}
		return t.insertRow("draft_comments", bindDraft(&draft))
	})
}

const isOwnDraft = ` WHERE id = ? AND task_id = ? AND author = ?`

// Edit replaces the text of a draft.
func (ds Drafts) Edit(ctx context.Context, card task.ID, author string, id int64, body string) error {
	if err := limit.Note.Require("body", body); err != nil {
		return err
	}
	return ds.changeOne(ctx, `UPDATE draft_comments SET body = ?`+isOwnDraft, body, id, card, author)
}

// Remove deletes a draft.
func (ds Drafts) Remove(ctx context.Context, card task.ID, author string, id int64) error {
	return ds.changeOne(ctx, `DELETE FROM draft_comments`+isOwnDraft, id, card, author)
}

func (ds Drafts) changeOne(ctx context.Context, statement string, args ...any) error {
	return update(ctx, ds.s, func(t *tx) error {
		result, err := t.execResult(statement, args)
		if err != nil {
			return err
		}
		changed, err := result.RowsAffected()
		if err == nil && changed == 0 {
			return fault.New(fault.Conflict, "nothing was done, as that comment has been sent or removed")
		}
		return err
	})
}

// Send applies an action that takes a person's drafts on a card, and deletes them in the same transaction.
func (ds Drafts) Send(
	ctx context.Context, card task.ID, author string, action func(DraftList) task.Action,
) (task.Card, error) {
	return ds.s.Tasks.changeCard(ctx, func(t *tx) (*task.Change, error) {
		drafts, err := t.drafts(card, author)
		if err != nil {
			return nil, err
		}
		change, err := t.changeByID(card, author, action(drafts))
		if err != nil {
			return nil, err
		}
		return change, t.exec(`DELETE FROM draft_comments WHERE task_id = ? AND author = ?`, card, author)
	})
}
