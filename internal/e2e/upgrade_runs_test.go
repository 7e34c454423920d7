package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// releasedKeeper plays the keeper of a run that the release launched. It spells out the release's file names and
// bytes instead of using package rundir, so that a change to that package cannot change both sides at once.
type releasedKeeper struct {
	board *releasedBoard
	// folder is the run's folder, from HOME.
	folder string
	lock   *os.File
	orders *os.File
}

// releasedSpec is the part of spec.json that the tests need.
type releasedSpec struct {
	Env       []string `json:"env"`
	Workspace string   `json:"workspace"`
}

func (b *releasedBoard) startKeepers() {
	b.keepers = map[string]*releasedKeeper{}
	for _, title := range selectTexts(b.t, b.db, "SELECT title FROM tasks WHERE open_run != 0") {
		k := &releasedKeeper{board: b, folder: b.runFolder(b.id(title))}
		k.lock = must(os.Open(b.path(k.folder + "/lock")))(b.t)
		noError(b.t, syscall.Flock(int(k.lock.Fd()), syscall.LOCK_EX))
		noError(b.t, syscall.Mkfifo(b.path(k.folder+"/orders"), 0o600))
		k.orders = must(os.OpenFile(b.path(k.folder+"/orders"), os.O_RDWR, 0))(b.t)
		b.t.Cleanup(k.end)
		b.keepers[title] = k
	}
}

// runFolder returns the folder of a card's latest run, from HOME.
func (b *releasedBoard) runFolder(card string) string {
	b.t.Helper()
	run := selectTexts(b.t, b.db, "SELECT max(id) FROM runs WHERE task_id = ?", card)[0]
	return ".andon/runs/" + card + "-" + run
}

// end frees the lock, as the death of a keeper does. Calling it again is harmless.
func (k *releasedKeeper) end() {
	_ = k.orders.Close()
	_ = k.lock.Close()
}

// exit writes an exit record that the real keeper wrote for a clean exit, and ends.
func (k *releasedKeeper) exit() {
	b := k.board
	b.writeFile(k.folder+"/exit.json", b.readFile(b.keepers["Ends well"].folder+"/exit.json"))
	k.end()
}

func (k *releasedKeeper) spec() releasedSpec {
	var spec releasedSpec
	noError(k.board.t, json.Unmarshal([]byte(k.board.readFile(k.folder+"/spec.json")), &spec))
	return spec
}

func (k *releasedKeeper) wantOrder(want byte) {
	t := k.board.t
	t.Helper()
	order := make(chan byte, 1)
	go func() {
		var one [1]byte
		_, _ = k.orders.Read(one[:]) // After an error the byte is 0, which is no order.
		order <- one[0]
	}()
	select {
	case got := <-order:
		if got != want {
			t.Fatalf("the keeper got the order %q, want %q", got, want)
		}
	case <-time.After(waitTimeout):
		t.Fatalf("the keeper never got the order %q", want)
	}
}

// worker runs `andon worker` with the environment that the release gave the run.
func (k *releasedKeeper) worker(args ...string) {
	b := k.board
	b.t.Helper()
	cmd := b.command(append([]string{"worker"}, args...)...)
	cmd.Env = k.spec().Env
	cmd.Env = append(cmd.Env, "HOME="+b.dir, "ANDON_URL="+b.url())
	runCommand(b.t, cmd)
}

func TestUpgradeClosesRunsThatEndedWhileTheServerWasDown(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		for title, keeper := range b.keepers {
			if strings.HasPrefix(title, "Ends ") {
				keeper.end()
			}
		}
		b.upgrade()
		eventually(t, "the runs are closed", func() bool {
			return len(selectTexts(t, b.db, "SELECT id FROM tasks WHERE title LIKE 'Ends %' AND open_run != 0")) == 0
		})
		b.wantAnswers("closed.jsonl")
		b.wantCountsRight()

		// The API shows few of these counts, so a mix-up of their columns shows only in which of them has grown.
		b.wantRows(`SELECT concat_ws(' ', attempts, failures, lost_runs, rate_limits) FROM tasks
			WHERE title = 'Ends rate limited'`, "8 1 2 5")
		// The agent named a reset time, so its profile is held for days instead of minutes.
		b.wantRows(`SELECT profile FROM guards WHERE profile = 'limited' AND held_until > since + 86400000`, "limited")

		b.andon("resume")
		b.waitForDispatch()
		b.waitForCard(b.id("Ends well"), "done", "completed")
		b.waitForCard(b.id("Ends with an error"), "blocked", "crashed")
	})
}

func TestUpgradeAdoptsALiveKeeper(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		id := b.id("Still working")
		keeper := b.keepers["Still working"]
		workspace := keeper.spec().Workspace
		// The recording has no repository, so the card is given one in which the run has its worktree.
		shop := b.createRepository("shop")
		b.git("shop", "worktree", "add", "-b", "andon/"+id, workspace)
		noError(t, os.WriteFile(workspace+"/result.txt", []byte("12 rows\n"), 0o600))
		b.upgrade()
		b.andon("edit", id, "--workspace", shop)
		b.andon("resume")

		keeper.worker("complete", "--summary", "Signed in with not-a-real-password", "--artifact", "result.txt")
		keeper.wantOrder('v')
		must(os.Stat(b.path(keeper.folder + "/verdict.completed")))(t)
		keeper.exit()

		b.waitForCard(id, "done", "completed")
		shown := b.andon("show", id, "--json")
		wantContains(t, shown, "Signed in with", "result.txt")
		wantNotContains(t, shown, "not-a-real-password")
		wantContains(t, b.andon("log", id), "working")
		wantContains(t, b.git("shop", "show", "andon/"+id+":result.txt"), "12 rows")
	})
}

func TestUpgradePassesOrdersToLiveKeepers(t *testing.T) {
	forEachFormat(t, func(_ *testing.T, b *releasedBoard) {
		b.upgrade()
		finished := b.keepers["Has given its verdict"]
		finished.wantOrder('v')
		finished.exit()
		b.waitForCard(b.id("Has given its verdict"), "done", "completed")

		working := b.keepers["Still working"]
		b.andon("reclaim", b.id("Still working"))
		working.wantOrder('s')
		working.exit()
		b.waitForCard(b.id("Still working"), "ready", "reclaimed")
	})
}

func TestUpgradeRunsTheStopCommandOfALostKeeper(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		id := b.id("Still working")
		keeper := b.keepers["Still working"]
		workspace := keeper.spec().Workspace
		noError(t, os.MkdirAll(workspace, 0o700))
		keeper.end()
		b.upgrade()
		b.waitForCard(id, "ready", "interrupted")
		wantContains(t, string(must(os.ReadFile(workspace+"/stopped"))(t)), id)
	})
}

// Some keys are read only by a keeper, so adopting a run cannot show that they still have their names.
func TestUpgradeKeepsTheKeysOfRunFiles(t *testing.T) {
	forEachFormat(t, func(t *testing.T, b *releasedBoard) {
		b.upgrade()
		b.andon("resume")
		// A run keeps its exit record if a backup is taken while it is open.
		id := b.runToDone(`cp "$(dirname "$ANDON_CONTEXT_FILE")/spec.json" ~/spec.json
			env -u ANDON_RUN_TOKEN andon backup ~/backup.db`)
		released := b.keepers["Ends well"].folder
		for old, current := range map[string]string{
			released + "/spec.json": "spec.json",
			released + "/exit.json": b.runFolder(id) + "/exit.json",
		} {
			var keys map[string]json.RawMessage
			noError(t, json.Unmarshal([]byte(b.readFile(old)), &keys))
			for key := range keys {
				wantContains(t, b.readFile(current), fmt.Sprintf("%q:", key))
			}
		}
	})
}
