package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"andon/internal/secret"
	"andon/internal/task"
)

// Reader turns an agent's lines of JSON into a readable log, and collects a [Report] from them.
type Reader struct {
	// Secrets are masked before any text is cut short or split into lines, which could leave a part of one.
	Secrets secret.Set

	adapter         adapter
	zone            *time.Location // zone is the time zone in which the agent writes times.
	workspacePrefix string         // workspacePrefix is removed from the paths in the log.
	report          Report
	chunks          strings.Builder // chunks is the part of a streamed message that has arrived.
	calls           []*call
	lastLogged      *call  // lastLogged is the call at the end of the log, if that has no result yet.
	lastNotice      string // lastNotice is Gemini's latest error event, which explains a failure that has no message.

	// entry and worked are the results for the line that is being read.
	entry  strings.Builder
	worked bool
}

// Report is what an agent's structured output says about its run. Nothing in it comes from a tool's output.
type Report struct {
	// Conversation is the agent's id for the conversation, and is empty until that has started.
	Conversation string
	// Answered is true once the model has replied. The agent's own message about an error is no reply.
	Answered bool
	// LatestAction is the latest tool call, on one line.
	LatestAction string
	// Outcome is RateLimited or Unauthorized if the provider refused the agent, and otherwise empty.
	Outcome task.Outcome
	// ResetAt is when the rate limit resets, if the agent said so.
	ResetAt     time.Time
	Error       string
	LastMessage string
	// total is the usage that the agent printed as it ended. [Conversation.Usage] finds the run's share of it.
	total total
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
	line = r.Secrets.MaskJSON(line)
	known := r.adapter.read(r, line)
	if !known {
		r.logf("%s", bytes.TrimRight(line, "\r\n"))
	}
	return r.entry.String(), r.worked
}

// Flush returns the entry for what was still held back when the output ended.
func (r *Reader) Flush() (entry string) {
	r.entry.Reset()
	r.endChunks()
	r.releaseCalls()
	return r.entry.String()
}

// Report returns the report for all lines so far. The exit code is nil if the agent was killed, or is still running.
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
