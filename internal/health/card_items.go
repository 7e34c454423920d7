package health

import (
	"fmt"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// Item returns the attention item for the incident. An incident with one card is presented as that card.
func (in Incident) Item() Item {
	item := cardItem(in.Oldest, in.Provenance, in.Dependents)
	item.Since = in.Since
	item.LastJoinedAt = in.LastJoinedAt
	item.Count = in.Count
	item.Cards = in.Cards
	item.Trial = in.Trial
	item.RaisedCostLimit = in.RaisedCostLimit
	item.CanStartOver = in.CanStartOver

	item.Type = Triage
	if in.Oldest.Status == task.Blocked {
		item.Type = Cause
	}
	if item.Type == Cause || in.Count > 1 {
		item.Key = string(in.Oldest.Block.Cause)
	}
	if in.Count > 1 {
		item.Title = text.Count(in.Count, "card") + " " + in.describeGroup()
		item.Name = item.Title
	}
	item.Fix = in.fix(item.Key)
	return item
}

// describeGroup says what the incident's cards have in common, in words that follow their number.
func (in Incident) describeGroup() string {
	gaveUp := in.Oldest.Block.Kind == task.GaveUp
	switch {
	case in.Oldest.Status == task.Triage && gaveUp:
		return "keep failing the same way"
	case in.Oldest.Status == task.Triage:
		return "keep being blocked for the same reason"
	case gaveUp:
		return "failed the same way"
	default:
		return "are blocked for the same reason"
	}
}

func (in Incident) fix(key string) string {
	card := in.Oldest
	switch {
	case card.AwaitsResolution() && in.Count == 1:
		return fmt.Sprintf("andon resolve %s --keep-card PATH  # or --keep-base, for each file", card.ID)
	case card.Status == task.Triage:
		return fmt.Sprintf("andon promote %s 'what has changed'%s", key, in.costLimitFlag())
	case in.Trial.NeedsResume():
		return in.Trial.resumeCommand()
	case card.Block.NeedsAnswer():
		return fmt.Sprintf("andon unblock %s --reason 'your answer'%s --if-version %d",
			card.ID, in.costLimitFlag(), card.Version)
	case in.Count == 1:
		return "andon unblock " + string(card.ID) + in.costLimitFlag()
	case in.Trial.InProgress():
		return "andon retry " + key + " --all" // A second trial would be refused.
	default:
		return "andon retry " + key
	}
}

// costLimitFlag returns the flag without which a single card at its cost limit cannot be released, or else "".
func (in Incident) costLimitFlag() string {
	if in.RaisedCostLimit == 0 || in.Count > 1 {
		return ""
	}
	return " --max-cost-usd " + in.RaisedCostLimit.Decimal()
}

// Describe tells people how the trial is going. It returns "" if there has been no trial.
func (t TrialStatus) Describe() string {
	description := t.Trial.Describe()
	if t.Latecomers > 0 {
		description += ", except " + text.Count(t.Latecomers, "card") + " that stopped since"
	}
	if t.Stuck() {
		description += "; it cannot start: " + t.Waiting.Detail
	}
	return description
}

// resumeCommand returns the command that lets a stuck trial start.
func (t TrialStatus) resumeCommand() string {
	if t.Waiting.Reason == task.WaitBoardPaused {
		return "andon resume"
	}
	return "andon profiles resume " + t.Profile
}

// Item returns the attention item for the card in review.
func (r PendingReview) Item() Item {
	item := cardItem(r.Task, r.Provenance, r.Dependents)
	item.Type = Review
	item.Run = r.Run
	item.CanStartOver = r.CanStartOver
	item.Evidence = r.Summary
	if r.Steps.Proposed {
		item.Evidence = r.Steps.PlanSummary
	}
	item.Fix = fmt.Sprintf("andon approve %s --if-version %d", r.ID, r.Version)
	return item
}

// Item returns the attention item for the parent's children.
func (p AbandonedParent) Item() Item {
	waiting := text.Count(p.Count, "card") + text.Plural(p.Count, " waits", " wait")
	explanation := waiting + " for it, and cannot start until it is reopened or unlinked"
	if p.IsStep() {
		explanation = "its card cannot finish until this step is reopened"
	}
	return Item{
		Type:        Abandoned,
		Key:         string(p.ID),
		Name:        p.nameOf(p.Task),
		Title:       p.subjectOf(p.Task) + " was archived unfinished",
		Explanation: explanation,
		Since:       p.Since,
		Fix:         "andon reopen " + string(p.ID),
		Count:       p.Count,
		Cards:       p.Children,
		Card:        p.Task,
	}
}

// MaxDependents is where the count of the cards that wait behind an item stops.
const MaxDependents = 1000

// cardItem fills in the fields that all items about a stopped card have in common.
func cardItem(t task.Task, from Provenance, dependents int) Item {
	item := Item{
		Key:        string(t.ID),
		Provenance: from,
		Name:       from.nameOf(t),
		Title:      from.subjectOf(t) + " " + headlineAfterTitle(t),
		Evidence:   t.Block.Reason,
		Since:      t.Since,
		Count:      1,
		Cards:      []task.Ref{t.AsRef()},
		Dependents: dependents,
		Card:       t,
	}
	if dependents > 0 {
		item.Explanation = text.Count(dependents, "more card") + text.Plural(dependents, " waits", " wait") + " behind"
	}
	if dependents >= MaxDependents {
		item.Explanation = "at least " + item.Explanation
	}
	return item
}

// nameOf returns a card's title, after that of the card which it is a step of.
func (p Provenance) nameOf(t task.Task) string {
	if !t.IsStep() {
		return t.Title
	}
	return text.Truncate(p.WholeTitle, 80) + " › " + t.Title
}

// subjectOf is like [Provenance.nameOf], in a form that can start a sentence.
func (p Provenance) subjectOf(t task.Task) string {
	if !t.IsStep() {
		return quoteTitle(t)
	}
	return quoteTitle(t) + ", a step of " + text.QuoteTitle(p.WholeTitle, 80) + ","
}

// headlineAfterTitle rewords a card's headline so that it can follow the card's title in a sentence.
// "Blocked" becomes "is blocked", and "Blocked 3 times" becomes "was blocked 3 times".
func headlineAfterTitle(t task.Task) string {
	headline := strings.ToLower(t.Headline())
	switch {
	case headline == "blocked":
		return "is blocked"
	case strings.HasPrefix(headline, "blocked"):
		return "was " + headline
	default:
		return headline
	}
}

func quoteTitle(t task.Task) string {
	return text.QuoteTitle(t.Title, 80)
}
