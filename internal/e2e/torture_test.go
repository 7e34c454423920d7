package e2e

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// TestTorture runs real cards with random faults and flaky receivers, while it kills and pauses the server and
// keepers, kills workers and deletes run folders. It then checks the README's eight promises against the records that
// its own workers and receivers kept, and against the repository that its coding cards land in.
//
//	ANDON_TORTURE_KILLS=1000 ANDON_TORTURE_SEED=7 go test ./internal/e2e -run TestTorture -v -timeout 1h
func TestTorture(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it finds its victims in /proc")
	}
	requireProgram(t, "it is part of util-linux", "flock")
	requireProgram(t, "install Perl", "perl")
	kills := intFromEnv(t, "ANDON_TORTURE_KILLS", 15)
	seed := uint64(intFromEnv(t, "ANDON_TORTURE_SEED", 1))
	s := startHookServer(t, fastConfig)
	tt := &torture{
		server:          s,
		cards:           map[task.ID]cardPlan{},
		killed:          map[attempt]bool{},
		events:          map[int64]int{},
		stuckRunsKilled: map[string]bool{},
	}
	s.writeConfig(fastConfigWith("rate_limit_backoff_seconds: 0.01", "max_in_progress: 8") +
		`  script: {command: ["{body_file}"], completion: exit, shared_breaker: false, max_in_progress: 6}` +
		tt.addRepository() + forgeHook + tortureTrigger + tortureSchedule)
	s.andon("reload")
	noError(t, os.Mkdir(s.path("locks"), 0o700))
	tt.addSubscriptions(t, seed)
	// This card waits throughout the test, so that there is always a wait reason to check.
	tomorrow := time.Now().AddDate(0, 0, 1)
	later := s.createCard("shell", "true", "--scheduled-at", fmt.Sprint(tomorrow.Unix()))

	usersCtx, stopUsers := context.WithCancel(context.Background())
	var users sync.WaitGroup
	for i, user := range []func(*rand.Rand) error{
		tt.createRandomCard, tt.appendEvents, tt.pollWaitReasons, tt.killStuckRuns,
		tt.codeAndReview, tt.killCodingKeeper, tt.sendWebhook,
	} {
		users.Go(func() {
			rng := rand.New(rand.NewPCG(seed, uint64(i)))
			for usersCtx.Err() == nil {
				if err := user(rng); err != nil {
					t.Error(err)
					return
				}
				time.Sleep(time.Duration(rng.IntN(50)) * time.Millisecond)
			}
		})
	}
	defer users.Wait()
	defer stopUsers()

	rng := rand.New(rand.NewPCG(seed, 99))
	// A victim may exit before it is killed, so the loop continues until each kind has been hit.
	serverKills := 0
	for ; serverKills < kills || !tt.hasHitEveryKindOfVictim(); serverKills++ {
		if serverKills > kills+100 {
			t.Fatal("no run was ever under way to be killed")
		}
		// On a busy machine a card's work takes longer to commit than a server lives, so the extra servers live longer.
		extra := max(0, serverKills-kills)
		time.Sleep(time.Duration(rng.IntN(500)+200*extra) * time.Millisecond)
		if serverKills%killsPerOutage == killsPerOutage/5 {
			tt.longOutage()
			continue
		}
		tt.disturb(rng)
		s.kill()
		time.Sleep(time.Duration(rng.IntN(100)) * time.Millisecond)
		s.start()
		if t.Failed() {
			return
		}
	}
	stopUsers()
	users.Wait()

	s.andon("archive", later)
	s.waitForLine("ticks")
	s.andon("schedules", "pause", "tick")
	tt.verifyTriggers()
	landingOutcomes := tt.verifyLandings()
	tt.waitUntilIdle()
	if tt.reasonsSeen == 0 {
		t.Error("promise 4: no card ever said why it waited")
	}
	runs, unstarted := tt.verifyCards()
	scheduled, skipped := tt.verifySchedule()
	tt.verifyDeliveries()
	s.kill()
	must(store.Inspect(t.Context(), s.home.Database()))(t)
	t.Logf("%d notices got one all-clear each", tt.verifyAllClears())
	t.Logf("seed %d: %d kills of the server, %d of keepers and %d of workers; "+
		"%d pauses of the server and %d of keepers; %d run folders deleted; %d stuck runs killed; "+
		"%d cards with %d runs, %d of them cut off before they started; %d events",
		seed, serverKills, tt.keepersKilled, tt.workersKilled,
		tt.serverPauses, tt.keeperPauses, tt.foldersDeleted, len(tt.stuckRunsKilled),
		len(tt.cards), runs, unstarted, len(tt.events))
	t.Logf("%d coding cards landed, through %d kills of their keepers while landing and %d at work; landings ended %v",
		len(tt.landings.cards), tt.landings.landingsKilled.Load(), tt.landings.workKilled.Load(), landingOutcomes)
	t.Logf("%d webhooks got one card each, and %d attempts got no answer", tt.issues, tt.unansweredWebhooks)
	t.Logf("%d due times got one card each, and %d were recorded as skipped or missed", scheduled, skipped)
}

func (tt *torture) hasHitEveryKindOfVictim() bool {
	return tt.keepersKilled > 0 && tt.workersKilled > 0 && tt.landings.landingsKilled.Load() > 0
}

// Once in this many kills, the server stays down for longer than any card may run.
const killsPerOutage = 50

func intFromEnv(t *testing.T, variable string, fallback int) int {
	return must(strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(fallback))))(t)
}

// torture records everything that the torture test has requested and done.
type torture struct {
	*server
	receivers []*flakyReceiver
	landings  landings

	// cards holds the plan of each card that the server acknowledged, and lastCard is the newest of them.
	cards    map[task.ID]cardPlan
	lastCard task.ID

	// events maps the id of each acknowledged event to the number in its payload.
	events map[int64]int

	// issues counts the webhooks that were acknowledged, and unansweredWebhooks the attempts that got no answer.
	issues, unansweredWebhooks int
	// killed holds the attempts whose keeper or worker the test killed.
	killed map[attempt]bool

	// unexplained counts, for each ready card, the polls in a row in which it gave no reason for waiting.
	unexplained map[task.ID]int

	keepersKilled, workersKilled, reasonsSeen  int
	serverPauses, keeperPauses, foldersDeleted int

	// stuckRunsKilled holds a key for each stuck run whose button was pressed.
	stuckRunsKilled map[string]bool
}

// attempt identifies a run by its card and its attempt number.
type attempt struct {
	card   task.ID
	number int
}

// readLedger returns the words that each attempt wrote after its card and number, and the attempt of each line in
// order.
func (tt *torture) readLedger() (lines map[attempt][]string, order []attempt) {
	data, _ := os.ReadFile(tt.path("ledger"))
	lines = map[attempt][]string{}
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") {
			continue // A worker is still writing this line.
		}
		words := strings.Fields(line)
		a := attempt{task.ID(words[0]), must(strconv.Atoi(words[1]))(tt.t)}
		lines[a] = append(lines[a], words[2:]...)
		order = append(order, a)
	}
	return lines, order
}

func (tt *torture) waitUntilIdle() {
	eventually(tt.t, "no card is ready or running (promise 3)", func() bool {
		noError(tt.t, tt.killStuckRuns(nil))
		d := must(client.Get[wire.Diagnostics](context.Background(), tt.api, "/diagnostics"))(tt.t)
		return d.Counts[task.Ready]+d.Counts[task.Running]+d.Dispatcher.Running == 0
	})
}
