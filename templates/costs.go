package templates

import (
	"fmt"
	"net/url"
	"strings"

	"andon/internal/task"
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

// costDecimals returns how many decimals all the amounts of a total get, so that their points line up.
func costDecimals(costs store.Costs) int {
	var amounts []task.USD
	for _, p := range costs.ByProfile {
		amounts = append(amounts, p.Cost)
	}
	for _, c := range costs.TopCards {
		amounts = append(amounts, c.Cost)
	}
	return decimalsFor(amounts...)
}

// decimalsFor returns how many decimals some amounts need for a reader to compare them and add them up.
// Cents are enough unless they would hide more than a hundredth of one of the amounts.
func decimalsFor(amounts ...task.USD) int {
	const maxDecimals = 6
	decimals, unit := 2, task.Cent
	for _, amount := range amounts {
		for decimals < maxDecimals && min(amount%unit, unit-amount%unit) > amount/100 {
			decimals += 2
			unit /= 100
		}
	}
	return decimals
}

// formatSpending never shows runs of which no cost is known as free.
func formatSpending(s store.Spending, decimals int) string {
	if s.Cost == 0 && s.UnpricedRuns > 0 {
		return "unknown"
	}
	return formatDollars(s.Cost, decimals)
}

func formatDollars(amount task.USD, decimals int) string {
	return fmt.Sprintf("$%.*f", decimals, amount.Dollars())
}

func describeRunCount(s store.Spending) string {
	if s.UnpricedRuns == 0 {
		return text.Count(s.Runs, "run")
	}
	return text.Count(s.Runs, "run") + ", " + text.Number(s.UnpricedRuns) + " with no known cost"
}
