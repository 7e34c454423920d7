package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/cli/client"
	"andon/internal/config"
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
	dirty := s.runToDone("echo $ANDON_RUN_TOKEN > draft.txt", "--workspace", repository)
	host := s.runToDone("touch file")
	s.createUnassigned("A guest", "--workspace", "dir:"+s.home.Scratch(task.ID(host)))
	s.andon("archive", clean, dirty, host)
	backup := filepath.Join(s.home.Backups(), "mine.db")
	s.andon("backup")
	s.andon("backup", backup)

	removal := andonJSON[wire.Removal](s, "rm", clean, dirty, host)
	worktrees := must(filepath.Glob(s.path(".andon/worktrees/*[0-9a-f]")))(t)
	if len(worktrees) != 1 || len(removal.Kept) != 2 || !slices.Contains(removal.Backups, backup) {
		t.Fatalf("the removal is %+v, and has left the worktrees %q", removal, worktrees)
	}
	wantContains(t, toJSON(removal.Remains()),
		worktrees[0]+": it has uncommitted changes", "works in it", "The branch andon/"+clean+" remains in")
	wantContains(t, s.git("shop", "branch"), "andon/"+clean)

	// Repeating the command removes what has become disposable.
	s.git(".", "-C", worktrees[0], "clean", "--force")
	s.andon("rm", dirty)
	if fileExists(worktrees[0]) || fileExists(worktrees[0]+".json") {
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

func TestARemovalLeavesTheHaltOfAnotherProfileAlone(t *testing.T) {
	s := startServer(t, fastConfig+"  first: {command: [sh, '{body_file}']}\n  other: {command: [sh, '{body_file}']}\n")
	const script = `echo "error: no key"; exit 78`
	id := s.createCard("first", script)
	s.createCard("other", script)
	s.waitForProfile("first", task.Halted)
	s.waitForProfile("other", task.Halted)
	s.andon("archive", id)
	s.andon("rm", id)
	for _, list := range []struct {
		args []string
		want int
	}{{[]string{"attention"}, 1}, {[]string{"events", "--stream", "system"}, 2}} {
		if out := s.andon(list.args...); strings.Count(out, "no key") != list.want {
			t.Errorf("%s must quote the error %d times:\n%s", list.args[0], list.want, out)
		}
	}
}

func TestACardThatARestoreHasDroppedCanBeRemoved(t *testing.T) {
	s := startServer(t, fastConfig)
	secrets := plantedSecrets{}
	s.andon("backup", "board.db")
	withFolders := s.runToDone("echo " + secrets.plant("its files") + " | tee file")
	s.kill()
	s.andon("restore", "board.db")
	noError(t, os.RemoveAll(s.home.Backups()))
	s.start()
	secrets.wantStored(s)
	s.andon("rm", withFolders)
	secrets.wantGone(s)

	inBackup := s.createUnassigned("Never ran")
	s.kill()
	replaced := s.wantRestored("board.db", "[]").Replaced
	s.start()
	wantContains(t, s.andon("rm", inBackup), "Removed "+inBackup, replaced+" still has it")
	wantContains(t, s.andon("events", "--stream", "board", "--kinds", "removed"), inBackup)

	s.writeFile(".andon/backups/damaged.db", "This is no database.")
	s.writeFile(".andon/"+config.ScratchFolder+"/notes", "A person's own file")
	s.wantRefused("there is no card", "rm", "t_00000000")
	s.wantRefused("there is no card", "rm", "notes")
	s.kill()
	s.wantRestored(replaced, "[cards:["+inBackup+"]]")
}

func TestRemovingAnArtifactNamesTheWorkspaceThatHasItsOriginal(t *testing.T) {
	s := startServer(t, fastConfig)
	repository := s.createRepository("shop")
	for _, flags := range [][]string{nil, {"--workspace", repository}} {
		id := s.runToDone("echo x > out.txt; andon worker complete --summary ok --artifact out.txt", flags...)
		artifact := fmt.Sprint(s.showCard(id).Attachments[0].ID)
		kept := andonJSON[wire.Removal](s, "rm-attachment", id, artifact).Kept
		if len(kept) != 1 || !fileExists(filepath.Join(kept[0].Path, "out.txt")) {
			t.Errorf("with the flags %q, the removal has kept %+v", flags, kept)
		}
		s.writeFile("own.txt", "x")
		own := fmt.Sprint(andonJSON[wire.Attachment](s, "attach", id, "own.txt").ID)
		wantNotContains(t, s.andon("rm-attachment", id, own), "workspace")
	}
}
