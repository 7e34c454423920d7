package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"andon/internal/task"
)

var gemini = cli{
	install: "@google/gemini-cli",
	signIn:  []string{"GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"},
	prepare: prepareGemini,
	read:    readGemini,
	exited:  readGeminiExit,
}

// Gemini takes its tools only from a settings folder, so each run gets one, and the user's own is not read.
func prepareGemini(s Setting) Launch {
	env := object{}
	for _, name := range toolVariables {
		env[name] = "${" + name + "}"
	}
	settings := object{
		"mcpServers": object{"andon": object{"command": s.Binary, "args": []string{"mcp"}, "env": env, "timeout": toolPatience.Milliseconds()}},
		"security":   object{"auth": object{"selectedType": "gemini-api-key"}},
		"general":    object{"maxAttempts": 3, "enableAutoUpdate": false}, // after that, a hold waits with no worker
		"privacy":    object{"usageStatisticsEnabled": false},
		"ui":         object{"showCompatibilityWarnings": false},
	}
	rule := func(tool, decision string) string {
		return fmt.Sprintf("[[rule]]\ntoolName = %q\ndecision = %q\npriority = 100\n", tool, decision)
	}
	shell := "deny"
	if s.AllowShell {
		shell = "allow"
	}
	// With nobody there, leaving plan mode would approve every tool from then on.
	policy := rule("run_shell_command", shell) + rule("enter_plan_mode", "deny") + rule("web_fetch", "deny") + rule("google_web_search", "deny")
	policyFile := filepath.Join(s.Folder, "policy.toml")
	own := map[string]string{"GEMINI_CLI_HOME": s.Folder, "GEMINI_CLI_NO_RELAUNCH": "true"}
	if s.Git.Name != "" && s.Git.Email != "" { // its shell does not read ~/.gitconfig
		for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
			own[role+"_NAME"], own[role+"_EMAIL"] = s.Git.Name, s.Git.Email
		}
	}
	return Launch{
		Files: map[string]string{filepath.Join(s.Folder, ".gemini", "settings.json"): toJSON(settings), policyFile: policy},
		Env:   own,
		Command: slices.Concat(
			[]string{"gemini", "--policy", policyFile, "--allowed-mcp-server-names", "andon", "--include-directories", s.Inputs},
			option("--model", s.Model),
			[]string{"--output-format", "stream-json", "--approval-mode", "auto_edit", "--skip-trust"}, s.Args,
		),
	}
}

type geminiEvent struct {
	Type, Model, Role, Content, Status, Output, Message string
	Session                                             string `json:"session_id"`
	Tool                                                string `json:"tool_name"`
	Parameters                                          json.RawMessage
	Error                                               struct{ Message string }
	Stats                                               *struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

// It exits with the provider's status, modulo 256, or with 41 and no event if it has no key.
func readGeminiExit(report *Report, code int) {
	if code == 41 {
		report.Trouble = task.Unauthorized
		report.Error = cmp.Or(report.Error, "Gemini CLI could not sign in: set GEMINI_API_KEY for the server, or in the profile's env")
	} else if report.Trouble == "" {
		report.Trouble = troubleOf(256 + code)
	}
}

var (
	geminiBadKey = regexp.MustCompile(`API_KEY_INVALID|API key not valid|API key expired`) // these come with a 400
	geminiRetry  = regexp.MustCompile(`Suggested retry after ([\d.]+s)`)
	// It buries a tool's refusal in a copy of the call and of the reply.
	geminiRefusal = regexp.MustCompile(`(?s)^MCP tool '.*with response: .*?"text":("(?:[^"\\]|\\.)*")`)
)

func readGemini(r *Reader, line []byte) bool {
	var e geminiEvent
	if !decode(line, &e) {
		return false
	}
	switch e.Type {
	case "init":
		r.began(e.Session, e.Model)
	case "message":
		if e.Role == "assistant" { // the other is the prompt
			r.saidPiece(e.Content)
		}
	case "tool_use":
		r.called(e.Tool, e.Parameters)
	case "tool_result":
		result := cmp.Or(e.Error.Message, e.Output)
		if m := geminiRefusal.FindStringSubmatch(result); m != nil {
			_ = json.Unmarshal([]byte(m[1]), &result) // or else all of it is shown
		}
		r.answered(result, e.Status == "error")
	case "error":
		r.note("[%s]", e.Message)
	case "result":
		if e.Status == "error" {
			readGeminiFailure(r, e.Error.Message)
		}
		if e.Stats != nil {
			r.spent(e.Stats.Input, e.Stats.Output, nil)
		}
	default:
		return false
	}
	return true
}

func readGeminiFailure(r *Reader, message string) {
	if r.failed(message, ""); geminiBadKey.MatchString(message) {
		r.report.Trouble = task.Unauthorized
	}
	if m := geminiRetry.FindStringSubmatch(message); m != nil {
		wait, _ := time.ParseDuration(m[1]) // with none, the profile's ladder decides
		r.report.ResetAt = time.Now().Add(wait)
	}
}
