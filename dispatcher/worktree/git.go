package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"andon/internal/proc"
	"andon/internal/secret"
)

// Git runs git with a given environment. It runs no hooks, and starts nothing that outlives a command.
type Git struct {
	Env []string
	// Secrets are masked in all that is quoted from git and its hooks, and are never committed.
	Secrets secret.Set
	// Log is the run's log. It may be nil.
	Log io.Writer
	// RunHook runs the post-checkout hook in the sandbox. It is nil if the run has none.
	RunHook func(args []string, dir string, env []string) error

	trust trust
	// The other fields are set by [Git.guard]. The overrides disarm the untrusted programs.
	overrides, untrusted []setting
	// hook is the path of the post-checkout hook, if there is one and it is trusted.
	hook string
}

// setting is one value of git's configuration.
type setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// fixedSettings apply to every command, whatever the user or a worker has configured.
var fixedSettings = []setting{
	{"core.hooksPath", "/dev/null"},
	{"core.fsmonitor", "false"},
	{"core.quotePath", "false"},
	{"gc.auto", "0"},
	{"maintenance.auto", "false"},
	{"submodule.recurse", "false"},
	{"log.showSignature", "false"},
	{"color.ui", "false"},
}

// runner runs git commands in one place. Its methods that return a runner leave the receiver unchanged.
type runner struct {
	git      Git
	dir      string
	env      []string
	settings []setting
	stdin    io.Reader
	logs     bool
}

// at returns a runner that finds the repository from a folder. Use it only for folders that no worker writes to.
func (g Git) at(dir string) runner {
	return runner{git: g, dir: dir}
}

// in returns a runner for commands that need only the objects and refs of a [task.Location.Repository].
func (g Git) in(repository string) runner {
	return g.at(repository).with("GIT_DIR=" + repository)
}

// with adds NAME=value pairs to the environment.
func (r runner) with(env ...string) runner {
	r.env = slices.Concat(r.env, env)
	return r
}

// set overrides a setting. The value is passed in the environment, so other users cannot see it.
func (r runner) set(key, value string) runner {
	r.settings = slices.Concat(r.settings, []setting{{key, value}})
	return r
}

// reading gives the command its standard input.
func (r runner) reading(stdin io.Reader) runner {
	r.stdin = stdin
	return r
}

// logged copies the command's standard error to the run's log.
func (r runner) logged() runner {
	r.logs = true
	return r
}

// run runs a command for its effect.
func (r runner) run(ctx context.Context, args ...string) error {
	return r.stream(ctx, nil, args...)
}

// output returns a command's output without its last line break, even if the command fails.
func (r runner) output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.stream(ctx, &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// fields returns the output of a command that ends each field with NUL, even if the command fails.
func (r runner) fields(ctx context.Context, args ...string) ([]string, error) {
	var out strings.Builder
	err := r.stream(ctx, &out, args...)
	if out.Len() == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out.String(), "\x00"), "\x00"), err
}

// test runs a command that answers yes with the exit code 0, and no with 1.
func (r runner) test(ctx context.Context, args ...string) (bool, error) {
	err := r.run(ctx, args...)
	if exitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// stream runs a command, and copies its output to stdout. If ctx ends first, it ends git and all that git has started,
// and returns the context's error. Any other failure of git is a [*gitError].
func (r runner) stream(ctx context.Context, stdout io.Writer, args ...string) error {
	program, err := proc.LookPath("git", r.git.Env)
	if err != nil {
		return fmt.Errorf("%w: install git %s or later, which a worktree needs", err, oldestVersion)
	}
	return r.exec(ctx, stdout, "git "+args[0], program, args)
}

// stopGrace is how long git has to remove its lock files after SIGTERM.
const stopGrace = time.Second

func (r runner) exec(ctx context.Context, stdout io.Writer, name, program string, args []string) error {
	var stderr tail
	var sink io.Writer = &stderr
	if r.logs && r.git.Log != nil {
		sink = io.MultiWriter(&stderr, r.git.Log)
	}
	// Secrets are masked before anything is shortened, which could cut one in two.
	masked := r.git.Secrets.Writer(sink)

	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = r.dir
	cmd.Env = r.environment()
	cmd.Stdin = r.stdin
	cmd.Stderr = masked
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = stopGrace // This also bounds the wait for a hook's child that holds stderr open.

	err := runAndCopy(cmd, stdout)
	_ = masked.Flush() // The command's result matters more than the end of its log.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // The group may be empty by now.
		}
		return ctx.Err()
	}
	return &gitError{command: name, stderr: stderr.String(), cause: err}
}

// runAndCopy reads all of a command's output before it waits for the command. If os/exec did the copying, WaitDelay
// would cut the output short for a reader that is slow.
func runAndCopy(cmd *exec.Cmd, stdout io.Writer) error {
	if stdout == nil {
		return cmd.Run()
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if _, err := io.Copy(stdout, output); err != nil {
		output.Close() // This ends a command that has more to write.
		_ = cmd.Wait()
		return err
	}
	return cmd.Wait()
}

// say writes a line of Andon's own to the run's log.
func (g Git) say(format string, args ...any) {
	if g.Log != nil {
		fmt.Fprintf(g.Log, "[andon: %s]\n", g.Secrets.Mask(fmt.Sprintf(format, args...)))
	}
}
