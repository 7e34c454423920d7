package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"andon/internal/task"
)

// deleteRunFolders removes runs/ in one step, so that a keeper cannot put a file back half way through.
func (s *server) deleteRunFolders() {
	s.t.Helper()
	trash := filepath.Join(s.t.TempDir(), "runs")
	noError(s.t, os.Rename(s.home.Runs(), trash))
	eventually(s.t, "the folders are deleted", func() bool { return os.RemoveAll(trash) == nil })
}

func TestAWorkerSucceedsOnceAlthoughTheRunFoldersAreDeleted(t *testing.T) {
	for name, disturb := range map[string]func(*server){
		"while it works": func(s *server) {
			s.deleteRunFolders()
			s.touch("go")
		},
		"and the server restarts": func(s *server) {
			s.kill()
			s.deleteRunFolders()
			s.start()
			s.touch("go")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := startServer(t, fastConfig+`  checked: {command: ["{body_file}"], check: ["{body_file}", check]}`)
			start := "echo before; echo > ~/$ANDON_TASK; " + shellWaitFor("go")
			ids := []string{
				s.createCard("shell", start+"echo after"),
				s.createCard("checked", `[ "$1" != check ] || exec grep -q "A card" "$ANDON_CONTEXT_FILE"; `+
					start+"andon worker complete --summary after"),
			}
			for _, id := range ids {
				s.waitForLine(id)
			}
			disturb(s)
			for _, id := range ids {
				wantContains(t, *s.waitForCard(id, task.Done, task.Completed).LatestSummary, "after")
			}
		})
	}
}

func TestAResultOutlivesItsRunFolderWhileTheServerIsDown(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo $PPID > ~/keeper; "+shellWaitFor("go"))
	keeper := s.waitForPID("keeper")
	s.kill()
	s.touch("go")
	eventually(t, "the keeper has ended", func() bool { return !processAlive(keeper) })
	s.deleteRunFolders()
	s.start()
	s.waitForCard(id, task.Done, task.Completed)
}

func TestAWorkerCanBeStoppedAfterItsRunFolderIsDeleted(t *testing.T) {
	s := startServer(t, fastConfigWith("heartbeat_timeout_seconds: 1"))
	id := s.createCard("shell", "echo $$ > ~/worker; while :; do echo working; sleep 0.05; done")
	worker := s.waitForPID("worker")
	eventually(t, "it has a log", func() bool { return s.andon("log", id) != "" })
	s.deleteRunFolders()
	s.andon("block", id, "enough")
	s.waitForCard(id, task.Blocked, task.Reclaimed)
	if processAlive(worker) {
		t.Error("the worker is still there")
	}
	wantContains(t, s.andon("log", id), "the log up to here was deleted")
}

func TestAClosedRunKeepsOnlyWhatHasContent(t *testing.T) {
	s := startServer(t, fastConfig)
	// The first work is followed by a backup, and a run that is open during one keeps its exit record.
	s.runToDone("true")
	s.andon("backup")
	noError(t, os.Remove(filepath.Join(string(s.home), "backup.started")))

	for _, c := range []struct {
		profile, script string
		flags, want     []string
	}{
		{"shell", "true", nil, []string{"context.md"}},
		{"agent", "echo hi; andon worker complete --summary ok", nil, []string{"context.md", "log"}},
		{"shell", "touch result", nil, []string{"context.md", "result"}},
		// The log of a run in a worktree has its checkout.
		{"shell", "true", []string{"--workspace", s.createRepository("shop")}, []string{"context.md", "log"}},
	} {
		id := s.createCard(c.profile, c.script, c.flags...)
		s.waitForCard(id, task.Done, task.Completed)
		eventually(t, c.script+" has left only "+toJSON(c.want), func() bool {
			var left []string
			for _, folder := range []string{"runs/" + id + "-*", "workspaces/" + id, "spares"} {
				paths := must(filepath.Glob(filepath.Join(string(s.home), folder, "*")))(t)
				for _, path := range paths {
					left = append(left, filepath.Base(path))
				}
			}
			return slices.Equal(left, c.want)
		})
		if _, err := os.Stat(s.home.Scratch(task.ID(id))); (err == nil) != slices.Contains(c.want, "result") {
			t.Errorf("after %q, its scratch folder gives %v", c.script, err)
		}
		if c.flags != nil && s.andon("diff", id) != "" {
			t.Error("a run that changed nothing has a diff")
		}
	}
}

func TestACardCanWorkInAnotherCardsEmptyScratchFolderUntilItIsCollected(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	borrow := func(owner string) string {
		return s.createCard("shell", "true", "--workspace", "dir:"+s.home.Scratch(task.ID(owner)))
	}
	s.waitForCard(borrow(s.runToDone("true")), task.Done, task.Completed)

	collected := s.runToDone("touch input")
	s.andon("gc", "--older-than", "0")
	s.waitForCard(borrow(collected), task.Blocked, task.SpawnFailed)
}
