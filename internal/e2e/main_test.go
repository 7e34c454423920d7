// Package e2e tests the built binary, with real processes and signals, from a terminal and in a browser.
//
// A test starts a server of its own, acts as a user would, and waits for the result:
//
//	func TestACrashedCardIsBlocked(t *testing.T) {
//		s := startServer(t, fastConfig)
//		id := s.createCard("shell", "exit 1", "--max-retries", "1")
//		s.waitForCard(id, task.Blocked, task.Crashed)
//		wantContains(t, s.andon("show", id), "exit 1")
//
//		b := s.openBrowser(t)
//		b.waitForText("#column-blocked #card-"+id, "Gave up after 1 attempt")
//	}
//
// The shared helpers are in the harness_*_test.go files. They fail the test themselves, so they return no errors.
// Those named waitFor* poll for up to [waitTimeout], and those named want* check a result.
//
// Do not sleep to put steps in order. The server and its workers have a temporary HOME, and a test and a card's
// script signal each other with files in it: the script waits with [shellWaitFor] until the test calls
// [server.touch], and the test waits with [server.waitForLine] until the script has written a file.
//
// A test that needs only CLI commands and their output is shorter as a transcript in testdata. See [TestCLI].
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	_ "andon/cli" // This import makes a change to the product invalidate cached test results.
)

// binary is the path of the program under test.
var binary string

func TestMain(m *testing.M) {
	// A test that runs itself again with rerunUnder passes on the binary, so that it is built only once.
	binary = os.Getenv("ANDON_TEST_BINARY")
	if binary != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "andon-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "andon")
	build := exec.Command("go", "build", fmt.Sprint("-race=", raceEnabled()), "-o", binary, "andon")
	out, err := build.CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	// These tests mostly wait for other processes, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "6")
	m.Run()
}

// raceEnabled reports whether the tests were built with the race detector. If so, the binary is built with it too.
func raceEnabled() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
