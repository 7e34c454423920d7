package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/hermes"
	"andon/internal/stream"
	"andon/internal/task"
)

// Imported is the result of an import.
type Imported struct {
	hermes.Report
	Cards, Links, Comments, Runs, Events, Attachments int

	Known           int      // cards that an earlier import has brought
	Paused          bool     // the board is, by this import or from before
	MissingProfiles []string // that the new unfinished cards are assigned to
}

// Import adds the cards of a Hermes board that are not here yet, all or none, and pauses the board if there are any.
// It changes no card that exists. Other writes wait for it, and it stops when ctx ends.
func (ts Tasks) Import(ctx context.Context, actor string, source *hermes.Board) (Imported, error) {
	return write(ctx, ts.s, func(t *tx) (Imported, error) {
		im := importer{tx: t, source: source, strangers: map[task.ID]bool{}}
		err := im.run(ctx, actor)
		im.result.Report = source.Report
		return im.result, err
	})
}

// importer writes rows itself and not through [tx.change], because nothing that it stores is news.
type importer struct {
	*tx
	source    *hermes.Board
	result    Imported
	lastSeq   int64            // of the cards that were here before
	lastRun   task.RunID       // likewise
	strangers map[task.ID]bool // cards here that only share their id with one of the source
}

func (im *importer) run(ctx context.Context, actor string) (err error) {
	if im.lastSeq, err = queryInt[int64](&im.view, `SELECT ifnull(max(seq), 0) FROM tasks`); err != nil {
		return err
	}
	if im.lastRun, err = lastID[task.RunID](&im.view, "runs"); err != nil {
		return err
	}
	if err := im.source.Choose(ctx, im.isNew); err != nil {
		return err
	}
	if err := im.source.EachCard(ctx, im.addCard); err != nil {
		return err
	}
	if err := im.source.EachLink(ctx, im.addLink); err != nil {
		return err
	}
	if err := im.source.EachEvent(ctx, im.addEvent); err != nil {
		return err
	}
	if err := im.findMissingProfiles(); err != nil {
		return err
	}
	return im.pause(actor)
}

func (im *importer) isNew(id task.ID, createdAt time.Time) (bool, error) {
	here, err := queryTime(&im.view, `SELECT created_at FROM tasks WHERE id = ?`, id)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return true, nil
	case err != nil:
	case here.Equal(createdAt):
		im.result.Known++
	default:
		im.strangers[id] = true
		im.source.Report.LeftOut.Add("cards whose id belongs to another card here", string(id))
	}
	return false, err
}

func (im *importer) addCard(card hermes.Card) error {
	im.result.Cards++
	im.result.Runs += len(card.Runs)
	im.result.Comments += len(card.Comments)
	im.result.Attachments += len(card.Files)
	if err := im.insertTask(&card.Task); err != nil {
		return err
	}
	for _, run := range card.Runs {
		run.ID += im.lastRun
		if err := im.insertRun(&run); err != nil {
			return err
		}
	}
	for _, file := range card.Files {
		if err := im.addFile(file); err != nil {
			return err
		}
	}
	return im.insertComments(card.Seq, card.Comments)
}

func (im *importer) addFile(file hermes.File) error {
	content, err := file.Open()
	if err != nil {
		return fault.New(fault.Conflict, "an attachment of %s went away, so nothing was imported: %v", file.TaskID, err)
	}
	defer content.Close()
	if file.ID, err = im.insertUpload(file.Filename); err != nil {
		return err
	}
	file.Size, err = eachChunk(file.Filename, content, func(start int64, data []byte) error { return im.insertChunk(file.ID, start, data) })
	if err != nil {
		return err
	}
	return im.finishUpload(&file.Attachment)
}

func (im *importer) addLink(link hermes.Link) error {
	leaveOut := func(what string) error {
		im.source.Report.LeftOut.Add(what, link.String())
		return nil
	}
	parent, parentErr := im.task(link.Parent)
	child, childErr := im.task(link.Child)
	switch {
	case fault.CodeOf(parentErr) == fault.NotFound || fault.CodeOf(childErr) == fault.NotFound || im.strangers[link.Parent] || im.strangers[link.Child]:
		return leaveOut("links to a card that is missing")
	case parentErr != nil || childErr != nil:
		return errors.Join(parentErr, childErr)
	case child.Seq <= im.lastSeq:
		return leaveOut("links that would change a card imported before")
	}
	kin, err := im.linkState(parent, child)
	if err != nil || kin.Linked {
		return err
	}
	linked, refusal := child.LinkImported(parent, kin)
	if refusal != "" {
		return leaveOut(string(refusal))
	}
	if linked.OpenParents != child.OpenParents {
		if err := im.updateTask(&child, &linked); err != nil {
			return err
		}
	}
	im.result.Links++
	return im.insertLink(parent.Seq, child.Seq)
}

// addEvent is [tx.appendEvent] for the past: the event keeps its time, and sets off no watchdog and no resume_on.
func (im *importer) addEvent(e stream.Event) error {
	im.result.Events++
	if e.RunID != 0 {
		e.RunID += int64(im.lastRun)
	}
	_, err := im.insertEvent(e, "")
	return err
}

func (im *importer) findMissingProfiles() error {
	names, err := queryStrings[string](&im.view, `SELECT DISTINCT assignee FROM tasks
		WHERE seq > ? AND assignee != '' AND status NOT IN ('done', 'archived') ORDER BY 1`, im.lastSeq)
	im.result.MissingProfiles = slices.DeleteFunc(names, func(name string) bool {
		_, known := im.policy.Profiles[name]
		return known
	})
	return err
}

func (im *importer) pause(actor string) error {
	load, err := im.load()
	if err != nil || im.result.Cards == 0 {
		im.result.Paused = load.Guard(task.WholeBoard).PausedBy != ""
		return err
	}
	im.result.Paused = true
	_, err = im.changeGuard(load, task.WholeBoard, actor, task.Pause)
	return err
}
