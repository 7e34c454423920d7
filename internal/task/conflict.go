package task

import (
	"maps"
	"slices"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Conflict is a file that git could not merge into a card's branch.
type Conflict struct {
	Path string `json:"path"`
	// With names what was being merged: the base branch, or a parent's id.
	With string `json:"with"`
	// HasMarkers is false if the file's text cannot show the conflict, as when it is binary or one side deleted it.
	HasMarkers bool `json:"has_markers"`
	// Versions identifies the two versions of the file. A choice holds only for the versions that it was made for.
	Versions string `json:"versions"`
	// Keep is the side that a person has chosen, if any.
	Keep Side `json:"keep,omitempty"`
	// CardLines and BaseLines are the start of each side's lines that conflict.
	// Of many files, only the first have them.
	CardLines string `json:"card_lines,omitempty"`
	BaseLines string `json:"base_lines,omitempty"`
	// Lacking is the side that has no file at the path, if just one has none.
	Lacking Side `json:"lacking,omitempty"`
}

// Side is one side of a conflict.
type Side string

// The sides of a conflict. The work of a parent counts as the base's side.
const (
	CardSide Side = "card"
	BaseSide Side = "base"
)

// maxNamedFiles is how many files a message names.
const maxNamedFiles = 10

func nameFiles(paths []string) string {
	return text.JoinFirst(paths, maxNamedFiles, text.SingleLine)
}

func describeConflicts(conflicts []Conflict) string {
	var paths, others []string
	for _, conflict := range conflicts {
		paths = append(paths, conflict.Path)
		others = append(others, conflict.With)
	}
	return "it conflicts with " + nameFiles(slices.Compact(others)) + " in " + nameFiles(slices.Compact(paths))
}

// DescribeMarkers says that some files still have conflict markers.
func DescribeMarkers(paths []string) string {
	return "conflict markers remain in " + nameFiles(paths)
}

// unresolved returns the conflicts that still matter, given the files that still have markers.
// A choice stays, because each landing verifies the merge in which it was applied.
func unresolved(conflicts []Conflict, markers []string) []Conflict {
	var kept []Conflict
	for _, conflict := range conflicts {
		if conflict.Keep != "" || slices.Contains(markers, conflict.Path) {
			kept = append(kept, conflict)
		}
	}
	return kept
}

// AwaitsResolution reports whether the card has stopped on conflicts for which a person can choose a side.
// That includes those that its worker has failed to resolve.
func (t Task) AwaitsResolution() bool {
	isOpen := func(c Conflict) bool { return c.Keep == "" }
	workerFailed := t.Stage == StageWork && t.LastOutcome.Charged() && slices.ContainsFunc(t.Conflicts, isOpen)
	return t.Block.Kind == GaveUp && (workerFailed || t.LastOutcome == Conflicted && len(t.Conflicts) > 0)
}

// Resolve chooses a side for some of a stopped card's conflicts, by their paths, and queues the card.
// A conflict may be left out only if the card's worker can resolve it.
func Resolve(choices map[string]Side) Action {
	return func(c *Change) error {
		if err := c.beginMove(VerbResolve); err != nil {
			return err
		}
		conflicts, err := choose(c.Task.Conflicts, choices)
		if err != nil {
			return err
		}
		c.resetRetriesAndBlocks()
		for _, conflict := range conflicts {
			if conflict.Keep == "" && (!conflict.HasMarkers || !c.Policy.mayReturn(c.Task)) {
				return fault.Field("keep",
					"%s needs a choice too, as the card's worker cannot resolve it", text.Quote(conflict.Path))
			}
		}
		c.Task.Conflicts = conflicts
		c.queue()
		c.record(EventResolved, Detail{Note: describeChoices(conflicts)})
		return nil
	}
}

// choose returns a copy of the conflicts with the choices applied.
func choose(conflicts []Conflict, choices map[string]Side) ([]Conflict, error) {
	if len(choices) == 0 {
		return nil, fault.Field("keep", "choose the card's version or the base's for at least one file")
	}
	chosen := slices.Clone(conflicts)
	known := map[string]bool{}
	for i, conflict := range chosen {
		known[conflict.Path] = true
		if side, given := choices[conflict.Path]; given {
			var err error
			if chosen[i].Keep, err = limit.OneOf("keep", string(side), []Side{CardSide, BaseSide}); err != nil {
				return nil, err
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(choices)) {
		if !known[path] {
			return nil, fault.Field("keep", "%s has no conflict; %s", text.Quote(path), describeConflicts(conflicts))
		}
	}
	return chosen, nil
}

func describeChoices(conflicts []Conflict) string {
	chosen := slices.DeleteFunc(slices.Clone(conflicts), func(c Conflict) bool { return c.Keep == "" })
	return "kept " + text.JoinFirst(chosen, maxNamedFiles, func(c Conflict) string {
		return "the " + string(c.Keep) + "'s " + text.SingleLine(c.Path)
	})
}
