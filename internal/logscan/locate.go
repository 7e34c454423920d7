package logscan

import (
	"slices"
	"strings"
)

// Locate returns the indexes of the lines that an error quotes, in order, and whether it found all of them.
// It needs only the error's text, so it also works for an error that an earlier version stored.
func Locate(quoted string, lines []string) (found []int, complete bool) {
	plain := make([]string, len(lines))
	for i, l := range lines {
		plain[i] = quotable(l)
	}
	// Each element lists the lines that one part of the error could have come from.
	var candidates [][]int
	complete = true
	for part := 0; part < maxLocatedParts && quoted != ""; part++ {
		matches, rest := matchFirstPart(quoted, plain)
		if matches == nil {
			complete = false
			_, rest, _ = strings.Cut(quoted, separator)
		} else {
			candidates = append(candidates, matches)
		}
		quoted = rest
	}
	if candidates == nil {
		return nil, false
	}
	return closestTogether(candidates), complete
}

// matchFirstPart returns the lines that account for the longest start of an error, and the rest of the error.
func matchFirstPart(quoted string, lines []string) (matches []int, rest string) {
	beforeCut, afterCut, wasCut := strings.Cut(quoted, ellipsis)
	longest := 0
	for i, l := range lines {
		after, whole := strings.CutPrefix(quoted, l)
		whole = whole && (after == "" || strings.HasPrefix(after, separator) || strings.HasSuffix(l, ":"))
		if !whole {
			if !wasCut || beforeCut == "" || !strings.HasPrefix(l, beforeCut) {
				continue
			}
			after = afterCut
		}
		length := len(quoted) - len(after)
		if length > longest {
			longest, matches = length, nil
			rest = strings.TrimPrefix(strings.TrimPrefix(after, separator), " ")
		}
		if length == longest {
			matches = append(matches, i)
		}
	}
	return matches, rest
}

// closestTogether picks one line for each part. It starts from the last place of the rarest part, and takes the
// nearest place of each other part that keeps their order.
func closestTogether(candidates [][]int) []int {
	rarest := 0
	for part, places := range candidates {
		if len(places) < len(candidates[rarest]) {
			rarest = part
		}
	}
	found := make([]int, len(candidates))
	found[rarest] = candidates[rarest][len(candidates[rarest])-1]
	for part := rarest + 1; part < len(found); part++ {
		at, _ := slices.BinarySearch(candidates[part], found[part-1]+1)
		found[part] = candidates[part][min(at, len(candidates[part])-1)]
	}
	for part := rarest - 1; part >= 0; part-- {
		at, _ := slices.BinarySearch(candidates[part], found[part+1])
		found[part] = candidates[part][max(at-1, 0)]
	}
	slices.Sort(found)
	return slices.Compact(found)
}
