package task

import (
	"cmp"
	"slices"
)

// This file says how a card that has lived on another board joins this one.

// The outcomes that only imported runs have.
const (
	RunGaveUp           Outcome = "gave_up" // it could not start, and was its card's last attempt
	RunChangesRequested Outcome = "changes_requested"
	RunScheduled        Outcome = "scheduled"
)

// ImportedOutcomes lists them all. A fork of the other board may bring more.
var ImportedOutcomes = []Outcome{RunGaveUp, RunChangesRequested, RunScheduled}

// ImportedCard is a card as another board left it. Its block is the latest that it had, and has no cause yet.
type ImportedCard struct {
	Task
	Runs   []Run // oldest first
	Blocks int   // how often it has been blocked since it was last promoted
}

// Normalize makes the card and its runs ones that this board's rules could have produced.
// Nothing happens to the card, so there are no events. Its parents follow, through [Task.LinkImported].
func (a *ImportedCard) Normalize() {
	var last Run
	for i := range a.Runs {
		run := &a.Runs[i]
		run.TaskID, run.Attempt = a.ID, i+1
		run.settleImported()
		if run.Outcome.Failed() {
			a.LastOutcome = run.Outcome
		}
		if run.Outcome.ClaimsSuccess() && (a.Status == Review || a.Status == Done || a.Status == Archived) {
			a.Summary, a.Metadata = run.Summary, run.Metadata
		}
		last = *run
	}
	a.Attempts, a.Since = len(a.Runs), cmp.Or(last.EndedAt, a.CreatedAt)

	switch a.Status {
	case Done:
		a.CompletedAt = cmp.Or(a.CompletedAt, a.Since)
		a.Since = a.CompletedAt
	case Archived:
		a.Since = cmp.Or(a.CompletedAt, a.Since)
	case Todo, Running:
		a.Status, a.CompletedAt = Ready, never
	default:
		a.CompletedAt = never
	}
	a.settleBlock(last)
}

// settleImported closes a run that is still open, as no keeper here guards its worker, and gives it its cause.
func (r *Run) settleImported() {
	if r.Open() {
		r.Outcome, r.Error = Interrupted, cmp.Or(r.Error, "interrupted, as it was still running when its card was imported")
	}
	if r.EndedAt = cmp.Or(r.EndedAt, r.HeartbeatAt); r.EndedAt.Before(r.StartedAt) {
		r.EndedAt = r.StartedAt
	}
	r.GaveUp = r.Outcome == RunGaveUp
	switch {
	case r.Outcome == RunBlocked:
		r.Cause = causeOfBlock(r.Summary, "")
	case r.Outcome.Failed() && r.Error == "": // silent failures have nothing in common
		r.Cause = causeOfFailure(r.Outcome, "", "", r.TaskID)
	case r.GaveUp: // it is the same trouble as that of the attempts before it
		r.Cause = causeOfFailure(SpawnFailed, r.Error, "", "")
	case r.Outcome.Failed():
		r.Cause = causeOfFailure(r.Outcome, r.Error, "", "")
	}
}

// settleBlock gives a stopped card its cause, and any unfinished card the history that shows a loop.
func (a *ImportedCard) settleBlock(last Run) {
	why := a.Block
	a.Block = BlockInfo{}
	if a.Finished() || (a.Status != Blocked && (a.Blocks < 1 || why.Reason == "")) {
		return
	}
	why = blockageFor(cmp.Or(why.Reason, "imported as blocked, with no reason on record"), why.Kind)
	if why.Kind == GaveUp && a.Status == Blocked && last.Outcome.Failed() {
		why.Cause, a.Runs[last.Attempt-1].GaveUp = last.Cause, true
	}
	a.BlockHistory = slices.Repeat([]Cause{why.Cause}, min(max(a.Blocks, 1), maxBlocks))
	if a.Status == Blocked || a.Status == Triage {
		a.Block = why
	}
}

// LinkRefusal names the links of another board that this one refuses for one reason.
type LinkRefusal string

// The reasons.
const (
	AbandonedLinks LinkRefusal = "links from a parent that was archived unfinished" // its children would wait for ever
	CyclicLinks    LinkRefusal = "links that would close a cycle"
	SurplusLinks   LinkRefusal = "links past the limit on a card's parents"
)

// LinkImported is [Link] for a link that the card had on its old board.
func (t Task) LinkImported(parent Task, kin LinkState) (Task, LinkRefusal) {
	switch c := (Change{Task: t, Now: t.Since}); {
	case parent.Status == Archived && !parent.Finished():
		return t, AbandonedLinks
	case Link(parent, kin)(&c) == nil:
		return c.Task, ""
	case kin.WouldCycle:
		return t, CyclicLinks
	default:
		return t, SurplusLinks
	}
}
