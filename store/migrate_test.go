package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"andon/internal/stream"
)

func TestTheMigrationSummarizesErrorsThatWereStoredAsText(t *testing.T) {
	const refused = "dial tcp 127.0.0.1:1: connect: connection refused"
	summaries := map[string]string{
		"HTTP 503":                              "HTTP 503",
		"HTTP 400: malformed JSON":              "HTTP 400",
		"HTTP 500, and ready_url says no: a\nb": "HTTP 500, and ready_url says no",
		"exit 3: таблицы нет: orders":           "exit 3",
		`malformed HTTP response "hello"`:       "the reply was not HTTP",
		refused:                                 refused,

		`net/http: HTTP/1.x transport connection broken: bad Content-Length "x"`: "the reply was not HTTP",
	}
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 1))(t)
	for callError := range summaries {
		for _, notice := range []stream.SystemEvent{{Error: callError}, {Evidence: callError}} {
			must(db.Exec(`INSERT INTO events (stream, kind, actor, task_id, run_id, about, created_at, payload)
				VALUES ('system', 'kind', 'dispatcher', '', 0, 'billing', 1, ?)`, string(notice.Event("").Payload)))(t)
		}
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	s := must(Open(t.Context(), path, testPolicy()))(t)
	defer s.Close()
	events := must(s.Events.List(t.Context(), EventFilter{}, 0, 100))(t)
	if len(events) != 2*len(summaries) {
		t.Fatalf("there are %d events", len(events))
	}
	for _, e := range events {
		var notice stream.SystemEvent
		if err := json.Unmarshal(e.Payload, &notice); err != nil {
			t.Fatal(err)
		}
		if want := summaries[notice.Error+notice.Evidence]; e.ErrorSummary != want {
			t.Errorf("the summary of %s is %q, want %q", e.Payload, e.ErrorSummary, want)
		}
	}
}

func TestTheMigrationMakesTheKindsAllSelectEveryKindFromThenOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 2))(t)
	must(db.Exec(`INSERT INTO events (stream, kind, actor, task_id, run_id, about, created_at, payload)
		VALUES ('orders', 'paid', 'ada', '', 0, '', 1, '{}'), ('orders', 'ALL', 'ada', '', 0, '', 1, '{}')`))(t)
	cases := []struct {
		name, kinds string
		calls       int
		want        string
	}{
		{"typed", `["all"]`, 0, "[] 0"},
		{"emitted", `["ALL"]`, 0, "[ALL] 1"},
		{"delivered", `["all"]`, 1, "[all] 0"},
		{"other", `["paid"]`, 0, "[paid] 1"},
	}
	for _, c := range cases {
		must(db.Exec(`INSERT INTO subscriptions VALUES (NULL, ?, '', 1, '["orders"]', ?, 'http://127.0.0.1:1', '',
			'halt', 1, 'json', '', '', 'null', '{}', 1, 1, 1, 1, 'whsec_', '', NULL,
			0, 'null', 0, ?, 0, 0, 'null', 0, NULL, NULL, 0, '', NULL, '', NULL, '', NULL, '')`,
			c.name, c.kinds, c.calls))(t)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	s := must(Open(t.Context(), path, testPolicy()))(t)
	defer s.Close()
	for _, c := range cases {
		sub := must(s.Subscriptions.Get(t.Context(), c.name))(t)
		if got := fmt.Sprint(sub.Kinds, sub.Lag); got != c.want {
			t.Errorf("the kinds and the lag of %s are %s, want %s", c.name, got, c.want)
		}
	}
}

func TestInspectNamesWhatIsWrongAndWritesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	bytesAfter := func(statement string) []byte {
		s := must(Open(t.Context(), path, testPolicy()))(t)
		updateErr := update(t.Context(), s, func(t *tx) error { return t.exec(statement) })
		if err := errors.Join(updateErr, s.Close()); err != nil {
			t.Fatal(err)
		}
		return must(os.ReadFile(path))(t)
	}
	intact := bytesAfter(`SELECT 1`)
	newer := bytesAfter(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
	scribbled := append([]byte{}, intact...)
	copy(scribbled[len(intact)/2:], strings.Repeat("junk", 3000))

	for _, c := range []struct {
		content []byte
		want    string
	}{
		{intact, "<nil>"},
		{newer, "is from a newer version"},
		{nil, "is empty"},
		{[]byte(strings.Repeat("junk", 2000)), "is damaged"},
		{intact[:len(intact)/2], "is damaged"},
		{scribbled, "is damaged"},
	} {
		path := filepath.Join(t.TempDir(), "andon.db")
		if err := os.WriteFile(path, c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Inspect(t.Context(), path)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
		if string(must(os.ReadFile(path))(t)) != string(c.content) {
			t.Errorf("a database that %s was changed", c.want)
		}
	}
}

func TestTheMigrationMakesNoticesSkipOneThatIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 2))(t)
	cases := []struct {
		name, kinds string
		attempts    int
		want        string
	}{
		{"notify", `["attention/raised"]`, 10, "skip"},
		{"pager", `["attention/raised"]`, 2000, "skip"},
		{"audit", `["attention/raised"]`, 10, "halt"},
		{"notify-2", `["paid"]`, 2000, "halt"},
	}
	for _, c := range cases {
		must(db.Exec(`INSERT INTO subscriptions VALUES (NULL, ?, '', 1, '["system"]', ?, 'http://127.0.0.1:1', '',
			'halt', 1, 'slack', '', '', 'null', '{}', ?, 1, 1, 1, 'whsec_', '', NULL,
			0, 'null', 0, 0, 0, 0, 'null', 0, NULL, NULL, 0, '', NULL, '', NULL, '', NULL, '')`,
			c.name, c.kinds, c.attempts))(t)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	s := must(Open(t.Context(), path, testPolicy()))(t)
	defer s.Close()
	for _, c := range cases {
		if got := must(s.Subscriptions.Get(t.Context(), c.name))(t).OnFailingEvent; string(got) != c.want {
			t.Errorf("%s has %s, want %s", c.name, got, c.want)
		}
	}
}
