package e2e

import (
	"context"
	"slices"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// verifyCards holds the board against the ledger, for the first five promises.
func (n *torture) verifyCards() (runs, unstarted int) {
	listed := map[task.ID]bool{}
	for _, item := range must(client.List[wire.Item](context.Background(), n.api, "/attention", nil))(n.t) {
		for _, id := range item.TaskIDs {
			listed[id] = true
		}
	}
	if made := len(andonJSON[[]wire.Task](n.server, "list")); made != len(n.cards) {
		n.t.Errorf("promise 1: %d cards were acknowledged, and the board has %d", len(n.cards), made)
	}
	if left := n.listProcesses(); len(left) != 1 { // the server
		n.t.Errorf("promise 2: no run is open, and there are the processes %.2000q", left)
	}

	lines, _ := n.readLedger()
	for id, p := range n.cards {
		show := n.showCard(string(id))
		if notes := slices.DeleteFunc(show.Comments, func(c wire.Comment) bool { return c.Body != p.comment }); len(notes) != 1 {
			n.t.Errorf("promise 1: one comment on %s was acknowledged, and it has %d", id, len(notes))
		}
		switch card := show.Task; {
		case card.Status == task.Todo && (card.Waiting == nil || card.Waiting.Reason != task.WaitParents):
			n.t.Errorf("promise 4: %s waits, and does not say for what", id)
		case card.Status == task.Todo && (p.parent == "" || n.showCard(string(p.parent)).Task.Status == task.Done):
			n.t.Errorf("promise 4: %s waits for a parent, and has none that is unfinished", id)
		case card.Status != task.Todo && card.Status != task.Done && !listed[id]:
			n.t.Errorf("promise 3: %s has stopped %s, and nothing says so", id, card.Status)
		}
		if _, unknown := lines[attempt{id, len(show.Runs) + 1}]; unknown {
			n.t.Errorf("promise 1: %s had a worker that the board has no run for", id)
		}
		runs, unstarted = runs+len(show.Runs), unstarted+n.verifyRuns(show, p, lines)
	}
	return runs, unstarted
}

const lostRunsAllowed = 5

var plannedOutcomes = map[int]task.Outcome{0: task.Completed, 1: task.Crashed, 75: task.RateLimited}

func (n *torture) verifyRuns(show wire.Show, p cardPlan, lines map[attempt][]string) (unstarted int) {
	failures, hurt, succeeded := 0, 0, false
	for _, run := range show.Runs {
		a := attempt{run.TaskID, run.Attempt}
		words, want := lines[a], plannedOutcomes[p.exitCodeOf(run.Attempt)]
		if slices.Contains(words, "overlap") {
			n.t.Errorf("promise 2: %v started beside a process of an earlier attempt", a)
		}
		if failures >= p.failureLimit || succeeded {
			n.t.Errorf("promise 3: %v ran after the card had ended", a)
		}
		switch {
		case n.killed[a]:
			hurt++
			if *run.Outcome == task.Completed && (want != task.Completed || !slices.Contains(words, "end")) {
				n.t.Errorf("promise 1: %v was killed, and counts as completed", a)
			}
		case words == nil && *run.Outcome == task.Interrupted: // the server died between the claim and the launch
			unstarted++
		case !slices.Contains(words, "end") || *run.Outcome != want:
			n.t.Errorf("promise 5: only the server was killed under %v, whose worker wrote %q, and it is %s, not %s", a, words, *run.Outcome, want)
		default:
			succeeded = want == task.Completed
			if want == task.Crashed {
				failures++
			}
		}
	}
	if succeeded && show.Task.Status != task.Done {
		n.t.Errorf("promise 5: %s succeeded, and is %s", show.Task.ID, show.Task.Status)
	}
	if show.Task.Status.NeedsPerson() && failures+hurt < p.failureLimit && hurt+unstarted < lostRunsAllowed {
		n.t.Errorf("promise 5: %s has stopped after %d failures and %d kills, with a limit of %d", show.Task.ID, failures, hurt, p.failureLimit)
	}
	return unstarted
}
