package task

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/text"
)

// Waiting says why a queued card is not running.
type Waiting struct {
	Reason WaitReason
	// Detail describes the wait for people. If Until is set, it is worded so that the time can follow it.
	Detail string
	// Until is when the wait ends, or zero if that is not known.
	Until time.Time
	// NeedsPerson is true if the card waits for a base that is an attention item, or for a step that has stopped.
	NeedsPerson bool
}

// WaitReason names what a card waits for.
type WaitReason string

// The reasons for which a queued card waits.
const (
	WaitParents       WaitReason = "parents"
	WaitSteps         WaitReason = "steps"
	WaitCard          WaitReason = "card" // A step waits for its card to let it start.
	WaitUnassigned    WaitReason = "unassigned"
	WaitScheduled     WaitReason = "scheduled"
	WaitBackoff       WaitReason = "backoff"
	WaitPreviousRun   WaitReason = "previous_run"
	WaitProfileHeld   WaitReason = "profile_held"
	WaitProfileHalted WaitReason = "profile_halted"
	WaitProfilePaused WaitReason = "profile_paused"
	WaitProfileFull   WaitReason = "profile_full"
	WaitBoardFull     WaitReason = "board_full"
	WaitBoardPaused   WaitReason = "board_paused"
	WaitLandingQueue  WaitReason = "landing_queue"
	WaitPullRequest   WaitReason = "pull_request"
	WaitBase          WaitReason = "base"
)

// WhyWaiting returns what keeps a queued card from being claimed, or nil if nothing does.
// If several things do, it prefers the one that is likely to last longest.
// For a card in todo, parent is the card to mention: an unfinished parent, a step that has stopped, or a step's card.
func (p *Policy) WhyWaiting(t Task, parent Ref, load Load, now time.Time) *Waiting {
	if !t.Status.Queued() {
		return nil
	}
	profileWait := p.whyQueueWaits(t, load, now)
	switch {
	case t.OpenParents > 0 && t.Stage == StageLand:
		detail := describeOpenParents(parent, t.OpenParents) + "; a parent must be done, and land, first"
		return &Waiting{Reason: WaitParents, Detail: detail}
	case t.OpenParents > 0:
		return &Waiting{Reason: WaitParents, Detail: describeOpenParents(parent, t.OpenParents)}
	case t.Status == Todo && t.IsStep():
		return waitForCard(parent)
	case t.Status == Todo:
		return t.waitForSteps(parent)
	case t.Landing.Wait == WaitPullRequest:
		return waitFor(WaitPullRequest, "waits for pull request #%d to be merged", t.Landing.PullRequest.Number)
	case t.Landing.Wait == WaitBase:
		return t.waitForBase(load.Bases[BaseID(t.Queue)], now)
	case profileWait != nil && profileWait.Reason == WaitUnassigned:
		return profileWait
	case profileWait != nil && profileWait.Reason == WaitProfileHeld && profileWait.outlasts(t.NotBefore()):
		return profileWait
	case t.ScheduledAt.After(now) && t.ScheduledAt.After(t.RetryAt):
		return &Waiting{Reason: WaitScheduled, Detail: "scheduled to start", Until: t.ScheduledAt}
	case profileWait != nil && profileWait.outlasts(t.RetryAt):
		return profileWait
	case t.RetryAt.After(now):
		return &Waiting{Reason: WaitBackoff, Detail: p.describeBackoff(t), Until: t.RetryAt}
	case t.OpenRun != 0:
		return &Waiting{Reason: WaitPreviousRun, Detail: "waits for its last worker to stop"}
	default:
		return profileWait
	}
}

// NeedsResume reports whether the wait lasts until a person resumes the card's profile or the board.
func (w Waiting) NeedsResume() bool {
	return w.Reason == WaitProfileHalted || w.Reason == WaitProfilePaused || w.Reason == WaitBoardPaused
}

// IsLasting reports whether the wait is for more than a free worker slot or the end of a short delay.
func (w Waiting) IsLasting() bool {
	lasting := []WaitReason{WaitParents, WaitSteps, WaitCard, WaitUnassigned, WaitScheduled, WaitPullRequest}
	return w.NeedsResume() || w.NeedsPerson || slices.Contains(lasting, w.Reason)
}

// outlasts reports whether the wait is sure to continue after the given time, unless a person ends it.
func (w Waiting) outlasts(t time.Time) bool {
	return w.NeedsResume() || (w.Reason == WaitProfileHeld && w.Until.After(t))
}

// whyQueueWaits returns what keeps the card from being claimed that is not particular to it.
func (p *Policy) whyQueueWaits(t Task, load Load, now time.Time) *Waiting {
	switch t.Stage {
	case StageLand:
		return p.whyLandingWaits(t, load, now)
	case StageReview:
		return p.WhyProfileWaits(t.Queue, load, now)
	default:
		return p.WhyProfileWaits(t.Assignee, load, now)
	}
}

// WhyProfileWaits returns what keeps every card of an assignee from being claimed, or nil if nothing does.
func (p *Policy) WhyProfileWaits(assignee string, load Load, now time.Time) *Waiting {
	name := p.ProfileFor(assignee)
	if name == "" {
		return &Waiting{Reason: WaitUnassigned, Detail: "waits for an assignee"}
	}
	guard := load.Guard(name)
	state := guard.State(now)
	board := load.Guard(WholeBoard)
	maxRuns := p.maxRunsOf(name)
	busy := len(load.Slots)

	switch {
	case state == Halted:
		return waitFor(WaitProfileHalted, "%s is halted, as %s", name, guard.Reason(now))
	case state == Paused:
		return waitFor(WaitProfilePaused, "%s was %s", name, guard.Reason(now))
	case board.State(now) == Paused:
		return waitFor(WaitBoardPaused, "the board was %s", board.Reason(now))
	case state == Held:
		waiting := waitFor(WaitProfileHeld, "%s is held, as %s; the hold ends", name, guard.Reason(now))
		waiting.Until = guard.HeldUntil
		return waiting
	case load.probationEnd(guard).After(now):
		return waitFor(WaitProfileFull, "waits while %s tries one card first", name)
	case busy >= maxRuns && load.OpenRuns(name) >= maxRuns: // The first test usually saves counting the profile's runs.
		return waitFor(WaitProfileFull, "waits for %s, which runs %s at a time", name, text.Count(maxRuns, "card"))
	case busy >= p.MaxInProgress:
		return waitFor(WaitBoardFull, "waits for a free worker (%d of %d busy)", busy, p.MaxInProgress)
	default:
		return nil
	}
}

func waitFor(reason WaitReason, format string, args ...any) *Waiting {
	return &Waiting{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (p *Policy) describeBackoff(t Task) string {
	if t.LastOutcome == RateLimited {
		return "hit a rate limit or an outage, and tries again"
	}
	next := t.Failures + 1
	// A person may have lowered the limit below the count, and the card still gets this attempt.
	return fmt.Sprintf("attempt %d of %d starts", next, max(p.FailureLimitOf(t).Attempts, next))
}

func describeOpenParents(parent Ref, count int) string {
	detail := fmt.Sprintf("waits for %s (%s)", text.QuoteTitle(parent.Title, 60), parent.ID)
	switch {
	case parent.Status == Archived:
		detail += ", which was archived unfinished"
	case parent.Status.NeedsPerson():
		detail += ", which is " + parent.Status.Phrase()
	}
	if count > 1 {
		detail += ", and " + text.Count(count-1, "more parent")
	}
	return detail
}

func waitForCard(card Ref) *Waiting {
	waiting := waitFor(WaitCard, "waits for its card %s (%s)", text.QuoteTitle(card.Title, 60), card.ID)
	if card.Status.NeedsPerson() {
		waiting.Detail += ", which is " + card.Status.Phrase()
	}
	return waiting
}

func (t Task) waitForSteps(stopped Ref) *Waiting {
	if t.Steps.Stopped == 0 {
		return waitFor(WaitSteps, "has %s", t.Steps.Describe())
	}
	waiting := waitFor(WaitSteps, "has %s, and %s", t.Steps.Describe(), describeOpenParents(stopped, 1))
	waiting.NeedsPerson = true
	return waiting
}
