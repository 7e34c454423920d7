package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"andon/cli/client"
	"andon/internal/proc"
	"andon/internal/task"
	"andon/internal/wire"
)

// tortureCheck passes unless two cards have taken one seat. It records each tree that it has passed, which it computes
// from the files that it sees, in an index of its own.
const tortureCheck = `export GIT_INDEX_FILE=$(mktemp -u)
git add -A
tree=$(git write-tree)
rm "$GIT_INDEX_FILE"
sleep 0.05
[ -z "$(cat seats/* | sort | uniq -d)" ] || { echo "a seat is taken twice"; exit 1; }
echo "$tree" >> ~/passed`

// codingScript takes a seat, which another card may take too, and may sign a guest book, which conflicts with the
// others that do. Each attempt changes the card's work, so that landing any but the approved one would show.
const codingScript = `seat=%d
if [ -e seats/$ANDON_TASK ] || grep -qx $seat seats/*; then seat=$ANDON_TASK; fi
echo $seat > seats/$ANDON_TASK
echo $ANDON_ATTEMPT > attempt-$ANDON_TASK
sed -i '/^[<=>|]\{7\}/d' guests
%s
andon worker complete --summary "Took a seat"`

const signGuestBook = `grep -q $ANDON_TASK guests || echo $ANDON_TASK >> guests`

// unsavedEdit is what the repository's owner has typed into a file of the checkout in which the cards land.
const unsavedEdit = "tea 3\ncake half typed\n"

// landings records what the torture test has done with the cards that land.
type landings struct {
	cards []task.ID
	// approved has the commit that each card showed when it was last approved.
	approved map[task.ID]string
	// These count the keepers that were killed at each stage.
	landingsKilled, workKilled atomic.Int64
}

// addRepository creates a repository whose owner is in the middle of an edit, and returns a profile that lands in it.
func (tt *torture) addRepository() string {
	tt.writeFile("shop/guests", "the owner\n")
	tt.writeFile("shop/seats/owner", "owner\n")
	workspace := tt.createRepository("shop")
	tt.writeFile("shop/prices.txt", unsavedEdit)
	tt.landings.approved = map[task.ID]string{}
	return "\n  coder: " + toJSON(object{
		"command": []string{"{body_file}"}, "shared_breaker": false,
		"workspace": workspace, "check": []string{"sh", "-ec", tortureCheck}, "land": "merge",
	})
}

func (tt *torture) unfinishedCodingCards() ([]wire.Task, error) {
	var unfinished []wire.Task
	for _, status := range []task.Status{task.Triage, task.Todo, task.Ready, task.Running, task.Blocked, task.Review} {
		page, err := client.Get[wire.Page[wire.Task]](context.Background(), tt.api,
			"/tasks?assignee=coder&status="+string(status))
		if err != nil {
			return nil, err
		}
		unfinished = append(unfinished, page.Items...)
	}
	return unfinished, nil
}

// codeAndReview keeps a few coding cards under way, and decides on those that have stopped.
func (tt *torture) codeAndReview(rng *rand.Rand) error {
	unfinished, err := tt.unfinishedCodingCards()
	if err != nil {
		return err
	}
	tt.decide(unfinished)
	if len(unfinished) >= 3 {
		return nil
	}
	l := &tt.landings
	seat := len(l.cards) / 2
	script := fmt.Sprintf(codingScript, seat, []string{"", "", signGuestBook}[rng.IntN(3)])
	request := object{"title": "Take a seat", "assignee": "coder", "body": script}
	if len(l.cards) > 0 && rng.IntN(5) == 0 {
		request["parents"] = l.cards[len(l.cards)-1:]
	}
	card, err := client.Post[wire.Task](context.Background(), tt.api, "/tasks", request)
	l.cards = append(l.cards, card.ID)
	return err
}

// decide approves each card that is in review, as it was shown, and releases each that the kills have stopped.
func (tt *torture) decide(cards []wire.Task) {
	verbs := map[task.Status]string{task.Review: "approve", task.Blocked: "unblock", task.Triage: "promote"}
	for _, card := range cards {
		verb := verbs[card.Status]
		if verb == "" {
			continue
		}
		if reason := wire.OrZero(card.BlockReason); card.Status != task.Review && !isExcusable(reason) {
			tt.t.Errorf("promise 5: %s has stopped, as %s", card.ID, reason)
		}
		request := object{"if_version": card.Version}
		if verb == "promote" {
			request["note"] = "Try again"
		}
		_, err := client.Post[wire.Task](context.Background(), tt.api, "/tasks/"+string(card.ID)+"/"+verb, request)
		if err == nil && card.Status == task.Review {
			tt.landings.approved[card.ID] = *card.Commit
		}
	}
}

// isExcusable reports whether a coding card may stop for a reason: it was killed, or came back, too often.
func isExcusable(reason string) bool {
	return slices.ContainsFunc([]string{"interrupted", "it conflicts with", "a seat is taken twice"},
		func(words string) bool { return strings.Contains(reason, words) })
}

// killCodingKeeper may kill the keeper of a coding card, at any moment from its checkout to the end of its landing.
func (tt *torture) killCodingKeeper(rng *rand.Rand) error {
	page, err := client.Get[wire.Page[wire.Task]](context.Background(), tt.api, "/tasks?assignee=coder&status=running")
	if err != nil || len(page.Items) == 0 {
		return err
	}
	card := page.Items[rng.IntN(len(page.Items))]
	odds, killed := 24, &tt.landings.workKilled
	if card.Stage == task.StageLand {
		odds, killed = 4, &tt.landings.landingsKilled
	}
	if rng.IntN(odds) > 0 {
		return nil
	}
	folders, err := filepath.Glob(filepath.Join(tt.home.Runs(), string(card.ID)+"-*"))
	if err != nil {
		return err
	}
	keepers, err := proc.Find(proc.Where(func(p proc.Process) bool {
		return p.Name == "andon" && slices.ContainsFunc(folders, func(folder string) bool {
			return p.HasVariable("ANDON_KEEPER_FOLDER=" + folder)
		})
	}))
	time.Sleep(time.Duration(rng.IntN(150)) * time.Millisecond)
	for _, keeper := range keepers {
		keeper.Signal(syscall.SIGKILL)
		killed.Add(1)
	}
	return err
}

// verifyLandings lets the remaining cards land, and then checks promise 8 from the repository.
// It returns how many runs had each outcome at the stage of landing.
func (tt *torture) verifyLandings() map[task.Outcome]int {
	eventually(tt.t, "every coding card has landed (promise 3)", func() bool {
		tt.decide(must(tt.unfinishedCodingCards())(tt.t))
		return !slices.ContainsFunc(tt.landings.cards[max(0, len(tt.landings.cards)-50):], func(id task.ID) bool {
			return tt.showCard(string(id)).Task.Status != task.Done
		})
	})
	landedBy := tt.verifyFirstParents()
	outcomes := map[task.Outcome]int{}
	for _, id := range tt.landings.cards {
		show := tt.showCard(string(id))
		status, commit := show.Task.Status, wire.OrZero(show.Task.LandedCommit)
		if status != task.Done || commit == "" || commit != landedBy[id] {
			tt.t.Errorf("promise 8: %s is %s with the commit %q, and main has %q", id, status, commit, landedBy[id])
		}
		for _, run := range show.Runs {
			if run.Stage == task.StageLand {
				outcomes[*run.Outcome]++
			}
		}
	}
	status := tt.git("shop", "status", "--porcelain")
	if status != "M prices.txt" || tt.readFile("shop/prices.txt") != unsavedEdit {
		tt.t.Errorf("promise 8: the owner's checkout has changed:\n%s", status)
	}
	tt.git("shop", "fsck", "--no-dangling")
	return outcomes
}

// verifyFirstParents checks each commit to which main has moved, and returns the one that landed each card.
func (tt *torture) verifyFirstParents() map[task.ID]string {
	passed := strings.Fields(tt.readFile("passed"))
	landedBy := map[task.ID]string{}
	log := tt.git("shop", "log", "--first-parent", "--min-parents=1",
		"--format=%H %T %(trailers:key=Andon-Card,valueonly,separator=%x20)", "main")
	for line := range strings.Lines(log) {
		fields := strings.Fields(line)
		if len(fields) != 3 {
			tt.t.Fatalf("promise 8: main has a commit that is not one card's: %s", line)
		}
		commit, tree, id := fields[0], fields[1], task.ID(fields[2])
		if landedBy[id] != "" {
			tt.t.Errorf("promise 8: %s has landed twice", id)
		}
		landedBy[id] = commit
		if !slices.Contains(passed, tree) {
			tt.t.Errorf("promise 8: %s moved main to a tree that never passed the check", id)
		}
		approved := tt.landings.approved[id]
		if approved == "" {
			tt.t.Fatalf("promise 8: %s has landed, and was never approved", id)
		}
		own := []string{"attempt-" + string(id), "seats/" + string(id)}
		if changed := tt.git("shop", "diff", "--name-only", approved, commit, "--", own[0], own[1]); changed != "" {
			tt.t.Errorf("promise 8: %s landed %s other than as it was approved", id, changed)
		}
		added := strings.Fields(tt.git("shop", "diff", "--name-only", commit+"^", commit, "--", ":!guests"))
		if !slices.Equal(added, own) {
			tt.t.Errorf("promise 8: %s landed %q, and its own work is %q", id, added, own)
		}
	}
	return landedBy
}
