package keeper

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"andon/dispatcher/agent"
	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
)

// agentOptions returns what a run's spec alone says about how to start its agent.
func agentOptions(dir rundir.Dir, spec rundir.Spec) agent.Options {
	launch := spec.AgentLaunch
	return agent.Options{
		AgentSettings: launch.AgentSettings,
		Binary:        launch.Binary,
		Folder:        dir.ToolsFolder(),
		Inputs:        launch.Inputs,
		Env:           spec.Env,
		Conversations: launch.Conversations,
		Sandboxed:     spec.Sandbox != nil,
	}
}

// inspectWorkspace returns the agent's options, with those that depend on its workspace.
func (k *keeper) inspectWorkspace(ctx context.Context) (options agent.Options, err error) {
	options = agentOptions(k.dir, k.spec)
	options.ReadOnly = k.stage() == task.StageReview
	limits := options.AgentSettings
	limits.AllowShell = limits.AllowShell && !options.ReadOnly
	options.Workspace, err = agent.CheckWorkspace(limits, k.spec.Workspace)
	if err != nil {
		return agent.Options{}, err
	}
	if k.spec.Git != nil && limits.AllowShell {
		options.Git = k.gitJob(ctx).CommitAccess(ctx)
	}
	return options, nil
}

// turn is one start of the agent.
type turn struct {
	// toResume is the conversation to continue, or "".
	toResume string
	// The prompt is either a file's path or a text.
	promptFile, prompt string
}

const warmUpTimeout = 10 * time.Second

// prepare writes the agent's files for a turn, and gives the spec its command, its variables and its prompt.
func (a *agentRun) prepare(t turn) error {
	options := a.options
	options.ToResume = t.toResume
	options.Allowance = a.allowanceLeft()
	launch := agent.Prepare(options)
	a.spec.Command = launch.Command
	a.spec.Env = withAgentVariables(a.spec.Env, launch.Env)
	a.spec.Stdin = t.promptFile
	if t.promptFile == "" {
		a.spec.Stdin = filepath.Join(options.Folder, "prompt.md")
		launch.AddFile(a.spec.Stdin, t.prompt)
	}
	if err := launch.WriteFiles(); err != nil {
		return err
	}
	if launch.WarmUp != nil {
		_ = a.processes.run(command{args: launch.WarmUp, dir: options.Folder, env: a.spec.Env}, warmUpTimeout)
		a.processes.terminateAll(0)
	}
	return nil
}

// withAgentVariables lets an agent's variables override the profile's, except that a profile may set the git author.
func withAgentVariables(env []string, agentVariables map[string]string) []string {
	variables := map[string]string{}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	for name, value := range agentVariables {
		if _, set := variables[name]; !set || !strings.HasPrefix(name, "GIT_") {
			variables[name] = value
		}
	}
	return proc.Environ(variables)
}

// AgentHasYetToRead is [agent.HasYetToRead] for the agent of an open run.
func AgentHasYetToRead(dir rundir.Dir, words string) bool {
	spec, err := dir.Spec()
	return err == nil && spec.AgentLaunch != nil && agent.HasYetToRead(agentOptions(dir, spec), words)
}
