package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// cardPlan says how a card was created, and how each of its attempts exits. Attempts beyond exitCodes succeed.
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

// tortureScript is the body of every card. It appends its start and its end to the file ~/ledger. Every process of a
// run inherits the card's lock, even a daemon that is left behind, so a lock that is taken means that two runs overlap.
const tortureScript = `exec 9>>~/locks/$ANDON_TASK
flock -n 9 || echo "$ANDON_TASK $ANDON_ATTEMPT overlap" >> ~/ledger
echo "$ANDON_TASK $ANDON_ATTEMPT start $ANDON_RUN_MARKER $PPID" >> ~/ledger
%s
sleep 0.%02d
code=$(echo "%s" | cut -s -d, -f "$ANDON_ATTEMPT")
echo "$ANDON_TASK $ANDON_ATTEMPT end" >> ~/ledger
exit ${code:-0}`

// tortureMaxRuntime is far longer than any card's own work, so a run that times out was blamed for Andon's delays.
const tortureMaxRuntime = 10 * time.Second

// sideEffects holds the commands from which each card gets one. A third of the cards get none.
var sideEffects = []string{
	"", "", "",
	"setsid sleep 600 &",
	"(trap '' TERM; sleep 600) &",
	`perl -e '$0 = "x"; sleep 120' 100>&- &`,      // Only its session gives this away.
	`setsid --fork perl -e '$0 = "x"; sleep 120'`, // Only the lock that it inherits gives this away.
	"andon worker comment --body 'half way'",
	"sleep 0.1; andon worker comment --body 'half way'; sleep 0.3",
}

// createRandomCard creates a card with a random plan and comments on it, unless the queue is long already.
func (tt *torture) createRandomCard(rng *rand.Rand) error {
	ctx := context.Background()
	stats, err := client.Get[wire.Stats](ctx, tt.api, "/stats")
	if err != nil {
		return err
	}
	if stats.ByStatus[task.Ready] > 12 {
		return nil
	}
	p := cardPlan{failureLimit: 1 + rng.IntN(4), comment: fmt.Sprint("note ", rng.Int())}
	exits := ""
	for range rng.IntN(4) {
		p.exitCodes = append(p.exitCodes, []int{1, 1, 75, 0}[rng.IntN(4)])
		exits += fmt.Sprint(p.exitCodeOf(len(p.exitCodes)), ",")
	}
	request := map[string]any{
		"title": "Tortured", "assignee": "script", "max_retries": p.failureLimit,
		"max_runtime_seconds": tortureMaxRuntime.Seconds(),
		"body":                fmt.Sprintf(tortureScript, sideEffects[rng.IntN(len(sideEffects))], rng.IntN(40), exits),
	}
	if tt.lastCard != "" && rng.IntN(8) == 0 {
		p.parent = tt.lastCard
		request["parents"] = []task.ID{tt.lastCard}
	}
	card, err := client.Post[wire.Task](ctx, tt.api, "/tasks", request)
	if err != nil {
		return err
	}
	tt.cards[card.ID] = p
	tt.lastCard = card.ID
	comment := map[string]string{"body": p.comment}
	_, err = client.Post[wire.Task](ctx, tt.api, "/tasks/"+string(card.ID)+"/comments", comment)
	return err
}

// A ready card that gives no reason for waiting should be about to start. It counts as stuck after this many polls.
const maxUnexplainedPolls = 200

// pollWaitReasons checks that each ready card that does not start says why, and until when if it waits for a time.
func (tt *torture) pollWaitReasons(*rand.Rand) error {
	page, err := client.Get[wire.Page[wire.Task]](context.Background(), tt.api, "/tasks?status=ready")
	if err != nil {
		return err
	}
	unexplained := map[task.ID]int{}
	for _, card := range page.Items {
		w := card.Waiting
		if w == nil {
			unexplained[card.ID] = tt.unexplained[card.ID] + 1
			if unexplained[card.ID] > maxUnexplainedPolls {
				return fmt.Errorf("promise 4: %s does not start, and does not say why", card.ID)
			}
			continue
		}
		waitsForTime := w.Reason == task.WaitBackoff || w.Reason == task.WaitScheduled
		if w.Detail == "" || (waitsForTime && w.Until == nil) {
			return fmt.Errorf("promise 4: %s waits, and says only %+v", card.ID, *w)
		}
		tt.reasonsSeen++
	}
	tt.unexplained = unexplained
	return nil
}
