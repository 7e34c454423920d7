package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The parser says where it had to stop, which is often after the line that must be fixed: a line with no colon is only
// text until the next line has one. This file finds that line, by asking the parser about parts of the file.
// No message repeats any of the file's text, because that may be a secret.

// mistake is a line that must be fixed, with advice on how. The zero value means that none was found.
type mistake struct {
	line   int
	advice string
	// misfit is the line whose indentation this one does not fit, if that is the mistake.
	misfit int
}

func mistakeAt(line int, advice string) mistake {
	return mistake{line: line, advice: advice}
}

func (m mistake) Error() string {
	return fmt.Sprintf("not valid YAML: line %d: %s", m.line, m.advice)
}

// explainSyntaxError turns the parser's error into one that names the line to fix, and says how.
func explainSyntaxError(data []byte, err error) error {
	stopped, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("not valid YAML: %w", err)
	}
	return findMistake(data, stopped)
}

func findMistake(data []byte, stopped *yaml.LoadError) mistake {
	if stopped.Stage == yaml.ReaderStage {
		return badCharacter(data, stopped)
	}
	file := linesOf(data)
	// The parser reads ahead, so it may report an error that only follows from one in an earlier line.
	earlier := file.before(stopped.Mark.Line).syntaxError()
	if earlier != nil && earlier.Mark.Line < stopped.Mark.Line {
		stopped = earlier
	}
	for _, find := range []func(lines, *yaml.LoadError) mistake{unclosed, missingColon, withinLine, badIndentation} {
		if found := find(file, stopped); found.line > 0 {
			return withBetterAdvice(file, found)
		}
	}
	return mistakeAt(max(min(stopped.Mark.Line, len(file)), 1), stopped.Message)
}

// badCharacter counts the lines itself, because for these errors the parser gives only the offset of a byte.
func badCharacter(data []byte, stopped *yaml.LoadError) mistake {
	line := bytes.Count(data[:min(stopped.Mark.Index, len(data))], []byte("\n")) + 1
	if strings.Contains(stopped.Message, "control characters") {
		return mistakeAt(line, "it has a control character, which may be invisible: delete it, or type the line again")
	}
	return mistakeAt(line, "it has a byte that is not UTF-8: save the file as UTF-8")
}

// closers maps the parser's words for what it was reading to what ends that.
var closers = map[string]string{
	"while scanning a quoted scalar": "quote",
	"while parsing a flow sequence":  "]",
	"while parsing a flow mapping":   "}",
}

// startsWithKey matches a line that is not likely to be part of a quoted text.
var startsWithKey = regexp.MustCompile(`^ *(?:[\w.-]+:\s|#)`)

// unclosed finds a quote or a bracket that is open when the line with the error starts, and was meant to end by then.
func unclosed(file lines, stopped *yaml.LoadError) mistake {
	if strings.Contains(stopped.Message, "end of stream") {
		return mistakeAt(stopped.ContextMark.Line, "its closing quote is missing")
	}
	stop := stopped.Mark.Line
	// After a comma the parser would only say that a value is missing, and not what is open.
	open := slices.Concat(file.before(stop), lines{"\n value"}).syntaxError()
	if open == nil || closers[open.ContextMsg] == "" {
		return mistake{}
	}
	start, closer := open.ContextMark.Line, closers[open.ContextMsg]
	// A value that is meant to span lines is indented, apart from its closing bracket.
	isOutside := func(n int) bool {
		closes := strings.HasPrefix(strings.TrimSpace(file.at(n)), closer)
		return n > len(file) || (file.hasContent(n) && file.indent(n) <= file.indent(start) && !closes) ||
			(closer == "quote" && startsWithKey.MatchString(file.at(n)))
	}
	for n := start + 1; n <= stop; n++ {
		if isOutside(n) {
			return mistakeAt(start, "its closing "+closer+" is missing")
		}
	}
	startsItem := stopped.Mark.Column == file.indent(stop)+1
	if closer != "quote" && startsItem && strings.Contains(stopped.Message, "expected ','") {
		return mistakeAt(file.previous(stop), "it needs a comma at its end, or a closing "+closer)
	}
	return cmp.Or(withinLine(file, stopped), mistakeAt(stop, stopped.Message))
}

const colonAdvice = "it needs a colon and a space after its key, as in `key: value`, or a space after its -"

// missingColon finds a line that has only text where a key should be.
func missingColon(file lines, stopped *yaml.LoadError) mistake {
	earlier := file.before(stopped.Mark.Line)
	for _, err := range []*yaml.LoadError{stopped, earlier.syntaxError()} {
		if err != nil && err.ContextMsg == "while scanning a simple key" {
			return mistakeAt(err.ContextMark.Line, colonAdvice)
		}
	}
	documents, _ := loadDocuments(earlier.bytes()) // There are none if these lines are invalid.
	if len(documents) == 0 {
		return mistake{}
	}
	last := documents[len(documents)-1]
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	isBareText := last.Kind == yaml.ScalarNode && last.Style == 0 && !isEmpty(last)
	indent := file.indent(last.Line)
	if isBareText && last.Column == indent+1 && file.indent(stopped.Mark.Line) >= indent {
		return mistakeAt(last.Line, colonAdvice)
	}
	return mistake{}
}

// withinLine finds a mistake that the other lines have no part in.
func withinLine(file lines, stopped *yaml.LoadError) mistake {
	stop := stopped.Mark.Line
	line := file.at(stop)
	switch alone := (lines{line}).syntaxError(); {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return mistakeAt(stop, "indent with spaces, not tabs")
	case strings.Contains(stopped.Message, "unknown anchor"), stopped.ContextMsg == "while scanning an alias":
		return mistakeAt(stop, "a value that starts with * needs quotes, unless it repeats an earlier &anchor")
	case stopped.ContextMsg == "while scanning a quoted scalar":
		return mistakeAt(stop, `in double quotes, \ starts an escape: write \\, or use single quotes`)
	case strings.Contains(stopped.Message, "comment without preceding"):
		return mistakeAt(stop, "a comment needs a space before its #")
	case alone == nil || alone.Stage == yaml.ComposerStage:
		return mistake{}
	case strings.Contains(alone.Message, "mapping values"):
		return mistakeAt(stop, "a value that ends in a colon, or has a colon and a space, needs quotes")
	default:
		return mistakeAt(stop, "check its quotes and brackets, and put quotes around a value that starts with a symbol")
	}
}

// maxSuspects bounds the search of [badIndentation], which parses the file for each line that it tries.
const maxSuspects = 30

// badIndentation blames an earlier line if that one is out of step with those that follow, as when it is the first
// of its section. If moving either of two lines would do, it blames the one with an odd indentation, or the later one.
func badIndentation(file lines, stopped *yaml.LoadError) mistake {
	stop := stopped.Mark.Line
	if !file.hasContent(stop) || file.previous(stop) == 0 {
		return mistake{}
	}
	fixes := func(n, like int) bool { return file.withIndent(n, file.indent(like)).syntaxError() == nil }
	oddness := func(n int) int { return file.indent(n) % 2 }
	for n, tried := file.previous(stop), 0; n > 0 && tried < maxSuspects; n, tried = file.previous(n), tried+1 {
		if oddness(n) >= oddness(stop) && fixes(n, stop) && (oddness(n) > oddness(stop) || !fixes(stop, n)) {
			return misfit(n, stop)
		}
	}
	return misfit(stop, file.previous(stop))
}

func misfit(line, other int) mistake {
	advice := fmt.Sprintf("its indentation does not fit that of line %d, and the keys of a section must line up", other)
	return mistake{line: line, advice: advice, misfit: other}
}

// unquotedCron matches a cron line that starts with * or @ and has no quotes. YAML reserves both characters.
var unquotedCron = regexp.MustCompile(`(?i)^[^#]*\bcron: +[@*]`)

// withBetterAdvice recognises the most common causes by the text of the line.
func withBetterAdvice(file lines, found mistake) mistake {
	switch line := file.at(found.line); {
	case unquotedCron.MatchString(line):
		found.advice = `a cron line that starts with * or @ needs quotes, as in cron: "*/5 * * * *"`
	case strings.Contains(line, ":\u00a0"), strings.HasPrefix(strings.TrimLeft(line, " "), "\u00a0"):
		found.advice = noBreakAdvice
	case strings.HasPrefix(line, "```"):
		found.advice = "remove the lines of ``` around the text"
	case strings.HasPrefix(line, "<<<<<<<"):
		found.advice = "a merge conflict starts here: resolve it"
	}
	return found
}
