package templates

import (
	"fmt"
	"slices"
	"time"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// Period is a time range that the run history can be filtered by.
type Period struct {
	Length     time.Duration
	BarWidth   time.Duration // BarWidth is the time that one bar of the chart covers.
	queryValue string
	label      string
}

const day = 24 * time.Hour

var periods = []Period{
	{time.Hour, time.Minute, "1h", "Last hour"},
	{day, 30 * time.Minute, "1d", "Last day"},
	{7 * day, 3 * time.Hour, "7d", "Last 7 days"},
	{30 * day, 12 * time.Hour, "30d", "Last 30 days"},
}

// periodsWith returns the periods to offer, which include one of any other length that the page's address has.
func periodsWith(length time.Duration) []Period {
	if length == 0 || slices.ContainsFunc(periods, func(p Period) bool { return p.Length == length }) {
		return periods
	}
	custom := Period{Length: length, queryValue: length.String(), label: "Last " + text.ExactDuration(length)}
	return append(slices.Clone(periods), custom)
}

// PeriodCovering returns the shortest period that is at least d long, or the longest period if none is.
func PeriodCovering(d time.Duration) Period {
	for _, p := range periods {
		if p.Length >= d {
			return p
		}
	}
	return periods[len(periods)-1]
}

// Chart is a stacked bar chart of the outcomes of runs over a period.
type Chart struct {
	Period
	Bars []store.Bar
}

// chartSeries groups the outcomes by their colour, in order from the bottom of a bar to its top.
var chartSeries = []indicator{
	{red, "■", "failed"},
	{amber, "↻", "cut short"},
	{grey, "○", "stopped or asked"},
	{blue, "◆", "for review or sent back"},
	{green, "✓", "completed"},
}

// seriesLabel names a series in the chart's legend. A run at its cost limit is red, although it has not failed.
func (c Chart) seriesLabel(series indicator) string {
	hasOverBudget := slices.ContainsFunc(c.Bars, func(bar store.Bar) bool { return bar.Runs[task.OverBudget] > 0 })
	if series.colour == red && hasOverBudget {
		return series.label + " or over budget"
	}
	return series.label
}

func outcomeColour(outcome task.Outcome) string {
	return runIndicator(task.Run{Outcome: outcome}).colour
}

func runsInSeries(series indicator, bars ...store.Bar) int {
	total := 0
	for _, bar := range bars {
		for outcome, runs := range bar.Runs {
			if outcomeColour(outcome) == series.colour {
				total += runs
			}
		}
	}
	return total
}

func runsInBar(bar store.Bar) int {
	total := 0
	for _, runs := range bar.Runs {
		total += runs
	}
	return total
}

// peak returns the number of runs in the tallest bar.
func (c Chart) peak() int {
	peak := 0
	for _, bar := range c.Bars {
		peak = max(peak, runsInBar(bar))
	}
	return peak
}

// barSegment is the part of a bar that shows one series.
// Its top and height are percentages of the chart's height, measured from the top.
type barSegment struct {
	colour      string
	top, height float64
}

// barSegments stacks the series of one bar. Each has a minimum height, so that one failure among thousands of runs
// is still visible.
func barSegments(bar store.Bar, peak int) []barSegment {
	const minHeight = 3
	peakHeight := float64(100 - minHeight*len(chartSeries))
	var segments []barSegment
	top := 100.0
	for _, series := range chartSeries {
		runs := runsInSeries(series, bar)
		if runs == 0 {
			continue
		}
		height := max(minHeight, peakHeight*float64(runs)/float64(peak))
		top -= height
		segments = append(segments, barSegment{series.colour, top, height})
	}
	return segments
}

func barTooltip(bar store.Bar) string {
	tooltip := bar.From.Format("2 Jan 15:04 MST")
	for _, outcome := range task.Outcomes {
		if runs := bar.Runs[outcome]; runs > 0 {
			tooltip += fmt.Sprintf("\n%s %s", text.Number(runs), outcomeLabel(outcome))
		}
	}
	return tooltip
}

// These are the sizes of an [outcomeStrip], in pixels.
const (
	stripHeight      = 14
	stripMarkSpacing = 7
)

// stripMarkHeight is greater for a failure, so that colour is not the only sign of one.
func stripMarkHeight(outcome task.Outcome) int {
	if outcome.Failed() || outcomeColour(outcome) == red {
		return stripHeight
	}
	return 8
}
