package store

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

func TestAColumnRefusesAValueOfTheWrongType(t *testing.T) {
	values := map[string]any{"NULL": nil, "INTEGER": int64(1), "REAL": 1.5, "TEXT": "[1]", "BLOB": []byte("[1]")}
	for _, c := range []struct {
		column  column
		accepts []string
	}{
		{stringColumn("string", new(string)), []string{"TEXT"}},
		{nullStringColumn("null string", new(string)), []string{"TEXT", "NULL"}},
		{intColumn("int", new(int)), []string{"INTEGER"}},
		{rowIDColumn("row id", new(int64)), []string{"INTEGER"}},
		{nullIntColumn("null int", new(*int)), []string{"INTEGER", "NULL"}},
		{boolColumn("bool", new(bool)), []string{"INTEGER"}},
		{dollarsColumn("dollars", new(task.USD)), []string{"REAL"}},
		{timeColumn("time", new(time.Time)), []string{"INTEGER", "NULL"}},
		{durationColumn("duration", new(time.Duration)), []string{"INTEGER"}},
		{blobColumn("blob", new([]byte)), []string{"BLOB", "NULL"}},
		{rawJSONColumn("raw JSON", new(json.RawMessage)), []string{"TEXT", "NULL"}},
		{jsonColumn("JSON", new([]int), equalSlices), []string{"TEXT"}},
	} {
		for sqlType, value := range values {
			err := c.column.field.Scan(value)
			if accepted := err == nil; accepted != slices.Contains(c.accepts, sqlType) {
				t.Errorf("scanning %s into a %s column gives %v", sqlType, c.column.name, err)
			}
		}
	}
	if err := boolColumn("bool", new(bool)).field.Scan(int64(2)); err == nil {
		t.Error("a bool column accepts 2")
	}
}

func TestEveryFieldOfAZeroValueDiffersFromAFilledOne(t *testing.T) {
	run, _ := filled[task.Run](nil, "")
	if got, want := len(changedColumns(bindRun, &task.Run{}, &run)), len(bindRun(&run)); got != want {
		t.Errorf("%d of %d columns differ", got, want)
	}
}

func TestRowsOfOneQueryShareNoMemory(t *testing.T) {
	b := newBoard(t)
	first, _ := filled[stream.Subscription](nil, "")
	second := stream.Subscription{ID: first.ID + 1, Name: "second", CreatedAt: first.CreatedAt}
	second.Streams = []string{"other"}
	second.Headers = map[string]string{"other": "header"}
	want := []stream.Subscription{first, second}
	got := must(write(t.Context(), b.Store, func(t *tx) ([]stream.Subscription, error) {
		for _, sub := range want {
			if err := t.insertRow("subscriptions", bindSubscription(&sub)); err != nil {
				return nil, err
			}
		}
		return selectRows(&t.view, bindSubscription, `FROM subscriptions ORDER BY id`)
	}))(t)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read  %+v\nwrote %+v", got, want)
	}
}

func TestListsOfCardsLeaveOutOnlyTheBody(t *testing.T) {
	var card task.Task
	want := slices.DeleteFunc(columnNames(bindTask(&card)), func(name string) bool { return name == "body" })
	if got := columnNames(bindTaskWithoutBody(&card)); !slices.Equal(got, want) {
		t.Errorf("the columns are %q", got)
	}
}

func TestAChangeThatChangesNothingWritesNothing(t *testing.T) {
	b := newBoard(t)
	running := b.create(draft("running", "shell"))
	b.claim()
	// The wake_at of a card that waits for a time is written along with any change.
	d := draft("scheduled", "shell")
	d.ScheduledAt = now().Add(time.Hour)
	scheduled := b.create(d)

	listener := b.ListenFor(func(*Commit) bool { return true })
	defer listener.Close()
	for _, id := range []task.ID{running, scheduled} {
		b.apply(id, func(*task.Change) error { return nil })
	}
	if len(listener.C) > 0 {
		t.Error("a listener was told of a commit")
	}
}

func TestAnUpdateSetsOnlyTheChangedColumns(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("card", ""))
	others := slices.DeleteFunc(columnNames(bindTask(&task.Task{})), func(name string) bool { return name == "title" })
	for _, name := range append(others, "wake_at") {
		must(b.writer.conn.ExecContext(t.Context(), `CREATE TEMP TRIGGER refuse_`+name+` BEFORE UPDATE OF `+name+`
			ON tasks BEGIN SELECT raise(ABORT, '`+name+` was set'); END`))(t)
	}
	b.apply(id, func(c *task.Change) error {
		c.Task.Title = "renamed"
		return nil
	})
	if title := b.get(id).Title; title != "renamed" {
		t.Errorf("the title is %q", title)
	}
}
