package graph

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var testSizes = Sizes{BoxWidth: 100, BoxHeight: 40, ColumnGap: 30, RowGap: 10}

// nodesAfter returns a node for each list of earlier nodes.
func nodesAfter(lists ...[]int) []Node {
	nodes := make([]Node, len(lists))
	for i, after := range lists {
		nodes[i].After = after
	}
	return nodes
}

// drawNodes returns a graph whose nodes are in no particular order, and of which at most five are pinned.
func drawNodes(t *rapid.T, maxNodes int) []Node {
	n := rapid.IntRange(1, maxNodes).Draw(t, "nodes")
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = i
	}
	order := rapid.Permutation(indexes).Draw(t, "order")

	nodes := make([]Node, n)
	for i, node := range order {
		nodes[node].Kind = rapid.SampledFrom([]string{"done", "waiting"}).Draw(t, "kind")
		if i > 0 {
			nodes[node].After = rapid.SliceOfN(rapid.SampledFrom(order[:i]), 0, 4).Draw(t, "after")
		}
	}
	for _, node := range rapid.SliceOfN(rapid.SampledFrom(order), 0, 5).Draw(t, "pinned") {
		nodes[node].Pinned = true
	}
	return nodes
}

// leadsTo reports whether there is a path from one box to another.
func leadsTo(boxes []Box, from, to int) bool {
	reached := map[int]bool{from: true}
	for i, box := range boxes {
		reached[i] = reached[i] || slices.ContainsFunc(box.After, func(earlier int) bool { return reached[earlier] })
	}
	return reached[to]
}

func TestFoldKeepsEveryNodeAndTheOrderAmongThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := drawNodes(t, 150)
		boxes := Fold(nodes)

		boxOf := map[int]int{}
		for i, box := range boxes {
			for _, node := range box.Nodes {
				if _, isTwice := boxOf[node]; isTwice || nodes[node].Kind != nodes[box.Nodes[0]].Kind {
					t.Fatalf("node %d is in the wrong box, %v", node, box)
				}
				if nodes[node].Pinned && len(box.Nodes) > 1 {
					t.Fatalf("the pinned node %d is folded", node)
				}
				boxOf[node] = i
			}
		}
		if len(boxOf) != len(nodes) || len(boxes) > maxSmallGraph+10 {
			t.Fatalf("%d boxes have %d of %d nodes", len(boxes), len(boxOf), len(nodes))
		}

		for i, node := range nodes {
			for _, earlier := range node.After {
				from, to := boxOf[earlier], boxOf[i]
				if boxes[from].Column != boxes[to].Column && !leadsTo(boxes, from, to) {
					t.Fatalf("the edge from %d to %d is lost", earlier, i)
				}
			}
		}
	})
}

func TestFoldLeavesOutAnEdgeThatOthersImply(t *testing.T) {
	boxes := Fold(nodesAfter(nil, []int{0}, []int{1}, []int{0, 1, 2}))
	if got := boxes[3].After; !slices.Equal(got, []int{2}) {
		t.Errorf("the last box comes after %v", got)
	}
}

func TestALongChainIsFoldedAroundItsPinnedNode(t *testing.T) {
	nodes := make([]Node, 1000)
	for i := 1; i < len(nodes); i++ {
		nodes[i] = Node{After: []int{i - 1}, Pinned: i == 300}
	}

	var sizes []int
	for _, box := range Fold(nodes) {
		sizes = append(sizes, len(box.Nodes))
	}
	if want := []int{1, 299, 1, 698, 1}; !slices.Equal(sizes, want) {
		t.Errorf("the boxes have %v nodes, want %v", sizes, want)
	}
}

// area is a rectangle without its border.
type area struct {
	left, top, right, bottom int
}

func (a area) overlaps(b area) bool {
	return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}

func TestNoBoxTouchesAnotherOrALine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawing := Layout(Fold(drawNodes(t, 80)), testSizes)

		var taken []area
		for _, line := range drawing.Lines {
			from, to := line.From, line.To
			taken = append(taken, area{from.X, min(from.Y, to.Y) - 1, to.X, max(from.Y, to.Y) + 1})
		}
		for _, corner := range drawing.Corners {
			box := area{corner.X, corner.Y, corner.X + testSizes.BoxWidth, corner.Y + testSizes.BoxHeight}
			if box.left < 0 || box.top < 0 || box.right > drawing.Width || box.bottom > drawing.Height {
				t.Fatalf("%v is outside %d by %d", box, drawing.Width, drawing.Height)
			}
			if i := slices.IndexFunc(taken, box.overlaps); i >= 0 {
				t.Fatalf("%v overlaps %v", box, taken[i])
			}
			taken = append(taken, box)
		}
	})
}

func TestTheLinesJoinExactlyTheBoxesThatHaveAnEdge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		boxes := Fold(drawNodes(t, 40))
		drawing := Layout(boxes, testSizes)

		boxWithExit := map[Point]int{}
		for i, corner := range drawing.Corners {
			boxWithExit[Point{corner.X + testSizes.BoxWidth, corner.Y + testSizes.BoxHeight/2}] = i
		}
		var sources func(at Point) []int
		sources = func(at Point) (found []int) {
			if box, isExit := boxWithExit[at]; isExit {
				return []int{box}
			}
			for _, line := range drawing.Lines {
				if line.To == at {
					found = append(found, sources(line.From)...)
				}
			}
			return found
		}

		for i, corner := range drawing.Corners {
			got := sources(Point{corner.X, corner.Y + testSizes.BoxHeight/2})
			if slices.Sort(got); !slices.Equal(got, boxes[i].After) {
				t.Fatalf("lines lead to box %d from %v, want %v", i, got, boxes[i].After)
			}
		}
	})
}

func TestChainsThatAreGivenCrossedComeOutLevel(t *testing.T) {
	nodes := nodesAfter(nil, nil, nil, []int{2}, []int{0}, []int{1}, []int{5}, []int{3}, []int{4})
	for _, line := range Layout(Fold(nodes), testSizes).Lines {
		if line.From.Y != line.To.Y {
			t.Errorf("%v is not level", line)
		}
	}
}

func TestADiamondIsSymmetricAndKeepsItsOrder(t *testing.T) {
	got := Layout(Fold(nodesAfter(nil, []int{0}, []int{0}, []int{0}, []int{1, 2, 3})), testSizes).Corners
	if want := []Point{{0, 50}, {130, 0}, {130, 50}, {130, 100}, {260, 50}}; !slices.Equal(got, want) {
		t.Errorf("the boxes are at %v, want %v", got, want)
	}
}
