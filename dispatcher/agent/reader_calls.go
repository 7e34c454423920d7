package agent

import (
	"encoding/json"
	"slices"
	"strings"

	"andon/internal/agentlog"
	"andon/internal/text"
)

const (
	maxToolChars   = 300
	maxResultLines = 6
	maxOpenCalls   = 100
)

// call is a tool call that has no result yet. A result must follow its own call in the log, but calls can overlap,
// so one is held back while the end of the log is another's.
type call struct {
	id, action string
	logged     bool
}

// subjectArguments are the arguments that best describe a tool call, in order of preference.
var subjectArguments = []string{
	"command", "pattern", "file_path", "summary", "reason", "note", "title", "body", "path", "dir_path",
}

func (r *Reader) onToolCall(id, tool string, arguments json.RawMessage) {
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
	r.onAction(id, tool, subject)
}

func (r *Reader) onAction(id, what, subject string) {
	r.endChunks()
	r.onAnswer()
	subject = strings.TrimPrefix(subject, r.workspacePrefix)
	r.report.LatestAction = strings.TrimSpace(text.SingleLine(what + " " + text.Truncate(subject, maxToolChars)))
	if len(r.calls) == maxOpenCalls {
		r.releaseCalls()
		r.calls = nil
	}
	c := &call{id: id, action: r.report.LatestAction}
	r.calls = append(r.calls, c)
	if r.lastLogged == nil {
		r.logCall(c)
	}
}

func (r *Reader) logCall(c *call) {
	r.entry.WriteString(agentlog.CallMark + c.action + "\n")
	c.logged = true
	r.lastLogged = c
}

// releaseCalls logs the calls that are held back.
func (r *Reader) releaseCalls() {
	for _, c := range r.calls {
		if !c.logged {
			r.logCall(c)
		}
	}
	r.lastLogged = nil
}

// onToolResult logs the start of a tool's result. It repeats the call if something else has been logged since.
func (r *Reader) onToolResult(id, result string, failed bool) {
	r.endChunks()
	r.worked = true
	lines := resultLines(result, failed)
	if i := slices.IndexFunc(r.calls, func(c *call) bool { return c.id == id }); i >= 0 {
		c := r.calls[i]
		r.calls = slices.Delete(r.calls, i, i+1)
		if !c.logged || (c != r.lastLogged && len(lines) > 0) {
			r.logCall(c)
		}
		if c == r.lastLogged {
			r.lastLogged = nil
		}
	}
	for _, line := range lines {
		r.entry.WriteString(agentlog.ResultMark + text.Truncate(line, maxToolChars) + "\n")
	}
	if i := slices.IndexFunc(r.calls, func(c *call) bool { return !c.logged }); i >= 0 && r.lastLogged == nil {
		r.logCall(r.calls[i])
	}
}

// resultLines returns nothing for a successful result that is JSON, as those come from Andon's own tools.
func resultLines(result string, failed bool) []string {
	result = strings.TrimSpace(result)
	if failed {
		result = strings.TrimSuffix(agentlog.FailedMark+": "+result, ": ")
	} else if result == "" || result[0] == '{' {
		return nil
	}
	lines := strings.Split(result, "\n")
	if more := len(lines) - maxResultLines; more > 0 {
		return append(lines[:maxResultLines], "… "+text.Count(more, "more line"))
	}
	return lines
}
