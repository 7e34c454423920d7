package templates

import (
	"fmt"
	"strings"
	"time"

	"andon/internal/graph"
	"andon/internal/task"
	"andon/internal/text"
)

// stepGraph is the picture of a card's steps.
type stepGraph struct {
	graph.Sizes
	width, height int
	// edges is the data of the SVG path that draws them all.
	edges string
	boxes []stepBox
	// isFolded is true if a box stands for several steps.
	isFolded bool
}

// stepBox is a step in the graph, or several that are in the same state.
type stepBox struct {
	graph.Point
	indicator
	// id is empty for several steps.
	id, url      string
	name, detail string
	// order says in words what the edges to the box show.
	order string
	// runningSince is zero unless the box is one running step.
	runningSince time.Time
}

// pinLimits says how many steps in a state keep a box of their own when the graph is folded.
// One queued step is enough to show where the work has got to.
var pinLimits = map[stepState]int{stepStopped: 10, stepRunning: 10, stepQueued: 1}

func (v CardView) stepGraph() stepGraph {
	boxes := graph.Fold(v.stepNodes())
	sizes := graphSizes(boxes[len(boxes)-1].Column + 1)
	drawing := graph.Layout(boxes, sizes)

	g := stepGraph{
		Sizes:    sizes,
		width:    drawing.Width,
		height:   drawing.Height,
		edges:    pathData(drawing.Lines),
		isFolded: len(boxes) < len(v.StepList),
	}
	byID := v.stepsByID()
	for i, folded := range boxes {
		box := v.boxFor(folded.Nodes, byID)
		box.Point = drawing.Corners[i]
		g.boxes = append(g.boxes, box)
	}
	return g
}

func (v CardView) stepNodes() []graph.Node {
	indexOf := make(map[task.ID]int, len(v.StepList))
	for i, step := range v.StepList {
		indexOf[step.ID] = i
	}

	nodes := make([]graph.Node, len(v.StepList))
	seen := map[stepState]int{}
	for i, step := range v.StepList {
		state := v.stateOf(step)
		seen[state]++
		nodes[i] = graph.Node{Kind: string(state), Pinned: seen[state] <= pinLimits[state]}
		for _, id := range step.After {
			// A person may have linked a step to one that was taken out of the plan.
			if earlier, isListed := indexOf[id]; isListed {
				nodes[i].After = append(nodes[i].After, earlier)
			}
		}
	}
	for _, step := range stepsWithPanels(v.stoppedSteps()) {
		nodes[indexOf[step.ID]].Pinned = true
	}
	return nodes
}

// graphSizes narrows the boxes so that up to six columns fit on the page. A longer graph scrolls.
func graphSizes(columns int) graph.Sizes {
	const (
		pageWidth                = 1030
		minBoxWidth, maxBoxWidth = 146, 208
		minGap, usualGap, maxGap = 30, 44, 96
	)
	boxWidth := min(max((pageWidth+usualGap)/columns-usualGap, minBoxWidth), maxBoxWidth)
	gap := min(max((pageWidth-columns*boxWidth)/max(columns-1, 1), minGap), maxGap)
	return graph.Sizes{BoxWidth: boxWidth, BoxHeight: 56, ColumnGap: gap, RowGap: 18}
}

// boxFor describes the steps at some indexes of the card's list.
func (v CardView) boxFor(indexes []int, byID map[task.ID]task.Task) stepBox {
	step := v.StepList[indexes[0]]
	state := v.stateOf(step)
	box := stepBox{indicator: state.indicator()}

	if len(indexes) > 1 {
		box.name = text.Count(len(indexes), "step")
		box.detail = fmt.Sprint(state, " · ", step.Step, " … ", v.StepList[indexes[len(indexes)-1]].Step)
		box.url = stepsURL(v.ID) + "#column-" + string(step.Status)
		return box
	}

	box.id, box.url, box.name = "step-"+string(step.ID), TaskURL(step.ID), step.Step
	box.detail = text.Truncate(shortLine(v.describeStep(step, byID)), 120)
	box.order = describeOrder(step, byID)
	switch {
	case state == stepRunning:
		box.runningSince = step.Run.StartedAt
	case state == stepQueued && step.Waiting != nil:
		wait := waitIndicator(*step.Waiting)
		box.colour, box.symbol = wait.colour, wait.symbol
	}
	return box
}

// nameParts splits a long name, so that the stylesheet can shorten it in the middle. Names often differ only
// at their ends. A name is ASCII.
func (b stepBox) nameParts() (start, end string) {
	const maxWhole, endLength = 12, 5
	if len(b.name) <= maxWhole || b.id == "" {
		return b.name, ""
	}
	return b.name[:len(b.name)-endLength], b.name[len(b.name)-endLength:]
}

// pathData draws each line as a curve that is level at both ends, and stays within the rectangle that they span.
func pathData(lines []graph.Line) string {
	var data strings.Builder
	for _, line := range lines {
		from, to := line.From, line.To
		middle := (from.X + to.X) / 2
		fmt.Fprintf(&data, "M%d %dC%d %d %d %d %d %d", from.X, from.Y, middle, from.Y, middle, to.Y, to.X, to.Y)
	}
	return data.String()
}
