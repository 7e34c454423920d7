package cli

import (
	"fmt"
	"strconv"

	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) printCosts(costs wire.Costs, profile string) {
	scope := describePeriod(costs)
	if profile != "" {
		scope = "for " + profile + " " + scope
	}
	if costs.Runs == 0 {
		a.printLine("\nNo agent ran %s.", scope)
		return
	}

	a.printLine("\nCost %s", scope)
	rows := [][]string{{"PROFILE", "COST", "RUNS", "TOKENS IN", "OF WHICH CACHED", "TOKENS OUT"}}
	for _, p := range costs.ByProfile {
		rows = append(rows, spendingRow(p.Profile, p.Spending))
	}
	a.printTable(append(rows, spendingRow("(all)", costs.Spending)))
	if costs.UnpricedRuns > 0 {
		a.printLine("The total leaves out %s of unknown cost. Codex and Gemini CLI need `prices` in config.yaml.",
			text.Count(costs.UnpricedRuns, "run"))
	}
	if len(costs.TopTasks) > 0 {
		a.printLine("\nMost expensive cards")
		topCardTable.print(a, costs.TopTasks)
	}
}

func describePeriod(costs wire.Costs) string {
	switch {
	case costs.Until == nil:
		return "since " + localTime(wire.OrZero(costs.Since))
	case costs.Since == nil:
		return "before " + localTime(*costs.Until)
	default:
		return "from " + localTime(*costs.Since) + " until " + localTime(*costs.Until)
	}
}

func spendingRow(name string, s wire.Spending) []string {
	return []string{
		name, formatCost(s.CostUSD, s.UnpricedRuns), text.Number(s.Runs),
		text.Number(s.InputTokens), text.Number(s.CachedInputTokens), text.Number(s.OutputTokens),
	}
}

var topCardTable = listTable[wire.TaskSpending]{
	header: []string{"ID", "COST", "RUNS", "TITLE"},
	row: func(t wire.TaskSpending) []string {
		cost := formatCost(t.CostUSD, t.UnpricedRuns)
		return []string{string(t.TaskID), cost, strconv.Itoa(t.Runs), text.Truncate(t.Title, 80)}
	},
}

// formatCost never gives a sum as the whole cost if that of some runs is not known.
func formatCost(dollars float64, unpricedRuns int) string {
	switch {
	case unpricedRuns == 0:
		return text.Dollars(dollars)
	case dollars == 0:
		return "unknown"
	default:
		return "at least " + text.Dollars(dollars)
	}
}

// cardCost gives a card's cost against its limit. It returns "" if the card has neither.
func cardCost(card wire.Task) string {
	cost := formatCost(wire.OrZero(card.CostUSD), card.UnpricedRuns)
	switch limit := card.EffectiveMaxCostUSD; {
	case card.MaxCostUSD != nil:
		return fmt.Sprintf("%s of %s", cost, text.Dollars(*card.MaxCostUSD))
	case limit != nil:
		return fmt.Sprintf("%s of %s, its profile's limit", cost, text.Dollars(*limit))
	case card.CostUSD == nil && card.UnpricedRuns == 0:
		return ""
	default:
		return cost
	}
}
