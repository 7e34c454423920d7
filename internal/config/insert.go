package config

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// This file adds text to a YAML file. Encoding the file's nodes again would lose its blank lines and its alignment.

// entry is a key with a value, or with more keys below it. Both are written as YAML already.
type entry struct {
	key, value string
	children   []entry
}

// block returns the entry's lines, without line breaks. Each level is indented by step.
func (e entry) block(indent, step int) []string {
	rows := []string{strings.Repeat(" ", indent) + strings.TrimSpace(e.key+": "+e.value)}
	for _, child := range e.children {
		rows = append(rows, child.block(indent+step, step)...)
	}
	return rows
}

func (e entry) flow() string {
	if e.children == nil {
		return e.key + ": " + e.value
	}
	var children []string
	for _, child := range e.children {
		children = append(children, child.flow())
	}
	return e.key + ": {" + strings.Join(children, ", ") + "}"
}

var plainWord = regexp.MustCompile(`^[\w./:=+-]+$`)

// formatScalar adds quotes unless the text is one word that YAML reads as that same text, even between brackets.
func formatScalar(s string) string {
	var read []any
	err := yaml.Unmarshal([]byte("["+s+"]"), &read)
	if plainWord.MatchString(s) && err == nil && slices.Equal(read, []any{s}) {
		return s
	}
	return strconv.Quote(s) // YAML has all of Go's escapes.
}

func formatList(items []string) string {
	var formatted []string
	for _, item := range items {
		formatted = append(formatted, formatScalar(item))
	}
	return "[" + strings.Join(formatted, ", ") + "]"
}

// insertProfile adds an entry to the profiles of a valid file, whose root node is given. It goes first, where no
// comment or value of another can be cut in two. The caller must check the result.
func insertProfile(data []byte, root *yaml.Node, profile entry) []byte {
	if !utf8.Valid(data) {
		return data
	}
	body, hasMark := bytes.CutPrefix(data, []byte(byteOrderMark))
	file := splitLines(string(body))
	// The default profile exists only while the file has none, so it must be written out.
	withShell := entry{key: "profiles", children: []entry{profile, shellEntry}}
	key, hasKey := findKey(root, "profiles")
	profiles, step := nodeAt(root, "profiles"), indentStep(root)
	switch {
	case !hasKey && isFlow(root):
		file = file.insertInFlow(root, withShell)
	case !hasKey:
		file = file.insertAfter(file.endOfDocument(root), withShell.block(max(root.Column-1, 0), step))
	case isEmpty(profiles):
		file = file.insertAfter(key.Line, withShell.block(key.Column-1, step)[1:])
	case isFlow(profiles):
		file = file.insertInFlow(profiles, profile)
	default:
		indent := file.indent(profiles.Content[0].Line)
		file = file.insertAfter(key.Line, append(profile.block(indent, max(indent-file.indent(key.Line), 1)), ""))
	}
	if hasMark {
		return append([]byte(byteOrderMark), file.bytes()...)
	}
	return file.bytes()
}

func isFlow(node *yaml.Node) bool {
	return node.Style&yaml.FlowStyle != 0
}

// indentStep returns by how much the file indents a section.
func indentStep(root *yaml.Node) int {
	for _, value := range root.Content {
		if value.Kind == yaml.MappingNode && !isFlow(value) && value.Column > root.Column {
			return value.Content[0].Column - root.Column
		}
	}
	return 2
}

var documentMarker = regexp.MustCompile(`^(?:---|\.\.\.)(?:\s|$)`)

// endOfDocument returns the last line before the --- or ... that may end the file.
func (l lines) endOfDocument(root *yaml.Node) int {
	for n := root.Line + 1; n <= len(l); n++ {
		if documentMarker.MatchString(l.at(n)) {
			return n - 1
		}
	}
	return len(l)
}

// insertAfter adds rows after line n, with the file's own kind of line break.
func (l lines) insertAfter(n int, rows []string) lines {
	lineBreak := "\n"
	if strings.HasSuffix(l.at(1), "\r\n") {
		lineBreak = "\r\n"
	}
	added := strings.Join(rows, lineBreak) + lineBreak
	if n > 0 && !strings.HasSuffix(l.at(n), "\n") {
		added = lineBreak + added
	}
	return slices.Concat(l[:n], lines{added}, l[n:])
}

// insertInFlow adds an entry just after the { of a mapping.
func (l lines) insertInFlow(mapping *yaml.Node, e entry) lines {
	added := "{" + e.flow()
	if len(mapping.Content) > 0 {
		added += ", "
	}
	// The parser counts columns in characters.
	line, start := []rune(l.at(mapping.Line)), mapping.Column-1
	changed := slices.Clone(l)
	changed[mapping.Line-1] = string(line[:start]) + strings.Replace(string(line[start:]), "{", added, 1)
	return changed
}
