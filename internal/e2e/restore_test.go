package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

func (s *server) emit(kind string) int64 {
	s.t.Helper()
	body := wire.Append{Events: []wire.NewEvent{{Kind: kind}}}
	return must(client.Post[wire.Appended](context.Background(), s.api, "/streams/orders/events", body))(s.t).IDs[0]
}

// page signs in as the admin, and reads a page that must be there.
func (s *server) page(path string) string {
	s.t.Helper()
	visitor := http.Client{Jar: must(cookiejar.New(nil))(s.t)}
	form := url.Values{"token": {must(s.home.AdminToken())(s.t)}, "next": {path}}
	response := must(visitor.PostForm(s.url()+"/login", form))(s.t)
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body))(s.t))
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s gives %d: %s", path, response.StatusCode, body)
	}
	return body
}

func TestARestoreBringsBackADestroyedBoardAndReusesNoID(t *testing.T) {
	s, receiver := serve(t, quick), newChat(t)
	s.andon("subscription", "add", "billing", "--streams", "orders", "--url", receiver.URL)
	done := s.card("shell", "echo hello")
	s.settled(done, task.Done, task.Completed)
	parked := s.card("shell", "true", "--initial-status", "blocked", "--parent", done)
	s.andon("comment", parked, "Wait for me")
	content := strings.Repeat("several chunks ", 100_000)
	s.put("big.txt", content)
	file := andonJSON[wire.Attachment](s, "attach", parked, "big.txt")
	whole := func() string { return s.andon("show", done, "--json") + s.andon("show", parked, "--json") }
	before := whole()
	s.andon("backup", "board.db")

	var event int64
	var run task.RunID
	var lost string
	work := func() {
		lost = s.card("shell", "echo later")
		lastEvent, lastRun := event, run
		if event, run = s.emit("paid"), s.settled(lost, task.Done, task.Completed).Runs[0].ID; event <= lastEvent || run <= lastRun {
			t.Fatalf("event %d and run %d came after %d and %d", event, run, lastEvent, lastRun)
		}
		wantIn(t, strings.Join(receiver.heard(s, "billing"), ""), fmt.Sprintf(`"id":%d,`, event))
	}
	work()
	for _, destroy := range []func() error{
		func() error {
			return os.WriteFile(s.home.Database(), []byte(strings.Repeat("overwritten ", 999)), 0o600)
		},
		func() error { return os.Remove(s.home.Database()) },
	} {
		s.kill()
		must(os.Stat(s.home.Database() + "-wal"))(t) // it holds writes that the backup must not get
		check(t, destroy())
		wantIn(t, s.andon("restore", "board.db"), "Restored 2 cards and 1 subscription")
		if after := s.start().andon("list", "--json"); whole() != before || strings.Contains(after, lost) {
			t.Fatalf("the board is now %s", after)
		}
		work()
	}

	if got := s.page(fmt.Sprint("/attachments/", file.ID)); got != content {
		t.Errorf("the attachment has %d of its %d bytes", len(got), len(content))
	}
	wantIn(t, s.page(fmt.Sprint("/runs/", run)), "later")
	wantIn(t, s.page("/runs"), fmt.Sprintf(`"/runs/%d"`, run))
	wantIn(t, s.page("/events?stream=orders"), fmt.Sprint(event))
	wantIn(t, s.page("/subscriptions/billing"), fmt.Sprint(event))
	wantIn(t, s.andon("log", lost)+s.andon("events", "--after", fmt.Sprint(run), "--json"), "later", `"paid"`)
}

func TestARestoreStopsWorkersAndKeepsTheDatabaseThatItReplaces(t *testing.T) {
	s := serve(t, quick)
	known := s.card("shell", "echo $$ > ~/known; "+until("go"))
	first := s.pid("known")
	s.andon("backup", "board.db")
	unknown := s.card("shell", "echo $$ > ~/unknown; "+until("go"))
	second := s.pid("unknown")

	restored := andonJSON[struct {
		Replaced string
		Stopped  int `json:"workers_stopped"`
	}](s.kill(), "restore", "board.db", "--pause")
	if restored.Stopped != 2 || alive(first) || alive(second) {
		t.Fatalf("%d workers were stopped; alive: %v, %v", restored.Stopped, alive(first), alive(second))
	}
	s.touch("go")
	s.start().settled(known, task.Ready, task.Interrupted)
	s.refused(unknown, "show", unknown)
	s.andon("resume")
	s.settled(known, task.Done, task.Interrupted, task.Completed)

	s.kill().andon("restore", restored.Replaced) // its last writes are only in its -wal
	s.start().settled(unknown, task.Done, task.Interrupted, task.Completed)
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	s := serve(t, quick)
	s.andon("backup", "board.db")
	s.refused("already exists", "backup", "board.db")
	s.refused("no such file or directory", "backup", "nowhere/board.db")
	s.refused("stop it", "restore", "board.db")
	s.signal(syscall.SIGTERM)
	state := func() string {
		return fmt.Sprint(filepath.Glob(string(s.home)+"/*")) + fmt.Sprint(filepath.Glob(s.home.Backups()+"/*")) + string(must(os.ReadFile(s.home.Database()))(t))
	}
	before, backup := state(), s.contents("board.db")

	for _, bad := range []struct{ content, words string }{
		{"", "is empty"}, {quick, "not a database"}, {backup[:len(backup)/2], "is damaged"},
		{strings.ReplaceAll(backup, "goose_db_version", "other_db_version"), "holds no Andon board"},
	} {
		s.put("bad", bad.content)
		s.refused(bad.words, "restore", "bad")
	}
	s.refused("is missing", "restore", "nothing")
	s.refused("is a folder", "restore", ".")
	if state() != before {
		t.Error("the data folder was changed")
	}
}

func TestABackupMovesABoardToANewFolder(t *testing.T) {
	old := serve(t, quick)
	id := old.card("shell", "echo $$ > ~/pid; [ -e ~/go ] || { "+until("never")+"}")
	old.pid("pid")
	old.andon("backup", "board.db")

	s := newServer(t, t.TempDir(), "")
	t.Cleanup(s.cleanUp)
	s.touch("go")
	s.andon("restore", old.path("board.db"))
	s.start().settled(id, task.Done, task.Interrupted, task.Completed)
}

func TestAFailingDailyBackupIsADiagnostic(t *testing.T) {
	t.Parallel()
	s := newServer(t, t.TempDir(), quick)
	t.Cleanup(s.cleanUp)
	check(t, os.WriteFile(s.home.Backups(), nil, 0o600))
	s.start()
	eventually(t, "it is reported", func() bool {
		out, _ := s.command("diagnostics", "--json").Output()
		return strings.Contains(string(out), "backup_failed")
	})
}
