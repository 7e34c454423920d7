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

var codex = cli{
	install: "@openai/codex",
	signIn:  []string{"CODEX_API_KEY", "CODEX_HOME", "OPENAI_API_KEY"}, // it reads the last only where its settings name it
	prepare: prepareCodex,
	read:    readCodex,
}

func prepareCodex(s Setting) Launch {
	command := []string{"codex", "exec", "--json", "--skip-git-repo-check", "--sandbox", "workspace-write"}
	for _, setting := range []string{
		// JSON's strings and lists are TOML's too. With no approval mode, each call fails and the run still exits 0.
		fmt.Sprintf(`mcp_servers.andon={command=%s,args=["mcp"],env_vars=%s,default_tools_approval_mode="approve",required=true,tool_timeout_sec=%.0f}`,
			toJSON(s.Binary), toJSON(toolVariables), toolPatience.Seconds()),
		fmt.Sprint("features.shell_tool=", s.AllowShell),
		fmt.Sprint("sandbox_workspace_write.exclude_slash_tmp=", !s.AllowShell), // compilers need it
		fmt.Sprint("sandbox_workspace_write.exclude_tmpdir_env_var=", !s.AllowShell),
		`web_search="disabled"`,
	} {
		command = append(command, "-c", setting)
	}
	for _, folder := range s.Git.Folders { // a worktree's commits are written outside it
		command = append(command, "--add-dir", folder)
	}
	return Launch{Command: slices.Concat(command, option("--model", s.Model), s.Args, []string{"-"})}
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
	Result                                     struct{ Content content }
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
		r.began(e.Thread, "")
	case "turn.started", "item.updated":
		r.worked = true
	case "item.started", "item.completed":
		return readCodexItem(r, e.Item, e.Type == "item.completed")
	case "error": // it may be harmless; only turn.failed ends the run
		r.note("[%s]", e.Message)
	case "turn.completed":
		r.spent(e.Usage.Input, e.Usage.Output, nil)
	case "turn.failed":
		r.failed(e.Error.Message, codexTrouble(e.Error.Message))
		r.report.ResetAt = codexReset(e.Error.Message, time.Now().In(r.zone))
	default:
		return false
	}
	return true
}

func readCodexItem(r *Reader, item codexItem, over bool) bool {
	switch failed := item.Status == "failed"; {
	case item.Type == "error":
		r.note("[%s]", item.Message)
	case item.Type == "command_execution" && !over:
		r.did("shell", codexShell.ReplaceAllString(item.Command, "$1$2$3"))
	case item.Type == "command_execution":
		r.answered(item.Output, failed)
	case item.Type == "mcp_tool_call" && !over:
		r.called(item.Tool, item.Arguments)
	case item.Type == "mcp_tool_call":
		r.answered(cmp.Or(item.Error.Message, string(item.Result.Content)), failed)
	case item.Type == "agent_message" && over:
		r.said(item.Text)
	case item.Type == "file_change" && over:
		for _, change := range item.Changes {
			r.did(change.Kind, change.Path)
		}
		r.answered("", failed)
	default:
		r.worked = true
		return slices.Contains([]string{"reasoning", "todo_list", "agent_message", "file_change"}, item.Type)
	}
	return true
}

// codexShell matches the wrapping around each command.
var codexShell = regexp.MustCompile(`(?s)^\S*sh -l?c (?:'([^']*)'|"([^"\\]*)"|([^\s'"]+))$`)

// A failure has no status field, so these read the start of Codex's own words. A provider's come only after them.
var (
	codexStatus   = regexp.MustCompile(`^(?:unexpected status|exceeded retry limit, last status:) (\d{3})\b`)
	codexUsage    = regexp.MustCompile(`^You.ve hit your usage limit`)
	codexSignIn   = regexp.MustCompile(`^(?:Quota exceeded|Missing environment variable|Your access token could not be refreshed)`)
	codexTryAgain = regexp.MustCompile(`(?i)try again at (?:(\w{3} \d+)\w\w,( \d{4}) )?(\d+:\d\d [AP]M)`)
)

func codexTrouble(message string) task.Outcome {
	switch status := codexStatus.FindStringSubmatch(message); {
	case status != nil:
		code, _ := strconv.Atoi(status[1])
		return troubleOf(code)
	case codexUsage.MatchString(message):
		return task.RateLimited
	case codexSignIn.MatchString(message): // that quota is the account's credit, which no wait brings back
		return task.Unauthorized
	default:
		return ""
	}
}

// codexReset reads a local time that has no seconds, and no date if it is today.
func codexReset(message string, now time.Time) time.Time {
	m := codexTryAgain.FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	reset, err := time.ParseInLocation("Jan 2 2006 3:04 PM", cmp.Or(m[1]+m[2], now.Format("Jan 2 2006"))+" "+m[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return reset.Add(time.Minute)
}
