package health

import (
	"strings"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Item returns the attention item for the halted profile.
func (p HaltedProfile) Item() Item {
	waiting := text.Count(p.Ready, "card") + text.Plural(p.Ready, " is", " are") + " waiting for it"
	if p.Ready == 0 {
		waiting = "no card is waiting for it"
	}
	explanation := p.Halt.Describe() + ", and " + waiting
	fix := "andon profiles resume " + p.Profile
	if repair := RepairFor(p.Halt); repair != "" {
		explanation += ". " + repair
		fix = reloadConfig + "  # after fixing that"
	}
	return Item{
		Type:         Profile,
		Key:          p.Profile,
		Name:         p.Profile,
		Title:        "The profile " + p.Profile + " is halted",
		Explanation:  explanation,
		Evidence:     p.Evidence,
		Since:        p.Since,
		Fix:          fix,
		Count:        p.Ready,
		Cards:        p.Cards,
		Halt:         p.Halt,
		ServesOthers: p.ServesOthers,
	}
}

// RepairFor says what to do about a halt that a reload of config.yaml ends. It returns "" for one that a resume ends.
func RepairFor(halt task.HaltReason) string {
	switch halt {
	case task.HaltBudget:
		return "Fix the profile in config.yaml, and then reload that file"
	case task.HaltSandbox:
		return "Fix the sandbox, or turn it off for this profile, and then reload config.yaml"
	default:
		return ""
	}
}

// These commands start the fixes of halted subscriptions.
const (
	resumeSubscription = "andon subscription resume "
	reloadConfig       = "andon reload"
)

// NeedsReload reports whether the item is a halt that ends once config.yaml has been fixed and reloaded.
func (i Item) NeedsReload() bool {
	return (i.Type == Profile || i.Type == Subscription) && strings.HasPrefix(i.Fix, reloadConfig)
}

// NeedsRepair reports whether the item is a halted subscription that cannot be resumed as it is.
func (i Item) NeedsRepair() bool {
	return i.Type == Subscription && !strings.HasPrefix(i.Fix, resumeSubscription)
}

// HaltedSubscriptionItem returns the attention item for a halted subscription.
func HaltedSubscriptionItem(s stream.Status) Item {
	fix := resumeSubscription + s.Name
	switch {
	case s.NeedsAddress():
		fix = "andon subscription edit " + s.Name + " --url URL  # or --receiver; then resume it"
	case s.NeedsSecret():
		fix = "andon subscription rotate-secret " + s.Name + "  # give the secret to the receiver, then resume it"
	case s.Halt == stream.HaltNoProfile:
		fix = reloadConfig + "  # after adding the profile to config.yaml, or naming another"
	case s.Halt == stream.HaltNoMailServer:
		fix = reloadConfig + "  # after adding server.smtp to config.yaml"
	case s.Halt == stream.HaltNotInConfig:
		fix = "andon subscription rm " + s.Name + "  # or put it back in config.yaml, and reload"
	case s.CanSkip() && s.Halt == stream.HaltTriggerLoop:
		fix += "  # after that change, or with --skip"
	case s.CanSkip():
		fix += "  # with --skip if the event is at fault"
	}
	return Item{
		Type:         Subscription,
		Key:          s.Name,
		Name:         s.Name,
		Title:        "The " + s.Noun() + " " + s.Name + " is halted",
		Explanation:  s.Halt.Describe(s.Attempts) + ". " + s.DescribeBacklog() + ", and none was lost",
		Evidence:     s.LastError,
		Since:        s.HaltedAt,
		Fix:          fix,
		Count:        s.Lag,
		Seen:         s.Seen().String(),
		errorSummary: s.LastErrorSummary,
		noun:         s.Noun(),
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
		Seen:         s.Seen().String(),
		errorSummary: s.DeadLetterErrorSummary,
		noun:         s.Noun(),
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
		Seen:        w.Seen().String(),
	}
}
