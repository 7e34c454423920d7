package e2e

import (
	"syscall"
	"testing"

	"andon/internal/task"
)

func TestTheOwnersCheckoutIsWrittenWholeWhateverHappensToTheLanding(t *testing.T) {
	s := startServer(t, fastConfig+`
  coder: {command: [sh, -e, "{body_file}"], completion: exit, land: merge, review: asked}`)
	shop := s.createRepository("shop")
	// The owner's filter holds git up half way through their checkout.
	s.git("shop", "config", "filter.slow.smudge",
		`if [ . -ef ~/shop ]; then ps -o ppid= -p $PPID > ~/keeper; `+shellWaitFor("go")+"fi; cat")
	s.writeFile("shop/.git/info/attributes", "middle filter=slow\n")
	s.writeFile("shop/prices.txt", "half typed\n")

	first := s.createCard("coder", "echo 1 > first; echo 2 > middle; echo 3 > z-last", "--workspace", shop)
	keeper := s.waitForPID("keeper")
	s.andon("block", first, "Wait")
	noError(t, syscall.Kill(keeper, syscall.SIGKILL))
	eventually(t, "the run has closed", func() bool { return s.showCard(first).Runs[1].Outcome != nil })

	second := s.createCard("coder", "touch second", "--workspace", shop)
	eventually(t, "the next landing has started", func() bool { return len(s.showCard(second).Runs) == 2 })
	s.touch("go")
	s.waitForCard(second, task.Done, task.Completed, task.Landed)
	s.andon("unblock", first)
	eventually(t, "the first card is done", func() bool { return s.showCard(first).Task.Status == task.Done })

	history := s.git("shop", "log", "--first-parent", "--format=%(trailers:key=Andon-Card,valueonly,separator=)")
	status := s.git("shop", "status", "--short")
	if history != second+"\n"+first || status != "M prices.txt" || s.readFile("shop/z-last") != "3\n" {
		t.Errorf("main has %q, and the checkout %q", history, status)
	}
}
