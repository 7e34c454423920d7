package store

import (
	"slices"
	"strings"
	"testing"

	"andon/internal/fault"
	"andon/internal/task"
)

// useAgent gives the board a profile "coder", which runs a coding agent on one card at a time.
func (b board) useAgent(configure func(*task.Policy, *task.Profile)) {
	policy := testPolicy()
	profile := task.Profile{Completion: task.CompleteByTools, SharedBreaker: true, MaxInProgress: 1}
	profile.Agent = task.Claude
	if configure != nil {
		configure(policy, &profile)
	}
	policy.Profiles["coder"] = profile
	b.SetPolicy(policy)
}

func (b board) applyToRun(run task.Run, action task.Action) {
	b.t.Helper()
	must(b.Runs.Apply(b.t.Context(), run, action))(b.t)
}

func (b board) wantReceivers(id task.ID, want ...int) {
	b.t.Helper()
	var got []int
	for _, comment := range must(b.Tasks.Comments(b.t.Context(), id, 0, 100))(b.t) {
		got = append(got, comment.ReceivedBy)
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("the comments were received by the attempts %v, want %v", got, want)
	}
}

func (b board) wantToTake(request string, run task.Run, want ...string) {
	b.t.Helper()
	var got []string
	for _, comment := range must(b.Runs.TakeComments(WithRequest(b.t.Context(), request), run.ID))(b.t) {
		got = append(got, comment.Body[:min(len(comment.Body), 10)])
	}
	if !slices.Equal(got, want) {
		b.t.Fatalf("the request %s takes %q, want %q", request, got, want)
	}
}

func TestACommentIsReceivedOnlyOnceAModelHasHadIt(t *testing.T) {
	b := newBoard(t)
	b.useAgent(nil)
	id := b.create(draft("card", "coder"))
	b.apply(id, task.AddComment("early"))
	b.applyToRun(b.wantClaims(id)[0], task.Close(task.Exit{Ending: task.KeeperLost, PID: 7}))
	b.wantReceivers(id, 0)

	run := b.wantClaims(id)[0]
	b.applyToRun(run, task.RecordProgress(task.Progress{Usage: task.Usage{Answered: true}}))
	b.applyToRun(run, task.ByWorker(task.AddComment("mine")))
	b.apply(id, task.AddComment("steer"))
	b.wantReceivers(id, 2, 0, 0)

	b.wantToTake("first", run, "steer")
	b.wantToTake("first", run, "steer") // The reply may have been lost.
	b.wantToTake("second", run)
	b.apply(id, task.AddComment("late"))
	b.applyToRun(run, task.ByWorker(task.ReportBlock("which?", "")))
	b.wantToTake("third", run)
	b.wantReceivers(id, 2, 0, 2, 0)
}

func TestLongCommentsAreTakenAFewAtATime(t *testing.T) {
	b := newBoard(t)
	b.useAgent(nil)
	id := b.create(draft("card", "coder"))
	run := b.wantClaims(id)[0]
	for _, letter := range []string{"a", "b"} {
		b.apply(id, task.AddComment(strings.Repeat(letter, 2*maxTakenBytes)))
	}
	complete := task.ByWorker(task.ReportComplete(task.Handoff{Summary: "ok"}))
	b.wantToTake("first", run, "aaaaaaaaaa")
	if _, err := b.Runs.Apply(t.Context(), run, complete); fault.CodeOf(err) != fault.Conflict {
		t.Fatalf("with a comment unread, a completion gives %v", err)
	}
	b.wantToTake("second", run, "bbbbbbbbbb")
	b.applyToRun(run, complete)
}

func TestACardThatWasSentACommentContinuesBeforeAnyOther(t *testing.T) {
	b := newBoard(t)
	b.useAgent(nil)
	id := b.create(draft("steered", "coder"))
	run := b.wantClaims(id)[0]
	urgent := draft("urgent", "coder")
	urgent.Priority = 9
	b.create(urgent)

	b.apply(id, task.SendNow("use tabs"))
	b.wantClaims()
	b.applyToRun(run, task.Close(task.Exit{Ending: task.Stopped}))
	b.wantClaims(id)
}

func TestATrialGoesOnAfterItsCardWasSentAComment(t *testing.T) {
	b := newBoard(t)
	b.useAgent(func(p *task.Policy, _ *task.Profile) { p.FailureLimit.Attempts = 1 })
	ids := b.createMany(2, draft("card", "coder"))
	for _, id := range ids {
		b.finish(b.wantClaims(id)[0], 1, "boom")
	}
	b.retry(b.get(ids[0]).Block.Cause, task.Retry{})

	stopped := b.wantClaims(ids[0])[0]
	b.apply(ids[0], task.SendNow("use tabs"))
	b.applyToRun(stopped, task.Close(task.Exit{Ending: task.Stopped}))
	continued := b.wantClaims(ids[0])[0]
	b.applyToRun(continued, task.ByWorker(task.ReportComplete(task.Handoff{Summary: "ok"})))
	b.finish(continued, 0, "")
	b.wantClaims(ids[1])
}
