package e2e

import (
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func TestOnlyAnArchivedCardThatNothingWaitsForIsRemoved(t *testing.T) {
	s := startServer(t, fastConfig)
	parent := s.createUnassigned("Parent")
	child := s.createCard("shell", "true", "--parent", parent)
	other := s.createUnassigned("Other")
	s.wantRefused("archive it first", "rm", parent)
	s.andon("archive", parent, other)

	stale := client.Request{Method: http.MethodDelete, Path: "/tasks/" + other + "?if_version=1"}
	if _, _, err := client.Do[wire.Removal](t.Context(), s.api, stale); err == nil {
		t.Fatal("a card was removed although it had changed")
	}
	s.wantRefused("its child "+child+" is unfinished", "rm", parent, "t_00000000", other)
	s.wantRefused("has been removed", "show", other)

	// An archived child no longer waits for the parent, even once it is reopened.
	s.andon("archive", child)
	s.andon("rm", parent, other)
	s.andon("reopen", child)
	s.waitForCard(child, task.Done, task.Completed)
	wantContains(t, s.andon("stats", "--json"), `"archived": 0`)
}

func TestARemovalNamesWhatRemainsAndLosesNoUncommittedWork(t *testing.T) {
	s := startServer(t, fastConfig)
	repository := s.createRepository("shop")
	clean := s.runToDone("true", "--workspace", repository)
	dirty := s.runToDone("echo draft > draft.txt", "--workspace", repository)
	host := s.runToDone("touch file")
	s.createUnassigned("A guest", "--workspace", "dir:"+s.home.Scratch(task.ID(host)))
	s.andon("archive", clean, dirty, host)
	backup := filepath.Join(s.home.Backups(), "mine.db")
	s.andon("backup")
	s.andon("backup", backup)

	removal := andonJSON[wire.Removal](s, "rm", clean, dirty, host)
	worktrees := must(filepath.Glob(s.path(".andon/worktrees/*")))(t)
	if len(worktrees) != 1 || len(removal.Kept) != 2 || !slices.Contains(removal.Backups, backup) {
		t.Fatalf("the removal is %+v, and has left the worktrees %q", removal, worktrees)
	}
	wantContains(t, toJSON(removal.Remains()),
		worktrees[0]+": it has uncommitted changes", "works in it", "The branch andon/"+clean+" remains in")
	wantContains(t, s.git("shop", "branch"), "andon/"+clean)

	// Repeating the command removes what has become disposable.
	s.git(".", "-C", worktrees[0], "clean", "--force")
	s.andon("rm", dirty)
	if fileExists(worktrees[0]) {
		t.Error("the clean worktree was kept")
	}
}

func TestTheNextServerFinishesARemovalThatWasCutShort(t *testing.T) {
	s := startWithoutBackups(t, fastConfig)
	secrets := plantedSecrets{}
	id := s.runToDone("echo " + secrets.plant("the card") + " | tee file")
	s.andon("archive", id)
	s.kill()
	s.withStore(func(st *store.Store) {
		must(st.Tasks.Remove(t.Context(), store.Admin, store.Target{Card: task.ID(id)}))(t)
	})
	secrets.wantStored(s)

	s.start()
	eventually(t, "the folders are gone", func() bool { return !fileExists(s.home.Scratch(task.ID(id))) })
	s.andon("gc", "--dry-run") // This waits for the removal to end.
	secrets.wantGone(s)
	wantContains(t, s.readFile(".andon/"+store.JournalName), id)
}
