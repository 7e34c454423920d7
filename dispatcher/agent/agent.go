// Package agent holds what is particular to each coding agent's command line: how to start it
// with Andon's tools and the least permission, and how to read what it prints. A file has each.
package agent

import (
	"encoding/json"
	"path/filepath"
	"time"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/task"
)

// cli is one agent's command line.
type cli struct {
	install string   // the npm package that has it
	signIn  []string // the server's variables that it is given
	prepare func(Setting) Launch
	read    func(r *Reader, line []byte) (known bool)
	exited  func(report *Report, code int) // nil if its exit codes say nothing
}

var clis = map[task.Agent]cli{task.Claude: claude, task.Codex: codex, task.Gemini: gemini}

// Setting is where one run of an agent takes place.
type Setting struct {
	task.AgentSettings
	Binary string // Andon's, whose mcp verb serves the tools
	Folder string // the run's own, for settings
	Inputs string // the folder of attachments, to which more may come during the run
	Git    worktree.Committing
}

// Launch is how to start an agent. Its prompt goes to stdin.
type Launch struct {
	Command []string
	Env     map[string]string
	Files   map[string]string // to write first, by their paths
}

// toolVariables lead `andon mcp` to the server. They are passed by name, so that no argument or file holds the token.
// The marker lets the server find it, should its keeper be lost.
var toolVariables = []string{"ANDON_URL", "ANDON_RUN_TOKEN", "ANDON_BIN", "ANDON_RUN_MARKER"}

// A tool call waits for a server that is away, and an agent must not give up on it.
const toolPatience = 24 * time.Hour

// SignIn names the variables with which an agent signs in.
func SignIn(agent task.Agent) []string {
	return clis[agent].signIn
}

// Prepare works out an agent's command line.
func Prepare(s Setting) Launch {
	return clis[s.Agent].prepare(s)
}

// NotInstalled says what to do about an agent that is not on PATH.
func NotInstalled(agent task.Agent) error {
	return fault.New(fault.Invalid, "%s is not on the server's PATH: install it with `npm install -g %s`, or set PATH in the profile's env",
		agent, clis[agent].install)
}

// MCPConfig returns the path and the content of a file that names Andon's tools, as most MCP clients read it.
func (s Setting) MCPConfig() (path, content string) {
	return filepath.Join(s.Folder, "mcp.json"), toJSON(object{"mcpServers": object{"andon": object{"command": s.Binary, "args": []string{"mcp"}}}})
}

// object is JSON in another program's format.
type object = map[string]any

func toJSON(value any) string {
	data, _ := json.Marshal(value) // it holds only plain values
	return string(data)
}

// option is a flag with its value, or nothing if that is empty.
func option(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}
