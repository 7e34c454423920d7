package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wait"
)

func (b board) emit(name, kind string, payloads ...string) []int64 {
	b.t.Helper()
	var drafts []stream.Draft
	for _, payload := range payloads {
		drafts = append(drafts, stream.Draft{Kind: kind, Payload: json.RawMessage(payload)})
	}
	return must(b.Events.Append(b.t.Context(), Admin, name, drafts))(b.t)
}

func (b board) wantEvents(f EventFilter, want ...int64) {
	b.t.Helper()
	var got []int64
	for _, e := range must(b.Events.List(b.t.Context(), f, 0, 100))(b.t) {
		got = append(got, e.ID)
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("%+v finds the events %v, want %v", f, got, want)
	}
}

func (b board) wantRunsFound(typed string, want ...task.RunID) {
	b.t.Helper()
	var got []task.RunID
	for _, run := range must(b.Runs.List(b.t.Context(), RunFilter{Search: typed}, 0, 100))(b.t) {
		got = append(got, run.ID)
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("%q finds the runs %v, want %v", typed, got, want)
	}
}

func TestSearchWorksInAnyScriptWithOrWithoutAccents(t *testing.T) {
	b := newBoard(t)
	b.skipSyncs()
	// The words after each text must find it, and no other.
	cases := [][]string{
		{"修复支付服务的超时问题", "支付", "超时 修复", "付"},
		{"更新nginx配置文件", "nginx", "NGINX配置", "配置", "ngi"},
		{"データベースのバックアップ", "バックアップ", "ベース", "ﾊﾞｯｸ"},
		{"결제서비스를 고치기", "서비스", "고치"},
		{"แก้ไขระบบชำระเงิน", "ชำระเงิน", "ระบบ", "แก้"},
		{"भुगतान सेवा ठीक करें", "भुगतान", "सेवा", "करें", "भुग"},
		{"Résumé für Łódź", "resume", "RÉSUMÉ", "re\u0301sume\u0301", "lodz fur"},
		{"Plain cafe", "café"},
		{"Straße in Tromsø", "strasse", "tromso"},
		{"Ёлка и ОТЧЁТ", "елка", "отчет"},
		{"Διόρθωση λάθους", "ΔΙΟΡΘΩΣΗ", "ΛΑΘΟΥΣ"},
		{"Sửa lỗi đăng nhập", "dang nhap", "sua loi"},
		{"İstanbul ılık", "istanbul", "ILIK"},
		{"إِصْلَاح الدفع", "إصلاح", "اصلاح"},
		{"שָׁלוֹם עולם", "שלום"},
		{"🤖deploy\u00a0tonight", "deploy", "tonight"},
		{"Заказ №7781 Acme™Cloud", "7781", "cloud"},
		{"ＦＵＬＬ ｗｉｄｔｈ", "full"},
	}
	var cards []task.ID
	var events []int64
	for _, c := range cases {
		cards = append(cards, b.create(draft(c[0], "")))
		events = append(events, b.emit("notes", "note", fmt.Sprintf(`{"text": "%s"}`, c[0]))...)
	}
	for i, c := range cases {
		for _, typed := range c {
			found := must(b.Tasks.List(t.Context(), TaskFilter{Search: typed}, 0, 10))(t)
			if len(found) != 1 || found[0].ID != cards[i] {
				t.Errorf("%q finds %d cards, want only %q", typed, len(found), c[0])
			}
			b.wantEvents(EventFilter{Stream: "notes", Search: typed}, events[i])
		}
	}
	// These have only characters of the texts above, but not in this order.
	for _, typed := range []string{"付支", "支服", "ハック", "सवा", "सा वी"} {
		b.wantEvents(EventFilter{Search: typed})
	}
}

func TestTheMigrationMakesStoredCardsSearchableInAnyScript(t *testing.T) {
	path := filepath.Join(t.TempDir(), "andon.db")
	db := must(connect(path, ""))(t)
	defer db.Close()
	must(must(migrationProvider(db))(t).UpTo(t.Context(), 16))(t)
	must(db.Exec(`INSERT INTO task_search (docid, words) VALUES (1, 't_1 更新nginx配置文件'), (2, 't_2 nginx')`))(t)
	must(must(migrationProvider(db))(t).Up(t.Context()))(t)

	var found int
	if err := db.QueryRow(`SELECT count(*) FROM task_search WHERE words MATCH 'nginx'`).Scan(&found); found != 2 {
		t.Errorf("nginx finds %d cards: %v", found, err)
	}
}

func TestEventsAreFoundByTheirPayloadIDKindAndCard(t *testing.T) {
	b := newBoard(t)
	ids := b.emit("orders", "order/paid",
		`{"order": 1042, "city": "Z\u00fcrich", "note": "first\nsecond"}`,
		`{"order": 10420, "invoice": "inv-2027-03"}`,
		`{"order": 77, "cents": 1042, "invoice": "inv-03-2027"}`)
	other := b.emit("refunds", "refund/sent", `{"order": 1042}`)[0]
	card := b.create(draft("Export ledgers", ""))
	b.apply(card, task.AddComment("a remark"))

	for typed, want := range map[string][]int64{
		"1042":         {ids[0], ids[2], other},
		`"order 1042"`: {ids[0], other},
		`“order 1042”`: {ids[0], other},
		"paid 1042":    {ids[0], ids[2]},
		"inv-2027-03":  {ids[1]},
		"zurich":       {ids[0]},
		"second":       {ids[0]},
		"refu":         {other},
		"#4":           {other},
		"ledgers":      {other + 1, other + 2},
		"1042 OR 77":   {ids[2]}, // OR is only the start of "order".
		`* " -`:        nil,
	} {
		b.wantEvents(EventFilter{Search: typed}, want...)
	}
	b.wantEvents(EventFilter{Search: "1042", Stream: "REF*"}, other)
	b.wantEvents(EventFilter{Search: "1042", Kinds: []string{"order/*"}}, ids[0], ids[2])
	b.wantEvents(EventFilter{Search: "remark", TaskID: card}, other+2)
	if latest := must(b.Events.Latest(t.Context(), EventFilter{Search: "1042"}, other, 1))(t); latest[0].ID != ids[2] {
		t.Errorf("the latest match before %d is %d", other, latest[0].ID)
	}
}

func TestASearchFindsEveryEventWhateverTheSizeOfTheBatches(t *testing.T) {
	b := newBoard(t)
	b.skipSyncs()
	large := `{"text": "` + strings.Repeat("filler ", 30_000) + `needle"}`
	b.emit("orders", "small", slices.Repeat([]string{`"needle"`}, maxIndexRows+1)...)
	b.emit("orders", "large", large, large, large)
	found := must(b.Events.List(t.Context(), EventFilter{Search: "needle"}, 0, 1000))(t)
	if len(found) != maxIndexRows+4 {
		t.Errorf("a search finds %d events", len(found))
	}
}

func TestASearchFollowsARunThatEndsAndACardThatIsRenamed(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("Export ledgers", "shell"))
	first := b.claim()[0].Run
	b.wantRunsFound("ledgers", first.ID)
	b.finish(first, 1, "connection refused")
	second := b.claim()[0].Run
	b.wantRunsFound("refused", first.ID)
	b.finish(second, 1, "disk full")
	b.wantRunsFound("disk export", second.ID)

	b.wantEvents(EventFilter{Search: "ledgers", Kinds: []string{"claimed"}}, 2, 4)
	b.apply(id, task.Edit(func(s *task.Settings) error {
		s.Title = "Import prices"
		return nil
	}))
	b.wantRunsFound("ledgers")
	b.wantRunsFound("prices", second.ID, first.ID)
	b.wantEvents(EventFilter{Search: "prices", Kinds: []string{"claimed"}}, 2, 4)
}

func TestARemovalTakesItsWordsOutOfEveryIndex(t *testing.T) {
	b := newBoard(t)
	id := b.create(draft("Title zqtitle", "shell"))
	b.apply(id, task.AddComment("zqcomment"))
	run := b.finish(b.claim()[0].Run, 1, "zqerror")
	b.wantRunsFound("zqerror", run.ID)
	b.wantEvents(EventFilter{Search: "zqcomment"}, 2)

	must(b.Tasks.Remove(t.Context(), Admin, Target{Card: id, Comment: 1}))(t)
	b.wantEvents(EventFilter{Search: "zqcomment"})
	b.wantEvents(EventFilter{Search: "commented removed"}, 2)
	b.apply(id, task.Archive)
	must(b.Tasks.Remove(t.Context(), Admin, Target{Card: id}))(t)
	b.finishRemovals()
	// The index stores a word as its difference from the one before, so only the end of each is looked for.
	for _, word := range []string{"qtitle", "qcomment", "qerror"} {
		if bytes.Contains(b.files(), []byte(word)) {
			t.Errorf("%q remains", word)
		}
	}
	b.wantRunsFound("zq")
	b.wantEvents(EventFilter{Search: "zq"})
}

func TestASearchDoesNotFindWhatAViewerMayNotSee(t *testing.T) {
	b := newBoard(t)
	event := stream.SystemEvent{Error: "HTTP 401: the key is hunter2"}.Event(Admin)
	event.Kind, event.About, event.ErrorSummary = "stream/error-occurred", "billing", "HTTP 401"
	if err := update(t.Context(), b.Store, func(t *tx) error { return t.appendEvent(event) }); err != nil {
		t.Fatal(err)
	}
	b.wantEvents(EventFilter{Search: "401"}, 1)
	b.wantEvents(EventFilter{Search: "hunter2"})
}

func TestEventsAreIndexedWithoutASearchAndLeaveTheIndexWhenPruned(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		go b.IndexForSearch(t.Context())
		indexed := func(v *view) (int, error) { return queryInt[int](v, `SELECT count(*) FROM event_search`) }
		time.Sleep(time.Second)
		b.emit("orders", "paid", "1", "2", "3")
		time.Sleep(2 * indexDelay)
		if n := must(read(t.Context(), b.Store, indexed))(t); n != 3 {
			t.Errorf("%d events are indexed", n)
		}
		b.prune(time.Now(), false)
		if n := must(read(t.Context(), b.Store, indexed))(t); n != 0 {
			t.Errorf("%d events are still indexed", n)
		}
	})
}

func TestATimeSplitsTheLogWhateverHasBeenImportedOrPruned(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		start := time.Now()
		for range 20 {
			b.emit("orders", "paid", "1", "2")
			time.Sleep(time.Minute)
		}
		err := update(t.Context(), b.Store, func(t *tx) error {
			return t.exec(`DELETE FROM events WHERE id % 7 < 2;
				UPDATE events SET stream = 'imported', created_at = 1 WHERE id BETWEEN 18 AND 25`)
		})
		if err != nil {
			t.Fatal(err)
		}
		events := must(b.Events.List(t.Context(), EventFilter{Stream: "orders"}, 0, 100))(t)
		for minute := -1; minute <= 21; minute++ {
			at := start.Add(time.Duration(minute) * time.Minute)
			split := must(b.Events.FirstFrom(t.Context(), at))(t)
			for _, e := range events {
				if e.ID < split != e.CreatedAt.Before(at) {
					t.Errorf("minute %d splits at %d, on the wrong side of event %d", minute, split, e.ID)
				}
			}
		}
	})
}

func TestLargeEventsAreIndexedAndPrunedAFewAtATime(t *testing.T) {
	b := newBoard(t)
	large := `"` + strings.Repeat("x", maxIndexBytes/2) + `"`
	b.emit("orders", "large", large, large, large, large, large)
	if state := must(write(t.Context(), b.Store, eventIndex.addBatch))(t); state.cursor != 2 {
		t.Errorf("the first batch ends at event %d", state.cursor)
	}
	commits := 0
	counter := b.ListenFor(func(c *Commit) bool {
		if c.Topics&TopicEvents != 0 {
			commits++
		}
		return false
	})
	defer counter.Close()
	if pruned := b.prune(time.Now(), false); pruned.Deleted != 5 || commits != 3 {
		t.Errorf("%d events were pruned in %d commits", pruned.Deleted, commits)
	}
}

func TestAHurriedSearchGivesUpOnItsIndexAndIsToldWhenThatIsReady(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.emit("orders", "paid", "1042")
		go func() {
			_ = b.writer.whilePaused(t.Context(), func() error { return wait.Sleep(t.Context(), time.Second) })
		}()
		synctest.Wait()
		_, err := b.Events.List(Hurried(t.Context()), EventFilter{Search: "1042"}, 0, 1)
		if fault.CodeOf(err) != fault.Unavailable {
			t.Fatalf("the search gives %v", err)
		}
		changes := b.Listen(TopicEvents)
		defer changes.Close()
		go b.IndexForSearch(t.Context())
		<-changes.C
		b.wantEvents(EventFilter{Search: "1042"}, 1)
	})
}

func TestASearchOfRunsIsPagedAndFilteredLikeAnyList(t *testing.T) {
	b := newBoard(t)
	for i := range 4 {
		b.create(task.Draft{Settings: task.Settings{Title: "Export", Assignee: "shell", MaxRetries: 1}})
		b.finish(b.claim()[0].Run, i%2, "")
	}
	hourAgo, inAnHour := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for _, c := range []struct {
		filter RunFilter
		after  task.RunID
		want   string
	}{
		{RunFilter{}, 4, "[3 2]"},
		{RunFilter{OldestFirst: true}, 1, "[2 3]"},
		{RunFilter{Outcome: "failed", Profile: "shell", Since: hourAgo, Until: inAnHour}, 0, "[4 2]"},
		{RunFilter{Until: hourAgo}, 0, "[]"},
		{RunFilter{OfAgents: true}, 0, "[]"},
	} {
		c.filter.Search = "export"
		var ids []task.RunID
		for _, run := range must(b.Runs.List(t.Context(), c.filter, c.after, 2))(t) {
			ids = append(ids, run.ID)
		}
		if got := fmt.Sprint(ids); got != c.want {
			t.Errorf("%+v after %d gives %s, want %s", c.filter, c.after, got, c.want)
		}
	}
}
