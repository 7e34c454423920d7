package store

import (
	"path/filepath"
	"sync"
	"testing"

	"andon/internal/stream"
)

func TestRequestsForNoticesAtOnceCreateOneSubscriptionForEachAddress(t *testing.T) {
	b := newBoard(t)
	var requests sync.WaitGroup
	for _, path := range []string{"a", "b", "a", "b", "a"} {
		requests.Go(func() {
			request := stream.NoticeRequest{URL: "http://127.0.0.1/" + path}
			if _, _, err := b.Subscriptions.Notify(t.Context(), "ada", request); err != nil {
				t.Error(err)
			}
		})
	}
	requests.Wait()
	subs := must(b.Subscriptions.ListNotices(t.Context()))(t)
	if len(subs) != 2 || subs[0].Name != "notify" || subs[1].Name != "notify-2" {
		t.Errorf("the subscriptions are %+v", subs)
	}
}

func TestARepeatedRequestForNoticesGetsItsFirstAnswer(t *testing.T) {
	b := newBoard(t)
	for _, step := range []struct {
		id      string
		created bool
	}{{"first", true}, {"first", true}, {"second", false}} {
		ctx := WithRequest(t.Context(), step.id)
		sub, created, err := b.Subscriptions.Notify(ctx, "ada", stream.NoticeRequest{URL: "http://127.0.0.1/a"})
		if err != nil || created != step.created || sub.Secret == "" {
			t.Errorf("%+v gives %+v, %t and %v", step, sub, created, err)
		}
	}
}

func TestTheMigrationAddsAllClearsToNoticesThatPeopleRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 2))(t)
	cases := []struct {
		name     string
		format   stream.Format
		attempts int
		want     bool
	}{
		{"notify", stream.FormatSlack, 10, true},
		{"phone", stream.FormatText, 2000, true},
		{"notify-2", stream.FormatJSON, 2000, false},
		{"made-by-hand", stream.FormatSlack, 15, false},
	}
	for _, c := range cases {
		must(db.Exec(`INSERT INTO subscriptions VALUES (NULL, ?1, '', 1, '["system"]', '["attention/raised"]',
			'http://127.0.0.1:1/' || ?1, '', 'halt', 1, ?2, '', '', 'null', '{}', ?3, 1, 1, 1, 'whsec_', '', NULL,
			0, 'null', 0, 0, 0, 0, 'null', 0, NULL, NULL, 0, '', NULL, '', NULL, '', NULL, '')`,
			c.name, c.format, c.attempts))(t)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}

	s := must(Open(t.Context(), path, testPolicy()))(t)
	defer s.Close()
	for _, c := range cases {
		again := stream.NoticeRequest{URL: "http://127.0.0.1:1/" + c.name, Format: c.format}
		sub, _, err := s.Subscriptions.Notify(t.Context(), "ada", again)
		if err != nil || sub.Name != c.name || sub.SelectsAllClears() != c.want {
			t.Errorf("%+v gives %+v and %v", c, sub, err)
		}
	}
}
