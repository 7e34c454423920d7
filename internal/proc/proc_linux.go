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

// AdoptOrphans makes this process a subreaper, which becomes the parent of each descendant whose own parent ends.
// A process therefore cannot escape with setsid or a double fork.
func AdoptOrphans() error {
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// SignalTree signals every descendant of this process. On Linux it does not need their process groups.
func SignalTree(_ []int, signal syscall.Signal) {
	all, _ := otherPIDs()
	children := map[int][]int{}
	for _, pid := range all {
		parent := parentOf(pid)
		children[parent] = append(children[parent], pid)
	}
	for queue := children[os.Getpid()]; len(queue) > 0; queue = queue[1:] {
		_ = syscall.Kill(queue[0], signal) // This fails if the process has just ended.
		queue = append(queue, children[queue[0]]...)
		delete(children, queue[0])
	}
}

// GroupsLive is always false on Linux, because a subreaper with no children has no descendants either.
func GroupsLive([]int) bool { return false }

func otherPIDs() ([]int, error) {
	entries, err := os.ReadDir("/proc")
	var found []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && !isSelf(pid) {
			found = append(found, pid)
		}
	}
	return found, err
}

// parentOf returns a process's parent, or 0 if the process has ended.
// The stat file reads "PID (NAME) STATE PARENT ...", and the name may contain spaces and parentheses.
func parentOf(pid int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}

func findMarked(pair string) ([]*os.Process, error) {
	all, err := otherPIDs()
	var found []*os.Process
	for _, pid := range all {
		if !hasVariable(pid, pair) {
			continue
		}
		// FindProcess opens a pidfd. Checking again afterwards makes sure that the pid was not reused in between.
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
