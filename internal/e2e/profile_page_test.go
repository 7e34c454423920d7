package e2e

import (
	"strings"
	"testing"
)

func TestAProfilesPageChecksOnceAndAgainWhenAsked(t *testing.T) {
	axe := axeSource(t)
	s := newDoctorServer(t, fastConfig+`  coder: {agent: claude, sandbox: "off", workspace: "worktree:$HOME/shop"}`)
	// It answers only when the test lets it, so that the page is seen while it waits.
	s.writeProgram("bin/claude", "#!/bin/sh\n"+
		"test $1 = --version || exec test -e ~/signed-in\n"+
		"echo >> ~/checks; "+shellWaitFor("answer")+"echo 9.0.0\n")
	s.start()
	b := s.openBrowser(t)
	b.open("/profiles")
	b.click("#profile-coder .name a")
	b.waitForText("#checks", "Checking…")
	s.touch("answer")
	b.waitForText("#checks", "1 problem")
	b.waitForText("#findings .stopped", "sign-in", "Fix: run claude auth login")
	b.waitForText("#settings", "worktree:", "the default branch")
	b.wantFitsSmallScreens()
	b.wantNoAxeViolations(axe)

	s.andon("profiles", "pause", "coder")
	b.waitForText("#trouble", "Paused by")
	s.andon("reload")
	b.waitForText("#checks", "Out of date")
	if checks := strings.Count(s.readFile("checks"), "\n"); checks != 1 {
		t.Errorf("the profile was checked %d times", checks)
	}
	s.touch("signed-in")
	b.click("#check-again button")
	b.waitForText("#checks", "No problem found")
}

func TestTheGuideLeadsFromAnEmptyBoardToAFirstCard(t *testing.T) {
	axe := axeSource(t)
	s := startServer(t, "")
	b := s.openBrowser(t)
	b.waitForText("#guide", "0 of 3 done", "andon init --repo")
	b.wantFitsSmallScreens()
	b.wantNoAxeViolations(axe)

	b.click("#first-card button")
	b.waitForText("#column-done", "Say hello", "Hello from Andon")
	b.waitForText("#guide", "1 of 3 done")
	s.writeConfig("profiles: {coder: {agent: claude}}")
	s.andon("reload")
	b.waitForText("#guide-agent", "The profile coder is there")
	b.wantNoAxeViolations(axe)
	b.click("#guide-agent .primary")
	b.waitForValue("#field-assignee", "coder")

	b.open("/")
	b.click("#dismiss-guide button")
	b.waitForAbsent("#guide")
}
