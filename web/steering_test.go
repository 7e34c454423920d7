package web

import (
	"fmt"
	"testing"

	"andon/internal/task"
)

func TestSendNowStopsOnlyTheAttemptThatThePageShowed(t *testing.T) {
	f := newAgentFixture(t, "")
	page, first := f.startAgent("Work")
	f.send("GET "+page, "").want(200, ">Send now<")
	form := f.hiddenFields(page, page+"/comments") + "&interrupt=true&body=Use+yen"
	f.send("POST "+page+"/comments", form, "HX-Request", "true").want(200, "continues with your comment")
	f.send("GET "+page, "").want(200, "the next attempt gets it").wantNone("Send now")
	f.crashAgent(first, task.Cent)
	f.claimRun()

	f.send("POST "+page+"/comments", form, "HX-Request", "true").want(200, "Your earlier press did that")
	f.send("POST "+page+"/comments", form+"+too", "HX-Request", "true").want(409, "Use yen too")
	if card := f.details(page); !card.Run.Live() || card.Run.Attempt != 2 || len(card.Comments) != 1 {
		t.Errorf("the card has the run %+v and the comments %v", card.Run, card.Comments)
	}
}

func TestAScriptsCardHasNoSendNow(t *testing.T) {
	f := newAgentFixture(t, "")
	claim := f.startRun(task.Settings{})
	f.send("GET /tasks/"+string(claim.Task.ID), "").want(200, ">Comment<").wantNone("Send now", "Start over")
}

func TestACommentSaysWhichAttemptHasReceivedIt(t *testing.T) {
	f := newAgentFixture(t, "")
	page, run := f.startAgent("Work")
	f.press(page, page+"/comments", "body=First").want(303)
	f.send("GET "+page, "").want(200, "Not received yet: the agent gets it").wantNone("Received by")

	must(f.store.Runs.TakeComments(t.Context(), run.ID))(t)
	f.send("GET "+page, "").want(200, "Received by attempt 1").wantNone("Not received")

	f.press(page, page+"/comments", "body=Second").want(303)
	f.press(page, page+"/complete", "").want(303)
	for _, path := range []string{page, page + "/all/comments"} {
		f.send("GET "+path, "").want(200, "Received by attempt 1", "No attempt received this")
	}
}

func TestARunningAgentShowsItsLatestActionAndItsCost(t *testing.T) {
	f := newAgentFixture(t, "max_cost_usd: 5")
	page, run := f.startAgent("Work")
	f.send("GET /", "").want(200, "limit $5.00").wantNone("$0.00")

	usage := task.Usage{Conversation: "c1", Resumed: true, CostUSD: new(41 * task.Cent)}
	usage.InputTokens, usage.CachedInputTokens, usage.OutputTokens = new(19200), new(18000), new(340)
	f.applyToRun(run, task.RecordProgress(task.Progress{LatestAction: "Bash cat <in", Usage: usage}))
	if err := f.home.RunDir(run).WriteBriefing(task.Told{}, "Only what is new"); err != nil {
		t.Fatal(err)
	}
	runPage := fmt.Sprint("/runs/", run.ID)
	for _, path := range []string{"/", page, runPage} {
		f.send("GET "+path, "").want(200, "Bash cat &lt;in", "$0.41 of $5.00 so far")
	}
	f.send("GET "+page, "").want(200, "Resumed · $0.41")
	f.send("GET "+runPage, "").want(200, "resumed", "Only what is new", "19,200 (18,000 cached)",
		"<dt>Sandboxed</dt><dd>yes")
}

func TestEveryActionThatRunsAnAgentAgainCanStartOver(t *testing.T) {
	review := func(c *task.Change) error {
		c.Task.Status = task.Review
		return nil
	}
	for action, before := range map[string]task.Action{
		"unblock": task.Block("Which?", task.NeedsInput),
		"promote": task.Block("No", ""),
		"reopen":  task.Archive,
		"review":  review,
		"reclaim": nil,
	} {
		t.Run(action, func(t *testing.T) {
			f := newAgentFixture(t, "")
			page, run := f.startAgent("Work")
			if before != nil {
				f.crashAgent(run, task.Cent)
				must(f.store.Tasks.Apply(t.Context(), run.TaskID, "admin", before))(t)
			}
			form := f.send("GET "+page, "").want(200)
			form.body = form.findFirst(`(?s)action="` + page + "/" + action + `"(.*?)</form>`)
			form.want(200, `name="fresh" value="true"`, "files kept")

			f.press(page, page+"/"+action, "reason=Again&note=Again&fresh=true").want(303)
			if card := f.details(page); card.FreshAfter != 1 || card.Status != task.Ready {
				t.Errorf("the card is %s, and starts over after attempt %d", card.Status, card.FreshAfter)
			}
		})
	}
}

func TestAViewerCannotSteerOrRaiseALimit(t *testing.T) {
	f := newAgentFixture(t, "max_cost_usd: 5")
	dear := f.createAtCostLimit()
	running, _ := f.startAgent("Work")
	viewer := f.signedInAs(f.createToken("vera", "viewer"))
	for _, path := range []string{"/", "/attention", "/runs", dear, running} {
		viewer.send("GET "+path, "").want(200).wantNone("Send now", "Start over", "Raise the limit", "Decide<")
		if found := viewer.controls(path); len(found) > 0 {
			t.Errorf("%s offers a viewer %q", path, found)
		}
	}
}
