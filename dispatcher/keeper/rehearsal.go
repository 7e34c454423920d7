package keeper

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"andon/dispatcher/agent"
	"andon/internal/proc"
	"andon/internal/remove"
	"andon/internal/rundir"
	"andon/internal/text"
)

// RehearsalVerb is the argument that makes Andon's binary carry out a [Rehearsal].
const RehearsalVerb = "keeper-rehearsal"

// Rehearsal starts one harmless command as a keeper starts a run's: with its variables, and in its sandbox.
type Rehearsal struct {
	// Folder is a free path. It has the rehearsal's files, and is removed afterwards.
	Folder string
	Spec   rundir.Spec
	Args   []string
	// AsAgent gives the command what only the profile's coding agent gets, such as its sign-in.
	AsAgent bool
	Timeout time.Duration
}

// Rehearsed is how the command of a rehearsal has fared.
type Rehearsed struct {
	// Output is the end of what it printed, without the run's secrets.
	Output string
	// Failure says why it did not start or did not exit with 0. It is empty if it succeeded.
	Failure string
	// NotTried is true if the failure is not the command's own, as when its sandbox could not start.
	NotTried bool
}

// Run carries out the rehearsal in a process of its own, because a keeper reaps every child of its process.
// That process stops and cleans up as soon as its stdin is closed, which happens if ctx ends or the caller dies.
func (r Rehearsal) Run(ctx context.Context, binary string) (Rehearsed, error) {
	cmd := exec.CommandContext(ctx, binary, RehearsalVerb)
	cmd.Dir = "/"
	cmd.Env = []string{"GOMAXPROCS=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return Rehearsed{}, err
	}
	cmd.Cancel = stdin.Close
	cmd.WaitDelay = time.Minute // The process needs this long only if a file system hangs.

	// If the request does not arrive, the process fails and says so.
	go func() { _ = json.NewEncoder(stdin).Encode(r) }()
	reply, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		return Rehearsed{}, fmt.Errorf("%w, %s", err, bytes.TrimSpace(failed.Stderr))
	}
	if err != nil {
		return Rehearsed{}, err
	}
	var result Rehearsed
	err = json.Unmarshal(reply, &result)
	return result, err
}

// RehearsalMain is the main function of the process that [Rehearsal.Run] has launched.
func RehearsalMain() error {
	runtime.LockOSThread() // A sandbox dies with the thread that has started it.
	// A service manager signals every process of the server, and the folder may have a copy of an agent's sign-in.
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt, syscall.SIGHUP)
	defer stop()
	ctx, callOff := context.WithCancel(ctx)
	defer callOff()
	var r Rehearsal
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error also means that the caller is gone.
		callOff()
	}()
	if err := os.Mkdir(r.Folder, 0o700); err != nil {
		return err
	}
	result, err := r.perform(ctx)
	if err := errors.Join(err, remove.All(r.Folder)); err != nil {
		return err
	}
	result.Failure = r.Spec.Secrets.Mask(result.Failure)
	return json.NewEncoder(os.Stdout).Encode(result)
}

func (r Rehearsal) perform(ctx context.Context) (Rehearsed, error) {
	k, err := r.newKeeper()
	if err != nil {
		return Rehearsed{}, err
	}
	defer k.sandbox.setMirrors(nil) // The agent may have renewed its sign-in.
	out, err := captureOutput(io.Discard, k.spec.Secrets)
	if err != nil {
		return Rehearsed{}, err
	}
	defer out.finish()
	defer k.processes.terminateAll(0)

	c := command{args: r.Args, dir: k.spec.Workspace, env: k.spec.Env, confine: k.confine(r.AsAgent)}
	pid, err := k.processes.start(c, os.DevNull, out.writeEnd, out.writeEnd)
	if err != nil {
		return Rehearsed{Failure: err.Error(), NotTried: isSetupError(err)}, nil
	}
	ended := k.processes.await(r.Timeout, func() bool { return k.processes.hasEnded(pid) || ctx.Err() != nil })
	if ctx.Err() != nil {
		return Rehearsed{}, errors.New("the check was stopped")
	}
	var result Rehearsed
	if !ended {
		result.Failure = "still running after " + text.ExactDuration(r.Timeout)
	} else if status := k.processes.statuses[pid]; status != 0 {
		result.Failure = describeStatus(status)
	}
	result.Output, _ = out.tailSoFar()
	return result, nil
}

func (r Rehearsal) newKeeper() (*keeper, error) {
	k := &keeper{
		dir:       rundir.Dir(filepath.Join(r.Folder, "run")),
		spec:      r.Spec,
		processes: newProcessTree(func(string) {}),
		sandbox:   confinement{gitFolders: map[string][]string{}},
		interrupt: func(error) {},
	}
	if err := proc.AdoptOrphans(); err != nil {
		return nil, err
	}
	for _, name := range []string{"run", "workspace"} {
		if err := os.Mkdir(filepath.Join(r.Folder, name), 0o700); err != nil {
			return nil, err
		}
	}
	if !r.AsAgent {
		return k, nil
	}
	launch := agent.Prepare(agentOptions(k.dir, k.spec))
	k.spec.Env = withAgentVariables(k.spec.Env, launch.Env)
	return k, launch.WriteFiles()
}
