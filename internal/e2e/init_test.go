package e2e

import (
	"os"
	"testing"

	"andon/internal/task"
)

func TestARealAgentsCardLandsWithOnlyWhatInitWrote(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	s := newAgentServer(t, task.Claude, nil)
	noError(t, os.RemoveAll(string(s.home)))
	const check = "test -s prices.txt && grep -q jam menu.txt"
	s.andon("init", "--repo", s.path("shop"), "--agent", "claude", "--check", check)
	s.start()
	s.model.setSteps(s.writeStep("menu.txt", "jam\n"), completeStep("Added jam."), sayText("Done."))
	id := s.createUnassigned("Add jam to the menu", "--assignee", "coder")
	s.waitForCard(id, task.Review, task.Completed)
	s.andon("approve", id)
	s.waitForCard(id, task.Done, task.Completed, task.Landed)
	if menu := s.readFile("shop/menu.txt"); menu != "jam\n" {
		t.Errorf("the checkout has %q", menu)
	}
}

func TestInitSaysIfTheAgentIsNotInstalled(t *testing.T) {
	t.Parallel()
	s := newServer(t, t.TempDir(), "")
	s.createRepository("shop")
	s.runShell(`mkdir bin && ln -s "$(command -v git)" bin`)
	s.env = append(s.env, "PATH="+s.path("bin"))
	output := must(s.command("init", "--repo", s.path("shop"), "--agent", "gemini").CombinedOutput())(t)
	wantContains(t, string(output), "gemini is not on your PATH", "andon doctor", "Added the profile coder")
}
