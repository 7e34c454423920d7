package logtext

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"andon/internal/search"
)

// contextLines is how many lines a search keeps on each side of a match.
const contextLines = 2

// NumberedLine is a line with its place in the output, counted from 1. It has no newline, and is cut if it is long.
type NumberedLine struct {
	Number  int
	Line    Line
	Matches bool
}

// Result is a part of some output, and how much there is in all.
type Result struct {
	Lines []NumberedLine
	// Total counts the lines that match for [Search], and all lines for [Range].
	Total int
}

// Search finds the lines that have some text, whatever its case and accents. It skips some of them, and returns the
// next n with the lines around them. Apart from those, it holds only a few lines in memory at a time.
func Search(r io.Reader, sought string, skip, n int) (Result, error) {
	sought = search.Fold(sought)
	var result Result
	var earlier []NumberedLine
	keepUntil := 0
	err := eachLine(r, func(line NumberedLine) {
		if has(line.Line.String(), sought) {
			result.Total++
			if result.Total <= skip || result.Total-skip > n {
				earlier, keepUntil = nil, 0 // A match of another page is not shown, even as context.
				return
			}
			keepUntil = line.Number + contextLines
		}
		earlier = append(earlier, line)
		if line.Number > keepUntil {
			earlier = earlier[max(0, len(earlier)-contextLines):]
			return
		}
		for _, kept := range earlier {
			result.Lines = append(result.Lines, present(kept, sought))
		}
		earlier = nil
	})
	return result, err
}

// Range returns n lines from the one with a number on. It highlights some text in them, unless that is empty.
func Range(r io.Reader, sought string, first, n int) (Result, error) {
	sought = search.Fold(sought)
	var result Result
	err := eachLine(r, func(line NumberedLine) {
		result.Total++
		if line.Number >= first && len(result.Lines) < n {
			result.Lines = append(result.Lines, present(line, sought))
		}
	})
	return result, err
}

// has takes a sought text that is folded already.
func has(s, sought string) bool {
	return sought != "" && strings.Contains(search.Fold(s), sought)
}

func eachLine(r io.Reader, visit func(NumberedLine)) error {
	var decoder Decoder
	reader := bufio.NewReaderSize(r, 64<<10)
	for number := 1; ; {
		stored, err := reader.ReadString('\n')
		for line := range decoder.Lines(stored) {
			visit(NumberedLine{Number: number, Line: line})
			number++
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
