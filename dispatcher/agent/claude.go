package agent

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"andon/internal/task"
)

var claude = adapter{
	npmPackage: "@anthropic-ai/claude-code",
	authVariables: []string{
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL",
		"CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR",
	},
	instructions: []string{"CLAUDE.md", "CLAUDE.local.md"},
	prepare:      prepareClaude,
	read:         readClaude,
}

func prepareClaude(o Options) Launch {
	tools := "Read,Edit,Write,Glob,Grep"
	if o.ReadOnly {
		tools = "Read,Glob,Grep"
	}
	allowed := "mcp__andon"
	// With attachments on, each @/path in the prompt would be read into it, wherever the file is.
	env := map[string]string{"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
	var noPrograms []string
	if o.AllowShell {
		tools += ",Bash"
		allowed += ",Bash"
	} else {
		// The repository's settings can name programs to run and folders to read, so they are left out.
		// The user's own hooks are off too, because they may run files that the agent can edit.
		noPrograms = []string{"--setting-sources", "user", "--settings", `{"disableAllHooks":true}`}
		// That leaves out CLAUDE.md as well, unless the workspace is also an added folder.
		noPrograms = append(noPrograms, "--add-dir", ".")
		env["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1"
		for _, rule := range claudeRestrictions(o.Workspace) {
			noPrograms = append(noPrograms, "--disallowedTools="+rule)
		}
	}
	path, content := o.MCPConfig()
	command := slices.Concat(
		[]string{"claude", "--mcp-config", path, "--strict-mcp-config"},
		[]string{"--tools", tools, "--allowedTools", allowed, "--add-dir", o.Inputs},
		noPrograms,
		optionalFlag("--model", o.Model),
		// acceptEdits allows changes inside the workspace only. Anything else that would need a prompt is denied.
		[]string{"--permission-mode", "acceptEdits", "--output-format", "stream-json", "--verbose", "-p"},
		o.Args,
	)
	return Launch{Command: command, Env: env, Files: map[string]string{path: content}}
}

// claudeRestrictions returns the rules by which a workspace's settings keep files from the agent. They still apply when
// the rest of those settings is left out. A rule that asks a person is a denial too, because nobody is there to answer.
func claudeRestrictions(workspace string) []string {
	var rules []string
	for _, name := range []string{"settings.json", "settings.local.json"} {
		var settings struct{ Permissions struct{ Deny, Ask []string } }
		// Claude Code also ignores a file that is missing or is not valid.
		data, _ := os.ReadFile(filepath.Join(workspace, ".claude", name))
		_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &settings)
		rules = slices.Concat(rules, settings.Permissions.Deny, settings.Permissions.Ask)
	}
	return rules
}

type claudeEvent struct {
	Type, Subtype, Model string
	Session              string                          `json:"session_id"`
	Servers              []struct{ Name, Status string } `json:"mcp_servers"`
	Error                string                          // Error is the kind of a failed API call.
	ErrorStatus          int                             `json:"error_status"`
	Message              struct{ Content []claudePart }

	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	Result  string
	Errors  []string
	IsError bool      `json:"is_error"` // IsError can be set although Subtype is "success".
	Status  int       `json:"api_error_status"`
	Cost    *task.USD `json:"total_cost_usd"`
	Usage   struct {
		Input      int `json:"input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		Output     int `json:"output_tokens"`
	}
}

type claudePart struct {
	Type, Text, Name string
	Input            json.RawMessage
	Content          toolResult
	IsError          bool `json:"is_error"`
}

// claudeIgnoredSubtypes are the system events that only repeat what a tool call and its result show,
// or that are meant for a screen.
var claudeIgnoredSubtypes = []string{"permission_denied", "task_started", "task_notification", "ui_invalidate"}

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
		r.report.Outcome = claudeOutcomes[e.Error]
	case e.Type == "assistant" || e.Type == "user":
		r.report.Outcome = ""
		readClaudeParts(r, e.Message.Content)
	case e.Type == "result":
		if e.IsError {
			readClaudeFailure(r, e)
		}
		r.onUsage(e.Usage.Input+e.Usage.CacheWrite+e.Usage.CacheRead, e.Usage.Output, e.Cost)
	default:
		return false
	}
	return true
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
	case "api_retry":
		r.logf("[trying the provider again after %d %s]", e.ErrorStatus, e.Error)
	default:
		return slices.Contains(claudeIgnoredSubtypes, e.Subtype)
	}
	return true
}

var claudeTags = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")

func readClaudeParts(r *Reader, parts []claudePart) {
	r.worked = true // A message that holds only thinking counts as work too.
	for _, part := range parts {
		switch part.Type {
		case "text":
			r.onMessage(part.Text)
		case "tool_use":
			r.onToolCall(part.Name, part.Input)
		case "tool_result":
			r.onToolResult(claudeTags.Replace(string(part.Content)), part.IsError)
		}
	}
}
