package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"andon/internal/task"
)

var codex = adapter{
	npmPackage: "@openai/codex",
	// Codex reads OPENAI_API_KEY only if its settings name that variable.
	authVariables: []string{"CODEX_API_KEY", "CODEX_HOME", "OPENAI_API_KEY"},
	prepare:       prepareCodex,
	read:          readCodex,
}

// codexWithoutShell returns the settings that keep Codex from running a program or reading a file in another way.
func codexWithoutShell(workspace string) []string {
	return []string{
		// This tool reads any image on the machine.
		"features.view_image=false",
		// The user's own hooks may run files that the agent can edit.
		"features.hooks=false",
		// The settings of a repository that the user trusts can name programs to run and files to read.
		// With no markers, Codex looks for settings in the workspace alone, and not in the folders above it.
		fmt.Sprintf(`projects={%s={trust_level="untrusted"}}`, toJSON(workspace)),
		"project_root_markers=[]",
	}
}

func prepareCodex(o Options) Launch {
	// JSON strings and lists are valid TOML. Without the approval mode, every tool call fails and Codex still exits 0.
	// Without the output limit, a model that Codex does not know would get less than a page of kanban_show.
	mcpServer := fmt.Sprintf(
		`{command=%s,args=["mcp"],env_vars=%s,`+
			`default_tools_approval_mode="approve",required=true,tool_timeout_sec=%.0f,`+
			`tools.kanban_show.output_token_limit=25000}`,
		toJSON(o.Binary), toJSON(toolVariables), toolTimeout.Seconds())
	sandbox := "workspace-write"
	if o.ReadOnly {
		sandbox = "read-only"
	}
	command := []string{"codex", "exec", "--json", "--skip-git-repo-check", "--sandbox", sandbox}
	settings := []string{
		"mcp_servers.andon=" + mcpServer,
		// Codex has no tool that reads a file, so a reviewer needs the shell. The sandbox keeps it from writing.
		fmt.Sprint("features.shell_tool=", o.AllowShell || o.ReadOnly),
		// An agent with a shell may write to the temporary folders, because compilers need them.
		fmt.Sprint("sandbox_workspace_write.exclude_slash_tmp=", !o.AllowShell),
		fmt.Sprint("sandbox_workspace_write.exclude_tmpdir_env_var=", !o.AllowShell),
		`web_search="disabled"`,
	}
	if !o.AllowShell {
		settings = append(settings, codexWithoutShell(o.Workspace)...)
	}
	for _, setting := range settings {
		command = append(command, "-c", setting)
	}
	// A commit in a worktree writes to folders outside it.
	for _, folder := range o.Git.Folders {
		command = append(command, "--add-dir", folder)
	}
	return Launch{Command: slices.Concat(command, optionalFlag("--model", o.Model), o.Args, []string{"-"})}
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
		r.onFailure(e.Error.Message, codexOutcome(e.Error.Message))
		r.report.ResetAt = codexResetTime(e.Error.Message, time.Now().In(r.zone))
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

// A failure event has no status field, so these match its message. They are anchored to the start where it matters,
// because Codex writes that part, and the provider's text follows it.
var (
	codexStatus     = regexp.MustCompile(`^(?:unexpected status|exceeded retry limit, last status:) (\d{3})\b`)
	codexUsageLimit = regexp.MustCompile(`^You.ve hit your usage limit`)
	// "Quota exceeded" means that the account has no credit, which waiting does not fix.
	codexUnauthorized = regexp.MustCompile(
		`^(?:Quota exceeded|Missing environment variable|Your access token could not be refreshed)`)
	codexTryAgain = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w\w,( \d{4}) )?(\d+:\d\d [AP]M)`)
)

func codexOutcome(message string) task.Outcome {
	status := codexStatus.FindStringSubmatch(message)
	switch {
	case status != nil:
		code, _ := strconv.Atoi(status[1])
		return outcomeOfStatus(code)
	case codexUsageLimit.MatchString(message):
		return task.RateLimited
	case codexUnauthorized.MatchString(message):
		return task.Unauthorized
	default:
		return ""
	}
}

// codexResetTime parses the time at which a usage limit resets, or returns the zero time. Codex writes it in local
// time, and omits the date if it is today. It also omits the seconds, so the result is rounded up.
func codexResetTime(message string, now time.Time) time.Time {
	m := codexTryAgain.FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	date := cmp.Or(m[1]+m[2], now.Format("Jan 2 2006"))
	reset, err := time.ParseInLocation("Jan 2 2006 3:04 PM", date+" "+m[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return reset.Add(time.Minute)
}
