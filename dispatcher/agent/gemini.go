package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
)

var gemini = adapter{
	npmPackage:    "@google/gemini-cli",
	authVariables: []string{"GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"},
	instructions:  []string{"GEMINI.md"},
	prepare:       prepareGemini,
	read:          readGemini,
	readExit:      readGeminiExit,
}

// prepareGemini gives the run a settings folder of its own, because Gemini takes its tools only from there.
// The user's own settings are therefore not read.
func prepareGemini(o Options) Launch {
	env := map[string]string{"GEMINI_CLI_HOME": o.Folder, "GEMINI_CLI_NO_RELAUNCH": "true"}
	// Gemini's shell does not read ~/.gitconfig, so the author is passed in the environment.
	if o.Git.Name != "" && o.Git.Email != "" {
		for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
			env[role+"_NAME"] = o.Git.Name
			env[role+"_EMAIL"] = o.Git.Email
		}
	}
	policyFile := filepath.Join(o.Folder, "policy.toml")
	settingsFile := filepath.Join(o.Folder, ".gemini", "settings.json")
	command := slices.Concat(
		[]string{"gemini", "--policy", policyFile},
		[]string{"--allowed-mcp-server-names", "andon", "--include-directories", o.Inputs},
		optionalFlag("--model", o.Model),
		[]string{"--output-format", "stream-json", "--approval-mode", "auto_edit", "--skip-trust"},
		o.Args,
	)
	return Launch{
		Command: command,
		Env:     env,
		Files:   map[string]string{settingsFile: geminiSettings(o), policyFile: geminiPolicy(o)},
	}
}

func geminiSettings(o Options) string {
	env := jsonObject{}
	for _, name := range toolVariables {
		env[name] = "${" + name + "}"
	}
	server := o.mcpServer()
	server["env"] = env
	settings := jsonObject{
		"mcpServers": jsonObject{"andon": server},
		// To check a sign-in, Gemini loads the workspace's .env files, whose variables can name programs to run and
		// files to read. useExternal skips that check. With no type of sign-in selected, it still exits without a key.
		"security": jsonObject{"auth": jsonObject{"useExternal": true}},
		"advanced": jsonObject{"ignoreLocalEnv": true},
		// After a few attempts it is better to end the run, because a hold waits without a running worker.
		"general": jsonObject{"maxAttempts": 3, "enableAutoUpdate": false},
		"privacy": jsonObject{"usageStatisticsEnabled": false},
		"ui":      jsonObject{"showCompatibilityWarnings": false},
	}
	if !o.AllowShell {
		// GEMINI.md may import any file below the nearest marker, which can be above the workspace.
		settings["context"] = jsonObject{"memoryBoundaryMarkers": []string{}}
	}
	return toJSON(settings)
}

func geminiPolicy(o Options) string {
	rule := func(tool, decision string) string {
		return fmt.Sprintf("[[rule]]\ntoolName = %q\ndecision = %q\npriority = 100\n", tool, decision)
	}
	shell := "deny"
	if o.AllowShell {
		shell = "allow"
	}
	// Plan mode is denied because, in an unattended run, leaving it would approve every tool from then on.
	policy := rule("run_shell_command", shell) +
		rule("enter_plan_mode", "deny") +
		rule("web_fetch", "deny") +
		rule("google_web_search", "deny")
	if o.ReadOnly {
		policy += rule("write_file", "deny") + rule("replace", "deny")
	}
	return policy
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

// geminiRefusal captures a tool's own message from an error that also quotes the whole call and reply.
var geminiRefusal = regexp.MustCompile(`(?s)^MCP tool '.*with response: .*?"text":("(?:[^"\\]|\\.)*")`)

func readGemini(r *Reader, line []byte) bool {
	var e geminiEvent
	if !decode(line, &e) {
		return false
	}
	switch e.Type {
	case "init":
		r.onStart(e.Session, e.Model)
	case "message":
		if e.Role == "assistant" { // The user's message is only the prompt.
			r.onMessageChunk(e.Content)
		}
	case "tool_use":
		r.onToolCall(e.Tool, e.Parameters)
	case "tool_result":
		result := cmp.Or(e.Error.Message, e.Output)
		if m := geminiRefusal.FindStringSubmatch(result); m != nil {
			_ = json.Unmarshal([]byte(m[1]), &result) // If this fails, the whole error is shown.
		}
		r.onToolResult(result, e.Status == "error")
	case "error":
		r.logf("[%s]", e.Message)
	case "result":
		if e.Status == "error" {
			readGeminiFailure(r, e.Error.Message)
		}
		if e.Stats != nil {
			r.onUsage(e.Stats.Input, e.Stats.Output, nil)
		}
	default:
		return false
	}
	return true
}
