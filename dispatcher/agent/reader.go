package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/text"
)

// Reader turns an agent's lines of JSON into a log that people can read, and keeps what they say of the run.
type Reader struct {
	cli    cli
	zone   *time.Location // the agent's, in which it writes times
	folder string         // its workspace, which the log leaves out of paths
	report Report

	out     strings.Builder // for the line that is being read
	worked  bool
	talking bool // words are arriving piece by piece
}

// Report is what an agent's structured output says of its run. Nothing is taken from what a tool printed.
type Report struct {
	task.Usage
	Trouble   task.Outcome
	ResetAt   time.Time
	Error     string
	LastWords string
}

// NewReader reads the output of an agent that has this environment.
func NewReader(agent task.Agent, env []string) *Reader {
	r := &Reader{cli: clis[agent], zone: time.Local}
	for _, pair := range env {
		if folder, ok := strings.CutPrefix(pair, "ANDON_WORKSPACE="); ok {
			r.folder = folder + "/"
		}
		if name, ok := strings.CutPrefix(pair, "TZ="); ok {
			if zone, err := time.LoadLocation(strings.TrimPrefix(name, ":")); err == nil {
				r.zone = zone
			}
		}
	}
	return r
}

// Read takes one line, and returns its entry for the log and whether it shows the agent at work.
// A line that it does not know is kept as it is.
func (r *Reader) Read(line []byte) (entry string, worked bool) {
	r.out.Reset()
	r.worked = false
	if len(bytes.TrimSpace(line)) > 0 && !r.cli.read(r, line) {
		r.note("%s", bytes.TrimRight(line, "\r\n"))
	}
	return r.out.String(), r.worked
}

// Report sums the run up, given how it exited.
func (r *Reader) Report(code *int) Report {
	report := r.report
	if code != nil && r.cli.exited != nil {
		r.cli.exited(&report, *code)
	}
	return report
}

// decode ignores a field of an unexpected type, so that one change in an agent's format does not hide a whole event.
func decode(line []byte, into any) bool {
	err := json.Unmarshal(line, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

func (r *Reader) note(format string, args ...any) {
	if r.talking {
		r.out.WriteByte('\n')
	}
	r.talking = false
	fmt.Fprintf(&r.out, format+"\n", args...)
}

func (r *Reader) began(conversation, model string) {
	r.report.Conversation, r.worked = conversation, true
	r.note("%s", strings.TrimSuffix("[conversation "+conversation+", "+model, ", ")+"]")
}

func (r *Reader) said(words string) {
	if r.worked = true; strings.TrimSpace(words) != "" {
		r.report.LastWords = text.Truncate(words, longestWords)
		r.note("%s", strings.TrimSpace(words))
	}
}

// saidPiece is said for words that arrive as they are made.
func (r *Reader) saidPiece(piece string) {
	if !r.talking {
		r.report.LastWords = ""
	}
	r.report.LastWords = text.Truncate(r.report.LastWords+piece, longestWords)
	r.talking, r.worked = true, true
	r.out.WriteString(piece)
}

const (
	longestWords  = 500 // characters
	longestCall   = 300
	linesOfResult = 6
)

// The arguments that say most about a call, best first.
var tellingArguments = []string{"command", "pattern", "file_path", "summary", "reason", "note", "title", "body", "path", "dir_path"}

func (r *Reader) called(tool string, arguments json.RawMessage) {
	var fields map[string]any
	_ = json.Unmarshal(arguments, &fields) // with none, the name alone is shown
	var subject string
	for _, name := range tellingArguments {
		if value, ok := fields[name].(string); ok && subject == "" {
			subject = value
		}
	}
	if subject == "" && len(fields) > 0 {
		subject = string(arguments)
	}
	if i := strings.Index(tool, "kanban_"); i >= 0 {
		tool = tool[i:]
	}
	r.did(tool, subject)
}

func (r *Reader) did(what, subject string) {
	r.worked = true
	subject = strings.TrimPrefix(subject, r.folder)
	r.note("→ %s", strings.TrimSpace(what+" "+text.Line(text.Truncate(subject, longestCall))))
}

// answered shows the start of a tool's result. Andon's own answers are JSON, and say nothing new unless they refuse.
func (r *Reader) answered(result string, failed bool) {
	r.worked = true
	result = strings.TrimSpace(result)
	if failed {
		result = strings.TrimSuffix("failed: "+result, ": ")
	} else if result == "" || result[0] == '{' {
		return
	}
	lines := strings.Split(result, "\n")
	for _, line := range lines[:min(len(lines), linesOfResult)] {
		r.note("    %s", text.Truncate(line, longestCall))
	}
	if len(lines) > linesOfResult {
		r.note("    … %s", text.Count(len(lines)-linesOfResult, "more line"))
	}
}

func (r *Reader) failed(message string, trouble task.Outcome) {
	r.report.Error, r.report.Trouble = text.Line(text.Truncate(message, longestWords)), trouble
	r.note("error: %s", r.report.Error)
}

func (r *Reader) spent(input, output int, cost *float64) {
	r.report.InputTokens, r.report.OutputTokens, r.report.CostUSD = &input, &output, cost
	r.note("[%s tokens in, %s out; cost %s]", text.Number(input), text.Number(output), r.report.Cost())
}

// troubleOf says whose fault a provider's HTTP status is. Any other is the run's own.
func troubleOf(status int) task.Outcome {
	return map[int]task.Outcome{429: task.RateLimited, 401: task.Unauthorized, 402: task.Unauthorized, 403: task.Unauthorized}[status]
}

// content is a tool's result: a text, or a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, (*string)(c)) != nil && decode(data, &parts) {
		for _, part := range parts {
			*c += content(part.Text + "\n")
		}
	}
	return nil
}
