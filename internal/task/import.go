package task

import (
	"cmp"
	"slices"
	"time"
)

// The outcomes that only imported runs have.
const (
	RunGaveUp    Outcome = "gave_up" // The run could not start, and was its card's last attempt.
	RunScheduled Outcome = "scheduled"
)

// ImportedOutcomes lists the known outcomes that only imported runs have. An imported run may have yet another.
var ImportedOutcomes = []Outcome{RunGaveUp, RunScheduled}

// ImportedCard is a card as it was read from another board.
// Its Block is the latest one that it had there, whatever its status is now, and has no cause yet.
type ImportedCard struct {
	Task
	// Runs lists the card's runs, oldest first.
	Runs []Run
	// Blocks is how often the card has been blocked since it was last promoted.
	Blocks int
}

// Normalize puts the card and its runs into a state that this package's rules could have produced.
// It records no events. The card's parents are added afterwards, with [Task.LinkImported].
func (c *ImportedCard) Normalize() {
	var lastRun Run
	for i := range c.Runs {
		run := &c.Runs[i]
		run.TaskID = c.ID
		run.Attempt = i + 1
		run.Stage = StageWork
		run.normalizeImported()
		if run.Outcome.Failed() {
			c.LastOutcome = run.Outcome
		}
		if run.Outcome.ClaimsSuccess() && (c.Status == Review || c.Status.closed()) {
			c.Summary = run.Summary
			c.Metadata = run.Metadata
		}
		lastRun = *run
	}
	c.Version = 1
	c.Stage = StageWork
	if c.Status == Review {
		c.Stage = StageReview
	}
	c.Attempts = len(c.Runs)
	c.Since = cmp.Or(lastRun.EndedAt, c.CreatedAt)

	switch c.Status {
	case Done:
		c.CompletedAt = cmp.Or(c.CompletedAt, c.Since)
		c.Since = c.CompletedAt
	case Archived:
		c.Since = cmp.Or(c.CompletedAt, c.Since)
	case Todo, Running:
		// Linking an unfinished parent moves the card back to todo.
		c.Status = Ready
		c.CompletedAt = time.Time{}
	default:
		c.CompletedAt = time.Time{}
	}
	c.normalizeBlock(lastRun)
}

// normalizeImported gives an imported run its cause. It also closes a run that is still open,
// because no keeper of this board is watching its worker.
func (r *Run) normalizeImported() {
	if r.Open() {
		r.Outcome = Interrupted
		r.Error = cmp.Or(r.Error, "interrupted, as it was still running when its card was imported")
	}
	r.setEndedAt(cmp.Or(r.EndedAt, r.HeartbeatAt))
	r.GaveUp = r.Outcome == RunGaveUp
	switch {
	case r.Outcome == RunBlocked:
		r.Cause = r.causeOfBlock("")
	case r.Outcome.Failed() && r.Error == "":
		// Without an error, nothing shows that another card failed for the same reason.
		r.Cause = causeOfFailure(r.Outcome, "", "", r.TaskID)
	case r.GaveUp:
		// The run failed to start just as the attempts before it did, so it gets the same cause as they do.
		r.Cause = causeOfFailure(SpawnFailed, r.Error, "", "")
	case r.Outcome.Failed():
		r.Cause = causeOfFailure(r.Outcome, r.Error, "", "")
	}
}

// normalizeBlock gives the card's block a cause, and keeps the block only if the card is blocked or in triage.
// It also gives an unfinished card its block history, so that a loop which began on the other board is noticed.
func (c *ImportedCard) normalizeBlock(lastRun Run) {
	imported := c.Block
	c.Block = BlockInfo{}
	hasBeenBlocked := c.Status == Blocked || (c.Blocks > 0 && imported.Reason != "")
	if c.Finished() || !hasBeenBlocked {
		return
	}

	block := newBlock(cmp.Or(imported.Reason, "imported as blocked, with no reason on record"), imported.Kind)
	switch {
	case block.Kind == GaveUp && c.Status == Blocked && lastRun.Outcome.Failed():
		block.Cause = lastRun.Cause
		c.Runs[len(c.Runs)-1].GaveUp = true
	case block.IsQuestion() || (block.Kind != GaveUp && lastRun.Outcome != RunBlocked):
		// Unless a run ended in this block, a person is taken to have asked for it.
		block.Cause = privateCause(c.ID, block.Reason)
		block.ByPerson = lastRun.Outcome != RunBlocked
	default:
		block.Cause = sharedCause(block.Reason, "")
	}
	c.BlockHistory = slices.Repeat([]Cause{block.historyEntry()}, min(max(c.Blocks, 1), maxBlocks))
	if c.Status == Blocked || c.Status == Triage {
		c.Block = block
	}
}

// LinkRefusal says why a link was not imported. Its value is a plural phrase for the import's report.
type LinkRefusal string

// The reasons not to import a link.
const (
	AbandonedLinks LinkRefusal = "links from a parent that was archived unfinished" // The child would wait forever.
	CyclicLinks    LinkRefusal = "links that would close a cycle"
	ExcessLinks    LinkRefusal = "links past the limit on a card's parents"
)

// LinkImported applies [Link] for a link that the card had on the other board, and discards its events.
// It returns the linked card, or the unchanged card and the reason why the link was refused.
func (t Task) LinkImported(parent Task, link LinkState) (Task, LinkRefusal) {
	if parent.Abandoned() {
		return t, AbandonedLinks
	}
	c := Change{Task: t, Now: t.Since}
	err := Link(parent, link)(&c)
	switch {
	case err == nil:
		return c.Task, ""
	case link.WouldCycle:
		return t, CyclicLinks
	default:
		return t, ExcessLinks
	}
}
