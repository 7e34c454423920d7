// Package agent knows each coding agent's CLI: how to start it with Andon's tools and the fewest permissions,
// how to parse what it prints, and how it stores a conversation. Each agent has files of its own.
package agent

import (
	"encoding/json"
	"path/filepath"
	"time"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/task"
)

// adapter describes one agent's CLI.
type adapter struct {
	npmPackage string
	// authVariables are the server's environment variables that the agent needs to sign in.
	authVariables []string
	prepare       func(Options) Launch
	// instructions names the files that the agent reads from its workspace unasked, even if they link out of it.
	instructions []string
	// read parses one line of output, and reports whether it recognised the line.
	read func(r *Reader, line []byte) (known bool)
	// readExit adds what the exit code means to the report. It is nil if the codes have no special meaning.
	readExit func(report *Report, code int)
	store    storeFormat
	// namesCost is true if the agent works out its own cost, and so can stop itself at [Options.Allowance].
	// It prints that cost only as it ends, which it does on SIGINT but not on SIGTERM.
	namesCost bool
}

var adapters = map[task.Agent]adapter{task.Claude: claude, task.Codex: codex, task.Gemini: gemini}

// Options is what is needed to start an agent for one run.
type Options struct {
	task.AgentSettings
	// Binary is the path of Andon's binary, whose mcp verb serves the tools.
	Binary string
	// Folder is where the agent's settings files for this run go.
	Folder string
	// Workspace is the path that [CheckWorkspace] returned.
	Workspace string
	// Inputs is the folder of the card's attachments. More may be added during the run.
	Inputs string
	Git    worktree.CommitAccess
	// ReadOnly is for a reviewer, which may read its workspace and change nothing, whatever its profile allows.
	ReadOnly bool
	// Env is the run's environment, which says where the agent's own settings are.
	Env []string
	// Conversations is the folder that keeps the conversation of the card's stage from one run to the next.
	Conversations string
	// Sandboxed is true if the agent runs in the sandbox, which mounts [Options.Store] over the agent's own store.
	Sandboxed bool
	// ToResume is the id of the conversation to continue. It is empty for a new one.
	ToResume string
	// Allowance is how much this start of the agent may cost. Zero means no limit.
	Allowance task.USD
}

// toolVariables are what `andon mcp` needs to choose its tools and to reach the server, and the marker by which the
// server finds that process if its keeper dies. They are passed by name, so that the token is in no argument or file.
var toolVariables = []string{
	"ANDON_STAGE", "ANDON_STEP", "ANDON_URL", "ANDON_RUN_TOKEN", "ANDON_BIN", "ANDON_RUN_MARKER", "ANDON_WAIT_LOCK",
}

// toolTimeout is long because a tool call waits while the server is down, and the agent must not give up on it.
// It can be no longer: a JavaScript timer of more than 2^31 milliseconds fires at once.
const toolTimeout = 24 * 24 * time.Hour

// AuthVariables names the environment variables with which an agent signs in.
func AuthVariables(agent task.Agent) []string {
	return adapters[agent].authVariables
}

// Prepare builds an agent's command line and settings files.
func Prepare(o Options) Launch {
	if o.ReadOnly {
		// A reviewer gets the limits of an agent with no shell, since the work that it reads is not yet trusted.
		o.AllowShell = false
		o.Git = worktree.CommitAccess{}
	}
	launch := adapters[o.Agent].prepare(o)
	launch.folder = o.Folder
	return launch
}

// NamesCost reports whether an agent works out its own cost. It then enforces [Options.Allowance] itself,
// and must be stopped with SIGINT, so that it prints that cost.
func NamesCost(agent task.Agent) bool {
	return adapters[agent].namesCost
}

// NotInstalled returns the error for an agent that is not on PATH, which says how to install it.
func NotInstalled(agent task.Agent) error {
	return fault.New(fault.Invalid,
		"%s is not on the server's PATH: install it with `%s`, or set PATH in the profile's env",
		agent, InstallCommand(agent))
}

// MCPConfig returns the path and the content of a file that connects most MCP clients to Andon's tools.
func (o Options) MCPConfig() (path, content string) {
	servers := jsonObject{"andon": o.mcpServer()}
	return filepath.Join(o.Folder, "mcp.json"), toJSON(jsonObject{"mcpServers": servers})
}

func (o Options) mcpServer() jsonObject {
	return jsonObject{"command": o.Binary, "args": []string{"mcp"}, "timeout": toolTimeout.Milliseconds()}
}

// jsonObject is part of another program's settings file.
type jsonObject = map[string]any

func toJSON(value any) string {
	data, _ := json.Marshal(value) // Strings, numbers, lists and maps cannot fail to encode.
	return string(data)
}

// optionalFlag returns a flag with its value, or nothing if the value is empty.
func optionalFlag(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}
