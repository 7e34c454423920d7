package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process the parent of every orphan below it,
// so that setsid and double forks do not get away.
func AdoptOrphans() error {
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// SignalTree signals every process below this one. On Linux it has no need of their groups.
func SignalTree(_ []int, signal syscall.Signal) {
	all, _ := pids()
	children := map[int][]int{}
	for _, pid := range all {
		parent := parentOf(pid)
		children[parent] = append(children[parent], pid)
	}
	for queue := children[os.Getpid()]; len(queue) > 0; queue = queue[1:] {
		_ = syscall.Kill(queue[0], signal) // it may have just ended
		queue = append(queue, children[queue[0]]...)
		delete(children, queue[0])
	}
}

// GroupsLive is false on Linux, where a process with no children has no descendants.
func GroupsLive([]int) bool { return false }

func pids() ([]int, error) {
	entries, err := os.ReadDir("/proc")
	var found []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && !isSelf(pid) {
			found = append(found, pid)
		}
	}
	return found, err
}

// parentOf reads "PID (NAME) STATE PARENT ...", where the name may hold anything.
func parentOf(pid int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}

func marked(pair string) ([]*os.Process, error) {
	all, err := pids()
	var found []*os.Process
	for _, pid := range all {
		if !hasVariable(pid, pair) {
			continue
		}
		// The handle is a pidfd, so what is checked again here is what gets the signal.
		if process, err := os.FindProcess(pid); err == nil && hasVariable(pid, pair) {
			found = append(found, process)
		}
	}
	return found, err
}

func hasVariable(pid int, pair string) bool {
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return strings.Contains("\x00"+string(environ), "\x00"+pair+"\x00")
}
