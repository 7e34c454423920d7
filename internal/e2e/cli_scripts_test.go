package e2e

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestCLI runs the transcripts in testdata. Besides testscript's own commands they have:
//
//	serve [CONFIG]       start a server, with the starter file or another
//	andon ARGS           run the CLI
//	exits CODE ARGS      run the CLI, which must exit with that code
//	id NAME              put the first card id on stdout in $NAME
//	follow PATTERN ARGS  run the CLI until a line matches, and then interrupt it
//	until PATTERN ARGS   run the CLI again and again, until its output matches
func TestCLI(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("PATH", filepath.Dir(binary)+":"+os.Getenv("PATH"))
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"serve":  scriptServe,
			"andon":  func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec(binary, args...)) },
			"exits":  scriptExits,
			"id":     scriptID,
			"follow": scriptFollow,
			"until":  scriptUntil,
		},
	})
}

// scriptServer returns a handle on the server whose HOME is the transcript's working folder.
func scriptServer(ts *testscript.TestScript, configuration string) *server {
	return newServer(ts.Value("t").(testing.TB), ts.Getenv("WORK"), configuration)
}

func scriptServe(ts *testscript.TestScript, _ bool, args []string) {
	var configuration string
	if len(args) > 0 {
		configuration = ts.ReadFile(args[0])
	}
	s := scriptServer(ts, configuration)
	ts.Defer(s.cleanUp)
	s.start()
	ts.Setenv("URL", s.url())
}

func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(binary, args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit %s", err, args[0])
	}
}

func scriptID(ts *testscript.TestScript, _ bool, args []string) {
	id := regexp.MustCompile(`t_[0-9a-f]{8}`).FindString(ts.ReadFile("stdout"))
	if id == "" {
		ts.Fatalf("there is no id on stdout")
	}
	ts.Setenv(args[0], id)
}

func scriptFollow(ts *testscript.TestScript, _ bool, args []string) {
	cmd := scriptServer(ts, "").command(args[1:]...)
	out, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	timeout := time.AfterFunc(waitTimeout, func() { _ = cmd.Process.Kill() })
	defer timeout.Stop()
	lastLine := regexp.MustCompile(args[0])
	lines := bufio.NewScanner(io.TeeReader(out, ts.Stdout()))
	for lines.Scan() {
		if lastLine.MatchString(lines.Text()) {
			break
		}
	}
	ts.Check(cmd.Process.Signal(os.Interrupt))
	ts.Check(cmd.Wait())
}

func scriptUntil(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	matches := func() bool {
		ts.Check(ts.Exec(binary, args[1:]...))
		return pattern.MatchString(ts.ReadFile("stdout"))
	}
	if !poll(50*time.Millisecond, matches) {
		ts.Fatalf("the output never matched %s", pattern)
	}
}
