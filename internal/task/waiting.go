package task

import (
	"cmp"
	"fmt"
	"time"

	"andon/internal/text"
)

// Waiting says why a queued card is not running, and until when if that is known.
type Waiting struct {
	Reason WaitReason
	Detail string
	Until  time.Time
}

// WaitReason names what a card waits for.
type WaitReason string

// The reasons to wait.
const (
	WaitParents     WaitReason = "parents"
	WaitUnassigned  WaitReason = "unassigned"
	WaitScheduled   WaitReason = "scheduled"
	WaitBackoff     WaitReason = "backoff"
	WaitPreviousRun WaitReason = "previous_run"
	WaitProfileFull WaitReason = "profile_full"
	WaitBoardFull   WaitReason = "board_full"
)

// Load counts the open runs of each profile.
type Load map[string]int

// Total counts the open runs of the board.
func (l Load) Total() (n int) {
	for _, runs := range l {
		n += runs
	}
	return n
}

// WhyWaiting returns what keeps a queued card from being claimed, or nil if nothing does.
// For a card in todo, parent is the open parent that is most worth naming.
func (p *Policy) WhyWaiting(t Task, parent Ref, load Load, now time.Time) *Waiting {
	switch {
	case !t.Status.Queued():
		return nil
	case t.OpenParents > 0:
		return &Waiting{Reason: WaitParents, Detail: parentsDetail(parent, t.OpenParents)}
	case p.ProfileFor(t.Assignee) == "":
		return p.Gate(t.Assignee, load)
	case t.ScheduledAt.After(now) && t.ScheduledAt.After(t.RetryAt):
		return &Waiting{Reason: WaitScheduled, Detail: "scheduled to start", Until: t.ScheduledAt}
	case t.RetryAt.After(now):
		limit := max(p.LimitOf(t).Attempts, t.Failures+1)
		return &Waiting{Reason: WaitBackoff, Detail: fmt.Sprintf("attempt %d of %d starts", t.Failures+1, limit), Until: t.RetryAt}
	case t.OpenRun != 0:
		return &Waiting{Reason: WaitPreviousRun, Detail: "waits for its last worker to stop"}
	default:
		return p.Gate(t.Assignee, load)
	}
}

// Gate returns what keeps every card of an assignee from being claimed, or nil if nothing does.
func (p *Policy) Gate(assignee string, load Load) *Waiting {
	name := p.ProfileFor(assignee)
	most := cmp.Or(p.Profiles[name].MaxInProgress, p.MaxPerProfile)
	switch {
	case name == "":
		return &Waiting{Reason: WaitUnassigned, Detail: "waits for an assignee"}
	case most > 0 && load[name] >= most:
		return &Waiting{Reason: WaitProfileFull, Detail: fmt.Sprintf("waits for %s, which runs %s at a time", name, text.Count(most, "card"))}
	case load.Total() >= p.MaxInProgress:
		return &Waiting{Reason: WaitBoardFull, Detail: fmt.Sprintf("waits for a free worker (%d of %d busy)", load.Total(), p.MaxInProgress)}
	default:
		return nil
	}
}

func parentsDetail(parent Ref, open int) string {
	detail := fmt.Sprintf("waits for “%s” (%s)", text.Cut(text.Line(parent.Title), 60), parent.ID)
	switch {
	case parent.Status == Archived:
		detail += ", which was archived unfinished"
	case parent.Status.NeedsPerson():
		detail += ", which is " + parent.Status.Phrase()
	}
	if open > 1 {
		detail += ", and " + text.Count(open-1, "more parent")
	}
	return detail
}
