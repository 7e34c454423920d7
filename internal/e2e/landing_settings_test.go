package e2e

import (
	"os"
	"strings"
	"testing"

	"andon/internal/task"
)

// replaceInConfig edits config.yaml, and reloads it.
func (s *server) replaceInConfig(old, replacement string) {
	s.t.Helper()
	configuration := string(must(os.ReadFile(s.home.ConfigFile()))(s.t))
	wantContains(s.t, configuration, old)
	s.writeConfig(strings.ReplaceAll(configuration, old, replacement))
	s.andon("reload")
}

// startRobot returns a card of the profile "robot", which is running until there is a file called "go".
func (s *server) startRobot() string {
	s.t.Helper()
	id := s.createCard("robot", "echo > ~/started; "+shellWaitFor("go")+"touch mine")
	s.waitForLine("started")
	return id
}

func TestWorkWhoseProfileIsRenamedWhileItRunsIsNotDoneUnlanded(t *testing.T) {
	s := startShop(t)
	id := s.startRobot()
	s.replaceInConfig("  robot:", "  android:")
	s.touch("go")
	s.waitForCard(id, task.Review, task.Completed)
	s.andon("assign", id, "android")
	s.andon("approve", id)
	s.waitForCard(id, task.Done, task.Completed, task.Landed)
}

func TestWorkWhoseBaseIsEditedWhileItRunsDoesNotLandInTheOldOne(t *testing.T) {
	s := startShop(t)
	s.git("shop", "branch", "next")
	id := s.startRobot()
	s.andon("edit", id, "--base", "next")
	s.touch("go")
	s.waitForCard(id, task.Review, task.Completed)
	wantContains(t, s.andon("show", id), `its work was done on "main"`)
	s.andon("request-changes", id, "Do it on next")
	s.waitForCard(id, task.Done, task.Completed, task.Completed, task.Landed)
	s.wantLanded()
	wantContains(t, s.git("shop", "ls-tree", "next"), "mine")
}

func TestWorkThatAPersonDeclinedToLandDoesNotLandForAnUnreviewedChild(t *testing.T) {
	s := startShop(t)
	parent := s.createReview("touch risky")
	child := s.createCard("robot", "touch mine", "--parent", parent)
	s.andon("complete", parent, "--no-land")
	s.waitForCard(child, task.Todo, task.Completed)
	s.waitForCard(parent, task.Review, task.Completed)
	s.wantLanded()
}

func TestAPullRequestWhoseProfileLosesItsForgeHoldsUpNoOtherCard(t *testing.T) {
	s, forges := startWithForges(t, "coder")
	id := s.createCard("coder", "touch cart")
	s.waitForPullRequest(id)
	s.replaceInConfig(`land: pr
    forge: {url: "`+forges["coder"].Forge().URL+`", token_env: SHOP_TOKEN}`, "land: merge")
	s.waitForCard(id, task.Review, task.Completed, task.Pushed)
	s.andon("approve", id)
	s.waitForCard(id, task.Done, task.Completed, task.Pushed, task.Landed)
	wantContains(t, s.git("coder", "ls-tree", "main"), "cart")
}
