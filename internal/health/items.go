package health

import (
	"fmt"
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Item words the halt.
func (p HaltedProfile) Item() Item {
	return Item{
		Type: Profile, Key: p.Profile, Name: p.Profile, Title: "The profile " + p.Profile + " is halted", Since: p.Since, Evidence: p.Evidence,
		Words: fmt.Sprintf("%s, and %s waiting for it", p.Halt.Describe(), text.Count(p.Ready, "card")+text.Plural(p.Ready, " is", " are")),
		Fix:   "andon profiles resume " + p.Profile, Count: p.Ready, Cards: p.Cards,
	}
}

// Item words the incident.
func (in Incident) Item() Item {
	i := ofCard(Cause, in.Oldest, in.Behind)
	i.Key, i.Since, i.Count, i.Cards, i.Trial = string(in.Oldest.Block.Cause), in.Since, in.Count, in.Cards, in.Trial
	i.Fix = "andon unblock " + string(in.Oldest.ID)
	if in.Count > 1 {
		i.Title = text.Count(in.Count, "card") + " are blocked for the same reason"
		if in.Oldest.Block.Kind == task.GaveUp {
			i.Title = text.Count(in.Count, "card") + " failed the same way"
		}
		i.Name, i.Fix = i.Title, "andon retry "+i.Key
	}
	if in.Count > 1 && in.Trial.UnderWay() {
		i.Fix += " --all"
	}
	return i
}

// Item words the decision.
func (u Undecided) Item() Item {
	if u.Status == task.Review {
		i := ofCard(Review, u.Task, u.Behind)
		i.Reviewed, i.Evidence, i.Fix = u.Reviewed, u.Summary, "andon complete "+i.Key
		return i
	}
	i := ofCard(Triage, u.Task, u.Behind)
	i.Fix = fmt.Sprintf("andon promote %s 'what has changed'", i.Key)
	return i
}

func ofCard(kind Type, t task.Task, behind int) Item {
	i := Item{
		Type: kind, Key: string(t.ID), Name: t.Title, Title: quoted(t) + " " + headlineAfterName(t), Evidence: t.Block.Reason, Since: t.Since,
		Count: 1, Cards: []task.Ref{{ID: t.ID, Title: t.Title, Status: t.Status}}, Behind: behind, Card: t,
	}
	if behind > 0 {
		i.Words = text.Count(behind, "more card") + text.Plural(behind, " waits", " wait") + " behind"
	}
	return i
}

func headlineAfterName(t task.Task) string {
	return strings.NewReplacer("blocked ", "was blocked ", "blocked", "is blocked").Replace(strings.ToLower(t.Headline()))
}

func quoted(t task.Task) string {
	return "“" + text.Truncate(text.Line(t.Title), 80) + "”"
}

// OfHalt words a subscription's halt.
func OfHalt(s stream.Status) Item {
	fix := "andon subscription resume " + s.Name
	if s.Halt == stream.FailingEvent {
		fix += "  # with --skip if the event is at fault"
	}
	return Item{
		Type: Subscription, Key: s.Name, Name: s.Name, Title: "The subscription " + s.Name + " is halted", Since: s.HaltedAt, Evidence: s.LastError,
		Words: s.Halt.Describe(s.Attempts) + ". " + s.Backlog() + ", and none was lost",
		Fix:   fix, Count: s.Lag, errorSummary: s.LastErrorSummary,
	}
}

// OfLetters words a subscription's dead letters.
func OfLetters(s stream.Status) Item {
	return Item{
		Type: DeadLetters, Key: s.Name, Name: s.Name, Title: s.Name + " has " + text.Count(s.DeadLetters, "dead letter"), Since: s.LettersAt,
		Evidence: s.LetterError, Words: text.Count(s.DeadLetters, "event") + text.Plural(s.DeadLetters, " was", " were") + " set aside, and can be sent again",
		Fix: "andon subscription redrive " + s.Name + " --all", Count: s.DeadLetters, errorSummary: s.LetterErrorSummary,
	}
}

// OfMisses words a watchdog's misses.
func OfMisses(w stream.WatchdogStatus) Item {
	return Item{
		Type: Watchdog, Key: w.Name, Name: w.Name, Title: "The watchdog " + w.Name + " has expired", Since: w.Oldest.Deadline,
		Words: w.Misses(), Fix: "andon watchdog dismiss " + w.Name, Count: w.Missed,
	}
}
