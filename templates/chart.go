package templates

import (
	"context"
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// Chart is a stacked bar chart of the outcomes of runs over a period.
type Chart struct {
	Period
	Query RunsQuery // Query selects the runs that are counted.
	Bars  []store.Bar
}

// groupIndicators has the colour, the symbol and the name of each group of outcomes.
var groupIndicators = map[task.OutcomeGroup]indicator{
	task.GroupFailed:    {red, "■", "failed"},
	task.GroupCutShort:  {amber, "↻", "cut short"},
	task.GroupStopped:   {grey, "○", "stopped or asked"},
	task.GroupReview:    {blue, "◆", "for review or sent back"},
	task.GroupSucceeded: {green, "✓", "succeeded"},
	task.GroupRunning:   {blue, "▶", "running"},
}

// chartSeries lists the groups in order from the bottom of a bar to its top.
var chartSeries = []task.OutcomeGroup{
	task.GroupFailed, task.GroupCutShort, task.GroupStopped, task.GroupReview, task.GroupSucceeded, task.GroupRunning,
}

// seriesLabel names a series in the chart's legend. A run at its cost limit is red, although it has not failed.
func (c Chart) seriesLabel(series task.OutcomeGroup) string {
	label := groupIndicators[series].label
	if series == task.GroupFailed && countRuns(task.OverBudget, c.Bars...) > 0 {
		return label + " or over budget"
	}
	return label
}

// seriesURL returns the address of the runs that the legend counts. A chart of one outcome has only that one.
func (c Chart) seriesURL(series task.OutcomeGroup) string {
	query := c.Query.In(c.Period)
	if query.Outcome == "" {
		query.Outcome = task.OutcomeFilter(series)
	}
	return query.url()
}

func (c Chart) barURL(bar store.Bar) string {
	query := c.Query
	query.From, query.Until = bar.From, c.endOfBar(bar.From)
	return query.url()
}

func (c Chart) describeBar(ctx context.Context, bar store.Bar) string {
	return describeInterval(ctx, bar.From, c.endOfBar(bar.From))
}

// middle returns the time that is half way along the chart.
func (c Chart) middle() time.Time {
	return c.From.Add(c.BarWidth / 2 * time.Duration(len(c.Bars)))
}

// axisLabel formats a time no more exactly than the bars are.
func (c Chart) axisLabel(ctx context.Context, t time.Time) string {
	layout := "2 Jan 15:04"
	switch {
	case c.BarWidth > day:
		layout = "2 Jan 2006"
	case c.BarWidth == day:
		layout = "2 Jan"
	case c.BarWidth < time.Hour:
		layout = "15:04"
	}
	return localTime(ctx, t).Format(layout)
}

func outcomeColour(outcome task.Outcome) string {
	return groupIndicators[outcome.Group()].colour
}

// countRuns counts the runs of an outcome, or of a group of outcomes.
func countRuns[Name task.Outcome | task.OutcomeGroup | task.OutcomeFilter](name Name, bars ...store.Bar) int {
	total := 0
	for _, bar := range bars {
		for outcome, runs := range bar.Runs {
			if task.OutcomeFilter(name).Selects(outcome) {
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
	series      task.OutcomeGroup
	top, height float64
}

// class sets running runs apart from those for review, which are blue too.
func (s barSegment) class() string {
	if s.series == task.GroupRunning {
		return blue + " open"
	}
	return groupIndicators[s.series].colour
}

// barSegments stacks the series of one bar. Each has a minimum height, so that one failure among thousands of runs
// is still visible.
func barSegments(bar store.Bar, peak int) []barSegment {
	const minHeight = 3
	peakHeight := float64(100 - minHeight*len(chartSeries))
	var segments []barSegment
	top := 100.0
	for _, series := range chartSeries {
		runs := countRuns(series, bar)
		if runs == 0 {
			continue
		}
		height := max(minHeight, peakHeight*float64(runs)/float64(peak))
		top -= height
		segments = append(segments, barSegment{series, top, height})
	}
	return segments
}

// describeRuns counts the runs of a bar, as in "2 failed, 14 succeeded".
func describeRuns(bar store.Bar) string {
	var parts []string
	for _, series := range chartSeries {
		if runs := countRuns(series, bar); runs > 0 {
			parts = append(parts, text.Number(runs)+" "+groupIndicators[series].label)
		}
	}
	return strings.Join(parts, ", ")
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
