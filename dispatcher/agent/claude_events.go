package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"andon/internal/task"
)

type claudeEvent struct {
	claudeAPIError
	Type, Subtype, Model string
	Session              string                          `json:"session_id"`
	Servers              []struct{ Name, Status string } `json:"mcp_servers"`
	Error                string                          // Error is the kind of a failed API call.
	ErrorStatus          int                             `json:"error_status"`
	Message              struct {
		Model   string
		Content []claudePart
	}

	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	Result  string
	Errors  []string
	IsError bool   `json:"is_error"` // IsError can be set although Subtype is "success".
	Status  int    `json:"api_error_status"`
	Reason  string `json:"terminal_reason"`

	// Cost and ModelUsage cover the whole conversation, with its subagents and side calls. Usage covers less.
	Cost       *task.USD `json:"total_cost_usd"`
	ModelUsage claudeModelUsage
	Usage      claudeUsage
}

type claudePart struct {
	Type, Text, Name, ID string
	Call                 string `json:"tool_use_id"`
	Input                json.RawMessage
	Content              toolResult
	IsError              bool `json:"is_error"`
}

// claudeIgnoredSubtypes are the system events that only repeat what a tool call and its result show,
// or that are meant for a screen.
var claudeIgnoredSubtypes = []string{
	"permission_denied", "status", "task_started", "task_notification", "ui_invalidate",
}

func readClaude(r *Reader, line []byte) bool {
	var e claudeEvent
	if !decode(line, &e) {
		return false
	}
	switch {
	case e.Type == "system":
		return readClaudeSystem(r, e)
	case e.Type == "tool_progress":
		// The tool's result follows, and is enough for the log.
	case e.Type == "rate_limit_event":
		if e.Limit.Status == "rejected" {
			r.report.ResetAt = time.Unix(e.Limit.ResetsAt, 0)
		}
	case e.Type == "assistant" && e.Error != "":
		// The message is not logged here, because the result event repeats it.
		r.report.Outcome = claudeOutcome(e)
	case e.Type == "assistant" || e.Type == "user":
		r.report.Outcome = ""
		fromModel := e.Type == "assistant" && e.Message.Model != claudeItself
		readClaudeParts(r, e.Message.Content, fromModel)
	case e.Type == "result":
		readClaudeResult(r, e)
	default:
		return false
	}
	return true
}

func readClaudeResult(r *Reader, e claudeEvent) {
	// The result that follows SIGINT is marked as an error, although nothing has failed.
	if e.IsError && !strings.HasPrefix(e.Reason, "aborted_") {
		readClaudeFailure(r, e)
	}
	r.report.total = newTotal(e.ModelUsage.tokens().atLeast(e.Usage.tokens()), e.Cost)
}

func readClaudeSystem(r *Reader, e claudeEvent) bool {
	switch e.Subtype {
	case "init":
		r.onStart(e.Session, e.Model)
		for _, server := range e.Servers {
			// Claude Code would continue without the tools, and report no error.
			if server.Name == "andon" && server.Status == "failed" {
				r.onFailure("Claude Code could not start Andon's tools", "")
			}
		}
	case "compact_boundary":
		r.logf("[the conversation so far was summarised, to make room]")
	case "api_retry":
		r.logf("[trying the provider again after %d %s]", e.ErrorStatus, e.Error)
	default:
		return slices.Contains(claudeIgnoredSubtypes, e.Subtype)
	}
	return true
}

var claudeTags = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")

func readClaudeParts(r *Reader, parts []claudePart, fromModel bool) {
	r.worked = true
	if fromModel {
		r.onAnswer() // A message that holds only thinking counts too.
	}
	for _, part := range parts {
		switch part.Type {
		case "text":
			if fromModel {
				r.onMessage(part.Text)
			}
		case "tool_use":
			r.onToolCall(part.ID, part.Name, part.Input)
		case "tool_result":
			r.onToolResult(part.Call, claudeTags.Replace(string(part.Content)), part.IsError)
		}
	}
}
