package keeper

import (
	"context"
	"errors"
	"os"
	"sync"

	"andon/dispatcher/sandbox"
	"andon/internal/proc"
	"andon/internal/task"
)

// confinement starts a run's commands in the sandbox.
type confinement struct {
	// failure is set once a sandbox could not start. Nothing more is started then, least of all without one.
	failure error
	// withoutOverlays is true once the machine has turned out not to support them.
	withoutOverlays bool
	// gitFolders has the result of searching a folder for repositories, which is done once.
	gitFolders map[string][]string

	mu      sync.Mutex
	mirrors []*sandbox.Mirror
}

// confine returns the function that starts a command in the sandbox, or nil if the run has none.
func (k *keeper) confine(isWorker bool) confiner {
	if k.spec.Sandbox == nil {
		return nil
	}
	return func(command proc.Command, stdout, stderr *os.File) (*sandbox.Process, error) {
		process, err := k.startConfined(command, isWorker, stdout, stderr)
		if isSetupError(err) && !k.sandbox.withoutOverlays {
			// Only a try can tell, because overlays depend on bubblewrap, on the kernel and on the file systems.
			k.sandbox.withoutOverlays = true
			process, err = k.startConfined(command, isWorker, stdout, stderr)
		}
		if isSetupError(err) {
			// Ending the context keeps a setup or a check that never ran from counting as one that failed.
			k.sandbox.failure = err
			k.interrupt(interruption(task.NoSandbox))
		}
		return process, err
	}
}

func isSetupError(err error) bool {
	return errors.As(err, new(*sandbox.SetupError))
}

func (k *keeper) startConfined(
	command proc.Command, isWorker bool, stdout, stderr *os.File,
) (*sandbox.Process, error) {
	k.sandbox.setMirrors(nil) // A sign-in that was just renewed must be saved before its folder is replaced.
	view, err := k.viewFor(command, isWorker)
	if err != nil {
		return nil, &sandbox.SetupError{Cause: err}
	}
	command.Env = view.env
	k.sandbox.setMirrors(view.mirrors)
	return sandbox.Start(k.spec.Sandbox.Bubblewrap, view.layout, command, stdout, stderr)
}

// setMirrors keeps some files up to date from now on, in place of those of the sandbox before.
func (c *confinement) setMirrors(mirrors []*sandbox.Mirror) {
	c.syncMirrors()
	c.mu.Lock()
	c.mirrors = mirrors
	c.mu.Unlock()
	c.syncMirrors()
}

// syncMirrors is called at each tick, so the next call repeats what fails. An original need not exist.
func (c *confinement) syncMirrors() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, mirror := range c.mirrors {
		_ = mirror.Sync()
	}
}

// reportSandboxFailure makes an exit say that the run's sandbox could not start, if that is so.
// The machine is at fault if not even an empty sandbox starts. Otherwise the card's paths are.
func (k *keeper) reportSandboxFailure(exit task.Exit) task.Exit {
	if k.sandbox.failure == nil {
		return exit
	}
	ending, reason := task.NotStarted, k.describe(k.sandbox.failure)
	if err := sandbox.Probe(k.spec.Sandbox.Bubblewrap); err != nil {
		ending, reason = task.NoSandbox, k.describe(err)
	}
	k.note(reason)
	if k.stage() == task.StageLand {
		return task.Exit{Ending: task.Exited, Git: &task.GitResult{Outcome: task.LandFailed, Reason: reason}}
	}
	if ending == task.NotStarted && exit.PID != 0 {
		// The worker has run, and a check that cannot start would otherwise count as interrupted for ever.
		exit.Check = &task.CheckResult{Error: reason}
	}
	exit.Ending, exit.ErrorLine = ending, reason
	return exit
}

// confineHook returns a function that runs a repository's hook in the sandbox, or nil if the run has none.
// The hook is the owner's, but it may well run files of the worker's, such as the scripts in a package.json.
func (k *keeper) confineHook(ctx context.Context) func(args []string, dir string, env []string) error {
	if k.spec.Sandbox == nil {
		return nil
	}
	return func(args []string, dir string, env []string) error {
		commands := &profileCommands{keeper: k, ctx: ctx}
		hook := command{args: args, dir: dir, env: env, confine: k.confine(false)}
		failure, _, err := commands.supervise("the hook", hook)
		if err == nil && failure != "" {
			return errors.New(failure)
		}
		return err
	}
}
