package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

var codex = adapter{
	npmPackage: "@openai/codex",
	// Codex reads OPENAI_API_KEY only if its settings name that variable.
	authVariables: []string{"CODEX_API_KEY", "CODEX_HOME", "OPENAI_API_KEY"},
	prepare:       prepareCodex,
	read:          readCodex,
}

func prepareCodex(o Options) Launch {
	// JSON strings and lists are valid TOML. Without the approval mode, every tool call fails and Codex still exits 0.
	// Without the output limit, a model that Codex does not know would get less than a page of kanban_show.
	mcpServer := fmt.Sprintf(
		`{command=%s,args=["mcp"],env_vars=%s,`+
			`default_tools_approval_mode="approve",required=true,tool_timeout_sec=%.0f,`+
			`tools.kanban_show.output_token_limit=25000}`,
		toJSON(o.Binary), toJSON(toolVariables), toolTimeout.Seconds())
	settings := append([]string{"mcp_servers.andon=" + mcpServer}, codexRetrySettings...)
	return Launch{Command: slices.Concat(
		[]string{"codex", "exec", "--json", "--skip-git-repo-check"},
		codexFlags(settings),
		codexPermissions(o),
		optionalFlag("--model", o.Model),
		o.Args,
		[]string{"-"},
	)}
}

// codexFlags returns the flags that override some of Codex's settings.
func codexFlags(settings []string) []string {
	var flags []string
	for _, setting := range settings {
		flags = append(flags, "-c", setting)
	}
	return flags
}

type codexEvent struct {
	Type, Message string
	Thread        string `json:"thread_id"`
	Error         struct{ Message string }
	Item          codexItem
	Usage         struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

type codexItem struct {
	Type, Text, Message, Status, Command, Tool string
	Output                                     string `json:"aggregated_output"`
	Arguments                                  json.RawMessage
	Result                                     struct{ Content toolResult }
	Error                                      struct{ Message string }
	Changes                                    []struct{ Path, Kind string }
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
		r.onUsage(e.Usage.Input, e.Usage.Output, nil)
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
		r.onAction("shell", codexShell.ReplaceAllString(item.Command, "$1$2$3"))
	case item.Type == "command_execution":
		r.onToolResult(item.Output, failed)
	case item.Type == "mcp_tool_call" && !completed:
		r.onToolCall(item.Tool, item.Arguments)
	case item.Type == "mcp_tool_call":
		r.onToolResult(cmp.Or(item.Error.Message, string(item.Result.Content)), failed)
	case item.Type == "agent_message" && completed:
		r.onMessage(item.Text)
	case item.Type == "file_change" && completed:
		for _, change := range item.Changes {
			r.onAction(change.Kind, change.Path)
		}
		r.onToolResult("", failed)
	default:
		r.worked = true
		return slices.Contains([]string{"reasoning", "todo_list", "agent_message", "file_change"}, item.Type)
	}
	return true
}

// codexShell matches the `sh -c` that Codex wraps around each command, and captures the command.
var codexShell = regexp.MustCompile(`(?s)^\S*sh -l?c (?:'([^']*)'|"([^"\\]*)"|([^\s'"]+))$`)
