package store

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
)

// ImportResult says what an import has added.
type ImportResult struct {
	Cards, Links, Comments, Runs, Events, Attachments int

	Known           int      // Known counts the cards that an earlier import had already added.
	Paused          bool     // Paused is true if the board is paused now, whether or not by this import.
	MissingProfiles []string // MissingProfiles lists the assignees of new unfinished cards that have no profile.
}

// Import adds the cards of another board, all or none, and pauses this board if there are any.
// It changes no card that already exists. Other writes wait until it ends.
//
// It calls add to supply the cards, and then report to build the value that it returns. That value is
// also the request's receipt, so a repeated request gets it without a call to either function.
func Import[Report any](
	ctx context.Context, s *Store, actor string, add func(*Importer) error, report func(ImportResult) Report,
) (Report, error) {
	return write(ctx, s, func(t *tx) (Report, error) {
		var zero Report
		im, err := newImporter(t)
		if err != nil {
			return zero, err
		}
		if err := add(im); err != nil {
			return zero, err
		}
		if err := im.findMissingProfiles(); err != nil {
			return zero, err
		}
		if err := im.pauseBoard(actor); err != nil {
			return zero, err
		}
		return report(im.result), nil
	})
}

// Importer adds cards and their history during an [Import], and must not be used after it.
// What it adds is in the past, so it applies no action, raises no attention and starts no watchdog's timer.
type Importer struct {
	tx     *tx
	result ImportResult

	// lastSeq and lastRunID are the highest that the board had before the import.
	lastSeq   int64
	lastRunID task.RunID

	// takenIDs holds the ids that belong to one card on this board and to another on the source.
	takenIDs map[task.ID]bool
}

func newImporter(t *tx) (*Importer, error) {
	lastSeq, err := queryInt[int64](&t.view, `SELECT ifnull(max(seq), 0) FROM tasks`)
	if err != nil {
		return nil, err
	}
	lastRunID, err := lastID[task.RunID](&t.view, "runs")
	if err != nil {
		return nil, err
	}
	return &Importer{tx: t, lastSeq: lastSeq, lastRunID: lastRunID, takenIDs: map[task.ID]bool{}}, nil
}

// These errors say why an [Importer] leaves one card or link out. The import can go on after them.
var (
	ErrAlreadyImported = errors.New("the card has been imported before")
	ErrIDTaken         = errors.New("the id belongs to another card")
	ErrCardMissing     = errors.New("one of the linked cards is missing")
	ErrChildNotNew     = errors.New("the child was on the board before the import")
)

// CheckNew returns nil if a card of the source may be added. Call it once for each, before adding any.
// If the board has a card with the same id, the error is [ErrAlreadyImported] if that card was
// created at the same time, and otherwise [ErrIDTaken].
// A card that was imported and then removed is not imported again.
func (im *Importer) CheckNew(id task.ID, createdAt time.Time) error {
	removed, err := im.tx.isRemoved(cardRemoval(id))
	if err != nil {
		return err
	}
	if removed {
		im.result.Known++
		return ErrAlreadyImported
	}
	existing, err := queryTime(&im.tx.view, `SELECT created_at FROM tasks WHERE id = ?`, id)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil
	case err != nil:
		return err
	case existing.Equal(createdAt):
		im.result.Known++
		return ErrAlreadyImported
	default:
		im.takenIDs[id] = true
		return ErrIDTaken
	}
}

// ImportCard is a card of another board, with what belongs to it.
type ImportCard struct {
	Task     task.Task
	Runs     []task.Run // Runs have ids that count from 1 over the whole source.
	Comments []task.Comment
	Files    []ImportFile
}

// ImportFile is an attachment of an [ImportCard]. The importer sets its ID and its Size.
type ImportFile struct {
	task.Attachment
	Open func() (io.ReadCloser, error)
}

// AddCard adds a card that has passed [Importer.CheckNew].
func (im *Importer) AddCard(card ImportCard) error {
	im.result.Cards++
	im.result.Runs += len(card.Runs)
	im.result.Comments += len(card.Comments)
	im.result.Attachments += len(card.Files)
	if err := im.tx.insertTask(&card.Task); err != nil {
		return err
	}
	for _, run := range card.Runs {
		run.ID += im.lastRunID
		if err := im.tx.insertRun(&run); err != nil {
			return err
		}
	}
	for _, file := range card.Files {
		if err := im.addFile(file); err != nil {
			return err
		}
	}
	return im.tx.insertComments(card.Task.Seq, card.Comments)
}

func (im *Importer) addFile(file ImportFile) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	file.ID, err = im.tx.insertUpload(file.Filename)
	if err != nil {
		return err
	}
	file.Size, err = eachChunk(file.Filename, content, func(start int64, data []byte) error {
		return im.tx.insertChunk(file.ID, start, data)
	})
	if err != nil {
		return err
	}
	return im.tx.finishUpload(&file.Attachment)
}

// AddLink makes a card that was just added wait for a parent. A link that already exists is ignored.
// A link is left out if the rules refuse it, or with [ErrCardMissing] or [ErrChildNotNew].
func (im *Importer) AddLink(parentID, childID task.ID) (task.LinkRefusal, error) {
	parent, err := im.sourceCard(parentID)
	if err != nil {
		return "", err
	}
	child, err := im.sourceCard(childID)
	if err != nil {
		return "", err
	}
	if child.Seq <= im.lastSeq {
		return "", ErrChildNotNew
	}
	state, err := im.tx.linkState(parent, child)
	if err != nil {
		return "", err
	}
	if state.Linked {
		return "", nil
	}
	linked, refusal := child.LinkImported(parent, state)
	if refusal != "" {
		return refusal, nil
	}
	if linked.OpenParents != child.OpenParents {
		if err := im.tx.updateTask(&child, &linked); err != nil {
			return "", err
		}
	}
	im.result.Links++
	return "", im.tx.insertLink(parent.Seq, child.Seq)
}

// sourceCard returns this board's copy of a card of the source, or [ErrCardMissing].
func (im *Importer) sourceCard(id task.ID) (task.Task, error) {
	if im.takenIDs[id] {
		return task.Task{}, ErrCardMissing
	}
	card, err := im.tx.task(id)
	if fault.CodeOf(err) == fault.NotFound {
		return task.Task{}, ErrCardMissing
	}
	return card, err
}

// AddEvent adds an event that keeps its own time. Its RunID is one of those in [ImportCard.Runs], or 0.
func (im *Importer) AddEvent(e stream.Event) error {
	im.result.Events++
	if e.RunID != 0 {
		e.RunID += int64(im.lastRunID)
	}
	_, err := im.tx.insertEvent(e, "")
	return err
}

func (im *Importer) findMissingProfiles() error {
	assignees, err := queryStrings[string](&im.tx.view, `SELECT DISTINCT assignee FROM tasks
		WHERE seq > ? AND assignee != '' AND status NOT IN ('done', 'archived') ORDER BY assignee`, im.lastSeq)
	if err != nil {
		return err
	}
	im.result.MissingProfiles = slices.DeleteFunc(assignees, func(name string) bool {
		_, hasProfile := im.tx.policy.Profiles[name]
		return hasProfile
	})
	return nil
}

// pauseBoard pauses the board if any card was added, so that none starts before a person has looked at it.
func (im *Importer) pauseBoard(actor string) error {
	load, err := im.tx.load()
	if err != nil {
		return err
	}
	if im.result.Cards == 0 {
		im.result.Paused = load.Guard(task.WholeBoard).PausedBy != ""
		return nil
	}
	im.result.Paused = true
	_, err = im.tx.changeGuard(load, task.WholeBoard, actor, task.Pause)
	return err
}
