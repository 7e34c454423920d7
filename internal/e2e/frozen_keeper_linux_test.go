package e2e

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"andon/internal/task"
)

// freeze stops every thread of a process as a debugger does, which SIGCONT cannot undo. The process runs again when
// thaw is called, or the test ends.
func freeze(t *testing.T, pid int) (thaw func()) {
	frozen, thawed := make(chan error), make(chan struct{})
	go func() {
		// Only the thread that has attached to a process can detach from it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
		for i := 0; i < len(threads) && err == nil; i++ {
			id, _ := strconv.Atoi(threads[i].Name())
			if err = unix.PtraceSeize(id); err == nil {
				defer func() { _ = unix.PtraceDetach(id) }() // This fails if the process was killed.
				err = unix.PtraceInterrupt(id)
			}
		}
		frozen <- err
		<-thawed
	}()
	thaw = sync.OnceFunc(func() { close(thawed) })
	t.Cleanup(thaw)
	if err := <-frozen; err != nil {
		skipUnlessCI(t, "this test needs ptrace: "+err.Error())
	}
	return thaw
}

func TestAKeeperThatStaysFrozenNeedsAPerson(t *testing.T) {
	s := startServer(t, fastConfigWith("dispatch_stale_timeout_seconds: 0.1", "heartbeat_timeout_seconds: 4"))
	id := s.createCard("shell", "echo $PPID > ~/keeper; "+shellWaitFor("finish"))
	thaw := freeze(t, s.waitForPID("keeper"))
	wantContains(t, s.waitForStuckRun(id).Detail, "Its keeper is frozen")

	s.touch("finish")
	thaw()
	s.waitForCard(id, task.Done, task.Completed)
}

func TestAFrozenKeeperIsKilledOnRequest(t *testing.T) {
	s := startServer(t, fastConfigWith("heartbeat_timeout_seconds: 4"))
	id := s.createCard("shell", noOverlapScript)
	s.waitForLine("worker")
	freeze(t, s.waitForPID("keeper"))
	s.runShell(binary + s.waitForStuckRun(id).Fix[len("andon"):])
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
}
