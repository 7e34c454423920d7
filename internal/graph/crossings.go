package graph

import (
	"cmp"
	"slices"
)

// maxSweeps is how often the columns are sorted in each direction. More sweeps rarely find a better order.
const maxSweeps = 4

// reduceCrossings sorts each column by where its slots' neighbours are, and keeps the best order that it has seen.
// Slots stay in the order in which they were given unless another has fewer crossings.
func reduceCrossings(columns [][]*slot) {
	best, fewest := cloneColumns(columns), countCrossings(columns)
	keepIfBetter := func() {
		if crossings := countCrossings(columns); crossings < fewest {
			best, fewest = cloneColumns(columns), crossings
		}
	}

	for sweep := 0; sweep < maxSweeps && fewest > 0; sweep++ {
		for _, column := range columns {
			sortByNeighbours(column, leftOf)
		}
		keepIfBetter()
		for _, column := range slices.Backward(columns) {
			sortByNeighbours(column, rightOf)
		}
		keepIfBetter()
	}

	copy(columns, best)
	for _, column := range columns {
		numberRows(column)
	}
}

func cloneColumns(columns [][]*slot) [][]*slot {
	clone := make([][]*slot, len(columns))
	for i, column := range columns {
		clone[i] = slices.Clone(column)
	}
	return clone
}

func sortByNeighbours(column []*slot, neighbours side) {
	wanted := make([]float64, len(column))
	for _, s := range column {
		wanted[s.row] = meanOf(s, neighbours, func(s *slot) float64 { return float64(s.row) })
	}
	slices.SortStableFunc(column, func(a, b *slot) int { return cmp.Compare(wanted[a.row], wanted[b.row]) })
	numberRows(column)
}

func numberRows(column []*slot) {
	for row, s := range column {
		s.row = row
	}
}

func countCrossings(columns [][]*slot) int {
	crossings := 0
	for i, column := range columns[:len(columns)-1] {
		// arrivals counts the edges from the slots so far to each row of the next column.
		arrivals := make([]int, len(columns[i+1]))
		for _, s := range column {
			for _, next := range s.right {
				for _, n := range arrivals[next.row+1:] {
					crossings += n
				}
			}
			for _, next := range s.right {
				arrivals[next.row]++
			}
		}
	}
	return crossings
}
