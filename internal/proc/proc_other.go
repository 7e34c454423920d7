//go:build !linux

package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// AdoptOrphans does nothing here: only Linux has subreapers.
func AdoptOrphans() error { return nil }

// Descendants lists the members of the process groups. A process that has left its group is missed.
func Descendants(groups []int) []Process {
	found, _ := Find(Where(func(p Process) bool { return slices.Contains(groups, p.Group) }))
	return found
}

// PausedDescendants returns nothing, because there is no quick way to find them here.
func PausedDescendants() []Process { return nil }

// SignalTree signals the process groups, of which no single member can be spared.
func SignalTree(groups []int, signal syscall.Signal, _ func(Process) bool) {
	for _, group := range groups {
		_ = syscall.Kill(-group, signal) // This fails if the group has just ended.
	}
}

// GroupsLive reports whether any of the process groups has a member.
func GroupsLive(groups []int) bool {
	return slices.ContainsFunc(groups, func(group int) bool { return syscall.Kill(-group, 0) == nil })
}

// SystemID identifies this boot of the machine. A pid means nothing outside it.
func SystemID() string {
	id, _ := syscall.Sysctl("kern.bootsessionuuid")
	return id
}

// HasVariable reports whether the process has a NAME=value pair in its environment.
func (p Process) HasVariable(pair string) bool {
	return strings.Contains(p.commandLine+" ", " "+pair+" ")
}

// OpenFile returns "", because another process's descriptors cannot be seen here.
func (Process) OpenFile(int) string { return "" }

// stillExists cannot check without running ps again, so it trusts that the table was read a moment ago.
func (Process) stillExists() bool { return true }

// list returns every process but this one.
func list() ([]Process, error) {
	const pid, parent, group, state, start, program = 0, 1, 2, 3, 4, 9
	ps := exec.Command("ps", "-axEww", "-o", "pid=,ppid=,pgid=,state=,lstart=,command=")
	ps.Env = []string{"LC_ALL=C", "TZ=UTC"}
	table, err := ps.Output()
	var all []Process
	for line := range strings.Lines(string(table)) {
		fields := strings.Fields(line)
		if len(fields) <= program {
			continue
		}
		p := Process{
			Name:        filepath.Base(fields[program]),
			Paused:      strings.HasPrefix(fields[state], "T"),
			Zombie:      strings.HasPrefix(fields[state], "Z"),
			identity:    strings.Join(fields[start:program], " "),
			commandLine: strings.Join(fields, " "),
		}
		p.PID, _ = strconv.Atoi(fields[pid])
		p.Parent, _ = strconv.Atoi(fields[parent])
		p.Group, _ = strconv.Atoi(fields[group])
		p.Session, _ = syscall.Getsid(p.PID)
		var timeErr error
		p.Started, timeErr = time.Parse(time.ANSIC, p.identity)
		if timeErr == nil && p.PID > 0 && p.PID != os.Getpid() {
			all = append(all, p)
		}
	}
	return all, err
}
