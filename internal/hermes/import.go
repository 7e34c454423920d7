package hermes

import (
	"context"
	"errors"
	"io"
	"time"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/store"
)

// Imported is the result of an import. It is stored as JSON in the request's receipt,
// so its fields keep their names, and its two parts stay embedded.
type Imported struct {
	Report
	store.ImportResult
}

// ImportInto adds the board's cards that a store does not have yet, all or none. It stops when ctx ends.
func (b *Board) ImportInto(ctx context.Context, s *store.Store, actor string) (Imported, error) {
	add := func(im *store.Importer) error { return b.addAll(ctx, im) }
	report := func(result store.ImportResult) Imported { return Imported{Report: b.Report, ImportResult: result} }
	return store.Import(ctx, s, actor, add, report)
}

func (b *Board) addAll(ctx context.Context, im *store.Importer) error {
	isNew := func(id task.ID, createdAt time.Time) (bool, error) { return b.isNew(im, id, createdAt) }
	if err := b.Choose(ctx, isNew); err != nil {
		return err
	}
	if err := b.EachCard(ctx, func(card Card) error { return im.AddCard(card.forImport()) }); err != nil {
		return err
	}
	if err := b.EachLink(ctx, func(link Link) error { return b.addLink(im, link) }); err != nil {
		return err
	}
	return b.EachEvent(ctx, im.AddEvent)
}

func (b *Board) isNew(im *store.Importer, id task.ID, createdAt time.Time) (bool, error) {
	err := im.CheckNew(id, createdAt)
	switch {
	case errors.Is(err, store.ErrAlreadyImported):
		return false, nil
	case errors.Is(err, store.ErrIDTaken):
		b.Report.LeftOut.Add("cards whose id belongs to another card here", string(id))
		return false, nil
	case err != nil:
		return false, err
	default:
		return true, nil
	}
}

func (b *Board) addLink(im *store.Importer, link Link) error {
	refusal, err := im.AddLink(link.Parent, link.Child)
	switch {
	case errors.Is(err, store.ErrCardMissing):
		b.Report.LeftOut.Add("links to a card that is missing", link.String())
	case errors.Is(err, store.ErrChildNotNew):
		b.Report.LeftOut.Add("links that would change a card imported before", link.String())
	case err != nil:
		return err
	case refusal != "":
		b.Report.LeftOut.Add(string(refusal), link.String())
	}
	return nil
}

func (c Card) forImport() store.ImportCard {
	card := store.ImportCard{Task: c.Task, Runs: c.Runs, Comments: c.Comments}
	for _, f := range c.Files {
		card.Files = append(card.Files, store.ImportFile{Attachment: f.Attachment, Open: f.openForImport})
	}
	return card
}

// openForImport explains a failure to open a file that was readable when its card was read.
func (f File) openForImport() (io.ReadCloser, error) {
	content, err := f.Open()
	if err != nil {
		return nil, fault.New(fault.Conflict,
			"an attachment of %s went away, so nothing was imported: %v", f.TaskID, err)
	}
	return content, nil
}
