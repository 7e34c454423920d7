package health

import (
	"fmt"
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Item returns the attention item for the halted profile.
func (p HaltedProfile) Item() Item {
	waiting := text.Count(p.Ready, "card") + text.Plural(p.Ready, " is", " are") + " waiting for it"
	return Item{
		Type:        Profile,
		Key:         p.Profile,
		Name:        p.Profile,
		Title:       "The profile " + p.Profile + " is halted",
		Explanation: p.Halt.Describe() + ", and " + waiting,
		Evidence:    p.Evidence,
		Since:       p.Since,
		Fix:         "andon profiles resume " + p.Profile,
		Count:       p.Ready,
		Cards:       p.Cards,
	}
}

// Item returns the attention item for the incident. An incident with one card is presented as that card.
func (in Incident) Item() Item {
	item := cardItem(Cause, in.Oldest, in.Dependents)
	item.Key = string(in.Oldest.Block.Cause)
	item.Since = in.Since
	item.Count = in.Count
	item.Cards = in.Cards
	item.Trial = in.Trial
	if in.Count <= 1 {
		item.Fix = "andon unblock " + string(in.Oldest.ID)
		return item
	}

	item.Title = text.Count(in.Count, "card") + " are blocked for the same reason"
	if in.Oldest.Block.Kind == task.GaveUp {
		item.Title = text.Count(in.Count, "card") + " failed the same way"
	}
	item.Name = item.Title
	item.Fix = "andon retry " + item.Key
	if in.Trial.InProgress() {
		item.Fix += " --all" // A second trial would be refused.
	}
	return item
}

// Item returns the attention item for the card in triage or review.
func (d PendingDecision) Item() Item {
	if d.Status == task.Review {
		item := cardItem(Review, d.Task, d.Dependents)
		item.ReviewRun = d.ReviewRun
		item.Evidence = d.Summary
		item.Fix = "andon complete " + item.Key
		return item
	}
	item := cardItem(Triage, d.Task, d.Dependents)
	item.Fix = fmt.Sprintf("andon promote %s 'what has changed'", item.Key)
	return item
}

// cardItem fills in the fields that all items about a card have in common.
func cardItem(itemType Type, t task.Task, dependents int) Item {
	item := Item{
		Type:       itemType,
		Key:        string(t.ID),
		Name:       t.Title,
		Title:      quoteTitle(t) + " " + headlineAfterTitle(t),
		Evidence:   t.Block.Reason,
		Since:      t.Since,
		Count:      1,
		Cards:      []task.Ref{{ID: t.ID, Title: t.Title, Status: t.Status}},
		Dependents: dependents,
		Card:       t,
	}
	if dependents > 0 {
		item.Explanation = text.Count(dependents, "more card") + text.Plural(dependents, " waits", " wait") + " behind"
	}
	return item
}

// headlineAfterTitle rewords a card's headline so that it can follow the card's title in a sentence.
// "Blocked" becomes "is blocked", and "Blocked 3 times" becomes "was blocked 3 times".
func headlineAfterTitle(t task.Task) string {
	return strings.NewReplacer("blocked ", "was blocked ", "blocked", "is blocked").
		Replace(strings.ToLower(t.Headline()))
}

func quoteTitle(t task.Task) string {
	return text.QuoteTitle(t.Title, 80)
}

// HaltedSubscriptionItem returns the attention item for a halted subscription.
func HaltedSubscriptionItem(s stream.Status) Item {
	fix := "andon subscription resume " + s.Name
	if s.Halt == stream.HaltFailingEvent {
		fix += "  # with --skip if the event is at fault"
	}
	return Item{
		Type:         Subscription,
		Key:          s.Name,
		Name:         s.Name,
		Title:        "The subscription " + s.Name + " is halted",
		Explanation:  s.Halt.Describe(s.Attempts) + ". " + s.DescribeBacklog() + ", and none was lost",
		Evidence:     s.LastError,
		Since:        s.HaltedAt,
		Fix:          fix,
		Count:        s.Lag,
		errorSummary: s.LastErrorSummary,
	}
}

// DeadLettersItem returns the attention item for a subscription's dead letters.
func DeadLettersItem(s stream.Status) Item {
	n := s.DeadLetters
	return Item{
		Type:         DeadLetters,
		Key:          s.Name,
		Name:         s.Name,
		Title:        s.Name + " has " + text.Count(n, "dead letter"),
		Explanation:  text.Count(n, "event") + text.Plural(n, " was", " were") + " set aside, and can be sent again",
		Evidence:     s.DeadLetterError,
		Since:        s.OldestDeadLetterAt,
		Fix:          "andon subscription redrive " + s.Name + " --all",
		Count:        n,
		errorSummary: s.DeadLetterErrorSummary,
	}
}

// WatchdogItem returns the attention item for a watchdog's missed deadlines.
func WatchdogItem(w stream.WatchdogStatus) Item {
	return Item{
		Type:        Watchdog,
		Key:         w.Name,
		Name:        w.Name,
		Title:       "The watchdog " + w.Name + " has expired",
		Explanation: w.DescribeMisses(),
		Since:       w.OldestMissed.Deadline,
		Fix:         "andon watchdog dismiss " + w.Name,
		Count:       w.Missed,
	}
}
