package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// restoreReport is a part of what `andon restore --json` prints.
type restoreReport struct {
	Replaced    string           `json:"replaced"`
	KeptRemoved map[string][]any `json:"kept_removed"`
	Updated     []string         `json:"subscriptions_updated"`
	Halted      []string         `json:"subscriptions_halted"`
	Blocked     []string         `json:"cards_blocked"`
	Known       bool             `json:"removals_known"`
}

// summary has only the lists that are not empty.
func (r restoreReport) summary() string {
	lists := map[string]any{"updated": r.Updated, "halted": r.Halted, "blocked": r.Blocked}
	for name, list := range r.KeptRemoved {
		lists[name] = list
	}
	for name, list := range lists {
		if fmt.Sprint(list) == "[]" {
			delete(lists, name)
		}
	}
	return strings.TrimPrefix(fmt.Sprint(lists), "map")
}

// wantRestored restores a backup while the server is stopped, and checks what the restore has changed in it.
func (s *server) wantRestored(file, summary string) restoreReport {
	s.t.Helper()
	report := andonJSON[restoreReport](s, "restore", file)
	if got := report.summary(); got != summary {
		s.t.Fatalf("restoring %s gives\n%s, want\n%s", file, got, summary)
	}
	return report
}

func (s *server) storedSubscription(name string) (sub stream.Status) {
	s.t.Helper()
	s.withStore(func(st *store.Store) { sub = must(st.Subscriptions.Get(s.t.Context(), name))(s.t) })
	return sub
}

func TestARestoreUndoesNoRemoval(t *testing.T) {
	for _, isLost := range []bool{false, true} {
		t.Run(fmt.Sprint("the database is lost: ", isLost), func(t *testing.T) {
			s := startServer(t, fastConfig)
			chat := newFakeChat(t)
			secrets := plantedSecrets{}
			addWatchdog := func(name string) {
				s.andon("watchdog", "add", name, "--stream", "jobs", "--after", "a", "--expect", "b", "--within", "1d")
			}
			for _, name := range []string{"kept", "removed"} {
				s.andon("token", "create", name, "--role", "viewer")
				addWatchdog(name)
			}
			s.andon("subscription", "add", "kept", "--streams", "jobs", "--url", chat.URL)
			s.andon("subscription", "add", "removed", "--streams", "jobs", "--url", chat.URL+"/"+secrets.plant("a URL"))
			s.andon("subscription", "add", "moved", "--streams", "jobs", "--url", chat.URL+"/"+secrets.plant("moved"))
			s.andon("subscription", "add", "rotated", "--streams", "jobs", "--url", chat.URL)
			card := s.createUnassigned(secrets.plant("a title"))
			child := s.createCard("shell", "true", "--parent", card)
			s.andon("comment", child, secrets.plant("a comment"))
			s.writeFile("file", secrets.plant("an attachment"))
			s.andon("attach", child, "file")
			s.andon("backup", "board.db")

			s.andon("token", "revoke", "removed")
			s.andon("token", "create", "removed", "--role", "viewer")
			s.andon("watchdog", "rm", "removed")
			s.andon("subscription", "rm", "removed")
			s.andon("subscription", "edit", "moved", "--url", chat.URL+"/new")
			rotated := andonJSON[wire.Subscription](s, "subscription", "rotate-secret", "rotated")
			s.andon("rm-comment", child, "1")
			s.andon("rm-attachment", child, "1")
			s.andon("archive", card, child)
			s.andon("rm", card)
			s.kill()
			noError(t, os.RemoveAll(s.home.Backups()))

			changed := "updated:[moved rotated] "
			halted := ""
			if isLost {
				noError(t, os.Remove(s.home.Database()))
				changed, halted = "", "halted:[moved rotated] "
			}
			s.wantRestored("board.db", fmt.Sprintf("[attachments:[1] blocked:[%s] cards:[%s] comments:[1] "+
				"%ssubscriptions:[removed] tokens:[removed] %swatchdogs:[removed]]", child, card, halted, changed))
			if (s.storedSubscription("rotated").Secret == rotated.Secret) == isLost {
				t.Error("the signing secret is wrong")
			}
			noError(t, os.RemoveAll(s.home.Backups()))
			s.start()
			secrets.wantGone(s)
			s.waitForCard(child, task.Blocked)
			for _, kind := range []string{"token", "watchdog", "subscription"} {
				wantContains(t, s.andon(kind, "list"), "kept")
				wantNotContains(t, s.andon(kind, "list"), "removed")
			}

			if isLost {
				wantContains(t, s.andon("attention"), "andon subscription edit", "andon subscription rotate-secret")
				wantNotContains(t, s.andon("attention"), "gone for good")
				wantContains(t, s.getPage("/subscriptions/moved"), "were replaced after the backup")
				s.getPage("/subscriptions/moved/edit")
				s.wantRefused("has no address", "subscription", "resume", "moved")
				s.andon("subscription", "edit", "moved", "--url", chat.URL+"/new")
				s.andon("subscription", "resume", "moved")

				wantNotContains(t, s.andon("attention"), "subscription resume")
				wantNotContains(t, s.getPage("/attention"), "/subscriptions/rotated/resume")
				wantNotContains(t, s.getPage("/subscriptions/rotated"), "/subscriptions/rotated/resume")
				s.wantRefused("its signing secret is lost", "subscription", "resume", "rotated")
				s.andon("subscription", "rotate-secret", "rotated")
				wantContains(t, s.getPage("/attention"), "/subscriptions/rotated/resume")
				s.andon("subscription", "resume", "rotated")
			}
			wantContains(t, s.andon("subscription", "show", "moved", "--json"), chat.URL+"/new")
			s.andon("emit", "jobs", "later")
			wantContains(t, strings.Join(chat.waitForMessages(s, "moved"), ""), `"subscription":"moved"`)
		})
	}
}

// wantKnown restores a backup, and checks whether the restore claims to know of every removal since.
func (s *server) wantKnown(file string, want bool) {
	s.t.Helper()
	if got := andonJSON[restoreReport](s, "restore", file).Known; got != want {
		s.t.Errorf("after a restore of %s, removals_known is %v", file, got)
	}
}

// newFolderWithJournal returns a server that has never started, and whose folder has a copy of a journal.
func newFolderWithJournal(t *testing.T, journal string) *server {
	s := newServer(t, t.TempDir(), fastConfig)
	t.Cleanup(s.cleanUp)
	s.writeFile(".andon/"+store.JournalName, journal)
	return s
}

func TestARestoreWarnsUnlessTheJournalCoversTheBackup(t *testing.T) {
	old := startServer(t, fastConfig)
	revokeOne := func(s *server) (journal string) {
		s.andon("token", "create", "ci", "--role", "viewer")
		s.andon("token", "revoke", "ci")
		return s.readFile(".andon/" + store.JournalName)
	}
	outdated := revokeOne(old)
	revokeOne(old)
	backup := old.path("board.db")
	old.andon("backup", backup)
	complete := revokeOne(old)

	for name, journal := range map[string]string{"complete": complete, "outdated": outdated, "empty": ""} {
		t.Run("the journal is "+name, func(t *testing.T) {
			s := newFolderWithJournal(t, journal)
			s.wantKnown(backup, journal == complete)
			s.wantKnown(backup, journal == complete)
		})
	}
	t.Run("the folder has had another board", func(t *testing.T) {
		s := newFolderWithJournal(t, "")
		s.start()
		revokeOne(s)
		s.kill()
		wantContains(t, s.andon("restore", backup), "may be back")

		// From here on this folder's journal covers the board, and the old folder's does not.
		s.start()
		s.andon("backup", "later.db")
		s.kill()
		s.wantKnown("later.db", true)
		newFolderWithJournal(t, complete).wantKnown(s.path("later.db"), false)
	})
}

func TestTheJournalOfAnUpgradedBoardKnowsWhatTheReleaseRemoved(t *testing.T) {
	t.Parallel()
	b := unpackBoard(t, "testdata/format1")
	b.loadDatabase("old.db")
	must(b.db.Exec(`PRAGMA foreign_keys = ON;` + releasedRemovals))(t)
	b.upgrade()
	journal := ".andon/" + store.JournalName
	eventually(t, "the journal is written", func() bool { return fileExists(b.path(journal)) })

	report := andonJSON[restoreReport](newFolderWithJournal(t, b.readFile(journal)), "restore", b.path("old.db"))
	report.Blocked = nil
	// The journal has nothing that tells a replaced address or secret, so the restore must still warn.
	if got := report.summary(); got != "[subscriptions:[paused] tokens:[viewer]]" || report.Known {
		t.Errorf("the restore gives %s, and removals_known is %v", got, report.Known)
	}
	b.kill()
	noError(t, os.Rename(b.home.Runs(), b.path("runs"))) // No worker has to be stopped.
	b.wantKnown("old.db", true)
}

func TestUndoingARestoreRevokesNothing(t *testing.T) {
	s := startServer(t, fastConfig)
	s.createUnassigned("A card")
	s.andon("backup", "old.db")
	s.andon("token", "create", "newer", "--role", "viewer")
	s.andon("subscription", "add", "newer", "--streams", "jobs", "--url", newFakeChat(t).URL)
	s.andon("watchdog", "add", "newer", "--stream", "jobs", "--after", "a", "--expect", "b", "--within", "1d")
	s.kill()
	restored := s.wantRestored("old.db", "[]")
	s.start()
	s.createUnassigned("Another card")
	s.kill()
	s.wantRestored(restored.Replaced, "[]")
	s.start()
	for _, kind := range []string{"token", "watchdog", "subscription"} {
		wantContains(t, s.andon(kind, "list"), "newer")
	}
}

func TestARestoreBlocksTheAtMostOnceCardsThatMayHaveRun(t *testing.T) {
	s := startServer(t, fastConfig)
	done := s.runToDone("true", "--at-most-once")
	running := s.createCard("shell", "echo ran >> ~/running; "+shellWaitFor("go"), "--at-most-once")
	s.waitForLine("running")
	queued := s.createCard("shell", "echo ran >> ~/queued", "--at-most-once", "--parent", running)
	ordinary := s.createUnassigned("May run again")
	s.andon("backup", "board.db")
	s.touch("go")
	s.waitForCard(queued, task.Done, task.Completed)
	s.kill()

	wantContains(t, s.andon("restore", "board.db"), "Cards blocked", running+", "+queued)
	s.start()
	s.waitForDispatch()
	s.waitForCard(done, task.Done, task.Completed)
	s.waitForCard(running, task.Blocked, task.Completed)
	s.waitForCard(queued, task.Blocked)
	s.waitForCard(ordinary, task.Ready)
	wantContains(t, s.andon("attention"), "may have run since that backup")
	if ran := s.readFile("running") + s.readFile("queued"); ran != "ran\nran\n" {
		t.Errorf("the cards wrote %q", ran)
	}
}
