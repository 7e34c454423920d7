package templates

import (
	"context"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// RunsView is one page of the run history.
type RunsView struct {
	Query    RunsQuery
	Period   Period
	Profiles []string

	Runs   []store.RunWithCard
	Wholes store.Wholes // Wholes has the card of each step among the runs.
	// DoneCards takes the place of Runs in a list of cards.
	DoneCards []store.DoneCard
	// NewestURL is empty on the first page, and OlderURL on the last.
	NewestURL, OlderURL string

	// These cover the period. They are zero where the page does not show them.

	Bars   []store.Bar
	Done   int
	Landed int
	Costs  store.Costs
	Causes []store.CauseCount
}

func (v RunsView) chart() Chart {
	return Chart{Period: v.Period, Query: v.Query, Bars: v.Bars}
}

// figure is a number at the top of the run history, with the address of what it counts, if anything.
type figure struct {
	name, value, label, colour, url string
}

func countFigure(name string, n int, noun, colour, url string) figure {
	if n == 0 {
		colour, url = grey, ""
	}
	return figure{name, text.Number(n), text.Plural(n, noun, noun+"s") + " " + name, colour, url}
}

// figures says what has happened in the period. Without a run of a coding agent, there is no cost.
func (v RunsView) figures() []figure {
	link := func(show RunsList, outcome task.OutcomeFilter) string {
		query := v.Query.In(v.Period)
		query.Show, query.Outcome = show, outcome
		return query.url()
	}
	failed := task.OutcomeFilter(task.GroupFailed)
	figures := []figure{
		countFigure("done", v.Done, "card", green, link(DoneList, "")),
		countFigure("landed", v.Landed, "card", green, link(LandedList, "")),
		countFigure("failed", countRuns(failed, v.Bars...), "run", red, link("", failed)),
	}
	if v.Costs.Runs == 0 {
		return figures
	}
	label := "cost"
	if v.Costs.Cost > 0 && v.Costs.UnpricedRuns > 0 {
		label = "known cost"
	}
	return append(figures, figure{"cost", formatSpending(v.Costs.Spending), label, "", link(CostList, "")})
}

func (v RunsView) causeURL(cause task.Cause) string {
	query := v.Query.In(v.Period)
	query.Cause = cause
	return query.url()
}

// describeList is the title of the list, as in "Runs · failed · Last day".
func (v RunsView) describeList(ctx context.Context) string {
	q := v.Query
	what := "Runs"
	if group, isGroup := q.Outcome.Group(); isGroup {
		what = "Runs · " + groupIndicators[group].label
	}
	switch q.Show {
	case DoneList, LandedList:
		what = "Cards " + string(q.Show)
	case CostList:
		what = "Runs of coding agents"
	}
	switch {
	case q.hasInterval():
		return what + " · " + v.describeInterval(ctx)
	case q.Within > 0:
		return what + " · " + choiceOf(q.Within).label
	default:
		return what + " · any time"
	}
}

// describeInterval gives the bounds of the list, which may be wider than those of the address.
func (v RunsView) describeInterval(ctx context.Context) string {
	filter := v.Query.Filter(v.Period)
	return describeInterval(ctx, filter.Since, filter.Until)
}

// describeStopper says who stopped a run, or is empty if nobody did.
func describeStopper(run task.Run) string {
	who := run.StoppedBy
	if who == task.Dispatcher {
		who = "Andon"
	}
	switch {
	case who == "":
		return ""
	case run.Open():
		return "Being stopped by " + who
	default:
		return "Stopped by " + who
	}
}

// needsStageNamed reports whether a list must say what a run was for. If it has a special purpose, its label says so
// while it is open, and its summary once it has succeeded.
func needsStageNamed(run task.Run) bool {
	return run.Stage.PastWork() || (run.Purpose != "" && !run.Open() && runIndicator(run).colour != green)
}

// describeStage says what a run was for.
func describeStage(run task.Run) string {
	switch {
	case run.Stage == task.StageReview:
		return "review by " + run.Profile
	case run.Stage == task.StageLand:
		return "landing"
	case run.Purpose == task.ToPlan:
		return "planning"
	case run.Purpose == task.ToBranch:
		return "preparing the branch for its steps"
	case run.Purpose == task.ToGather:
		return "gathering the work of its steps"
	default:
		return "work"
	}
}

// describeAttempt says what sets a run apart in the list of its card's attempts, as in "Resumed · $0.41".
func describeAttempt(run task.Run) string {
	var parts []string
	if needsStageNamed(run) {
		parts = append(parts, describeStage(run))
	}
	if run.Resumed {
		parts = append(parts, "resumed")
	}
	if run.CostUSD != nil {
		parts = append(parts, describeRunCost(run))
	}
	return text.Capitalize(strings.Join(parts, " · "))
}
