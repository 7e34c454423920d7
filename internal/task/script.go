package task

import (
	"regexp"
	"slices"
	"strings"

	"andon/internal/text"
)

// These placeholders give a card's body to a command.
const (
	BodyFile    = "{body_file}"    // BodyFile is the path of the body.
	BodyCommand = "{body_command}" // BodyCommand is the arguments that run the body as a script.
)

// Script is a card's body as it is written to its file.
type Script string

var quotedOrLoneCR = regexp.MustCompile("'\r'|\"\r\"|/\r\\$?//|\r")

// NewScript ends every line of a body with LF. It removes blank space before a #! line, which would hide that line.
func NewScript(body string) Script {
	body = text.NormalizeNewlines(body)
	// A CR is the script's own if LF ends the lines, and also in a one-line tr -d '^M' or sed 's/^M$//'.
	if !strings.Contains(strings.TrimRight(body, "\n"), "\n") {
		body = quotedOrLoneCR.ReplaceAllStringFunc(body, func(match string) string {
			if match == "\r" {
				return "\n"
			}
			return match
		})
	}
	if trimmed := Script(strings.TrimLeft(body, " \t\n")); trimmed.namesInterpreter() {
		return trimmed
	}
	return Script(body)
}

func (s Script) namesInterpreter() bool {
	return strings.HasPrefix(string(s), "#!")
}

// Expand replaces [BodyCommand] in a command, and a [BodyFile] that is the command's program, with the arguments that
// run the script. Without a #! line it runs in a shell that stops at the first failure, even inside a pipeline.
func (s Script) Expand(command []string) []string {
	run := []string{BodyFile}
	if !s.namesInterpreter() {
		run = slices.Concat([]string{"bash", "-eo", "pipefail"}, run)
	}
	var expanded []string
	for i, arg := range command {
		if arg == BodyCommand || (i == 0 && arg == BodyFile) {
			expanded = append(expanded, run...)
		} else {
			expanded = append(expanded, arg)
		}
	}
	return expanded
}
