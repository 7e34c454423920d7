package e2e

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func TestANewFolderIsPrivateAndHasOneServer(t *testing.T) {
	s := startServer(t, "")
	modes := map[string]os.FileMode{string(s.home): 0o700, s.home.TokenFile(): 0o600, s.home.ConfigFile(): 0o600}
	for path, want := range modes {
		if got := must(os.Stat(path))(t).Mode().Perm(); got != want {
			t.Errorf("%s has mode %o, want %o", path, got, want)
		}
	}
	s.wantRefused("another server", "serve", "--addr", "127.0.0.1:0")
	s.waitForDispatch()
}

func TestABadDatabaseIsRefusedAndLeftAsItIs(t *testing.T) {
	s := startServer(t, fastConfig)
	s.waitForDispatch()
	s.stopWith(syscall.SIGTERM)
	for words, content := range map[string]string{"is empty": "", "is damaged": strings.Repeat("overwritten ", 999)} {
		noError(t, os.WriteFile(s.home.Database(), []byte(content), 0o600))
		s.wantRefused(words, "serve", "--addr", "127.0.0.1:0")
		if string(must(os.ReadFile(s.home.Database()))(t)) != content {
			t.Errorf("a database that %s was changed", words)
		}
	}
	noError(t, os.Remove(s.home.Database()))
	s.wantRefused("is missing", "serve", "--addr", "127.0.0.1:0")

	// The refusal tells the user to remove this file in order to start a new board.
	noError(t, os.Remove(s.home.TokenFile()))
	s.start()
	s.waitForDispatch()
}

func TestAReloadAppliesAValidConfigAndRejectsAnInvalidOne(t *testing.T) {
	s := startServer(t, fastConfig)
	s.writeConfig(fastConfig + "  broken: {comand: [x]}\n")
	s.wantRefused(`line 9: unknown key "profiles.broken.comand"`, "reload")
	s.waitForDispatch()

	waiting := string(andonJSON[wire.Task](s, "create", "Nobody's", "--body", "true").ID)
	s.writeConfig(fastConfigWith("default_assignee: shell"))
	noError(t, s.cmd.Process.Signal(syscall.SIGHUP))
	s.waitForCard(waiting, task.Done, task.Completed)
}

func TestEveryAcknowledgedWriteSurvivesKillsAndNoneHappensTwice(t *testing.T) {
	s := startServer(t, fastConfig)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var writers sync.WaitGroup
	var mu sync.Mutex
	acknowledged := map[task.ID]string{}
	count := func() int {
		mu.Lock()
		defer mu.Unlock()
		return len(acknowledged)
	}
	for w := range 50 {
		writers.Go(func() {
			for n := 0; ctx.Err() == nil && n < 2000; n++ {
				title := fmt.Sprint(w, "/", n)
				card, err := client.Post[wire.Task](t.Context(), s.api, "/tasks", map[string]string{"title": title})
				if err != nil {
					t.Error(err)
					return
				}
				mu.Lock()
				acknowledged[card.ID] = title
				mu.Unlock()
			}
		})
	}
	for range 8 {
		target := count() + 50
		eventually(t, "more writes are acknowledged", func() bool { return count() >= target })
		s.kill()
		s.start()
	}
	stop()
	writers.Wait()

	stored := andonJSON[[]wire.Task](s, "list")
	for _, card := range stored {
		if acknowledged[card.ID] != card.Title {
			t.Fatalf("%s (%s) was made twice", card.ID, card.Title)
		}
	}
	if len(stored) != len(acknowledged) {
		t.Errorf("%d cards were acknowledged, and %d are there", len(acknowledged), len(stored))
	}
	s.kill()
	must(store.Inspect(t.Context(), s.home.Database()))(t)
}

func TestTheBackupThatIsAdvisedAfterAFirstDayLossHasTheWork(t *testing.T) {
	s := startServer(t, fastConfig)
	wantContains(t, s.andon("backup"), "an empty board")
	id := s.runToDone("true")
	wantContains(t, s.andon("backup"), " old, ", " KiB, 1 card)")
	s.kill()
	noError(t, os.Remove(s.home.Database()))

	refusal, _ := s.command("serve", "--addr", "127.0.0.1:0").CombinedOutput()
	wantContains(t, string(refusal), " old, ", " KiB, 1 card)")
	_, advised, _ := strings.Cut(string(refusal), "`andon restore ")
	advised, _, _ = strings.Cut(advised, "`")
	s.andon("restore", advised)
	s.start()
	s.showCard(id)
}
