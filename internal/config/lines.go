package config

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\uFEFF"

// lines is the text of a YAML file. Each line keeps its line break, and the methods count from 1, as the parser does.
type lines []string

// linePattern matches a line with any of the line breaks that the parser counts.
var linePattern = regexp.MustCompile(`.*?(?:\r\n|[\r\n\x{85}\x{2028}\x{2029}])|.+`)

// linesOf reads UTF-16 too, as the parser does, and drops a byte-order mark.
func linesOf(data []byte) lines {
	// The decoder replaces what it cannot read, and so never fails.
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return splitLines(string(data))
}

func splitLines(text string) lines {
	return linePattern.FindAllString(text, -1)
}

func (l lines) bytes() []byte {
	return []byte(strings.Join(l, ""))
}

// at returns a line, or "" for a number that is outside the file.
func (l lines) at(n int) string {
	if n < 1 || n > len(l) {
		return ""
	}
	return l[n-1]
}

// before returns the lines that come before line n.
func (l lines) before(n int) lines {
	return l[:min(max(n-1, 0), len(l))]
}

func (l lines) indent(n int) int {
	return len(l.at(n)) - len(strings.TrimLeft(l.at(n), " "))
}

// hasContent reports whether a line is neither blank nor a comment.
func (l lines) hasContent(n int) bool {
	line := strings.TrimSpace(l.at(n))
	return line != "" && line[0] != '#'
}

// previous returns the last line with content before line n, or 0 if there is none.
func (l lines) previous(n int) int {
	n = len(l.before(n))
	for n > 0 && !l.hasContent(n) {
		n--
	}
	return n
}

// withIndent returns a copy in which line n has another indentation.
func (l lines) withIndent(n, indent int) lines {
	changed := slices.Clone(l)
	changed[n-1] = strings.Repeat(" ", indent) + strings.TrimLeft(l.at(n), " ")
	return changed
}

// syntaxError returns the parser's error for these lines, or nil if they are valid.
func (l lines) syntaxError() *yaml.LoadError {
	_, err := loadDocuments(l.bytes())
	stopped, _ := errors.AsType[*yaml.LoadError](err)
	return stopped
}
