package store

import (
	"path/filepath"
	"testing"

	"andon/internal/stream"
)

func (b board) wantGuide(want Guide) {
	b.t.Helper()
	if got := must(b.Guide(b.t.Context()))(b.t); got != want {
		b.t.Fatalf("the guide is %+v, want %+v", got, want)
	}
}

func TestTheGuideTicksOffItsStepsAndThenClosesForGood(t *testing.T) {
	b := newBoard(t)
	b.wantGuide(Guide{Open: true})
	b.create(draft("First", "shell"))
	b.finish(b.claim()[0].Run, 0, "")
	b.wantGuide(Guide{Open: true, Cards: 1})

	subscribe := func(name string, kinds ...string) {
		s := stream.DefaultSettings()
		s.URL, s.Streams, s.Kinds = "http://127.0.0.1/hook", []string{stream.System}, kinds
		must(b.Subscriptions.Create(t.Context(), "ada", name, s, stream.StartNow))(t)
	}
	subscribe("halts", "profile/halted")
	subscribe("audit", "*") // The settings page does not list it as an address for notices either.
	b.wantGuide(Guide{Open: true, Cards: 1})
	subscribe("notify", string(stream.AttentionRaised))
	b.wantGuide(Guide{Open: true, Cards: 1, HasNotices: true})

	setAgent := func(agent string) {
		set := func(t *tx) error { return t.exec(`UPDATE runs SET agent = ?`, agent) }
		if err := update(t.Context(), b.Store, set); err != nil {
			t.Fatal(err)
		}
	}
	setAgent("claude")
	b.wantGuide(Guide{})
	setAgent("")
	b.wantGuide(Guide{})
}

func TestABusyBoardOutgrowsTheGuide(t *testing.T) {
	b := newBoard(t)
	b.createMany(establishedAt-1, draft("Later", ""))
	b.wantGuide(Guide{Open: true, Cards: establishedAt - 1})
	b.create(draft("Later", ""))
	b.wantGuide(Guide{})
}

func TestABoardThatWasUsedBeforeAnUpgradeGetsNoGuide(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 1))(t)
	must(db.Exec(`INSERT INTO events (stream, kind, actor, task_id, run_id, about, created_at, payload)
		VALUES ('orders', 'paid', 'ada', '', 0, '', 1, '{}')`))(t)
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	s := must(Open(t.Context(), path, testPolicy()))(t)
	defer s.Close()
	if guide := must(s.Guide(t.Context()))(t); guide.Open {
		t.Errorf("the guide is %+v", guide)
	}
}
