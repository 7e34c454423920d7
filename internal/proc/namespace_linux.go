package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// ForbidTracing keeps other processes of the same user from this one's memory and descriptors.
func ForbidTracing() error {
	return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
}

// FindInNamespace translates a pid from a namespace whose first process is a child of parent.
// It finds only a child of that first process.
func FindInNamespace(parent, innerPID int) (pid int, found bool) {
	for _, first := range childrenOf(parent) {
		for _, child := range childrenOf(first) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", child)) // The process may have just ended.
			_, rest, _ := strings.Cut(string(status), "\nNSpid:")
			pids, _, _ := strings.Cut(rest, "\n")
			if strings.HasSuffix(pids, "\t"+strconv.Itoa(innerPID)) {
				return child, true
			}
		}
	}
	return 0, false
}
