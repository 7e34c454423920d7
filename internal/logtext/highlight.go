package logtext

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"andon/internal/search"
)

// maxLineBytes is about the most that is shown of one line.
const maxLineBytes = 1000

// present cuts a line down to what is shown, and highlights the sought text, which is folded already.
func present(l NumberedLine, sought string) NumberedLine {
	plain := strings.TrimSuffix(l.Line.String(), "\n")
	l.Matches = has(plain, sought)
	from, to := window(plain, 0)
	if l.Matches {
		from, to = firstWindowWith(plain, sought)
	}
	l.Line = highlight(l.Line.Slice(from, to), sought)
	if from > 0 {
		l.Line = slices.Insert(l.Line, 0, Span{Text: "…"})
	}
	if to < len(plain) {
		l.Line = append(l.Line, Span{Text: "…"})
	}
	return l
}

// window returns the bounds of the whole characters that are shown if s is shown from an offset on.
func window(s string, offset int) (from, to int) {
	startOfCharacter := func(i int) int {
		for i < len(s) && !utf8.RuneStart(s[i]) {
			i++
		}
		return min(i, len(s))
	}
	return startOfCharacter(offset), startOfCharacter(offset + maxLineBytes)
}

// firstWindowWith tries windows that overlap by half. It falls back on the first if the sought text fits in none.
func firstWindowWith(s, sought string) (from, to int) {
	for offset := 0; offset < len(s); offset += maxLineBytes / 2 {
		if from, to = window(s, offset); has(s[from:to], sought) {
			return from, to
		}
	}
	return window(s, 0)
}

func highlight(line Line, sought string) Line {
	plain := line.String()
	if !has(plain, sought) {
		return line
	}
	folded, starts, ends := foldWithOffsets(plain)
	var marked Line
	shown := 0
	for searched := 0; ; {
		at := strings.Index(folded[searched:], sought)
		if at < 0 || len(marked) >= maxSpans {
			return append(marked, line.Slice(shown, len(plain))...)
		}
		start := max(shown, starts[searched+at])
		searched += at + len(sought)
		marked = append(marked, line.Slice(shown, start)...)
		shown = ends[searched-1]
		for _, span := range line.Slice(start, shown) {
			span.Found = true
			marked = append(marked, span)
		}
	}
}

// foldWithOffsets folds s. For each byte of the result, it gives the bounds in s of the character that it comes from.
func foldWithOffsets(s string) (folded string, starts, ends []int) {
	var b strings.Builder
	for start := 0; start < len(s); {
		end := start + norm.NFKC.NextBoundaryInString(s[start:], true)
		character := search.Fold(s[start:end])
		b.WriteString(character)
		for range len(character) {
			starts, ends = append(starts, start), append(ends, end)
		}
		start = end
	}
	return b.String(), starts, ends
}
