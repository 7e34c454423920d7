package templates

import (
	"net/url"
	"strings"

	"andon/internal/text"
	"andon/store"
)

// describeCostScope says which runs the totals cover.
func (v RunsView) describeCostScope() string {
	scope := "all time"
	for _, p := range periodsWith(v.Within) {
		if p.Length == v.Within {
			scope = strings.ToLower(p.label)
		}
	}
	if v.Filter.Outcome != "" || v.Filter.Cause != "" {
		scope += ", whatever the outcome"
	}
	return scope
}

// profileURL returns the address of the history of one profile in the same period.
func (v RunsView) profileURL(profile string) string {
	query := url.Values{"profile": {profile}}
	if v.Within > 0 {
		query.Set("within", v.Within.String())
	}
	return "/runs?" + query.Encode()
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
