package delivery

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"andon/internal/proc"
	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
)

// markerVariable marks a subscription's processes, so that they can be found without a stored pid.
const markerVariable = "ANDON_SUBSCRIPTION_MARKER"

// runCommand runs a receiver from config.yaml, with the body on its stdin.
func (c *caller) runCommand(ctx context.Context, sub stream.Subscription, body []byte) (stream.Reply, secret.Set) {
	reply := stream.Reply{IsCommand: true}
	program, known := c.service.store.Policy().Receivers[sub.Receiver]
	if !known {
		reply.Failure = fmt.Sprintf("there is no receiver %q in config.yaml", sub.Receiver)
		return reply, nil
	}
	env := c.environment(program, sub)
	secrets := program.Secrets.FromEnv(env)
	path, err := proc.LookPath(program.Command[0], env)
	if err != nil {
		reply.Failure = "could not start: " + err.Error()
		return reply, secrets
	}

	var stdout, stderr prefixBuffer
	// Secrets are masked before the output is truncated, which could cut one in two.
	maskedOut := secrets.Writer(&stdout)
	maskedErr := secrets.Writer(&stderr)
	cmd := exec.CommandContext(ctx, path, program.Command[1:]...)
	cmd.Dir = string(c.service.home)
	cmd.Env = env
	cmd.Stdin = bytes.NewReader(body)
	cmd.Stdout = maskedOut
	cmd.Stderr = maskedErr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // The command may leave a child behind that holds the pipes open.
	err = cmd.Run()
	if cmd.ProcessState == nil {
		reply.Failure = "could not start: " + err.Error()
		return reply, secrets
	}
	_ = maskedOut.Flush()
	_ = maskedErr.Flush()
	reply.Body = stdout
	reply.Stderr = string(stderr)

	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		reply.Failure = "killed by " + unix.SignalName(status.Signal())
		c.orphansEnded.Store(false) // A process that left the group may have survived.
	} else {
		reply.Code = status.ExitStatus()
	}
	return reply, secrets
}

// environment lets a receiver call andon, and reach this board unless its env in config.yaml names another.
func (c *caller) environment(program task.Program, sub stream.Subscription) []string {
	home := c.service.home
	variables := program.Environment(os.Environ())
	variables["ANDON_HOME"] = cmp.Or(program.Env["ANDON_HOME"], string(home))
	variables["PATH"] = strings.TrimSuffix(filepath.Dir(home.Binary())+":"+variables["PATH"], ":")
	variables[markerVariable] = sub.Marker
	return proc.Environ(variables)
}

// endOrphans ends the processes that a killed server or a killed command left running.
func (c *caller) endOrphans(ctx context.Context, sub stream.Subscription) error {
	if sub.Receiver == "" || c.orphansEnded.Load() {
		return nil
	}
	release, err := c.acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	err = proc.EndMarked(ctx, markerVariable+"="+sub.Marker, 0)
	c.orphansEnded.Store(err == nil)
	return err
}

// prefixBuffer keeps the start of a command's output, and discards the rest.
type prefixBuffer []byte

func (b *prefixBuffer) Write(p []byte) (int, error) {
	room := stream.MaxReplyBytes - len(*b)
	*b = append(*b, p[:min(len(p), room)]...)
	return len(p), nil
}
