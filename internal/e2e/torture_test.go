package e2e

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"andon/cli/client"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// TestTorture runs real cards with random faults and flaky receivers, while it kills the server,
// keepers and workers. It judges by what its own workers and receivers have written down.
//
//	ANDON_TORTURE_KILLS=1000 ANDON_TORTURE_SEED=7 go test ./internal/e2e -run TestTorture -v -timeout 1h
func TestTorture(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it finds its victims in /proc")
	}
	requireProgram(t, "it is part of util-linux", "flock")
	kills, seed := intFromEnv(t, "ANDON_TORTURE_KILLS", 15), uint64(intFromEnv(t, "ANDON_TORTURE_SEED", 1))
	s := startServer(t, fastConfigWith("rate_limit_backoff_seconds: 0.01", "max_in_progress: 6"))
	n := &torture{server: s, cards: map[task.ID]cardPlan{}, killed: map[attempt]bool{}, events: map[int64]int{}}
	noError(t, os.Mkdir(s.path("locks"), 0o700))
	n.addSubscriptions(t, seed)
	later := s.createCard("shell", "true", "--scheduled-at", fmt.Sprint(time.Now().AddDate(0, 0, 1).Unix())) // so that one always waits

	stop, finish := context.WithCancel(context.Background())
	var users sync.WaitGroup
	for i, user := range []func(*rand.Rand) error{n.createRandomCard, n.appendEvents, n.pollWaitReasons} {
		users.Go(func() {
			for chance := rand.New(rand.NewPCG(seed, uint64(i))); stop.Err() == nil; time.Sleep(time.Duration(chance.IntN(50)) * time.Millisecond) {
				if err := user(chance); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	defer users.Wait()
	defer finish()

	chance := rand.New(rand.NewPCG(seed, 99))
	done := 0
	for ; done < kills || n.keepersKilled == 0 || n.workersKilled == 0; done++ { // a victim may have ended first
		if done > kills+100 {
			t.Fatal("no run was ever under way to be killed")
		}
		time.Sleep(time.Duration(chance.IntN(500)) * time.Millisecond)
		if victim := chance.IntN(4); victim < 2 {
			n.killRandomRun(chance, victim == 0)
		}
		s.kill()
		time.Sleep(time.Duration(chance.IntN(100)) * time.Millisecond)
		if s.start(); t.Failed() {
			return
		}
	}
	finish()
	users.Wait()

	s.andon("archive", later)
	n.waitUntilIdle()
	if n.reasonsSeen == 0 {
		t.Error("promise 4: no card ever said why it waited")
	}
	runs, unstarted := n.verifyCards()
	n.verifyDeliveries()
	must(store.Inspect(t.Context(), s.kill().home.Database()))(t)
	t.Logf("seed %d: %d kills of the server, %d of keepers and %d of workers; %d cards with %d runs, %d of them cut off before they started; %d events",
		seed, done, n.keepersKilled, n.workersKilled, len(n.cards), runs, unstarted, len(n.events))
}

func intFromEnv(t *testing.T, variable string, fallback int) int {
	return must(strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(fallback))))(t)
}

// torture is the test's own record of all that it has asked for and done.
type torture struct {
	*server
	cards     map[task.ID]cardPlan // that were acknowledged
	lastCard  task.ID
	events    map[int64]int // the number in each that was acknowledged
	receivers []*flakyReceiver
	killed    map[attempt]bool // by a kill of its keeper or its worker

	unexplained map[task.ID]int // looks in a row at which a ready card gave no reason

	keepersKilled, workersKilled, reasonsSeen int
}

type attempt struct {
	card   task.ID
	number int
}

// cardPlan is how each attempt at a card is to end. After those, it succeeds.
type cardPlan struct {
	exitCodes    []int
	failureLimit int
	comment      string
	parent       task.ID
}

func (p cardPlan) exitCodeOf(number int) int {
	if number > len(p.exitCodes) {
		return 0
	}
	return p.exitCodes[number-1]
}

// Every process of a run holds its card's lock, a daemon that it leaves behind included.
const tortureScript = `exec 9>>~/locks/$ANDON_TASK
flock -n 9 || echo "$ANDON_TASK $ANDON_ATTEMPT overlap" >> ~/ledger
echo "$ANDON_TASK $ANDON_ATTEMPT start $ANDON_RUN_MARKER $PPID" >> ~/ledger
%s
sleep 0.%02d
code=$(echo "%s" | cut -s -d, -f "$ANDON_ATTEMPT")
echo "$ANDON_TASK $ANDON_ATTEMPT end" >> ~/ledger
exit ${code:-0}`

var sideEffects = []string{"", "", "", "setsid sleep 600 &", "(trap '' TERM; sleep 600) &", "andon worker comment --body 'half way'"}

func (n *torture) createRandomCard(chance *rand.Rand) error {
	ctx := context.Background()
	if stats, err := client.Get[wire.Stats](ctx, n.api, "/stats"); err != nil || stats.ByStatus[task.Ready] > 12 {
		return err
	}
	p, exits := cardPlan{failureLimit: 1 + chance.IntN(4), comment: fmt.Sprint("note ", chance.Int())}, ""
	for range chance.IntN(4) {
		p.exitCodes = append(p.exitCodes, []int{1, 1, 75, 0}[chance.IntN(4)])
		exits += fmt.Sprint(p.exitCodeOf(len(p.exitCodes)), ",")
	}
	request := map[string]any{
		"title": "Tortured", "assignee": "shell", "max_retries": p.failureLimit,
		"body": fmt.Sprintf(tortureScript, sideEffects[chance.IntN(len(sideEffects))], chance.IntN(40), exits),
	}
	if n.lastCard != "" && chance.IntN(8) == 0 {
		p.parent, request["parents"] = n.lastCard, []task.ID{n.lastCard}
	}
	card, err := client.Post[wire.Task](ctx, n.api, "/tasks", request)
	if err == nil {
		_, err = client.Post[wire.Task](ctx, n.api, "/tasks/"+string(card.ID)+"/comments", map[string]string{"body": p.comment})
	}
	n.cards[card.ID], n.lastCard = p, card.ID
	return err
}

// A card that gives no reason is about to start. It is not, if it still gives none after this many looks.
const maxUnexplainedPolls = 200

// pollWaitReasons checks that whatever does not start says why, and until when if that is a time.
func (n *torture) pollWaitReasons(*rand.Rand) error {
	page, err := client.Get[wire.Page[wire.Task]](context.Background(), n.api, "/tasks?status=ready")
	silent := map[task.ID]int{}
	for _, card := range page.Items {
		if w := card.Waiting; w == nil {
			silent[card.ID] = n.unexplained[card.ID] + 1
		} else if w.Detail == "" || ((w.Reason == task.WaitBackoff || w.Reason == task.WaitScheduled) && w.Until == nil) {
			return fmt.Errorf("promise 4: %s waits, and says only %+v", card.ID, *w)
		} else {
			n.reasonsSeen++
		}
		if silent[card.ID] > maxUnexplainedPolls {
			return fmt.Errorf("promise 4: %s does not start, and does not say why", card.ID)
		}
	}
	n.unexplained = silent
	return err
}

// readLedger reads what the workers have written: for each attempt, the words of its lines.
func (n *torture) readLedger() (lines map[attempt][]string, order []attempt) {
	data, _ := os.ReadFile(n.path("ledger"))
	lines = map[attempt][]string{}
	for line := range strings.Lines(string(data)) {
		if words := strings.Fields(line); strings.HasSuffix(line, "\n") {
			a := attempt{task.ID(words[0]), must(strconv.Atoi(words[1]))(n.t)}
			lines[a], order = append(lines[a], words[2:]...), append(order, a)
		}
	}
	return lines, order
}

// killRandomRun kills the keeper or the worker of a run that is under way.
func (n *torture) killRandomRun(chance *rand.Rand, keeper bool) {
	lines, order := n.readLedger()
	live := slices.DeleteFunc(order[max(0, len(order)-12):], func(a attempt) bool { return len(lines[a]) != 3 })
	if len(live) == 0 {
		return
	}
	a := live[chance.IntN(len(live))]
	if marker := lines[a][1]; !keeper {
		n.killed[a] = true
		noError(n.t, proc.EndMarked(context.Background(), "ANDON_RUN_MARKER="+marker, 0))
		n.workersKilled++
		return
	}
	// The handle is taken first, so that a pid which has been reused since gets no signal.
	process := must(os.FindProcess(must(strconv.Atoi(lines[a][2]))(n.t)))(n.t)
	if command, _ := os.ReadFile("/proc/" + lines[a][2] + "/cmdline"); bytes.Contains(command, []byte(a.card)) && process.Kill() == nil {
		n.killed[a] = true
		n.keepersKilled++
	}
}

func (n *torture) waitUntilIdle() {
	eventually(n.t, "no card is ready or running (promise 3)", func() bool {
		d := must(client.Get[wire.Diagnostics](context.Background(), n.api, "/diagnostics"))(n.t)
		return d.Counts[task.Ready]+d.Counts[task.Running]+d.Dispatcher.Running == 0
	})
}
