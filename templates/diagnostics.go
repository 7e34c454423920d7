package templates

import (
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// maxShownUnassigned is how many cards with no assignee the diagnostics name, so that they bury no other problem.
const maxShownUnassigned = 5

// withFewUnassigned leaves out all but the first few cards that have no assignee, and reports whether there were more.
func withFewUnassigned(problems []health.Problem) (shown []health.Problem, hasMore bool) {
	unassigned := 0
	for _, p := range problems {
		if p.Kind == health.Unassigned {
			unassigned++
		}
		if p.Kind != health.Unassigned || unassigned <= maxShownUnassigned {
			shown = append(shown, p)
		}
	}
	return shown, unassigned > maxShownUnassigned
}

// problemURL returns the path of the page of a problem's subject, or "" if it has none.
func problemURL(p health.Problem) string {
	switch p.Kind {
	case health.Unassigned, health.SilentRun:
		return TaskURL(task.ID(p.Subject))
	case health.Lagging:
		return SubscriptionURL(p.Subject)
	default:
		return ""
	}
}

// describeProblem returns a problem's detail. Only a warning's follows its subject, so the others start a sentence.
func describeProblem(p health.Problem) string {
	if p.Severity == health.Warning {
		return p.Detail
	}
	return text.Capitalize(p.Detail)
}
