package e2e

import (
	"context"
	"os/exec"
	"slices"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// verifyCards compares the board with the ledger, to check promises 1 to 5. It returns the number of runs, and how many
// of them never started a worker.
func (tt *torture) verifyCards() (runs, unstarted int) {
	listed := map[task.ID]bool{}
	for _, item := range must(client.List[wire.Item](context.Background(), tt.api, "/attention", nil))(tt.t) {
		for _, id := range item.TaskIDs {
			listed[id] = true
		}
	}
	acknowledged := len(tt.cards) + len(tt.landings.cards)
	isScheduled := func(card wire.Task) bool { return card.Schedule != nil }
	created := len(slices.DeleteFunc(andonJSON[[]wire.Task](tt.server, "list"), isScheduled))
	if created != acknowledged {
		tt.t.Errorf("promise 1: %d cards were acknowledged, and the board has %d", acknowledged, created)
	}
	// The only process left must be the server.
	if left := tt.listProcesses(); len(left) != 1 {
		tt.t.Errorf("promise 2: no run is open, and there are the processes %.2000q", left)
	}

	lines, _ := tt.readLedger()
	for id, p := range tt.cards {
		show := tt.showCard(string(id))
		// A process that has set its title is not in that list, but still holds its card's lock.
		if exec.Command("flock", "-n", tt.path("locks/"+string(id)), "true").Run() != nil {
			tt.t.Errorf("promise 2: %s has no open run, and still has a process", id)
		}
		notes := slices.DeleteFunc(show.Comments, func(c wire.Comment) bool { return c.Body != p.comment })
		if len(notes) != 1 {
			tt.t.Errorf("promise 1: one comment on %s was acknowledged, and it has %d", id, len(notes))
		}
		card := show.Task
		switch {
		case card.Status == task.Todo && (card.Waiting == nil || card.Waiting.Reason != task.WaitParents):
			tt.t.Errorf("promise 4: %s waits, and does not say for what", id)
		case card.Status == task.Todo && (p.parent == "" || tt.showCard(string(p.parent)).Task.Status == task.Done):
			tt.t.Errorf("promise 4: %s waits for a parent, and has none that is unfinished", id)
		case card.Status != task.Todo && card.Status != task.Done && !listed[id]:
			tt.t.Errorf("promise 3: %s has stopped %s, and nothing says so", id, card.Status)
		}
		if _, unknown := lines[attempt{id, len(show.Runs) + 1}]; unknown {
			tt.t.Errorf("promise 1: %s had a worker that the board has no run for", id)
		}
		runs += len(show.Runs)
		unstarted += tt.verifyRuns(show, p, lines)
	}
	return runs, unstarted
}

// lostRunsAllowed is how many runs a card may lose to kills before Andon may stop it, whatever its failure limit.
const lostRunsAllowed = 5

// plannedOutcomes maps a worker's exit code to the outcome that its run must have.
var plannedOutcomes = map[int]task.Outcome{0: task.Completed, 1: task.Crashed, 75: task.RateLimited}

// verifyRuns compares a card's runs with its plan and the ledger, and returns how many never started a worker.
func (tt *torture) verifyRuns(show wire.Show, p cardPlan, lines map[attempt][]string) (unstarted int) {
	failures := 0
	kills := 0
	succeeded := false
	for _, run := range show.Runs {
		a := attempt{run.TaskID, run.Attempt}
		words := lines[a]
		want := plannedOutcomes[p.exitCodeOf(run.Attempt)]
		if slices.Contains(words, "overlap") {
			tt.t.Errorf("promise 2: %v started beside a process of an earlier attempt", a)
		}
		if failures >= p.failureLimit || succeeded {
			tt.t.Errorf("promise 3: %v ran after the card had ended", a)
		}
		switch {
		case tt.killed[a]:
			kills++
			if *run.Outcome == task.Completed && (want != task.Completed || !slices.Contains(words, "end")) {
				tt.t.Errorf("promise 1: %v was killed, and counts as completed", a)
			}
		case words == nil && *run.Outcome == task.Interrupted:
			// The server was killed between the claim and the launch.
			unstarted++
		case !slices.Contains(words, "end") || *run.Outcome != want:
			tt.t.Errorf("promise 5: only the server was killed under %v, whose worker wrote %q, and it is %s, not %s",
				a, words, *run.Outcome, want)
		default:
			succeeded = want == task.Completed
			if want == task.Crashed {
				failures++
			}
		}
	}
	if succeeded && show.Task.Status != task.Done {
		tt.t.Errorf("promise 5: %s succeeded, and is %s", show.Task.ID, show.Task.Status)
	}
	if show.Task.Status.NeedsPerson() && failures+kills < p.failureLimit && kills+unstarted < lostRunsAllowed {
		tt.t.Errorf("promise 5: %s has stopped after %d failures and %d kills, with a limit of %d",
			show.Task.ID, failures, kills, p.failureLimit)
	}
	return unstarted
}
