package templates

import (
	"slices"
	"strconv"
	"time"

	"andon/internal/task"
	"andon/internal/text"
)

// MaxGridSteps is how many steps have a row in a schedule's grid. A step that has stopped gets one in any case.
const MaxGridSteps = 25

// gridBarHeight is the height in pixels of the bar of the longest occurrence.
const gridBarHeight = 64

// scheduleGrid has a column for each occurrence, oldest first, and a row for each step.
type scheduleGrid struct {
	median time.Duration
	bars   []gridBar
	rows   []gridRow
	axis   []gridLabel
	// hiddenSteps is how many of the newest card's steps have no row.
	hiddenSteps int
}

type gridBar struct {
	colour, tooltip string
	height          int
}

type gridRow struct {
	name  string
	cells []gridCell
}

// gridCell shows how a step went in one occurrence. It is zero if that had no such step.
type gridCell struct {
	indicator
	url string
}

// gridLabel names the first of some columns.
type gridLabel struct {
	text    string
	columns int
}

func newScheduleGrid(h task.ScheduleHistory, now time.Time) scheduleGrid {
	columns := slices.Clone(h.Occurrences)
	slices.Reverse(columns)
	grid := scheduleGrid{median: h.MedianDuration(), axis: gridAxis(h.Schedule, columns)}
	grid.addBars(h.Schedule, columns, now)

	names := gridStepNames(h.Occurrences)
	if len(names) == 0 || slices.ContainsFunc(columns, ranWithoutSteps) {
		grid.addRow("Result", h.Schedule, columns, resultCell)
	}
	for _, name := range names {
		grid.addRow(name, h.Schedule, columns, func(o task.OccurrenceDetails) gridCell { return stepCell(o, name) })
	}
	if last, found := lastWithCard(h); found {
		grid.hiddenSteps = last.Card.Steps.Total - len(last.Steps)
	}
	return grid
}

func ranWithoutSteps(o task.OccurrenceDetails) bool {
	return o.CardID != "" && !o.Card.HasSteps()
}

// gridStepNames takes the newest occurrence first, so that its order of steps is the one shown.
func gridStepNames(occurrences []task.OccurrenceDetails) []string {
	var names []string
	for _, o := range occurrences {
		for _, step := range o.Steps {
			hasStopped := o.Stopped != nil && o.Stopped.ID == step.ID
			if (len(names) < MaxGridSteps || hasStopped) && !slices.Contains(names, step.Step) {
				names = append(names, step.Step)
			}
		}
	}
	return names
}

// addBars cuts a bar off at three times the median, so that one night which waited for a person does not
// flatten all of the others.
func (g *scheduleGrid) addBars(s task.Schedule, columns []task.OccurrenceDetails, now time.Time) {
	var longest time.Duration
	for _, o := range columns {
		longest = max(longest, o.Duration(now))
	}
	if g.median > 0 {
		longest = min(longest, 3*g.median)
	}
	for _, o := range columns {
		ind := occurrenceIndicator(o)
		bar := gridBar{colour: ind.colour, tooltip: dueLabel(s, o.DueAt) + ": " + ind.label}
		if took := o.Duration(now); took > 0 {
			bar.height = max(4, int(gridBarHeight*float64(min(took, longest))/float64(longest)))
			bar.tooltip += ", " + text.RoughDuration(took)
		}
		g.bars = append(g.bars, bar)
	}
}

func (g *scheduleGrid) addRow(
	name string, s task.Schedule, columns []task.OccurrenceDetails, cellOf func(task.OccurrenceDetails) gridCell,
) {
	row := gridRow{name: name}
	for _, o := range columns {
		cell := cellOf(o)
		if cell.label != "" {
			cell.label = name + ", " + dueLabel(s, o.DueAt) + ": " + cell.label
		}
		row.cells = append(row.cells, cell)
	}
	g.rows = append(g.rows, row)
}

func resultCell(o task.OccurrenceDetails) gridCell {
	if o.CardID == "" {
		return gridCell{indicator: occurrenceIndicator(o)}
	}
	return gridCell{occurrenceIndicator(o), TaskURL(o.CardID)}
}

func stepCell(o task.OccurrenceDetails, name string) gridCell {
	if o.CardID == "" {
		return resultCell(o)
	}
	i := slices.IndexFunc(o.Steps, func(step task.Task) bool { return step.Step == name })
	if i < 0 {
		return gridCell{}
	}
	step := o.Steps[i]
	cell := gridCell{statusIndicator(step.Status), TaskURL(step.ID)}
	switch {
	case step.Finished() && step.Attempts > 1:
		cell.indicator = indicator{amber, strconv.Itoa(min(step.Attempts, 99)),
			"Done after " + text.Count(step.Attempts, "attempt")}
	case step.Finished():
		cell.indicator = statusIndicator(task.Done)
	case step.HasFailed():
		cell.indicator = indicator{red, "■", "Failed"}
	case cell.colour == grey:
		cell.indicator = indicator{grey, "", "Not run"}
	}
	return cell
}

// columnsPerLabel is how many columns a label of the axis needs for its text.
const columnsPerLabel = 5

func gridAxis(s task.Schedule, columns []task.OccurrenceDetails) []gridLabel {
	var labels []gridLabel
	var previousDay string
	for group := range slices.Chunk(columns, columnsPerLabel) {
		due := group[0].DueAt.In(s.Zone)
		day := due.Format("2 Jan")
		label := gridLabel{day, len(group)}
		if day == previousDay {
			label.text = due.Format("15:04")
		}
		labels, previousDay = append(labels, label), day
	}
	return labels
}
