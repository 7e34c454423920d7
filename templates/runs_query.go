package templates

import (
	"net/url"
	"strconv"
	"time"

	"andon/internal/task"
	"andon/store"
)

// RunsList names what the run history lists in place of all runs.
type RunsList string

// Each list is behind one of the figures.
const (
	DoneList   RunsList = "done"   // The cards that became done.
	LandedList RunsList = "landed" // Those of them whose work has landed.
	CostList   RunsList = "cost"   // The runs of coding agents, with their totals.
)

// HasCards reports whether the list has cards, and not runs.
func (l RunsList) HasCards() bool {
	return l == DoneList || l == LandedList
}

// RunsQuery is what an address of the run history asks for. Its zero value asks for every run.
type RunsQuery struct {
	Show     RunsList
	Search   string
	Outcome  task.OutcomeFilter
	Cause    task.Cause
	Profile  string
	Schedule string
	Within   time.Duration
	// From and Until take the place of Within, which applies again when they are removed.
	From, Until time.Time
}

func (q RunsQuery) values() url.Values {
	values := url.Values{}
	for name, value := range map[string]string{
		"show": string(q.Show), "search": q.Search, "outcome": string(q.Outcome), "cause": string(q.Cause),
		"profile": q.Profile, "schedule": q.Schedule,
	} {
		if value != "" {
			values.Set(name, value)
		}
	}
	if q.Within > 0 {
		values.Set("within", choiceOf(q.Within).queryValue)
	}
	for name, t := range map[string]time.Time{"from": q.From, "until": q.Until} {
		if !t.IsZero() {
			values.Set(name, strconv.FormatInt(t.Unix(), 10))
		}
	}
	return values
}

// url returns the query's address, without the named parameters.
func (q RunsQuery) url(without ...string) string {
	values := q.values()
	for _, name := range without {
		values.Del(name)
	}
	address := url.URL{Path: "/runs", RawQuery: values.Encode()}
	return address.String()
}

func (q RunsQuery) hasInterval() bool {
	return !q.From.IsZero() || !q.Until.IsZero()
}

// HasPeriod reports whether the query limits the list to a period.
func (q RunsQuery) HasPeriod() bool {
	return q.Within > 0 || q.hasInterval()
}

// HasChart reports whether counts are stored for the runs that the query selects.
func (q RunsQuery) HasChart() bool {
	return q.Show == "" && q.Search == "" && q.Schedule == ""
}

// HasFigures reports whether the query selects all that has happened in a period, for one profile or for all.
func (q RunsQuery) HasFigures() bool {
	return q.HasChart() && q.Outcome == "" && q.Cause == ""
}

// Period returns the query's period. If it has none, that is the shortest on offer which reaches back to the first run.
// now must be in the reader's time zone.
func (q RunsQuery) Period(firstRun, now time.Time) Period {
	switch {
	case !q.From.IsZero():
		return periodBetween(q.From, q.Until, now)
	case !q.Until.IsZero():
		return periodBetween(q.Until.Add(-choiceCovering(q.Until.Sub(firstRun))), q.Until, now)
	case q.Within > 0:
		return periodWithin(q.Within, now)
	default:
		return periodWithin(choiceCovering(now.Sub(firstRun)), now)
	}
}

// In returns the query that asks for exactly the query's own period, p.
func (q RunsQuery) In(p Period) RunsQuery {
	if p.within > 0 {
		q.Within = p.within
	} else if q.From.IsZero() {
		q.From = p.From
	}
	return q
}

// Filter returns the filter that selects the query's runs. p is the query's own period.
func (q RunsQuery) Filter(p Period) store.RunFilter {
	filter := store.RunFilter{
		Outcome: q.Outcome, Cause: q.Cause, Profile: q.Profile, Schedule: q.Schedule,
		Search: q.Search, OfAgents: q.Show == CostList, Until: p.Until,
	}
	if !q.From.IsZero() || q.Within > 0 && q.Until.IsZero() {
		filter.Since = p.From
	}
	return filter
}
