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

// Reader turns an agent's lines of JSON into a readable log, and collects a [Report] from them.
type Reader struct {
	adapter         adapter
	zone            *time.Location // zone is the time zone in which the agent writes times.
	workspacePrefix string         // workspacePrefix is removed from the paths in the log.
	report          Report
	streaming       bool // streaming is set while a message is arriving in chunks.

	// entry and worked are the results for the line that is being read.
	entry  strings.Builder
	worked bool
}

// Report is what an agent's structured output says about its run. Nothing in it comes from a tool's output.
type Report struct {
	task.Usage
	// Outcome is RateLimited or Unauthorized if the provider refused the agent, and otherwise empty.
	Outcome task.Outcome
	// ResetAt is when the rate limit resets, if the agent said so.
	ResetAt     time.Time
	Error       string
	LastMessage string
}

// NewReader returns a reader for an agent that runs with the given environment.
func NewReader(agent task.Agent, env []string) *Reader {
	r := &Reader{adapter: adapters[agent], zone: time.Local}
	for _, pair := range env {
		if folder, ok := strings.CutPrefix(pair, "ANDON_WORKSPACE="); ok {
			r.workspacePrefix = folder + "/"
		}
		if name, ok := strings.CutPrefix(pair, "TZ="); ok {
			if zone, err := time.LoadLocation(strings.TrimPrefix(name, ":")); err == nil {
				r.zone = zone
			}
		}
	}
	return r
}

// Read parses one line. It returns the line's entry for the log, and whether the line shows that the agent is working.
// A line that it does not recognise is logged unchanged.
func (r *Reader) Read(line []byte) (entry string, worked bool) {
	r.entry.Reset()
	r.worked = false
	if len(bytes.TrimSpace(line)) == 0 {
		return "", false
	}
	known := r.adapter.read(r, line)
	if !known {
		r.logf("%s", bytes.TrimRight(line, "\r\n"))
	}
	return r.entry.String(), r.worked
}

// Report returns the report for the whole run. The exit code is nil if the agent was killed.
func (r *Reader) Report(code *int) Report {
	report := r.report
	if code != nil && r.adapter.readExit != nil {
		r.adapter.readExit(&report, *code)
	}
	return report
}

// decode reports whether the line is JSON. It skips a field of an unexpected type,
// so that one change in an agent's format does not hide a whole event.
func decode(line []byte, into any) bool {
	err := json.Unmarshal(line, into)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

func (r *Reader) logf(format string, args ...any) {
	if r.streaming {
		r.entry.WriteByte('\n')
	}
	r.streaming = false
	fmt.Fprintf(&r.entry, format+"\n", args...)
}

func (r *Reader) onStart(conversation, model string) {
	r.report.Conversation = conversation
	r.worked = true
	r.logf("%s", strings.TrimSuffix("[conversation "+conversation+", "+model, ", ")+"]")
}

func (r *Reader) onMessage(message string) {
	r.worked = true
	if strings.TrimSpace(message) != "" {
		r.report.LastMessage = text.Truncate(message, maxMessageChars)
		r.logf("%s", strings.TrimSpace(message))
	}
}

// onMessageChunk handles one part of a message that is streamed.
func (r *Reader) onMessageChunk(chunk string) {
	if !r.streaming {
		r.report.LastMessage = ""
	}
	r.report.LastMessage = text.Truncate(r.report.LastMessage+chunk, maxMessageChars)
	r.streaming = true
	r.worked = true
	r.entry.WriteString(chunk)
}

const (
	maxMessageChars = 500
	maxToolChars    = 300
	maxResultLines  = 6
)

// subjectArguments are the arguments that best describe a tool call, in order of preference.
var subjectArguments = []string{
	"command", "pattern", "file_path", "summary", "reason", "note", "title", "body", "path", "dir_path",
}

func (r *Reader) onToolCall(tool string, arguments json.RawMessage) {
	var fields map[string]any
	_ = json.Unmarshal(arguments, &fields) // If this fails, only the name of the tool is shown.
	var subject string
	for _, name := range subjectArguments {
		if value, ok := fields[name].(string); ok && subject == "" {
			subject = value
		}
	}
	if subject == "" && len(fields) > 0 {
		subject = string(arguments)
	}
	// Each agent adds a prefix of its own to the names of Andon's tools.
	if i := strings.Index(tool, "kanban_"); i >= 0 {
		tool = tool[i:]
	}
	r.onAction(tool, subject)
}

func (r *Reader) onAction(what, subject string) {
	r.worked = true
	subject = strings.TrimPrefix(subject, r.workspacePrefix)
	r.logf("→ %s", strings.TrimSpace(what+" "+text.SingleLine(text.Truncate(subject, maxToolChars))))
}

// onToolResult logs the start of a tool's result.
// It skips a successful result that is JSON, as those come from Andon's own tools and add nothing.
func (r *Reader) onToolResult(result string, failed bool) {
	r.worked = true
	result = strings.TrimSpace(result)
	if failed {
		result = strings.TrimSuffix("failed: "+result, ": ")
	} else if result == "" || result[0] == '{' {
		return
	}
	lines := strings.Split(result, "\n")
	for _, line := range lines[:min(len(lines), maxResultLines)] {
		r.logf("    %s", text.Truncate(line, maxToolChars))
	}
	if len(lines) > maxResultLines {
		r.logf("    … %s", text.Count(len(lines)-maxResultLines, "more line"))
	}
}

func (r *Reader) onFailure(message string, outcome task.Outcome) {
	r.report.Error = text.SingleLine(text.Truncate(message, maxMessageChars))
	r.report.Outcome = outcome
	r.logf("error: %s", r.report.Error)
}

func (r *Reader) onUsage(input, output int, cost *task.USD) {
	r.report.InputTokens = &input
	r.report.OutputTokens = &output
	r.report.CostUSD = cost
	r.logf("[%s tokens in, %s out; cost %s]", text.Number(input), text.Number(output), r.report.FormatCost())
}

// toolResult is the text of a tool's result, which JSON has either as a string or as a list of parts.
type toolResult string

func (r *toolResult) UnmarshalJSON(data []byte) error {
	isString := json.Unmarshal(data, (*string)(r)) == nil
	var parts []struct{ Text string }
	if !isString && decode(data, &parts) {
		for _, part := range parts {
			*r += toolResult(part.Text + "\n")
		}
	}
	return nil
}
