package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// requireProgram finds a program on PATH. Without it a test is skipped, except in CI.
func requireProgram(t *testing.T, hint string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	skipUnlessCI(t, "this test needs "+names[0]+": "+hint)
	return ""
}

func skipUnlessCI(t *testing.T, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// runCommand runs a program that must succeed, and returns all that it printed.
func runCommand(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// rerunUnder runs the test once more under a wrapper, such as unshare, with a variable by which it knows. It must pass there.
func rerunUnder(t *testing.T, variable string, wrapper ...string) {
	t.Helper()
	only := "^" + t.Name() + "$"
	if _, subtests, found := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); found {
		only += "/" + subtests
	}
	again := exec.Command(wrapper[0], append(wrapper[1:], os.Args[0], "-test.run="+only, "-test.v", "-test.timeout=8m", "-test.parallel=3")...)
	again.Env = append(os.Environ(), variable, "ANDON_TEST_BINARY="+binary)
	out := runCommand(t, again)
	if t.Log(out); !strings.Contains(out, "--- PASS: "+t.Name()+" ") {
		t.Fatal("it ran again, and did not pass")
	}
}

// startDaemon runs a program until the test ends, and shows its output if the test has failed.
func startDaemon(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	log := must(os.CreateTemp(t.TempDir(), "log"))(t)
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	noError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // the test may have done so
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s said:\n%s", cmd, must(os.ReadFile(log.Name()))(t))
		}
	})
	return cmd
}

// processAlive is false for a zombie too, as a container may have no init to reap it.
func processAlive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

// listProcesses lists those that have the server's HOME.
func (s *server) listProcesses() (found []string) {
	s.t.Helper()
	for line := range strings.Lines(string(must(exec.Command("ps", "axeww").Output())(s.t))) {
		if strings.Contains(line, "HOME="+s.dir) {
			found = append(found, line)
		}
	}
	return found
}
