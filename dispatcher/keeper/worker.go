package keeper

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"andon/dispatcher/agent"
	"andon/internal/logscan"
	"andon/internal/proc"
	"andon/internal/task"
)

// settleTime is how long a child such as tee gets to pass on the worker's last output and exit by itself.
const settleTime = 250 * time.Millisecond

// prepareAgent gives the spec the command and the variables of a coding agent, if the worker is one.
func (k *keeper) prepareAgent(ctx context.Context) error {
	settings := k.spec.AgentLaunch
	if settings == nil {
		return nil
	}
	readOnly := k.stage() == task.StageReview
	limits := settings.AgentSettings
	limits.AllowShell = limits.AllowShell && !readOnly
	workspace, err := agent.CheckWorkspace(limits, k.spec.Workspace)
	if err != nil {
		return err
	}
	options := agent.Options{
		AgentSettings: settings.AgentSettings,
		Binary:        settings.Binary,
		Folder:        k.dir.ToolsFolder(),
		Workspace:     workspace,
		Inputs:        settings.Inputs,
		ReadOnly:      readOnly,
		Env:           k.spec.Env,
		Conversations: settings.Conversations,
		Sandboxed:     k.spec.Sandbox != nil,
	}
	if k.spec.Git != nil && limits.AllowShell {
		options.Git = k.gitJob(ctx).CommitAccess(ctx)
	}
	launch := agent.Prepare(options)
	k.spec.Command = launch.Command
	k.spec.Env = withAgentVariables(k.spec.Env, launch.Env)
	return launch.WriteFiles()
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

// runWorker starts the worker, and returns when it and all of its descendants have ended.
func (k *keeper) runWorker(ctx context.Context, pidPipe *os.File) (task.Exit, error) {
	out, err := captureOutput(k.folder.log, k.spec.Secrets)
	if err != nil {
		return task.Exit{}, err
	}
	stdout := out.writeEnd
	var events *transcript
	if k.spec.Agent != "" {
		events, err = startTranscript(k.dir, k.spec, k.folder.log)
		if err != nil {
			return task.Exit{}, err
		}
		stdout = events.writeEnd
	}
	pid, err := k.processes.start(k.command(k.spec.Command, k.spec.Workspace), k.spec.Stdin, stdout, out.writeEnd)
	if err != nil {
		return task.Exit{}, err
	}
	_, _ = fmt.Fprintln(pidPipe, pid) // This fails if the server has stopped, which does not matter.

	exit := task.Exit{PID: pid}
	exit.Ending = k.watch(ctx, pid, true)
	if exit.Ending == task.Exited {
		k.processes.await(settleTime, k.processes.isEmpty)
	}
	// The tail is taken now, because what a worker prints while it is being stopped is not its result or its error.
	tail, _ := out.tailSoFar()
	exit.Warning = k.spec.Secrets.Mask(k.describeUnfinishedWork(exit.Ending))
	stopErr := k.stop(pid)
	out.finish()
	if exit.Warning != "" {
		k.note(exit.Warning)
	}
	if stopErr != nil {
		k.note(stopErr.Error())
	}

	if status := k.processes.statuses[pid]; status.Signaled() {
		exit.Signal = unix.SignalName(status.Signal())
	} else {
		exit.Code = new(status.ExitStatus())
	}
	exit.LastLine = logscan.LastLine(tail)
	if exit.Ending != task.Exited || !k.succeeded(pid) {
		failure := logscan.Find(k.dir.ShortenPaths(tail), k.spec.Workspace)
		exit.ErrorLine, exit.Fingerprint, exit.Vague = failure.Error, failure.Fingerprint, failure.Vague
	}
	if events != nil {
		events.finish(&exit, k.spec.Secrets)
	}
	return exit, nil
}
