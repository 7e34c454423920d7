package agent

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"andon/internal/task"
)

var claude = cli{
	install: "@anthropic-ai/claude-code",
	signIn:  []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR"},
	prepare: prepareClaude,
	read:    readClaude,
}

func prepareClaude(s Setting) Launch {
	// acceptEdits allows changes inside the workspace only. Whatever else would need a prompt is denied.
	tools, allowed := "Read,Edit,Write,Glob,Grep", "mcp__andon"
	if s.AllowShell {
		tools, allowed = tools+",Bash", allowed+",Bash"
	}
	path, content := s.MCPConfig()
	return Launch{Files: map[string]string{path: content}, Command: slices.Concat(
		[]string{"claude", "--mcp-config", path, "--strict-mcp-config", "--tools", tools, "--allowedTools", allowed, "--add-dir", s.Inputs},
		option("--model", s.Model),
		[]string{"--permission-mode", "acceptEdits", "--output-format", "stream-json", "--verbose", "-p"}, s.Args,
	)}
}

type claudeEvent struct {
	Type, Subtype, Model string
	Session              string                          `json:"session_id"`
	Servers              []struct{ Name, Status string } `json:"mcp_servers"`
	Error                string                          // its kind, on a message that stands for a failed call
	ErrorStatus          int                             `json:"error_status"`
	Message              struct{ Content []claudePart }

	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	Result  string
	Errors  []string
	IsError bool     `json:"is_error"` // the subtype says success even then
	Status  int      `json:"api_error_status"`
	Cost    *float64 `json:"total_cost_usd"`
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
	Content          content
	IsError          bool `json:"is_error"`
}

var claudeTroubles = map[string]task.Outcome{"rate_limit": task.RateLimited, "authentication_failed": task.Unauthorized, "billing_error": task.Unauthorized}

// These say nothing that a tool's call and its result do not.
var claudeEchoes = []string{"permission_denied", "task_started", "task_notification"}

func readClaude(r *Reader, line []byte) bool {
	var e claudeEvent
	switch known := decode(line, &e); {
	case !known:
		return false
	case e.Type == "system" && e.Subtype == "init":
		r.began(e.Session, e.Model)
		for _, server := range e.Servers {
			if server.Name == "andon" && server.Status == "failed" { // it would go on without them, and say nothing
				r.failed("Claude Code could not start Andon's tools", "")
			}
		}
	case e.Type == "system" && e.Subtype == "api_retry":
		r.note("[trying the provider again after %d %s]", e.ErrorStatus, e.Error)
	case e.Type == "tool_progress", e.Type == "system" && slices.Contains(claudeEchoes, e.Subtype):
	case e.Type == "rate_limit_event":
		if e.Limit.Status == "rejected" {
			r.report.ResetAt = time.Unix(e.Limit.ResetsAt, 0)
		}
	case e.Type == "assistant" && e.Error != "":
		r.report.Trouble = claudeTroubles[e.Error] // the result repeats its words
	case e.Type == "assistant" || e.Type == "user":
		r.report.Trouble = ""
		readClaudeParts(r, e.Message.Content)
	case e.Type == "result":
		if e.IsError {
			r.failed(cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype), cmp.Or(r.report.Trouble, troubleOf(e.Status)))
		}
		r.spent(e.Usage.Input+e.Usage.CacheWrite+e.Usage.CacheRead, e.Usage.Output, e.Cost)
	default:
		return false
	}
	return true
}

var claudeTags = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")

func readClaudeParts(r *Reader, parts []claudePart) {
	r.worked = true // thinking is work too
	for _, part := range parts {
		switch part.Type {
		case "text":
			r.said(part.Text)
		case "tool_use":
			r.called(part.Name, part.Input)
		case "tool_result":
			r.answered(claudeTags.Replace(string(part.Content)), part.IsError)
		}
	}
}
