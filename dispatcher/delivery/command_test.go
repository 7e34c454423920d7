package delivery

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

func script(text string) task.Program {
	return task.Program{Command: []string{"sh", "-c", text}}
}

// subscribeCommand subscribes a program, which runs in the data folder.
func (r *rig) subscribeCommand(name string, program task.Program, options ...option) {
	r.t.Helper()
	policy := *r.policy
	policy.Receivers = map[string]task.Program{name: program}
	r.policy = &policy
	r.SetPolicy(r.policy)
	r.subscribe(name, "", append(options, func(s *stream.Settings) { s.Receiver = name })...)
}

func (r *rig) file(name string) []byte {
	data, _ := os.ReadFile(filepath.Join(string(r.home), name))
	return data
}

func TestACommandGetsTheEventsOnStdinAndACleanEnvironment(t *testing.T) {
	t.Setenv("SERVERS_OWN", "1")
	t.Setenv("LET_THROUGH", "2")
	r := stoppedRig(t).start()
	ids := r.emit(2)
	program := script(`cat > stdin; env > env`)
	program.Env = map[string]string{"GIVEN": "3"}
	program.PassEnv = []string{"LET_*"}
	r.subscribeCommand("archive", program, func(s *stream.Settings) { s.BatchSize = 2 })
	r.await("archive", caughtUp)

	var got wire.Delivery
	check(t, json.Unmarshal(r.file("stdin"), &got))
	wantIDs(t, wire.ConvertAll(got.Events, func(e wire.Event) int64 { return e.ID }), ids)
	env := string(r.file("env"))
	if got.Subscription != "archive" || strings.Contains(env, "SERVERS_OWN") ||
		!strings.Contains(env, "LET_THROUGH=2") || !strings.Contains(env, "GIVEN=3") {
		t.Errorf("%s ran with:\n%s", got.Subscription, env)
	}
}

func TestHowACommandEndsDecidesItsClass(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		program task.Program
		class   stream.Class
		message string
	}{
		"success": {script(`echo fine`), stream.ClassSuccess, ""},
		"flood":   {script(`head -c 3000000 /dev/zero`), stream.ClassSuccess, ""},
		"failure": {script(`echo 'no such order' >&2; exit 1`), stream.ClassFailingEvent, "exit 1: no such order"},
		"later":   {script(`exit 75`), stream.ClassUnavailable, "exit 75"},
		"building": {
			script(`echo '` + stillBuilding + `'; exit 1`), stream.ClassUnavailable, "WorkerBuildInProgressError",
		},
		"signal": {script(`kill -TERM $$`), stream.ClassUnavailable, "killed by SIGTERM"},
		"no-program": {
			task.Program{Command: []string{"andon-no-such-program"}}, stream.ClassUnavailable, "could not start",
		},
		"secret": {
			task.Program{Command: script(`echo "$API_TOKEN"; echo "denied $DSN" >&2; exit 1`).Command,
				Env:     map[string]string{"API_TOKEN": "token-hunter2", "DSN": "dsn-hunter2"},
				Secrets: secret.Rules{Always: []string{"DSN"}}},
			stream.ClassFailingEvent, "denied [masked]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.subscribeCommand(name, c.program)
			call := r.testCall(name)
			if call.Class != c.class || !strings.Contains(call.Error, c.message) ||
				strings.Contains(call.Excerpt, "hunter2") {
				t.Errorf("it gives %+v, want %s with %q", call, c.class, c.message)
			}
		})
	}
}

func TestACommandNeedNotReadItsInput(t *testing.T) {
	r := newRig(t)
	r.emitOne("orders", "paid", `"`+strings.Repeat("x", 200<<10)+`"`)
	r.subscribeCommand("archive", script(`exit 0`), withMaxAttempts(1))
	if s := r.await("archive", func(s stream.Status) bool { return caughtUp(s) || halted(s) }); halted(s) {
		t.Error(s.LastError)
	}
}

// alive is false for a zombie too, as a container may have no init to reap it.
func alive(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) == nil && !bytes.Contains(stat, []byte(") Z "))
}

func TestATimeoutKillsTheWholeProcessGroup(t *testing.T) {
	r := newRig(t)
	r.emit(1)
	// The child drops the environment, so it can be found only by its process group.
	r.subscribeCommand("archive", script(`trap '' TERM; env -i sleep 120 & echo $! >> children; wait`),
		skipOnFailure, func(s *stream.Settings) { s.Timeout = 100 * time.Millisecond })
	s := r.await("archive", func(s stream.Status) bool { return s.Attempts > 0 && len(r.file("children")) > 0 })
	if s.LastError != "timed out after 100 ms" || s.Strikes > 0 {
		t.Errorf("it is left with %+v", s)
	}
	child := must(strconv.Atoi(strings.Fields(string(r.file("children")))[0]))(t)
	r.until(func() bool { return !alive(child) }, func() any { return fmt.Sprint("the child ", child) })
}
