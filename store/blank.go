package store

import (
	"slices"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// This file clears the copies of something that is being removed. Events keep their ids, streams and kinds,
// so cursors and dead letters still hold.

// inList follows a column, and takes a [listArg].
const inList = ` IN (SELECT value FROM json_each(?))`

func (v *view) cardEvents(id task.ID) ([]stream.Event, error) {
	return selectRows(v, bindEvent, `FROM events WHERE task_id = ? AND task_id != '' ORDER BY id`, id)
}

// noticesOf returns the attention/raised events that may quote a card. It reads those of every type,
// so that a new type of notice is covered without being listed here.
func (v *view) noticesOf(card task.Task, runs []task.Run, events []stream.Event) ([]stream.Event, error) {
	notices, err := selectRows(v, bindEvent, `FROM events WHERE stream = 'system' AND kind = ? AND created_at >= ?`,
		stream.AttentionRaised, timeArg(card.CreatedAt))
	traces := stream.TracesOf(card, runs, events)
	return slices.DeleteFunc(notices, func(e stream.Event) bool { return !traces.InNotice(e) }), err
}

func (t *tx) blankCard(card task.Task, runs []task.Run) error {
	events, err := t.cardEvents(card.ID)
	if err != nil {
		return err
	}
	notices, err := t.noticesOf(card, runs, events)
	if err != nil {
		return err
	}
	allClears, err := t.allClearsWithoutNotice(card, runs, events)
	if err != nil {
		return err
	}
	if err := t.blankProfileEvidence(card, runs); err != nil {
		return err
	}
	if err := t.blankReceipts(card.ID, ""); err != nil {
		return err
	}
	records := []task.EventKind{task.EventRemoved, task.EventCommentRemoved, task.EventAttachmentRemoved}
	events = slices.DeleteFunc(events, func(e stream.Event) bool {
		return e.Stream == stream.Board && slices.Contains(records, task.EventKind(e.Kind))
	})
	return t.blankEvents(slices.Concat(events, notices, allClears))
}

// blankProfileEvidence clears the errors of a card's runs where they explain a hold or a halt of those runs' profiles.
func (t *tx) blankProfileEvidence(card task.Task, runs []task.Run) error {
	errorsOf := map[string][]string{}
	for _, run := range runs {
		if run.Error != "" && !slices.Contains(errorsOf[run.Profile], run.Error) {
			errorsOf[run.Profile] = append(errorsOf[run.Profile], run.Error)
		}
	}
	for profile, runErrors := range errorsOf {
		if err := t.blankErrorsOfProfile(profile, runErrors, card.CreatedAt); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) blankErrorsOfProfile(profile string, runErrors []string, since time.Time) error {
	t.guards = nil
	err := t.exec(`UPDATE guards SET evidence = ? WHERE profile = ? AND evidence`+inList,
		task.RemovedText, profile, listArg(runErrors))
	if err != nil {
		return err
	}
	for _, runError := range runErrors {
		if err := t.blankReceipts("", runError); err != nil {
			return err
		}
	}
	events, err := selectRows(&t.view, bindEvent, `FROM events WHERE stream = 'system' AND kind IN (?, ?, ?)
		AND created_at >= ? AND ifnull(payload ->> 'type', ?5) = ?5
		AND ifnull(payload ->> 'profile', payload ->> 'key') = ?6`,
		task.ProfileHeld, task.ProfileHalted, stream.AttentionRaised, timeArg(since), health.Profile, profile)
	if err != nil {
		return err
	}
	return t.blankEvents(slices.DeleteFunc(events, func(e stream.Event) bool { return !e.GivesAsEvidence(runErrors) }))
}

func (t *tx) blankComment(card task.Task, comment task.Comment) error {
	copies := comment.Copies()
	runs, err := selectRows(&t.view, bindRun, `FROM runs WHERE task_id = ?`, card.ID)
	if err != nil {
		return err
	}
	events, err := t.cardEvents(card.ID)
	if err != nil {
		return err
	}
	notices, err := t.noticesOf(card, runs, events)
	if err != nil {
		return err
	}
	for _, name := range []string{"summary", "error", "heartbeat_note"} {
		err := t.exec(`UPDATE runs SET `+name+` = ? WHERE task_id = ? AND `+name+` != '' AND `+name+inList,
			task.RemovedText, card.ID, listArg(copies))
		if err != nil {
			return err
		}
	}
	for _, value := range copies {
		if err := t.blankReceipts(card.ID, value); err != nil {
			return err
		}
	}
	events = slices.DeleteFunc(events, func(e stream.Event) bool {
		// An imported event has a payload of another shape, so only its time tells which comment it is about.
		isImportedCopy := e.Stream == stream.Imported && e.Kind == string(task.EventCommented) &&
			e.CreatedAt.Equal(comment.CreatedAt)
		return !isImportedCopy && !e.Repeats(copies)
	})
	notices = slices.DeleteFunc(notices, func(e stream.Event) bool { return !e.GivesAsEvidence(copies) })
	return t.blankEvents(append(events, notices...))
}

// blankLatestActions clears the tool calls that a card has shown, because they may quote whatever its agent read.
func (t *tx) blankLatestActions(id task.ID) error {
	if err := t.exec(`UPDATE runs SET latest_action = '' WHERE task_id = ? AND outcome = ''`, id); err != nil {
		return err
	}
	return t.exec(`UPDATE receipts SET result = '' WHERE instr(result, ?) AND result GLOB '*"LatestAction":"[^"]*'`, id)
}

// keepLatestActionBlank stores no further tool call of a run whose agent has read something that has been removed.
func (t *tx) keepLatestActionBlank(old, run *task.Run) error {
	if run.LatestAction == old.LatestAction || run.LatestAction == "" {
		return nil
	}
	hasReadRemoved, err := t.hasPendingFiles(run.TaskID)
	if hasReadRemoved {
		run.LatestAction = ""
	}
	return err
}

func (t *tx) blankAttachment(a task.Attachment) error {
	if err := t.blankReceipts(a.TaskID, a.Filename); err != nil {
		return err
	}
	events, err := selectRows(&t.view, bindEvent, `FROM events WHERE task_id = ? AND task_id != ''
		AND payload ->> 'filename' = ? AND (stream = 'imported' OR (stream = 'board' AND created_at = ?))`,
		a.TaskID, a.Filename, timeArg(a.CreatedAt))
	if err != nil {
		return err
	}
	return t.blankEvents(events)
}

// blankEvents clears the payloads of events, and what watchdogs and receivers have taken from them.
func (t *tx) blankEvents(events []stream.Event) error {
	if len(events) == 0 {
		return nil
	}
	allClears, err := t.allClearsOf(events)
	if err != nil {
		return err
	}
	ids, err := t.rewriteEvents(slices.Concat(events, allClears), stream.Event.Blanked)
	if err != nil {
		return err
	}
	if err := t.blankTimerKeys(ids); err != nil {
		return err
	}
	return t.blankReplies(ids)
}

// rewriteEvents stores new payloads, and returns the ids of the events. It also drops their idempotency keys.
func (t *tx) rewriteEvents(events []stream.Event, rewrite func(stream.Event) stream.Event) ([]int64, error) {
	return mapRows(events, func(e stream.Event) (int64, error) {
		payload := string(rewrite(e).Payload)
		return e.ID, t.exec(`UPDATE events SET payload = ?, idempotency_key = NULL WHERE id = ?`, payload, e.ID)
	})
}

// blankTimerKeys deletes the timers whose keys came from some events, and blanks the reports of those that were missed.
func (t *tx) blankTimerKeys(eventIDs []int64) error {
	if err := t.touchWatchdogsStartedBy(eventIDs); err != nil {
		return err
	}
	keys, err := queryStrings[string](&t.view,
		`DELETE FROM timers WHERE key != '' AND event_id`+inList+` RETURNING key`, listArg(eventIDs))
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := t.blankReceipts("", key); err != nil {
			return err
		}
	}
	misses, err := selectRows(&t.view, bindEvent, `FROM events WHERE stream = 'system' AND kind = ? AND id > ?
		AND payload ->> 'key' != '' AND payload ->> 'event_id'`+inList,
		stream.WatchdogExpired, slices.Min(eventIDs), listArg(eventIDs))
	if err != nil {
		return err
	}
	reports := slices.Clone(misses)
	for _, miss := range misses {
		notices, err := selectRows(&t.view, bindEvent, `FROM events WHERE stream = 'system' AND kind = ? AND id > ?
			AND created_at = ? AND payload ->> 'type' = ?`,
			stream.AttentionRaised, miss.ID, timeArg(miss.CreatedAt), health.Watchdog)
		if err != nil {
			return err
		}
		reports = append(reports, notices...)
	}
	return t.blankEvents(reports)
}
