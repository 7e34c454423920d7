// Package text makes other people's words safe to show, and numbers easy to read.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Plain removes terminal escapes and control characters, and keeps tabs and line ends.
// A carriage return, with which a progress bar redraws itself, becomes a line end.
func Plain(s string) string {
	s = strings.ReplaceAll(LF(strings.ToValidUTF8(s, "\uFFFD")), "\r", "\n")
	var b strings.Builder
	// Line by line, so that an escape that never ends cannot swallow the rest.
	for line := range strings.Lines(s) {
		line, ended := strings.CutSuffix(line, "\n")
		b.WriteString(strings.Map(dropControl, ansi.Strip(line)))
		if ended {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

func dropControl(r rune) rune {
	if r != '\t' && unicode.IsControl(r) {
		return -1
	}
	return r
}

// Line is [Plain] on one line, with single spaces.
func Line(s string) string {
	return strings.Join(strings.Fields(Plain(s)), " ")
}

// LF turns CRLF line ends into LF.
func LF(s string) string {
	return strings.ReplaceAll(s, "\r\n", "\n")
}

// Truncate shortens s to n characters, the last of them an ellipsis.
func Truncate(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	end := 0
	for range n - 1 {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	return s[:end] + "…"
}

// Quote shows a refused value inside a message.
func Quote(s string) string {
	return strconv.Quote(Truncate(s, 80))
}

// Sentence starts s with a capital, unless its first word is an id such as t_3fa9c2d1.
func Sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if word, _, _ := strings.Cut(s, " "); size == 0 || strings.Contains(word, "_") {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// Or lists choices: "a, b or c".
func Or[W ~string](words []W) string {
	list := string(words[0])
	for i, word := range words[1:] {
		list += Plural(len(words)-1-i, " or ", ", ") + string(word)
	}
	return list
}
