// Package rundir holds a run's files, which are all that the server and the run's keeper share.
// These remain after the run has closed:
//
//	context.md    what the worker was told
//	resume.md     the part of that which was new, for an agent that was to continue its conversation
//	told.json     digests of the parts of the context, by which a later run finds what is new
//	log, log.N    the worker's output
//	diff          the card's own work when the run ended, with its index in diff.json
//	diff-since-review, diff-since-review.json
//	              the same for what has changed since a person's last review
//
// Only an open run has the others:
//
//	spec.json     what to run; it holds secrets
//	body          the card's body, if the command asks for it
//	tools/        the settings that connect an agent to Andon's tools
//	ID-RUN/       a worktree that is thrown away, for a reviewer or for a landing's check
//	lock          held for as long as the keeper lives; it contains the keeper's state
//	MARKER.lock   held for as long as any process that has inherited it lives
//	waiting       held while the worker waits for the server
//	server.url    a copy of the server's address, for the sandbox
//	orders        a named pipe from the server to the keeper
//	verdict.X     empty; it tells the keeper that the worker's verdict is X
//	heartbeat     empty; its modification time is that of an agent's latest work
//	progress.json an agent's latest action, and its usage so far
//	exit.json     how the run ended; the keeper writes it last
//	changes.json  what was committed, for a server that must close the run after spec.json is removed
package rundir

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"

	"andon/internal/fault"
	"andon/internal/secret"
	"andon/internal/task"
)

// Dir is the folder of one run.
type Dir string

func (d Dir) path(name string) string {
	return filepath.Join(string(d), name)
}

// ContextFile is the path of the worker's context.
func (d Dir) ContextFile() string { return d.path("context.md") }

// BodyFile is the path of the card's body.
func (d Dir) BodyFile() string { return d.path("body") }

// ToolsFolder is the path of the settings that an agent is started with.
func (d Dir) ToolsFolder() string { return d.path("tools") }

// Throwaway is the path of a worktree that lasts no longer than the run. Git names a worktree after its folder,
// so that has the run's name.
func (d Dir) Throwaway() string { return d.path(filepath.Base(string(d))) }

// DiffFile is the path of the changes that the run left in its worktree.
func (d Dir) DiffFile() string { return d.path("diff") }

// Spec tells a keeper what to run.
type Spec struct {
	// NoWorker is true for a run of work that has only its worktree and its check.
	NoWorker bool `json:"no_worker,omitempty"`

	Command     []string        `json:"command"`
	Agent       task.Agent      `json:"agent"` // Agent says how to parse stdout, and is empty for a script.
	Completion  task.Completion `json:"completion"`
	Check       []string        `json:"check"`
	Setup       []string        `json:"setup,omitempty"`
	StopCommand []string        `json:"stop_command"`
	Env         []string        `json:"env"`
	Secrets     secret.Set      `json:"secrets"`
	SecretRules secret.Rules    `json:"secret_rules"` // SecretRules are the rules by which Secrets came from Env.
	Workspace   string          `json:"workspace"`
	Stdin       string          `json:"stdin"` // Stdin is the path of a file.
	MaxRuntime  time.Duration   `json:"max_runtime_ns"`
	ExitGrace   time.Duration   `json:"exit_grace_ns"`
	KillGrace   time.Duration   `json:"kill_grace_ns"`

	// AgentLaunch takes the place of Command for a coding agent, whose command line depends on its workspace's files.
	AgentLaunch *AgentLaunch `json:"agent_launch,omitempty"`
	// Sandbox is set if the worker, the setup and the check must run in the sandbox.
	Sandbox *Sandbox `json:"sandbox,omitempty"`
	// WhyUnconfined is set instead if the profile asks for the sandbox, and the machine cannot run it.
	WhyUnconfined string `json:"why_unconfined,omitempty"`
	// Git is set if the run has a worktree.
	Git *task.GitJob `json:"git,omitempty"`
	// StartCommit is set instead if the first release launched the run. It is the commit that the card started from.
	StartCommit string `json:"base"`
}

// AgentLaunch is what a keeper needs to build a coding agent's command line.
type AgentLaunch struct {
	task.AgentSettings
	// Binary is the path of Andon's binary, and Inputs that of the folder with the card's attachments.
	Binary, Inputs string
	// Conversations is the folder that keeps the conversation of the card's stage from one run to the next.
	Conversations string
	// ToResume is the id of the conversation to continue, with the prompt in [Dir.ResumeFile]. It is empty for none.
	ToResume string
	// Reminder is the prompt for an agent that has ended without a verdict.
	Reminder string
	// Allowance is the cost at which the agent is stopped. Zero means no limit.
	Allowance task.USD
}

// Create creates the folder, with the files that a keeper and its worker read. An empty body gets no file.
func (d Dir) Create(spec Spec, context string, body task.Script) error {
	encoded, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	if body != "" {
		if err := d.writeBody(body); err != nil {
			return err
		}
	}
	if err := os.WriteFile(d.ContextFile(), []byte(context), 0o600); err != nil {
		return err
	}
	return os.WriteFile(d.path("spec.json"), encoded, 0o600)
}

// writeBody writes an executable file. No process is started meanwhile, because a child would hold the file open for
// writing until its exec, and running the file would then fail with "text file busy".
func (d Dir) writeBody(body task.Script) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(d.BodyFile(), []byte(body), 0o700)
}

// Spec reads what the run was launched with.
func (d Dir) Spec() (Spec, error) {
	var spec Spec
	if err := d.readJSON("spec.json", &spec); err != nil {
		return Spec{}, err
	}
	return spec, nil
}

// Context reads what the worker was told, or "" if the run never got that far.
func (d Dir) Context() (string, error) {
	data, err := os.ReadFile(d.ContextFile())
	if err != nil {
		return "", ignoreMissing(err)
	}
	return string(data), nil
}

// Diff opens the changes that a run left in its worktree. A run that changed nothing has no file.
func (d Dir) Diff(run task.Run) (io.ReadCloser, error) {
	file, err := os.Open(d.DiffFile())
	switch {
	case err == nil:
		return file, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case run.Changes != nil && run.Changes.Known() && run.Changes.Files == 0:
		return io.NopCloser(strings.NewReader("")), nil
	default:
		return nil, fault.New(fault.NotFound, "this run has no diff: one is kept when a run in a worktree ends")
	}
}

// writeJSON writes a file atomically.
func (d Dir) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return renameio.WriteFile(d.path(name), data, 0o600, renameio.WithTempDir(string(d)))
}

func (d Dir) readJSON(name string, into any) error {
	data, err := os.ReadFile(d.path(name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
