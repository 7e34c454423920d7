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

// requireProgram returns the path of the first of the programs that is installed. If none is, it calls [skipUnlessCI]
// with the hint.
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

// skipUnlessCI skips a test that lacks something that it needs. In CI, where every test must run, it fails the test.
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

// rerunUnder runs the current test again under a wrapper command, such as unshare, and requires it to pass there.
// variable is a NAME=value pair from which the test can tell that it is the second run.
func rerunUnder(t *testing.T, variable string, wrapper ...string) {
	t.Helper()
	only := "^" + t.Name() + "$"
	if _, subtests, found := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); found {
		only += "/" + subtests
	}
	testCommand := []string{os.Args[0], "-test.run=" + only, "-test.v", "-test.timeout=8m", "-test.parallel=3"}
	again := exec.Command(wrapper[0], append(wrapper[1:], testCommand...)...)
	again.Env = append(os.Environ(), variable, "ANDON_TEST_BINARY="+binary)
	out := runCommand(t, again)
	t.Log(out)
	if !strings.Contains(out, "--- PASS: "+t.Name()+" ") {
		t.Fatal("it ran again, and did not pass")
	}
}

// startDaemon runs a program until the test ends, and shows its output if the test has failed.
func startDaemon(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	log := must(os.CreateTemp(t.TempDir(), "log"))(t)
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Stdout = log
	cmd.Stderr = log
	noError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill() // The test may have killed it already.
		_ = cmd.Wait()
		if t.Failed() {
			t.Logf("%s said:\n%s", cmd, must(os.ReadFile(log.Name()))(t))
		}
	})
	return cmd
}

// processAlive reports whether a process is running. A zombie counts as dead, because a container may have no init
// process to reap it.
func processAlive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

// listProcesses returns a line of ps output for each process that has the server's HOME.
func (s *server) listProcesses() []string {
	s.t.Helper()
	all := must(exec.Command("ps", "axeww").Output())(s.t)
	var found []string
	for line := range strings.Lines(string(all)) {
		if strings.Contains(line, "HOME="+s.dir) {
			found = append(found, line)
		}
	}
	return found
}
