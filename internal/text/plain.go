// Package text makes untrusted text safe to display, formats numbers, durations and lists for people,
// and matches names against patterns.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Plain removes terminal escapes and control characters, and keeps tabs and newlines.
// A carriage return, with which a progress bar redraws itself, becomes a newline.
func Plain(s string) string {
	s = strings.ReplaceAll(NormalizeNewlines(strings.ToValidUTF8(s, "\uFFFD")), "\r", "\n")
	var b strings.Builder
	// Each line is stripped separately, so that an unterminated escape cannot swallow the lines after it.
	for line := range strings.Lines(s) {
		line, hasNewline := strings.CutSuffix(line, "\n")
		b.WriteString(strings.Map(dropControl, ansi.Strip(line)))
		if hasNewline {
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

// Joiners are the invisible characters that some scripts need inside a word.
const Joiners = "\u200c\u200d"

// SingleLine is like [Plain], but also replaces each run of white space with one space, and trims the ends.
func SingleLine(s string) string {
	return strings.Join(strings.Fields(Plain(s)), " ")
}

// NormalizeNewlines replaces each CRLF with LF.
func NormalizeNewlines(s string) string {
	return strings.ReplaceAll(s, "\r\n", "\n")
}

// Truncate shortens s to at most n characters. If it cuts anything, the last character is an ellipsis.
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

// Quote shortens and quotes a value, so that an error message can include it safely.
func Quote(s string) string {
	return strconv.Quote(Truncate(s, 80))
}

// QuoteTitle puts a title on one line of at most n characters, in the quotation marks of a sentence for people.
func QuoteTitle(title string, n int) string {
	return "“" + Truncate(SingleLine(title), n) + "”"
}

// QuoteForShell quotes s so that a shell reads it as one word, exactly as it is.
func QuoteForShell(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Capitalize puts the first letter of s in upper case, unless its first word is an id such as t_3fa9c2d1,
// a file's name such as config.yaml, or an actor such as sso:nights.
func Capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	word, _, _ := strings.Cut(s, " ")
	if size == 0 || strings.ContainsAny(strings.TrimRight(word, ".:"), "_.:") {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// JoinOr formats a list of choices, as in "a, b or c". The list must not be empty.
func JoinOr[S ~string](choices []S) string {
	return joinWith(choices, " or ")
}

// JoinAnd formats a list, as in "a, b and c". The list must not be empty.
func JoinAnd[S ~string](items []S) string {
	return joinWith(items, " and ")
}

func joinWith[S ~string](items []S, lastSeparator string) string {
	list := string(items[0])
	for i := 1; i < len(items); i++ {
		separator := ", "
		if i == len(items)-1 {
			separator = lastSeparator
		}
		list += separator + string(items[i])
	}
	return list
}

// JoinFirst lists the first n values and counts the rest, as in "a, b, and 3 more".
func JoinFirst[T any](values []T, n int, name func(T) string) string {
	var list []string
	for _, v := range values[:min(len(values), n)] {
		list = append(list, name(v))
	}
	if more := len(values) - len(list); more > 0 {
		list = append(list, "and "+Number(more)+" more")
	}
	return strings.Join(list, ", ")
}
