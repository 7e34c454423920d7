package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"andon/internal/task"
)

func TestEachChargedOutcomeGetsExactlyItsLimitOfRuns(t *testing.T) {
	t.Parallel()
	for _, source := range []task.LimitSource{task.FromTask, task.FromDispatcher, task.FromConfig} {
		for _, n := range []int{1, 2, 5} {
			t.Run(fmt.Sprint(source, n), func(t *testing.T) {
				// Each source of lower precedence sets a different limit, which must be ignored.
				inConfig := 3
				serveFlags := []string{"--failure-limit", "4"}
				cardFlags := []string{}
				switch source {
				case task.FromTask:
					cardFlags = []string{"--max-retries", fmt.Sprint(n)}
				case task.FromDispatcher:
					serveFlags[1] = fmt.Sprint(n)
				default:
					inConfig = n
					serveFlags = nil
				}
				configuration := fastConfigWith(fmt.Sprint("failure_limit: ", inConfig),
					"dispatch_interval_seconds: 0.02")
				s := startServer(t, configuration, serveFlags...)
				timeoutFlags := append(slices.Clone(cardFlags), "--max-runtime", "0.05")
				cards := map[task.Outcome]string{
					task.SpawnFailed:       s.createCard("no-such-profile", "true", cardFlags...),
					task.Crashed:           s.createCard("shell", "exit 3", cardFlags...),
					task.TimedOut:          s.createCard("shell", "sleep 60", timeoutFlags...),
					task.ProtocolViolation: s.createCard("agent", "true", cardFlags...),
				}
				verify := func() {
					for outcome, id := range cards {
						show := s.waitForCard(id, task.Blocked, slices.Repeat([]task.Outcome{outcome}, n)...)
						if i := slices.Index(eventKinds(show.Events), "gave_up"); i != len(show.Events)-1 {
							t.Fatalf("the events are %v", eventKinds(show.Events))
						}
						gaveUp := show.Events[len(show.Events)-1]
						want := fmt.Sprintf(`"failures":%d,"effective_limit":%[1]d,"limit_source":%q`, n, source)
						wantContains(t, string(gaveUp.Payload), want)
					}
				}
				verify()
				s.kill()
				s.start()
				s.waitForDispatch()
				verify()
			})
		}
	}
}

func TestCommentsEditsAndReassignmentDoNotResetTheFailureCount(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", shellWaitFor("go")+"exit 1", "--max-retries", "2")
	eventually(t, "it runs", func() bool { return s.showCard(id).Task.Status == task.Running })
	s.andon("assign", id, "none")
	s.touch("go")
	s.waitForCard(id, task.Ready, task.Crashed)

	s.andon("comment", id, "hm")
	s.andon("edit", id, "--title", "Another", "--body", "exit 2")
	s.andon("assign", id, "agent")
	s.waitForCard(id, task.Blocked, task.Crashed, task.Crashed)
}

func TestBlockedCardsDoNotRunUntilAPersonActs(t *testing.T) {
	s := startServer(t, fastConfig)
	blocked := s.createCard("shell", "true", "--initial-status", "blocked")
	asking := s.createCard("agent",
		`grep -qx "by user" || andon worker block --kind needs_input --reason "Limit by what?"; `+
			`andon worker complete --summary ok`)
	s.waitForCard(asking, task.Blocked, task.RunBlocked)
	s.stopWith(syscall.SIGTERM)
	s.start()
	s.waitForDispatch()
	s.waitForCard(blocked, task.Blocked)
	card := s.waitForCard(asking, task.Blocked, task.RunBlocked).Task
	if *card.BlockReason != "Limit by what?" || card.ConsecutiveFailures != 0 {
		t.Errorf("the card is %+v", card)
	}

	s.andon("unblock", blocked, asking, "--reason", "by user")
	s.waitForCard(blocked, task.Done, task.Completed)
	s.waitForCard(asking, task.Done, task.RunBlocked, task.Completed)
}

func TestACardThatBlocksAfterEveryUnblockEndsInTriage(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", `andon worker block --reason "reason $((ANDON_ATTEMPT % 2))"`)
	for n := range 4 {
		s.waitForCard(id, task.Blocked, slices.Repeat([]task.Outcome{task.RunBlocked}, n+1)...)
		s.andon("unblock", id)
	}
	show := s.waitForCard(id, task.Triage, slices.Repeat([]task.Outcome{task.RunBlocked}, 5)...)
	wantContains(t, strings.Join(eventKinds(show.Events), " "), "blocked block_loop_detected")
	s.wantRefused("it is in triage", "unblock", id)
}

func TestARunAfterATimeoutGetsItsFullTime(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "sleep 60", "--max-runtime", "0.5", "--max-retries", "1")
	s.waitForCard(id, task.Blocked, task.TimedOut)
	s.andon("unblock", id)
	run := s.waitForCard(id, task.Blocked, task.TimedOut, task.TimedOut).Runs[1]
	if *run.DurationMS < 500 {
		t.Errorf("the second run was stopped after %d ms", *run.DurationMS)
	}
}

func TestACardInBackoffDoesNotDelayOtherCards(t *testing.T) {
	s := startServer(t, strings.Replace(fastConfigWith("max_in_progress: 1"), "0.01", "600", 1))
	top := s.createCard("shell", "exit 1", "--priority", "9")
	// The card is also ready before its first run, so the test waits for that run first.
	eventually(t, "it has started", func() bool { return len(s.showCard(top).Runs) > 0 })
	s.waitForCard(top, task.Ready, task.Crashed)
	s.waitForDispatch()
	if why := s.showCard(top).Task.Waiting; why == nil || why.Reason != task.WaitBackoff || why.Until == nil {
		t.Errorf("the top card waits for %+v", why)
	}
}

func TestConcurrentUnblocksStartOneRun(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "true", "--initial-status", "blocked")
	var clicks sync.WaitGroup
	for range 8 {
		clicks.Go(func() { _ = s.command("unblock", id).Run() })
	}
	clicks.Wait()
	s.waitForCard(id, task.Done, task.Completed)
}

func TestTheErrorAboveAStackTraceIsOnTheCard(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", `echo starting; printf '\033[31mError: the ledger is locked\033[0m\n' >&2
		for i in $(seq 200); do echo "    at step$i (/app/job.js:$i:7)" >&2; done; exit 7`, "--max-retries", "1")
	got := *s.waitForCard(id, task.Blocked, task.Crashed).Task.LastFailureError
	if got != "exit 7: Error: the ledger is locked" {
		t.Errorf("the error is %q", got)
	}
}

func TestACardThatCannotStartSaysWhy(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1")+"  absent: {command: [no-such-program]}\n")
	for words, id := range map[string]string{
		`no profile "nobody"`:                s.createCard("nobody", "true"),
		`"no-such-program" is not on PATH`:   s.createCard("absent", "true"),
		"the card has no body":               s.createCard("shell", ""),
		"/no/such is not an existing folder": s.createCard("shell", "true", "--workspace", "dir:/no/such"),
	} {
		show := s.waitForCard(id, task.Blocked, task.SpawnFailed)
		wantContains(t, *show.Task.BlockReason, words)
	}
}

func TestASilentRunIsStoppedAsStaleAtNoCharge(t *testing.T) {
	s := startServer(t, fastConfigWith(
		"dispatch_stale_timeout_seconds: 0.1", "heartbeat_timeout_seconds: 2", "failure_limit: 1"))
	silent := s.createCard("agent",
		`[ $ANDON_ATTEMPT = 2 ] || while echo "output is no heartbeat here"; do sleep 0.1; done; `+
			`andon worker complete --summary ok`)
	beating := s.createCard("agent",
		`while [ ! -e ~/go ]; do andon worker heartbeat; sleep 0.1; done; andon worker complete --summary ok`)
	printing := s.createCard("shell", `while [ ! -e ~/go ]; do echo working; sleep 0.1; done`)
	limited := s.createCard("shell", shellWaitFor("go"), "--max-runtime", "1h")
	s.waitForCard(silent, task.Done, task.Stale, task.Completed)
	// The other runs started later than the first, so a second stale run shows that they too have outlived the timeout.
	id := s.createCard("shell", `[ $ANDON_ATTEMPT = 2 ] || sleep 60`)
	s.waitForCard(id, task.Done, task.Stale, task.Completed)
	s.touch("go")
	for _, id := range []string{beating, printing, limited} {
		s.waitForCard(id, task.Done, task.Completed)
	}
}
