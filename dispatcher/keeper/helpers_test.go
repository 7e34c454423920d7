package keeper

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"andon/dispatcher/sandbox"
	"andon/internal/proc"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wait"
)

const (
	// testTimeout is how long a test waits for something that must happen.
	testTimeout = time.Minute
	// never is a timeout that no test reaches, and soon is one that a test waits out.
	never = time.Hour
	soon  = 20 * time.Millisecond
)

// These are parts of the workers' scripts.
const (
	// hang signals that the worker is ready, and then runs until it is stopped.
	hang = ": > ready; exec sleep 600"
	// pause signals that the worker is ready, and then continues once the test calls release.
	pause = ": > ready; until [ -e released ]; do sleep 0.01; done"
)

// TestMain lets the test binary stand in for a keeper, and for a daemon that a worker starts.
func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) == 3 && os.Args[1] == Verb:
		err = Main(rundir.Dir(os.Args[2]))
	case len(os.Args) == 2 && os.Args[1] == sandbox.InitVerb:
		err = sandbox.Init()
	case len(os.Args) == 2 && os.Args[1] == "daemon":
		err = runDaemon()
	default:
		m.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runDaemon leaves its session and process group, creates the file "detached", and sleeps.
func runDaemon() error {
	if _, err := syscall.Setsid(); err != nil {
		return err
	}
	if err := os.WriteFile("detached", nil, 0o600); err != nil {
		return err
	}
	time.Sleep(10 * time.Minute)
	return nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, cond func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	if wait.Until(ctx, 2*time.Millisecond, func() (bool, error) { return cond(), nil }) != nil {
		t.Fatal("timed out waiting for " + what)
	}
}

// run is a run's folder with a real keeper. A test may change spec before it calls start.
type run struct {
	t      *testing.T
	dir    rundir.Dir
	spec   rundir.Spec
	marker string
	binary string
	// alive is the read end of a named pipe. Every process of the run inherits the write end.
	alive int
	// workerPID is what [Started.AwaitWorker] returned.
	workerPID int
}

// newRun prepares a run whose worker is a shell script.
func newRun(t *testing.T, script string) *run {
	t.Helper()
	binary, err := os.Executable()
	check(t, err)
	r := &run{t: t, dir: rundir.Dir(filepath.Join(t.TempDir(), "runs", "t_1-1")), marker: rand.Text(), binary: binary}
	r.spec = rundir.Spec{
		Command:    shell(script),
		Completion: task.CompleteByExit,
		Env:        []string{"PATH=" + os.Getenv("PATH"), "TEST_BINARY=" + binary, r.markerPair()},
		Workspace:  t.TempDir(),
		Stdin:      os.DevNull,
		ExitGrace:  never,
		KillGrace:  never,
	}
	check(t, r.dir.Recreate())
	check(t, syscall.Mkfifo(r.path("alive"), 0o600))
	r.alive, err = syscall.Open(r.path("alive"), syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	check(t, err)
	t.Cleanup(func() {
		// A test that fails must not leave processes behind.
		check(t, r.dir.SendOrder(rundir.OrderStop))
		check(t, proc.EndMarked(context.Background(), r.markerPair(), 0))
		check(t, syscall.Close(r.alive))
	})
	return r
}

// shell returns a command that runs a script, in which every process holds the pipe "alive" open.
func shell(script string) []string {
	return []string{"sh", "-c", "exec 9> alive; " + script}
}

func (r *run) markerPair() string {
	return MarkerVariable + "=" + r.marker
}

// path returns the path of a file in the workspace.
func (r *run) path(name string) string {
	return filepath.Join(r.spec.Workspace, name)
}

func (r *run) hasFile(name string) bool {
	_, err := os.Stat(r.path(name))
	return err == nil
}

func (r *run) start() {
	r.t.Helper()
	check(r.t, r.dir.Create(r.spec, "the context\n", ""))
	started, err := Start(r.binary, r.dir, r.marker, "")
	check(r.t, err)
	r.workerPID = started.AwaitWorker(r.t.Context())
}

// startUntilReady starts the run, and waits for its script to create the file "ready".
func (r *run) startUntilReady() {
	r.t.Helper()
	r.start()
	eventually(r.t, "the script to be ready", func() bool { return r.hasFile("ready") })
}

// release lets a script continue after pause.
func (r *run) release() {
	r.t.Helper()
	check(r.t, os.WriteFile(r.path("released"), nil, 0o600))
}

// giveVerdict does what the server does when the worker reports a verdict.
func (r *run) giveVerdict(verdict task.Outcome) {
	r.t.Helper()
	check(r.t, r.dir.MarkVerdict(task.Run{Verdict: verdict, HasCheck: true}))
	check(r.t, r.dir.SendOrder(rundir.OrderVerdict))
}

// signalKeeper needs a script that has written $PPID to the file "keeper.pid".
func (r *run) signalKeeper(signal syscall.Signal) {
	r.t.Helper()
	data, err := os.ReadFile(r.path("keeper.pid"))
	check(r.t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(data)))
	check(r.t, err)
	check(r.t, syscall.Kill(pid, signal))
}

func (r *run) awaitKeeper() {
	r.t.Helper()
	done := make(chan error, 1)
	go func() { done <- r.dir.AwaitKeeper() }()
	select {
	case err := <-done:
		check(r.t, err)
	case <-time.After(testTimeout):
		r.t.Fatalf("the keeper did not end; the log is %q", r.log())
	}
}

// awaitExit returns the exit record. It fails unless the record is written, and every process of the run has ended,
// by the time that the lock is released.
func (r *run) awaitExit() task.Exit {
	r.t.Helper()
	r.awaitKeeper()
	exit, recorded, err := r.dir.Exit()
	check(r.t, err)
	if !recorded {
		r.t.Fatal("the keeper left no exit record")
	}
	if r.hasProcesses() {
		r.t.Error("a process outlived its keeper")
	}
	return exit
}

func (r *run) runToEnd() task.Exit {
	r.t.Helper()
	r.start()
	return r.awaitExit()
}

// hasProcesses reads the empty pipe, which gives EAGAIN while it has a writer and end-of-file when it has none.
func (r *run) hasProcesses() bool {
	_, err := syscall.Read(r.alive, make([]byte, 1))
	return errors.Is(err, syscall.EAGAIN)
}

func (r *run) isLocked() bool {
	r.t.Helper()
	lock, err := r.dir.Lock()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return true
	}
	check(r.t, err)
	check(r.t, lock.Close())
	return false
}

func (r *run) log() string {
	r.t.Helper()
	log, err := r.dir.Log()
	check(r.t, err)
	var out strings.Builder
	check(r.t, log.Copy(&out, 0))
	return out.String()
}

// wantEnding compares a summary of an exit record, such as "exited, code 1" or "stopped, SIGTERM".
func wantEnding(t *testing.T, exit task.Exit, want string) {
	t.Helper()
	got := string(exit.Ending)
	if exit.Code != nil {
		got += fmt.Sprint(", code ", *exit.Code)
	}
	if exit.Signal != "" {
		got += ", " + exit.Signal
	}
	wantEqual(t, "the ending", got, want)
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func wantContains(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s is %q, which lacks %q", what, got, want)
	}
}
