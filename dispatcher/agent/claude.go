package agent

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	store:        claudeStore,
	namesCost:    true,
}

const claudeNoMemory = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"

func prepareClaude(o Options) Launch {
	tools := "Read,Edit,Write,Glob,Grep"
	if o.ReadOnly {
		tools = "Read,Glob,Grep"
	}
	allowed := "mcp__andon"
	// With attachments on, each @/path in the prompt would be read into it, wherever the file is.
	env := map[string]string{"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
	// Its memory is shared by all of a repository's worktrees, so it would carry one card's text to others.
	if o.getenv(claudeNoMemory) == "" {
		env[claudeNoMemory] = "1"
	}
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
		claudeResume(o.ToResume),
		o.Args,
		claudeBudget(o),
	)
	return Launch{Command: command, Env: env, Files: map[string]string{path: content}}
}

func claudeResume(id string) []string {
	if id == "" {
		return nil
	}
	// By default it would reuse the first run's system prompt, which is about that run's folder and settings.
	return []string{"--resume", id, "--system-prompt-snapshot", "off"}
}

// claudeBudget returns the flag that enforces the allowance, unless the profile's arguments set a lower limit.
func claudeBudget(o Options) []string {
	const flag = "--max-budget-usd"
	if o.Allowance == 0 {
		return nil
	}
	for i, arg := range o.Args {
		if arg == flag && i+1 < len(o.Args) {
			arg += "=" + o.Args[i+1]
		}
		value, isLimit := strings.CutPrefix(arg, flag+"=")
		if limit, err := task.ParseUSD(flag, value); isLimit && err == nil && limit < o.Allowance {
			return nil
		}
	}
	return []string{flag, o.Allowance.Decimal()}
}

// claudeRestrictions returns the rules by which a workspace's settings keep files from the agent. They still apply when
// the rest of those settings is left out. A rule that asks a person is a denial too, because nobody is there to answer.
func claudeRestrictions(workspace string) []string {
	var rules []string
	for _, name := range []string{"settings.json", "settings.local.json"} {
		var settings struct{ Permissions struct{ Deny, Ask []string } }
		// Claude Code also ignores a file that is missing or is not valid.
		data := readSettings(filepath.Join(workspace, ".claude", name))
		_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &settings)
		rules = slices.Concat(rules, settings.Permissions.Deny, settings.Permissions.Ask)
	}
	return rules
}

// readSettings returns the content of a small regular file, and otherwise nothing.
func readSettings(path string) []byte {
	const maxSize = 16 << 20
	file, _, err := openRegular(os.OpenFile, path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxSize))
	return data
}
