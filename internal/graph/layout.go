package graph

import (
	"math"
	"slices"
)

// Sizes are the measures of a drawing, in pixels.
type Sizes struct {
	BoxWidth, BoxHeight int
	ColumnGap, RowGap   int
}

// Point is a position, measured from the top left corner of a drawing.
type Point struct {
	X, Y int
}

// Line is a piece of an edge. It either crosses the gap between two columns, or runs level between the boxes of one.
// So it touches no box, as long as it is drawn within the rectangle that its ends span.
type Line struct {
	From, To Point
}

// Drawing says where the boxes and the edges go.
type Drawing struct {
	Width, Height int
	// Corners has the top left corner of each box.
	Corners []Point
	Lines   []Line
}

// slot is a place in a column. It holds a box, or a lane in which edges pass through the column.
type slot struct {
	isLane bool
	// left and right are the slots that it is joined to, in the columns on either side.
	left, right []*slot
	// row is its index in its column, and y is the height of its middle.
	row int
	y   float64
}

// A side picks a slot's neighbours in the column before it, or in the one after it.
type side func(*slot) []*slot

func leftOf(s *slot) []*slot  { return s.left }
func rightOf(s *slot) []*slot { return s.right }

func join(left, right *slot) {
	left.right = append(left.right, right)
	right.left = append(right.left, left)
}

// Layout places boxes that [Fold] has returned. It follows Sugiyama's method: long edges get a slot in each column
// that they pass, the slots are ordered to avoid crossings, and each is then moved towards its neighbours.
func Layout(boxes []Box, sizes Sizes) Drawing {
	if len(boxes) == 0 {
		return Drawing{}
	}

	columns, boxSlots := assignSlots(boxes)
	reduceCrossings(columns)
	sizes.align(columns)

	top, bottom := math.Inf(1), math.Inf(-1)
	for _, s := range slices.Concat(columns...) {
		top = min(top, s.y-sizes.heightOf(s)/2)
		bottom = max(bottom, s.y+sizes.heightOf(s)/2)
	}
	middleOf := func(s *slot) int { return int(math.Round(s.y - top)) }
	pitch := sizes.BoxWidth + sizes.ColumnGap

	drawing := Drawing{Width: len(columns)*pitch - sizes.ColumnGap, Height: int(math.Ceil(bottom - top))}
	for i, box := range boxes {
		drawing.Corners = append(drawing.Corners, Point{box.Column * pitch, middleOf(boxSlots[i]) - sizes.BoxHeight/2})
	}
	for i, column := range columns {
		for _, s := range column {
			entry := Point{i * pitch, middleOf(s)}
			exit := Point{entry.X + sizes.BoxWidth, entry.Y}
			if s.isLane {
				drawing.Lines = append(drawing.Lines, Line{entry, exit})
			}
			for _, next := range s.right {
				drawing.Lines = append(drawing.Lines, Line{exit, Point{entry.X + pitch, middleOf(next)}})
			}
		}
	}
	return drawing
}

// assignSlots returns the slots of each column, and the slot of each box.
// All the edges from one box share their lanes, so a column never has more lanes than there are boxes before it.
func assignSlots(boxes []Box) (columns [][]*slot, boxSlots []*slot) {
	columns = make([][]*slot, boxes[len(boxes)-1].Column+1)
	add := func(column int, isLane bool) *slot {
		s := &slot{isLane: isLane, row: len(columns[column])}
		columns[column] = append(columns[column], s)
		return s
	}

	// A box's trail is its own slot, followed by its lane in each later column that its edges have reached so far.
	trails := make([][]*slot, len(boxes))
	for i, box := range boxes {
		own := add(box.Column, false)
		boxSlots = append(boxSlots, own)
		trails[i] = []*slot{own}

		for _, earlier := range box.After {
			start, trail := boxes[earlier].Column, trails[earlier]
			for start+len(trail) < box.Column {
				lane := add(start+len(trail), true)
				join(trail[len(trail)-1], lane)
				trail = append(trail, lane)
			}
			join(trail[len(trail)-1], own)
			trails[earlier] = trail
		}
	}
	return columns, boxSlots
}

func (z Sizes) heightOf(s *slot) float64 {
	if s.isLane {
		return 0
	}
	return float64(z.BoxHeight)
}

// align gives each slot its height. The last pass goes from left to right, so that a chain comes out level.
func (z Sizes) align(columns [][]*slot) {
	for _, column := range columns {
		z.alignColumn(column, leftOf)
	}
	for _, column := range slices.Backward(columns) {
		z.alignColumn(column, rightOf)
	}
	for _, column := range columns {
		z.alignColumn(column, leftOf)
	}
}

// alignColumn moves each slot as near to the mean height of its neighbours as the order and the gaps allow.
// Slots that would overlap are pooled into a stack, which goes where its members want it on average.
func (z Sizes) alignColumn(column []*slot, neighbours side) {
	// offsets has the height of each slot if the whole column were one stack that starts at zero.
	offsets := make([]float64, len(column))
	for i := 1; i < len(column); i++ {
		offsets[i] = offsets[i-1] + (z.heightOf(column[i-1])+z.heightOf(column[i]))/2 + float64(z.RowGap)
	}

	type stack struct {
		size  int
		shift float64
	}
	var stacks []stack
	for i, s := range column {
		next := stack{size: 1, shift: meanOf(s, neighbours, func(s *slot) float64 { return s.y }) - offsets[i]}
		for len(stacks) > 0 && stacks[len(stacks)-1].shift > next.shift {
			above := stacks[len(stacks)-1]
			stacks = stacks[:len(stacks)-1]
			size := above.size + next.size
			next = stack{size, (above.shift*float64(above.size) + next.shift*float64(next.size)) / float64(size)}
		}
		stacks = append(stacks, next)
	}

	i := 0
	for _, stack := range stacks {
		for range stack.size {
			column[i].y = math.Round(stack.shift) + offsets[i]
			i++
		}
	}
}

// meanOf returns the mean of a value over a slot's neighbours, or the slot's own value if it has none on that side.
func meanOf(s *slot, neighbours side, value func(*slot) float64) float64 {
	others := neighbours(s)
	if len(others) == 0 {
		return value(s)
	}
	sum := 0.0
	for _, other := range others {
		sum += value(other)
	}
	return sum / float64(len(others))
}
