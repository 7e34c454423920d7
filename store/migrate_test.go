package store

import (
	"encoding/json"
	"path/filepath"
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
		for _, notice := range []stream.Notice{{Error: callError}, {Evidence: callError}} {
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
		var notice stream.Notice
		if err := json.Unmarshal(e.Payload, &notice); err != nil {
			t.Fatal(err)
		}
		if want := summaries[notice.Error+notice.Evidence]; e.ErrorSummary != want {
			t.Errorf("the summary of %s is %q, want %q", e.Payload, e.ErrorSummary, want)
		}
	}
}
