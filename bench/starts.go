package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// starts compares real workers with bare starts of the binary, which is what each keeper costs at the least.
func (b *bench) starts() {
	// The worker says that it runs by writing a line to a pipe.
	pipe := filepath.Join(b.dir, "running")
	check(syscall.Mkfifo(pipe, 0o600))
	running := bufio.NewReader(must(os.OpenFile(pipe, os.O_RDWR, 0)))
	s := b.serve(b.newHome(fmt.Sprintf(`profiles:
  signal: {command: [sh, -c, "echo > %s"], completion: exit}
  nothing: {command: ["true"], completion: exit}`, pipe)))
	defer s.stop()

	bareStart := func() { check(exec.Command(b.binary, "version").Run()) }
	done := 0
	awaitDone := func(more int) {
		done += more
		await("the cards are done", func() bool { return must(client.Get[wire.Stats](ctx, s.api, "/stats")).ByStatus[task.Done] == done })
	}

	times := inTurns(200, func() time.Duration {
		defer awaitDone(1)
		return timed(func() {
			s.post("/tasks", object{"title": title, "assignee": "signal"})
			must(running.ReadString('\n'))
		})
	}, func() time.Duration { return timed(bareStart) })
	b.row("From a create request to the worker running, median", ms(times[0]), "A bare start: "+ms(times[1]), ratio(times[0], times[1]), target{most: 3})

	const n = 400
	atOnce := task.DefaultPolicy().MaxInProgress
	times = inTurns(3, func() time.Duration {
		s.post("/dispatcher/pause", nil)
		spread(callers, n, func(int) { s.post("/tasks", object{"title": title, "assignee": "nothing"}) })
		return timed(func() {
			s.post("/dispatcher/resume", nil)
			awaitDone(n)
		})
	}, func() time.Duration { return timed(func() { spread(atOnce, n, func(int) { bareStart() }) }) })
	b.row(fmt.Sprintf("Real no-op cards, %d at a time", atOnce), rate(n, times[0]), "Bare starts: "+rate(n, times[1]), ratio(times[1], times[0]), target{least: 0.5})
}
