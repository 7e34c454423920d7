package delivery

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"andon/internal/proc"
	"andon/internal/secret"
	"andon/internal/stream"
)

// markerVariable marks a subscription's commands, so that they can be found with no pid to trust.
const markerVariable = "ANDON_SUBSCRIPTION_MARKER"

// run gives a batch to a receiver from config.yaml.
func (l *line) run(ctx context.Context, sub stream.Subscription, body []byte) (stream.Reply, secret.Set) {
	reply := stream.Reply{Command: true}
	program, known := l.service.store.Policy().Receivers[sub.Receiver]
	if !known {
		reply.Trouble = fmt.Sprintf("there is no receiver %q in config.yaml", sub.Receiver)
		return reply, nil
	}
	variables := program.Environment(os.Environ())
	variables[markerVariable] = sub.Marker
	env := proc.Environ(variables)
	secrets := secret.FromEnv(env, program.Secrets)
	path, err := proc.LookPath(program.Command[0], env)
	if err != nil {
		reply.Trouble = "could not start: " + err.Error()
		return reply, secrets
	}

	var stdout, stderr head
	cmd := exec.CommandContext(ctx, path, program.Command[1:]...)
	cmd.Dir, cmd.Env = string(l.service.home), env
	maskedOut, maskedErr := secrets.Writer(&stdout), secrets.Writer(&stderr) // before the cut, which could halve a secret
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(body), maskedOut, maskedErr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // a child that it left behind may hold the pipes
	if err := cmd.Run(); cmd.ProcessState == nil {
		reply.Trouble = "could not start: " + err.Error()
		return reply, secrets
	}
	_, _ = maskedOut.Flush(), maskedErr.Flush()
	reply.Body, reply.Stderr = stdout, string(stderr)

	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		reply.Trouble = "killed by " + unix.SignalName(status.Signal())
		l.cleared.Store(false) // a process may have left its group
	} else {
		reply.Code = status.ExitStatus()
	}
	return reply, secrets
}

// clearLeftovers ends the commands that a killed server or a killed call left running.
func (l *line) clearLeftovers(ctx context.Context, sub stream.Subscription) error {
	if sub.Receiver == "" || l.cleared.Load() {
		return nil
	}
	release, err := l.take(ctx)
	if err != nil {
		return err
	}
	defer release()
	err = proc.EndMarked(ctx, markerVariable+"="+sub.Marker, 0)
	l.cleared.Store(err == nil)
	return err
}

// head keeps the start of a command's output, and drains the rest.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), stream.ReplyLimit-len(*h))]...)
	return len(p), nil
}
