package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
)

type codexEvent struct {
	Type, Message string
	Thread        string `json:"thread_id"`
	Error         struct{ Message string }
	Item          codexItem
	Usage         codexUsage // Usage covers the whole conversation.
}

type codexItem struct {
	ID, Type, Text, Message, Status, Command, Tool string
	Output                                         string `json:"aggregated_output"`
	Arguments                                      json.RawMessage
	Result                                         struct{ Content toolResult }
	Error                                          struct{ Message string }
	Changes                                        []struct{ Path, Kind string }
}

func readCodex(r *Reader, line []byte) bool {
	var e codexEvent
	if !decode(line, &e) {
		return false
	}
	switch e.Type {
	case "thread.started":
		r.onStart(e.Thread, "")
	case "turn.started", "item.updated":
		r.worked = true
	case "item.started", "item.completed":
		return readCodexItem(r, e.Item, e.Type == "item.completed")
	case "error": // This may be harmless. Only turn.failed ends the run.
		r.logf("[%s]", e.Message)
	case "turn.completed":
		r.report.total = newTotal(e.Usage.tokens(), nil)
	case "turn.failed":
		readCodexFailure(r, e.Error.Message)
	default:
		return false
	}
	return true
}

func readCodexItem(r *Reader, item codexItem, completed bool) bool {
	failed := item.Status == "failed"
	switch {
	case item.Type == "error":
		r.logf("[%s]", item.Message)
	case item.Type == "command_execution" && !completed:
		r.onAction(item.ID, "shell", codexShell.ReplaceAllString(item.Command, "$1$2$3"))
	case item.Type == "command_execution":
		r.onToolResult(item.ID, item.Output, failed)
	case item.Type == "mcp_tool_call" && !completed:
		r.onToolCall(item.ID, item.Tool, item.Arguments)
	case item.Type == "mcp_tool_call":
		r.onToolResult(item.ID, cmp.Or(item.Error.Message, string(item.Result.Content)), failed)
	case item.Type == "agent_message" && completed:
		r.onMessage(item.Text)
	case item.Type == "file_change" && completed:
		for _, change := range item.Changes {
			r.onAction(item.ID, change.Kind, change.Path)
			r.onToolResult(item.ID, "", failed)
		}
	default:
		r.onAnswer()
		return slices.Contains([]string{"reasoning", "todo_list", "agent_message", "file_change"}, item.Type)
	}
	return true
}

// codexShell matches the `sh -c` that Codex wraps around each command, and captures the command.
var codexShell = regexp.MustCompile(`(?s)^\S*sh -l?c (?:'([^']*)'|"([^"\\]*)"|([^\s'"]+))$`)
