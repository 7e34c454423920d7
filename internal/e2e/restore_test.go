package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

func (s *server) emitOrderEvent(kind string) int64 {
	s.t.Helper()
	body := wire.Append{Events: []wire.NewEvent{{Kind: kind}}}
	return must(client.Post[wire.Appended](context.Background(), s.api, "/streams/orders/events", body))(s.t).IDs[0]
}

func TestARestoreBringsBackADestroyedBoardAndReusesNoID(t *testing.T) {
	s := startServer(t, fastConfig)
	receiver := newFakeChat(t)
	s.andon("subscription", "add", "billing", "--streams", "orders", "--url", receiver.URL)
	done := s.createCard("shell", "echo hello")
	s.waitForCard(done, task.Done, task.Completed)
	blocked := s.createCard("shell", "true", "--initial-status", "blocked", "--parent", done)
	s.andon("comment", blocked, "Wait for me")
	content := strings.Repeat("several chunks ", 100_000)
	s.writeFile("big.txt", content)
	file := andonJSON[wire.Attachment](s, "attach", blocked, "big.txt")
	showBoth := func() string { return s.andon("show", done, "--json") + s.andon("show", blocked, "--json") }
	before := showBoth()
	s.andon("backup", "board.db")

	var event int64
	var run task.RunID
	var lost string
	// work runs a card and emits an event, and checks that both get higher ids than the last time.
	work := func() {
		lost = s.createCard("shell", "echo later")
		lastEvent := event
		lastRun := run
		event = s.emitOrderEvent("paid")
		run = s.waitForCard(lost, task.Done, task.Completed).Runs[0].ID
		if event <= lastEvent || run <= lastRun {
			t.Fatalf("event %d and run %d came after %d and %d", event, run, lastEvent, lastRun)
		}
		wantContains(t, strings.Join(receiver.waitForMessages(s, "billing"), ""), fmt.Sprintf(`"id":%d,`, event))
	}
	work()
	for _, destroy := range []func() error{
		func() error {
			return os.WriteFile(s.home.Database(), []byte(strings.Repeat("overwritten ", 999)), 0o600)
		},
		func() error { return os.Remove(s.home.Database()) },
	} {
		s.kill()
		// The write-ahead log holds later writes, which must not be applied to the restored database.
		must(os.Stat(s.home.Database() + "-wal"))(t)
		noError(t, destroy())
		wantContains(t, s.andon("restore", "board.db"), "Restored 2 cards and 1 subscription")
		s.start()
		after := s.andon("list", "--json")
		if showBoth() != before || strings.Contains(after, lost) {
			t.Fatalf("the board is now %s", after)
		}
		work()
	}

	if got := s.getPage(fmt.Sprint("/attachments/", file.ID)); got != content {
		t.Errorf("the attachment has %d of its %d bytes", len(got), len(content))
	}
	wantContains(t, s.getPage(fmt.Sprint("/runs/", run)), "later")
	wantContains(t, s.getPage("/runs"), fmt.Sprintf(`"/runs/%d"`, run))
	wantContains(t, s.getPage("/events?stream=orders"), fmt.Sprint(event))
	wantContains(t, s.getPage("/subscriptions/billing"), fmt.Sprint(event))
	wantContains(t, s.andon("log", lost)+s.andon("events", "--after", fmt.Sprint(run), "--json"), "later", `"paid"`)
}

func TestARestoreStopsWorkersAndKeepsTheDatabaseThatItReplaces(t *testing.T) {
	s := startServer(t, fastConfig)
	known := s.createCard("shell", "echo $$ > ~/known; "+shellWaitFor("go"))
	first := s.waitForPID("known")
	s.andon("backup", "board.db")
	unknown := s.createCard("shell", "echo $$ > ~/unknown; "+shellWaitFor("go"))
	second := s.waitForPID("unknown")

	type restoreResult struct {
		Replaced string
		Stopped  int `json:"workers_stopped"`
	}
	s.kill()
	restored := andonJSON[restoreResult](s, "restore", "board.db", "--pause")
	if restored.Stopped != 2 || processAlive(first) || processAlive(second) {
		t.Fatalf("%d workers were stopped; alive: %v, %v", restored.Stopped, processAlive(first), processAlive(second))
	}
	s.touch("go")
	s.start()
	s.waitForCard(known, task.Ready, task.Interrupted)
	s.wantRefused(unknown, "show", unknown)
	s.andon("resume")
	s.waitForCard(known, task.Done, task.Interrupted, task.Completed)

	// The replaced database can itself be restored, although its last writes are only in its write-ahead log.
	s.kill()
	s.andon("restore", restored.Replaced)
	s.start()
	s.waitForCard(unknown, task.Done, task.Interrupted, task.Completed)
}

func TestARefusedRestoreChangesNothing(t *testing.T) {
	s := startServer(t, fastConfig)
	s.andon("backup", "board.db")
	s.wantRefused("already exists", "backup", "board.db")
	s.wantRefused("no such file or directory", "backup", "nowhere/board.db")
	s.wantRefused("stop it", "restore", "board.db")
	s.stopWith(syscall.SIGTERM)
	state := func() string {
		files := fmt.Sprint(filepath.Glob(string(s.home) + "/*"))
		backups := fmt.Sprint(filepath.Glob(s.home.Backups() + "/*"))
		database := must(os.ReadFile(s.home.Database()))(t)
		return files + backups + string(database)
	}
	before := state()
	backup := s.readFile("board.db")

	for _, bad := range []struct{ content, words string }{
		{"", "is empty"},
		{fastConfig, "not a database"},
		{backup[:len(backup)/2], "is damaged"},
		{strings.ReplaceAll(backup, "goose_db_version", "other_db_version"), "holds no Andon board"},
	} {
		s.writeFile("bad", bad.content)
		s.wantRefused(bad.words, "restore", "bad")
	}
	s.wantRefused("is missing", "restore", "nothing")
	s.wantRefused("is a folder", "restore", ".")
	if state() != before {
		t.Error("the data folder was changed")
	}
}

func TestABackupMovesABoardToANewFolder(t *testing.T) {
	old := startServer(t, fastConfig)
	id := old.createCard("shell", "echo $$ > ~/pid; [ -e ~/go ] || { "+shellWaitFor("never")+"}")
	old.waitForPID("pid")
	old.andon("backup", "board.db")

	s := newServer(t, t.TempDir(), "")
	t.Cleanup(s.cleanUp)
	s.touch("go")
	s.andon("restore", old.path("board.db"))
	s.start()
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
}

func TestAFailingDailyBackupIsADiagnostic(t *testing.T) {
	t.Parallel()
	s := newServer(t, t.TempDir(), fastConfig)
	t.Cleanup(s.cleanUp)
	noError(t, os.WriteFile(s.home.Backups(), nil, 0o600))
	s.start()
	eventually(t, "it is reported", func() bool {
		out, _ := s.command("diagnostics", "--json").Output()
		return strings.Contains(string(out), "backup_failed")
	})
}
