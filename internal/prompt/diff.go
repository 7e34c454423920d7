package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"andon/internal/diff"
	"andon/internal/text"
)

// A reviewer's context has this much of the files' text, and then names this many of the files that did not fit.
const (
	maxDiffBytes  = 128 << 10
	maxNamedFiles = 200
)

// Patch is a stored diff.
type Patch interface {
	Index() (diff.Index, error)
	Text(diff.File) (string, error)
}

// FitDiff returns as much of a patch as a reviewer's context can hold, after a note for each file that is left out.
// If the patch cannot be read, it says so instead, so that the reviewer does not take that for an empty diff.
func FitDiff(patch Patch) string {
	fitted, err := fitDiff(patch)
	if err != nil {
		return fmt.Sprintf("[andon: the diff cannot be read, so judge by the files alone, or block: %v]\n", err)
	}
	return fitted
}

func fitDiff(patch Patch) (string, error) {
	index, err := patch.Index()
	if err != nil {
		return "", err
	}
	shown, cut := chooseFiles(index.Files)

	var b strings.Builder
	for _, file := range cut[:min(len(cut), maxNamedFiles)] {
		fmt.Fprintf(&b, "[andon: the changes to %s (+%d -%d) do not fit here; read the file if it matters]\n",
			file.Path, file.Added, file.Removed)
	}
	if more := len(cut) - maxNamedFiles; more > 0 {
		fmt.Fprintf(&b, "[andon: nor do the changes to %s]\n", text.Count(more, "more file"))
	}
	for _, file := range shown {
		fileText, err := patch.Text(file)
		if err != nil {
			return "", err
		}
		b.WriteString(fileText)
	}
	// The context is sent as JSON and to models, and a file may be in any encoding.
	return strings.ToValidUTF8(b.String(), "\uFFFD"), nil
}

// chooseFiles takes the smallest files first, and generated ones last, so that a lock file crowds out no code.
// The files that are shown keep their order.
func chooseFiles(files []diff.File) (shown, cut []diff.File) {
	rank := func(f diff.File) int64 {
		if f.FoldReason() == "generated" {
			return maxDiffBytes + f.Size
		}
		return f.Size
	}
	room := int64(maxDiffBytes)
	byRank := func(a, b diff.File) int { return cmp.Compare(rank(a), rank(b)) }
	for _, file := range slices.SortedStableFunc(slices.Values(files), byRank) {
		if file.Omitted || file.Size > room {
			cut = append(cut, file)
			continue
		}
		room -= file.Size
		shown = append(shown, file)
	}
	slices.SortFunc(shown, func(a, b diff.File) int { return cmp.Compare(a.Offset, b.Offset) })
	return shown, cut
}
