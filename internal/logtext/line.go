// Package logtext reads a program's output as lines that keep their colours, and searches them.
package logtext

import (
	"iter"
	"strings"

	"andon/internal/text"
)

// maxSpans is about the most parts that a line is shown in. Each costs far more on a page than its text does.
const maxSpans = 100

// Span is a part of a line that looks the same throughout.
type Span struct {
	Text  string
	Style Style
	Found bool // Found is true if the text is what a search looks for.
}

// Line is a line of output, with its newline if it has one.
type Line []Span

// String returns what [text.Plain] gives for the line.
func (l Line) String() string {
	if len(l) == 1 {
		return l[0].Text
	}
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Slice returns the part of the line between two byte offsets of its text. They may lie outside it.
func (l Line) Slice(from, to int) Line {
	var part Line
	for _, span := range l {
		length := len(span.Text)
		if start, end := max(from, 0), min(to, length); start < end {
			span.Text = span.Text[start:end]
			part = append(part, span)
		}
		from, to = from-length, to-length
	}
	return part
}

// Decoder turns output into lines. A colour lasts from one line to the next, as it does in a terminal.
type Decoder struct {
	style Style
}

// Lines decodes the next whole lines of the output. A carriage return starts a line too.
func (d *Decoder) Lines(output string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for raw := range strings.Lines(strings.ReplaceAll(text.NormalizeNewlines(output), "\r", "\n")) {
			if !yield(d.decode(raw)) {
				return
			}
		}
	}
}

// decode leaves out the colours of a line that changes them too often.
func (d *Decoder) decode(raw string) Line {
	var line Line
	hasOtherControls := false
	for rest := raw; rest != ""; {
		before, parameters, after, found := cutSGR(rest)
		if strings.ContainsFunc(before, needsCleaning) {
			before = text.Plain(before)
			hasOtherControls = true
		}
		if before != "" && len(line) <= maxSpans {
			line = append(line, Span{Text: before, Style: d.style})
		}
		if found {
			d.style.apply(parameters)
		}
		rest = after
	}
	if len(line) > maxSpans {
		return Line{{Text: text.Plain(raw)}}
	}
	if hasOtherControls {
		// What looks like a colour may be inside another escape, which is dropped whole.
		if plain := text.Plain(raw); plain != line.String() {
			return Line{{Text: plain}}
		}
	}
	return line
}

// needsCleaning reports whether [text.Plain] might change a character.
func needsCleaning(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' || r >= 0x7f && r <= 0x9f || r == '\uFFFD'
}

// cutSGR cuts s around its first escape sequence that sets a style.
func cutSGR(s string) (before, parameters, after string, found bool) {
	const introducer = "\x1b["
	for rest := s; ; {
		if _, rest, found = strings.Cut(rest, introducer); !found {
			return s, "", "", false
		}
		end := strings.TrimLeft(rest, "0123456789;:")
		if after, found = strings.CutPrefix(end, "m"); found {
			return s[:len(s)-len(rest)-len(introducer)], rest[:len(rest)-len(end)], after, true
		}
	}
}
