package keeper

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"andon/internal/logscan"
	"andon/internal/task"
)

// workerCommand returns the command that starts the run's worker.
func (k *keeper) workerCommand() command {
	return command{args: k.spec.Command, dir: k.spec.Workspace, env: k.spec.Env, confine: k.confine(true)}
}

// command returns the profile's setup or check as it runs in a folder. That is usually the workspace. In any other
// folder, the arguments and variables that name the workspace must name that folder instead.
func (k *keeper) command(args []string, dir string) command {
	if dir == k.spec.Workspace {
		return command{args: args, dir: dir, env: k.spec.Env, confine: k.confine(false)}
	}
	relocate := func(texts []string) []string {
		relocated := make([]string, len(texts))
		for i, text := range texts {
			relocated[i] = strings.ReplaceAll(text, k.spec.Workspace, dir)
		}
		return relocated
	}
	return command{args: relocate(args), dir: dir, env: relocate(k.spec.Env), confine: k.confine(false)}
}

// profileCommands runs a profile's setup and check, with their output in the log, until the run's context ends.
type profileCommands struct {
	*keeper
	ctx context.Context
	// failure identifies the fault of the latest command that failed.
	failure logscan.Failure
}

// Setup runs the profile's setup in a folder, if it has one.
func (c *profileCommands) Setup(dir string) error {
	if len(c.spec.Setup) == 0 {
		return nil
	}
	failure, _, err := c.run("the setup", c.spec.Setup, dir)
	if err == nil && failure != "" {
		return errors.New("the setup failed: " + failure)
	}
	return err
}

// run returns once a command and all that it has started have ended. If the command has failed, it says why,
// and returns the end of its output. An error means that it was cut short, or that its sandbox did not start.
func (c *profileCommands) run(name string, args []string, dir string) (failure, tail string, err error) {
	c.folder.maintain() // The command may need a file that has just been deleted.
	command := c.command(args, dir)
	c.note("running " + name + ": " + strings.Join(command.args, " "))
	return c.supervise(name, command)
}

func (c *profileCommands) supervise(name string, command command) (failure, tail string, err error) {
	out, err := captureOutput(c.folder.log, c.spec.Secrets)
	if err != nil {
		return "it could not start: " + err.Error(), "", nil
	}
	defer out.finish()
	c.processes.terminateAll(c.spec.KillGrace) // A git hook may have left a process, which is not this command's.
	pid, err := c.processes.start(command, os.DevNull, out.writeEnd, out.writeEnd)
	if isSetupError(err) {
		return "", "", err
	}
	if err != nil {
		return "it could not start: " + c.spec.Secrets.Mask(err.Error()), "", nil
	}
	ending := c.watch(c.ctx, pid, false)
	tail, whole := out.tailSoFar()
	if jobs := c.describeBackgroundJobs(name); jobs != "" && ending == task.Exited {
		c.note(jobs)
	}
	c.processes.terminateAll(c.spec.KillGrace)
	if ending != task.Exited {
		return "", "", context.Cause(c.ctx)
	}
	status := c.processes.statuses[pid]
	if status == 0 {
		return "", "", nil
	}

	c.failure = logscan.FindInCheck(c.dir.ShortenPaths(tail), command.dir)
	c.failure.Vague = c.failure.Vague || !whole // The part that was dropped may name other tests.
	if c.failure.Error == "" {
		c.failure.Error = c.spec.Secrets.Mask(filepath.Base(command.args[0])) + " printed nothing"
	}
	return describeStatus(status) + ": " + c.failure.Error, tail, nil
}
