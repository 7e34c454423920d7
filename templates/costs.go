package templates

import (
	"andon/internal/text"
	"andon/store"
)

// profileURL returns the address of the same list for one profile.
func (v RunsView) profileURL(profile string) string {
	query := v.Query
	query.Profile = profile
	return query.url()
}

// formatSpending never shows runs of which no cost is known as free.
func formatSpending(s store.Spending) string {
	if s.Cost == 0 && s.UnpricedRuns > 0 {
		return "unknown"
	}
	return s.Cost.String()
}

func describeRunCount(s store.Spending) string {
	if s.UnpricedRuns == 0 {
		return text.Count(s.Runs, "run")
	}
	return text.Count(s.Runs, "run") + ", " + text.Number(s.UnpricedRuns) + " with no known cost"
}
