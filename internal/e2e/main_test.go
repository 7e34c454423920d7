// Package e2e tests the built binary: with real processes and signals, from a terminal and in a browser.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	_ "andon/cli" // so that a change to the product makes `go test` run these again
)

// binary is the path of the program under test.
var binary string

func TestMain(m *testing.M) {
	if binary = os.Getenv("ANDON_TEST_BINARY"); binary != "" { // a test that runs itself again need not build again
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "andon-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "andon")
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", raceEnabled()), "-o", binary, "andon").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	// These tests mostly wait for other processes, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "6")
	m.Run()
}

// raceEnabled reports whether the tests have the race detector. The program then gets it too.
func raceEnabled() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// waitTimeout is how long anything may take before a test calls it stuck.
const waitTimeout = 60 * time.Second

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(waitTimeout); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		noError(t, err)
		return value
	}
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func wantNotContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Fatalf("%q is in:\n%.1000s", part, text[max(0, i-500):])
		}
	}
}
