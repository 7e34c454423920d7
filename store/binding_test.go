package store

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// boundTable describes how values of one type are stored, for the checks that every binding must pass.
type boundTable[T any] struct {
	name string
	bind func(*T) []column

	// otherColumns are the columns that the binding leaves out, and otherFields the fields.
	otherColumns []string
	otherFields  []string
	// columnOf gives the column of each field that is not named like its column.
	columnOf map[string]string

	// insert stores a value. If it is nil, the binding is inserted as it is.
	insert func(*tx, *T) error
	// update stores a change to any field other than key. It is nil for rows that are only ever written whole.
	update func(t *tx, old, updated *T) error
	key    string
}

func TestBindings(t *testing.T) {
	b := newBoard(t)
	b.skipSyncs()
	// The rows are filled with arbitrary values, which refer to nothing.
	must(b.writer.conn.ExecContext(t.Context(), `PRAGMA foreign_keys = OFF`))(t)

	boundTable[task.Task]{
		name: "tasks", bind: bindTask, otherColumns: []string{"wake_at", "place", "folded"},
		insert: (*tx).insertTask, update: (*tx).updateTask, key: "Seq",
		columnOf: map[string]string{
			"CreatorCard": "made_by", "Trigger": "trigger_name", "Block.Cause": "cause", "TrialCause": "on_trial",
		},
	}.test(b)
	boundTable[task.Run]{
		name: "runs", bind: bindRun, insert: (*tx).insertRun, update: (*tx).updateRun, key: "ID",
		columnOf: map[string]string{
			"HasCheck": "checked", "CardsCreated": "made", "StopReason": "stop", "Check": "check_result",
			"Conversation": "usage", "Resumed": "usage", "Answered": "usage", "CostUSD": "usage",
			"CachedInputTokens": "usage", "InputTokens": "usage", "OutputTokens": "usage",
		},
	}.test(b)
	boundTable[task.Guard]{
		name: "guards", bind: bindGuard, key: "Profile", columnOf: map[string]string{"RateLimitedCards": "suspects"},
		update: func(t *tx, old, updated *task.Guard) error { return t.saveGuard(*old, *updated, "admin") },
	}.test(b)
	boundTable[task.Base]{name: "bases", bind: bindBase, otherFields: []string{"Trouble.RetryAt"}}.test(b)
	boundTable[stream.Subscription]{
		name: "subscriptions", bind: bindSubscription, update: (*tx).saveSubscription, key: "ID",
		otherColumns: []string{"address_revision", "secret_revision", "sampled_backlog", "counted_since"},
		columnOf: map[string]string{
			"Requeued": "retaken", "CallCount": "calls", "SkipStreak": "streak", "UnbatchedThrough": "pinned_through",
		},
	}.test(b)
	boundTable[task.Attachment]{name: "attachments", bind: bindAttachment}.test(b)
	boundTable[DraftComment]{name: "draft_comments", bind: bindDraft}.test(b)
	boundTable[stream.Watchdog]{name: "watchdogs", bind: bindWatchdog, otherColumns: []string{"marker"}}.test(b)
	boundTable[stream.Event]{name: "events", bind: bindEvent, otherColumns: []string{"idempotency_key"}}.test(b)
	boundTable[task.ScheduleState]{
		name: "schedules", bind: bindSchedule,
		otherFields: []string{"LastCard.Title", "LastCard.Status", "LastCard.Version"},
	}.test(b)
	boundTable[task.Occurrence]{
		name: "occurrences", bind: bindOccurrence, columnOf: map[string]string{"By": "actor"},
	}.test(b)
	boundTable[task.Comment]{
		name: "comments", bind: bindComment, otherColumns: []string{"task"},
		insert: func(t *tx, c *task.Comment) error { return t.insertComments(1, []task.Comment{*c}) },
	}.test(b)
	boundTable[NumberedCall]{
		name: "calls", bind: bindCall, otherColumns: []string{"subscription", "slot"},
		otherFields: []string{"TimedOut", "NotReady", "RetryAfter"},
		insert:      func(t *tx, c *NumberedCall) error { return t.saveCall(1, *c) },
	}.test(b)
	boundTable[stream.Timer]{
		name: "timers", bind: bindTimer, otherColumns: []string{"watchdog"},
		insert: func(t *tx, timer *stream.Timer) error { return t.startTimer(stream.Watchdog{ID: 1}, *timer) },
	}.test(b)
	boundTable[stream.DeadLetter]{
		name: "dead_letters", bind: bindDeadLetter, otherColumns: []string{"subscription", "event"},
		otherFields: []string{"Event"},
		insert: func(t *tx, l *stream.DeadLetter) error {
			keys := []column{intColumn("subscription", new(1)), intColumn("event", new(1))}
			return t.insertRow("dead_letters", append(bindDeadLetter(l), keys...))
		},
	}.test(b)
	boundTable[health.Incident]{
		name: "incidents", bind: bindIncident, otherColumns: []string{"asks", "by_person"},
	}.checkColumns(b) // Only the schema's triggers insert these rows.
	boundTable[Token]{
		name: "tokens", bind: bindToken, otherColumns: []string{"hash"}, otherFields: []string{"ID", "Secret"},
		insert: func(t *tx, token *Token) error { return t.insertToken(*token) },
	}.test(b)
	boundTable[Invitation]{
		name: "invitations", bind: bindInvitation, otherColumns: []string{"hash"}, otherFields: []string{"ID", "Code"},
		insert: func(t *tx, invitation *Invitation) error { return t.saveInvitation(*invitation) },
	}.test(b)
}

func (table boundTable[T]) test(b board) {
	b.t.Run(table.name, func(t *testing.T) {
		b := board{b.Store, t}
		table.checkColumns(b)
		original, paths := filled[T](table.otherFields, "")
		table.checkRoundTrip(b, "every field", original, func(t *tx) error { return table.insertRow(t, &original) })
		for _, path := range paths {
			table.checkField(b, path)
		}
	})
}

// checkColumns checks that the binding names each column of the table exactly once.
func (table boundTable[T]) checkColumns(b board) {
	inSchema := must(read(b.t.Context(), b.Store, func(v *view) ([]string, error) {
		return queryStrings[string](v, `SELECT name FROM pragma_table_xinfo(?)`, table.name)
	}))(b.t)
	bound := append(columnNames(table.bind(new(T))), table.otherColumns...)
	for i, name := range bound {
		if !slices.Contains(inSchema, name) {
			b.t.Errorf("the column %s is bound, but no migration creates it", name)
		}
		if slices.Contains(bound[:i], name) {
			b.t.Errorf("the column %s is bound twice", name)
		}
	}
	for _, name := range inSchema {
		if !slices.Contains(bound, name) {
			b.t.Errorf("the column %s is in the schema, but is not bound", name)
		}
	}
	if b.t.Failed() {
		b.t.FailNow()
	}
}

// checkField checks that a change to one field changes exactly the column of that name, and is stored.
func (table boundTable[T]) checkField(b board, path string) {
	old, _ := filled[T](table.otherFields, "")
	updated, _ := filled[T](table.otherFields, path)
	changed := columnNames(changedColumns(table.bind, &old, &updated))
	if len(changed) != 1 {
		b.t.Errorf("a change to the field %s changes the columns %q, want exactly one", path, changed)
		return
	}
	if !table.isColumnOf(path, changed[0]) {
		b.t.Errorf("the field %s is bound to the column %s: if that is right, add it to columnOf", path, changed[0])
	}
	table.checkRoundTrip(b, path, updated, func(t *tx) error {
		if table.update == nil || path == table.key {
			return table.insertRow(t, &updated)
		}
		if err := table.insertRow(t, &old); err != nil {
			return err
		}
		return table.update(t, &old, &updated)
	})
}

// isColumnOf reports whether a column has the name of a field, or of the struct that holds the field.
// A round trip alone would not notice two fields of one type that are bound to each other's columns.
func (table boundTable[T]) isColumnOf(path, column string) bool {
	outer, _, _ := strings.Cut(path, ".")
	for _, field := range []string{path, outer} {
		if declared, ok := table.columnOf[field]; ok {
			return declared == column
		}
		if strings.EqualFold(strings.ReplaceAll(field, ".", ""), strings.ReplaceAll(column, "_", "")) {
			return true
		}
	}
	return false
}

// checkRoundTrip empties the table, calls save, and checks that the row is then read as want.
func (table boundTable[T]) checkRoundTrip(b board, what string, want T, save func(*tx) error) {
	got, err := write(b.t.Context(), b.Store, func(t *tx) (T, error) {
		if err := t.exec(`DELETE FROM ` + table.name); err != nil {
			return *new(T), err
		}
		if err := save(t); err != nil {
			return *new(T), err
		}
		return selectRow(&t.view, table.bind, `FROM `+table.name)
	})
	if err != nil {
		b.t.Fatalf("storing %s: %v", what, err)
	}
	if !reflect.DeepEqual(got, want) {
		b.t.Errorf("storing %s:\nread  %+v\nwrote %+v", what, got, want)
	}
}

func (table boundTable[T]) insertRow(t *tx, row *T) error {
	if table.insert != nil {
		return table.insert(t, row)
	}
	return t.insertRow(table.name, table.bind(row))
}

func columnNames(columns []column) []string {
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	return names
}
