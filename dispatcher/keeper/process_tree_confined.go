package keeper

import (
	"os"
	"slices"
	"syscall"

	"andon/dispatcher/sandbox"
	"andon/internal/proc"
)

// confiner starts a command in a sandbox.
type confiner func(command proc.Command, stdout, stderr *os.File) (*sandbox.Process, error)

// confined is a command in a sandbox. It is not the keeper's child, so its status comes from the sandbox.
type confined struct {
	*sandbox.Process
	status chan syscall.WaitStatus
	ended  bool
}

func (t *processTree) startConfined(confine confiner, c proc.Command, stdout, stderr *os.File) (int, error) {
	process, err := confine(c, stdout, stderr)
	if err != nil {
		return 0, err
	}
	box := &confined{Process: process, status: make(chan syscall.WaitStatus, 1)}
	t.confined = append(t.confined, box)
	delete(t.statuses, box.PID)
	go func() {
		box.status <- box.Wait()
		select {
		case t.sigchld <- syscall.SIGCHLD:
		default:
		}
	}()
	return box.PID, nil
}

// collectConfined records the status of each confined command that has ended. Once the keeper has no child left,
// every sandbox is gone, so its status is waited for.
func (t *processTree) collectConfined(childrenLeft bool) {
	for _, box := range t.confined {
		if !box.ended && (!childrenLeft || len(box.status) > 0) {
			t.statuses[box.PID], box.ended = <-box.status, true
		}
		if !childrenLeft {
			box.Close()
		}
	}
	if !childrenLeft {
		t.confined = nil
	}
}

// isWrapper reports whether a process only holds a sandbox open. It ends by itself once that is empty.
func (t *processTree) isWrapper(p proc.Process) bool {
	return slices.ContainsFunc(t.confined, func(box *confined) bool { return box.IsWrapper(p) })
}
