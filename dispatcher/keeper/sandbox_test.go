package keeper

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"andon/dispatcher/sandbox"
	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
)

// newConfinedRun prepares a run whose worker is a shell script in the sandbox.
func newConfinedRun(t *testing.T, script string) *run {
	t.Helper()
	if err := sandbox.Probe(sandbox.Find()); err != nil {
		if os.Getenv("CI") != "" && runtime.GOOS == "linux" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	t.Parallel()
	r := newRun(t, script)
	data := filepath.Dir(filepath.Dir(string(r.dir)))
	r.spec.Sandbox = &rundir.Sandbox{
		SandboxSettings: task.SandboxSettings{Hidden: []string{data}},
		DataFolder:      data,
		Bubblewrap:      sandbox.Find(),
		Inputs:          filepath.Join(data, "inputs", "t_1"),
		Cache:           filepath.Join(data, "caches", "t_1"),
	}
	return r
}

func TestTheSandboxTellsASignalFromAnExitCode(t *testing.T) {
	for script, want := range map[string]string{
		"exit 0":               "exited, code 0",
		"exit 139":             "exited, code 139",
		"kill -SEGV $$":        "exited, SIGSEGV",
		"kill -TERM 1; exit 3": "exited, code 3",
	} {
		t.Run(script, func(t *testing.T) {
			exit := newConfinedRun(t, script).runToEnd()
			wantEnding(t, exit, want)
			wantEqual(t, "the warning", exit.Warning, "")
		})
	}
}

func TestAStopInTheSandboxGivesEachProcessItsGrace(t *testing.T) {
	r := newConfinedRun(t, `sh -c 'trap "sleep 0.2; : > tidied; exit" TERM; : > ready; while :; do sleep 0.01; done' &
		exec sleep 600`)
	r.spec.StopCommand = []string{"touch", filepath.Join(string(r.dir), "stopped")} // The sandbox hides this folder.
	r.startUntilReady()
	worker, err := proc.Find(proc.Where(func(p proc.Process) bool { return p.PID == r.workerPID }))
	check(t, err)
	if len(worker) != 1 || !slices.Contains([]string{"sh", "sleep"}, worker[0].Name) {
		t.Errorf("the worker's pid is that of %v", worker)
	}
	check(t, r.dir.SendOrder(rundir.OrderStop))
	wantEnding(t, r.awaitExit(), "stopped, SIGTERM")
	wantEqual(t, "whether the child tidied up", r.hasFile("tidied"), true)
	_, err = os.Stat(r.spec.StopCommand[1])
	check(t, err)
}

func TestAWorkerThatIgnoresAStopInTheSandboxIsKilled(t *testing.T) {
	r := newConfinedRun(t, "trap '' TERM; "+hang)
	r.spec.KillGrace = soon
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	wantEnding(t, r.awaitExit(), "stopped, SIGKILL")
}

func TestABackgroundJobInTheSandboxIsNamedAlone(t *testing.T) {
	exit := newConfinedRun(t, "sh -c '"+hang+"' & until [ -e ready ]; do sleep 0.01; done").runToEnd()
	wantEnding(t, exit, "exited, code 0")
	wantContains(t, "the warning", exit.Warning, "while a process was still running")
	wantEqual(t, "whether it names bubblewrap", strings.Contains(exit.Warning, "bwrap"), false)
}

func TestEveryProcessInTheSandboxDiesWithItsKeeper(t *testing.T) {
	r := newConfinedRun(t, `trap '' TERM; env -i "$TEST_BINARY" daemon &
		until [ -e detached ]; do sleep 0.01; done; `+hang)
	r.startUntilReady()
	(&Monitor{Dir: r.dir, Marker: r.marker}).Kill()
	eventually(t, "the processes to end", func() bool { return !r.hasProcesses() })
}

func TestAProgramThatCannotStartInTheSandboxSaysWhy(t *testing.T) {
	r := newConfinedRun(t, "")
	check(t, os.WriteFile(r.path("script"), []byte("#!/no/such/shell\n"), 0o700))
	r.spec.Command = []string{r.path("script")}
	exit := r.runToEnd()
	wantEqual(t, "the ending", exit.Ending, task.NotStarted)
	wantContains(t, "the error", exit.ErrorLine, "check that its first line is a #!")
}

func TestARunWhoseBubblewrapIsGoneStartsNothing(t *testing.T) {
	r := newConfinedRun(t, ": > ran")
	r.spec.Sandbox.Bubblewrap = ""
	exit := r.runToEnd()
	wantEqual(t, "the ending", exit.Ending, task.NoSandbox)
	wantContains(t, "the error", exit.ErrorLine, "bubblewrap is not installed")
	wantEqual(t, "whether the worker ran", r.hasFile("ran"), false)
}
