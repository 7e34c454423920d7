//go:build !linux

package proc

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// AdoptOrphans does nothing here: only Linux has subreapers.
func AdoptOrphans() error { return nil }

// SignalTree signals the process groups. A process that has left its group is missed.
func SignalTree(groups []int, signal syscall.Signal) {
	for _, group := range groups {
		_ = syscall.Kill(-group, signal) // This fails if the group has just ended.
	}
}

// GroupsLive reports whether any of the process groups has a member.
func GroupsLive(groups []int) bool {
	return slices.ContainsFunc(groups, func(group int) bool { return syscall.Kill(-group, 0) == nil })
}

func findMarked(pair string) ([]*os.Process, error) {
	table, err := exec.Command("ps", "-axEww", "-o", "pid=,command=").Output()
	var found []*os.Process
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); slices.Contains(fields, pair) {
			if pid, err := strconv.Atoi(fields[0]); err == nil && !isSelf(pid) {
				process, _ := os.FindProcess(pid) // It cannot fail on Unix.
				found = append(found, process)
			}
		}
	}
	return found, err
}
