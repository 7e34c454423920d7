// Package graph arranges a directed acyclic graph for drawing from left to right.
// [Fold] makes a graph of any size small enough to read, and [Layout] places what is left.
package graph

import "slices"

// Node is a node of the graph. Nodes refer to each other by their index, in any order, and must form no cycle.
type Node struct {
	After []int
	// Kind keeps nodes apart: only those of one kind are folded together.
	Kind string
	// Pinned nodes are never folded, so the caller must bound their number.
	Pinned bool
}

// Box is one node, or several that are folded together.
type Box struct {
	Nodes  []int
	Column int
	// After has the indexes of the boxes that lead to this one. All of them are in earlier columns.
	After []int
}

// limits are the numbers of columns and rows above which nodes are folded.
type limits struct {
	columns, rows int
}

// A small graph is folded only where it would be very long or tall. A large one is summarised throughout.
const maxSmallGraph = 60

var (
	smallGraphLimits = limits{columns: 16, rows: 12}
	largeGraphLimits = limits{columns: 6, rows: 4}
)

// Fold puts each node in exactly one box, and returns the boxes column by column.
// It leaves out the edges that other edges imply, and those within one column.
func Fold(nodes []Node) []Box {
	limit := smallGraphLimits
	if len(nodes) > maxSmallGraph {
		limit = largeGraphLimits
	}

	var boxes []Box
	for column, band := range bandsOf(nodes, layersOf(nodes), limit.columns) {
		members := slices.Concat(band...)
		isCrowded := len(band) > 1 || len(members) > limit.rows
		for _, group := range groupNodes(nodes, members, isCrowded) {
			boxes = append(boxes, Box{Nodes: group, Column: column})
		}
	}
	connect(boxes, nodes)
	return boxes
}

// layersOf groups the nodes by the length of the longest path that leads to them.
func layersOf(nodes []Node) [][]int {
	depths := make([]int, len(nodes)) // A depth counts from one, so zero means that it is not known yet.
	var depthOf func(node int) int
	depthOf = func(node int) int {
		if depths[node] == 0 {
			for _, earlier := range nodes[node].After {
				depths[node] = max(depths[node], depthOf(earlier))
			}
			depths[node]++
		}
		return depths[node]
	}

	var layers [][]int
	for node := range nodes {
		depth := depthOf(node)
		for len(layers) < depth {
			layers = append(layers, nil)
		}
		layers[depth-1] = append(layers[depth-1], node)
	}
	return layers
}

// band is the layers that share one column.
type band [][]int

// bandsOf gives each layer a column if there is room. If not, only the first layer, the last one and those with a
// pinned node get their own, and the layers between two of these share one.
func bandsOf(nodes []Node, layers [][]int, maxColumns int) []band {
	standsAlone := func(i int) bool {
		return len(layers) <= maxColumns || i == 0 || i == len(layers)-1 ||
			slices.ContainsFunc(layers[i], func(node int) bool { return nodes[node].Pinned })
	}

	var bands []band
	for i, layer := range layers {
		if standsAlone(i) || standsAlone(i-1) {
			bands = append(bands, nil)
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], layer)
	}
	return bands
}

// groupNodes returns the nodes of each of a column's boxes.
func groupNodes(nodes []Node, members []int, isCrowded bool) [][]int {
	var groups [][]int
	groupOfKind := map[string]int{}
	for _, member := range members {
		node := nodes[member]
		if !isCrowded || node.Pinned {
			groups = append(groups, []int{member})
			continue
		}

		group, exists := groupOfKind[node.Kind]
		if !exists {
			group = len(groups)
			groupOfKind[node.Kind] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], member)
	}
	return groups
}

// connect fills in [Box.After] with the transitive reduction of the edges between columns.
func connect(boxes []Box, nodes []Node) {
	boxOf := make([]int, len(nodes))
	for i, box := range boxes {
		for _, node := range box.Nodes {
			boxOf[node] = i
		}
	}

	// leadsTo[i][j] is true if there is a path to box i from box j.
	leadsTo := make([][]bool, len(boxes))
	for i := range boxes {
		box := &boxes[i]
		isDirect := make([]bool, i+1)
		for _, node := range box.Nodes {
			for _, earlier := range nodes[node].After {
				if j := boxOf[earlier]; boxes[j].Column < box.Column {
					isDirect[j] = true
				}
			}
		}

		// The nearest boxes go first, so that an edge is met only after every path that could imply it.
		leadsTo[i] = make([]bool, i)
		for j := i - 1; j >= 0; j-- {
			if !isDirect[j] || leadsTo[i][j] {
				continue
			}
			box.After = append(box.After, j)
			leadsTo[i][j] = true
			for k, leads := range leadsTo[j] {
				leadsTo[i][k] = leadsTo[i][k] || leads
			}
		}
		slices.Reverse(box.After)
	}
}
