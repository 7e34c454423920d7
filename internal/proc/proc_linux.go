package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process a subreaper, which becomes the parent of each descendant whose own parent ends.
// A process therefore cannot escape with setsid or a double fork.
func AdoptOrphans() error {
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// Descendants lists the descendants of this process. On Linux it does not need their process groups.
func Descendants([]int) []Process {
	all, _ := list() // The caller looks again for as long as it has children.
	self := os.Getpid()
	return withDescendants(Where(func(p Process) bool { return p.Parent == self })(all), all)
}

// PausedDescendants lists the descendants of this process that a signal has stopped. It does not read the whole
// process table, so it can be called often, but it may miss a process while others are starting or ending.
func PausedDescendants() []Process {
	var paused []Process
	for queue := childrenOf(os.Getpid()); len(queue) > 0; queue = queue[1:] {
		if p, _ := read(queue[0], time.Time{}); p.Paused {
			paused = append(paused, p)
		}
		queue = append(queue, childrenOf(queue[0])...)
	}
	return paused
}

func childrenOf(pid int) []int {
	var children []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, path := range lists {
		list, _ := os.ReadFile(path)
		for field := range strings.FieldsSeq(string(list)) {
			if child, err := strconv.Atoi(field); err == nil {
				children = append(children, child)
			}
		}
	}
	return children
}

// SignalTree signals every descendant of this process that is not spared.
func SignalTree(groups []int, signal syscall.Signal, spared func(Process) bool) {
	for _, p := range slices.DeleteFunc(Descendants(groups), spared) {
		p.Signal(signal)
	}
}

// GroupsLive is always false on Linux, because a subreaper with no children has no descendants either.
func GroupsLive([]int) bool { return false }

// SystemID identifies this boot of the machine, and the container if there is one. A pid means nothing outside them.
func SystemID() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(boot)) + " " + namespace
}

// HasVariable reports whether the process has a NAME=value pair in its environment.
// A process that sets its title may overwrite what is visible of its environment.
func (p Process) HasVariable(pair string) bool {
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", p.PID))
	return strings.Contains("\x00"+string(environ), "\x00"+pair+"\x00")
}

// OpenFile returns the path of the file that the process has open as a descriptor, or "" if that cannot be seen.
func (p Process) OpenFile(fd int) string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", p.PID, fd))
	return strings.TrimSuffix(path, " (deleted)")
}

func (p Process) stillExists() bool {
	now, exists := read(p.PID, time.Time{})
	return exists && now.identity == p.identity
}

// list returns every process but this one.
func list() ([]Process, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var uptime unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime); err != nil {
		return nil, err
	}
	boot := time.Now().Add(-time.Duration(uptime.Nano()))
	var all []Process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && pid != os.Getpid() {
			if p, exists := read(pid, boot); exists {
				all = append(all, p)
			}
		}
	}
	return all, nil
}

// clockTick is the unit of the times in /proc.
const clockTick = 10 * time.Millisecond

// read parses a process's stat file, which reads "PID (NAME) STATE PARENT GROUP SESSION ...".
// The name may contain spaces and parentheses.
func read(pid int, boot time.Time) (p Process, exists bool) {
	const state, parent, group, session, startTime = 0, 1, 2, 3, 19
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, stat, _ := strings.Cut(string(data), "(")
	nameEnd := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	if nameEnd < 0 || len(fields) <= startTime {
		return Process{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field])
		return n
	}
	return Process{
		PID:      pid,
		Parent:   number(parent),
		Group:    number(group),
		Session:  number(session),
		Name:     stat[:nameEnd],
		Started:  boot.Add(time.Duration(number(startTime)) * clockTick),
		Paused:   fields[state] == "T",
		Zombie:   fields[state] == "Z",
		identity: fields[startTime],
	}, true
}
