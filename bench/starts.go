package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

const startsConfigFormat = `profiles:
  signal: {command: [sh, -c, "echo > %s"], completion: exit}
  nothing: {command: ["true"], completion: exit}`

// starts compares running real workers with bare starts of the binary. Every run needs one such start, for its keeper.
func (b *bench) starts() {
	// A worker of the signal profile reports that it is running by writing a line to this named pipe.
	pipePath := filepath.Join(b.dir, "running")
	check(syscall.Mkfifo(pipePath, 0o600))
	pipe := must(os.OpenFile(pipePath, os.O_RDWR, 0))
	defer pipe.Close()
	s := b.startServer(b.newHome(fmt.Sprintf(startsConfigFormat, pipePath)))
	defer s.stop()

	t := &startTest{server: s, running: bufio.NewReader(pipe)}
	b.startLatency(t)
	b.startThroughput(t)
}

// startTest is the state that the two measurements of the starts part share.
type startTest struct {
	server  *server
	running *bufio.Reader
	// created is the number of cards that have been created so far.
	created atomic.Int64
}

func (t *startTest) createCard(assignee string) {
	t.server.post("/tasks", jsonObject{"title": cardTitle, "assignee": assignee})
	t.created.Add(1)
}

func (t *startTest) waitUntilAllDone() {
	waitUntil("the cards are done", func() bool {
		stats := must(client.Get[wire.Stats](ctx, t.server.api, "/stats"))
		return int64(stats.ByStatus[task.Done]) == t.created.Load()
	})
}

func (b *bench) bareStart() {
	check(exec.Command(b.binary, "version").Run())
}

func (b *bench) startLatency(t *startTest) {
	startWorker := func() time.Duration {
		took := timed(func() {
			t.createCard("signal")
			must(t.running.ReadString('\n'))
		})
		t.waitUntilAllDone()
		return took
	}
	times := measureAlternately(200, startWorker, func() time.Duration { return timed(b.bareStart) })
	worker, bare := times[0], times[1]
	b.report(comparison{
		work:     "From a create request to the worker running, median",
		measured: formatMillis(worker),
		baseline: "A bare start: " + formatMillis(bare),
		ratio:    ratio(worker, bare),
		atMost:   3,
	})
}

func (b *bench) startThroughput(t *startTest) {
	const n = 400
	concurrency := task.DefaultPolicy().MaxInProgress
	runCards := func() time.Duration {
		t.server.post("/dispatcher/pause", nil)
		runConcurrently(concurrentCallers, n, func() { t.createCard("nothing") })
		return timed(func() {
			t.server.post("/dispatcher/resume", nil)
			t.waitUntilAllDone()
		})
	}
	runBareStarts := func() time.Duration {
		return timed(func() { runConcurrently(concurrency, n, b.bareStart) })
	}
	times := measureAlternately(3, runCards, runBareStarts)
	cards, bare := times[0], times[1]
	b.report(comparison{
		work:     fmt.Sprintf("Real no-op cards, %d at a time", concurrency),
		measured: formatRate(n, cards),
		baseline: "Bare starts: " + formatRate(n, bare),
		ratio:    ratio(bare, cards),
		atLeast:  0.5,
	})
}
