package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

// fakeCoder runs a step's body. A fix has none, so it keeps both sides of each conflict, removes what fails the check,
// and saves its context.
const fakeCoder = `case $ANDON_STEP in
fix-*) cp "$ANDON_CONTEXT_FILE" ~/$ANDON_STEP.md; rm -f broken; sed -i '/^[<=>|]\{7\}/d' prices.txt
  echo fixed > $ANDON_STEP.txt ;;
*) sed -n '/^## The card$/,/^## /p' "$ANDON_CONTEXT_FILE" | grep -v '^## ' | sh -e ;;
esac
andon worker complete --summary "Did $ANDON_STEP"`

// startStepsBoard has a profile "coder" that lands in the repository "shop" after a person's review. Its check fails
// if there is a file "broken" and a file "strict".
func startStepsBoard(t *testing.T) *server {
	s := startServer(t, fastConfig)
	s.writeConfig(fastConfig + "  coder: " + toJSON(object{
		"command": []string{"sh", "-ec", fakeCoder}, "workspace": s.createRepository("shop"), "land": "merge",
		"setup": []string{"sh", "-c", "echo $ANDON_STEP >> ~/setups"},
		"check": []string{"sh", "-c", "! test -e broken -a -e strict"}, "can_assign": []string{"coder", "shell"},
	}))
	s.andon("reload")
	return s
}

func (s *server) createFromFile(file string, flags ...string) string {
	s.t.Helper()
	s.writeFile("card.yaml", file)
	return string(andonJSON[wire.Task](s, append([]string{"create", "--file", s.path("card.yaml")}, flags...)...).ID)
}

func (s *server) commitToMain(file, content string) {
	s.t.Helper()
	s.writeFile("shop/"+file, content)
	s.git("shop", "add", file)
	s.git("shop", "commit", "-m", "The owner's change")
}

// landedFiles lists what the latest commit of main has changed.
func (s *server) landedFiles() string {
	return strings.Join(strings.Fields(s.git("shop", "diff", "--name-only", "main^", "main")), " ")
}

func TestStepsLandInTheirCardsBranchAndTheCardLandsAsOneChange(t *testing.T) {
	s := startStepsBoard(t)
	before := s.git("shop", "rev-parse", "main")
	card := s.createFromFile(`title: Gift cards
assignee: coder
steps:
  schema: {body: echo 1 > schema.txt}
  api: {body: cp schema.txt api.txt, after: [schema]}
  pages: {body: cp schema.txt pages.txt, after: [schema], assignee: shell}
  docs: {body: cat api.txt pages.txt > docs.txt, after: [api, pages]}`)
	show := s.waitForCard(card, task.Review, task.Prepared, task.Completed)
	wantContains(t, s.andon("diff", card), "schema.txt", "api.txt", "pages.txt", "docs.txt")
	wantContains(t, *show.LatestSummary, "- schema: Did schema", "- docs: Did docs")
	worktrees := must(filepath.Glob(filepath.Join(string(s.home), "worktrees", "*.json")))(t)
	if s.git("shop", "rev-parse", "main") != before || len(worktrees) != 1 {
		t.Errorf("before the review, main has moved, or steps have kept their worktrees: %v", worktrees)
	}

	s.andon("request-changes", card, "Say when they expire", "--comment", "api.txt:1:Use cents")
	eventually(t, "the fix is gathered", func() bool { return len(s.showCard(card).Runs) == 3 })
	s.waitForCard(card, task.Review, task.Prepared, task.Completed, task.Completed)
	wantContains(t, s.readFile("fix-1.md"), "Say when they expire", "Use cents", "Gift cards")
	wantNotContains(t, s.andon("diff", card, "--since-review"), "schema.txt")
	s.andon("approve", card)
	s.andon("wait", card)
	if files := s.landedFiles(); files != "api.txt docs.txt fix-1.txt pages.txt schema.txt" ||
		s.git("shop", "rev-parse", "main^") != before {
		t.Errorf("the one landing should have all of the work, and has %q", files)
	}

	// A step that is reopened lands again, with the steps after it, and the card is reviewed again.
	api := string(show.Steps[1].ID)
	s.andon("edit", api, "--body", "echo 2 > api.txt")
	s.andon("reopen", api)
	s.wantRefused("in review", "wait", card)
	s.andon("approve", card)
	s.andon("wait", card)
	if files := s.landedFiles(); files != "api.txt docs.txt" {
		t.Errorf("the second landing has %q", files)
	}
}

func TestCardWithStepsGetsAFixForAConflictOrAFailedCheck(t *testing.T) {
	s := startStepsBoard(t)
	card := s.createFromFile(`title: Scones
assignee: coder
steps:
  scones: {body: "echo scone 2 >> prices.txt; touch broken; ` + shellWaitFor("go") + `"}`)
	s.waitForCard(card, task.Todo, task.Prepared)
	s.commitToMain("prices.txt", s.readFile("shop/prices.txt")+"jam 4\n")
	s.touch("go")
	s.waitForCard(card, task.Review, task.Prepared, task.Conflicted, task.Completed)
	wantContains(t, s.readFile("fix-1.md"), "Conflicts to resolve", "prices.txt")

	// A person edits the work by hand, after which it fails the check together with what is new in main.
	worktree := *s.showCard(card).Runs[2].Worktree
	s.runShell("touch " + worktree + "/broken")
	s.andon("approve", card)
	s.waitForCard(card, task.Review, task.Prepared, task.Conflicted, task.Completed, task.ReviewRequested)
	s.commitToMain("strict", "")
	s.andon("approve", card)
	s.waitForCard(card, task.Review,
		task.Prepared, task.Conflicted, task.Completed, task.ReviewRequested, task.CheckFailed, task.Completed)
	wantContains(t, s.readFile("fix-2.md"), "check_failed")
	s.andon("approve", card)
	s.andon("wait", card)
	wantContains(t, s.readFile("shop/prices.txt"), "scone 2", "jam 4")
	if files := s.landedFiles(); files != "fix-1.txt fix-2.txt prices.txt" {
		t.Errorf("the landing has %q", files)
	}
}

func TestPlannersEditsAndItsParentsWorkReachTheSteps(t *testing.T) {
	s := startStepsBoard(t)
	parent := s.createCard("coder", "echo 1 > parent.txt")
	card := s.createCard("coder", `cp parent.txt notes.txt
echo 'a: {body: cp notes.txt a.txt}' | andon worker plan --file -; exit 1`, "--parent", parent)
	s.waitForCard(parent, task.Review, task.Completed)
	s.andon("complete", parent, "--no-land")
	s.waitForCard(card, task.Review, task.Planned, task.Prepared, task.Completed)
	diff := s.andon("diff", card)
	wantContains(t, diff, "notes.txt", "a.txt")
	wantNotContains(t, diff, "parent.txt")
}

// startUnreviewedStepsBoard has a profile of scripts, "unreviewed", whose cards land in "shop" with no person.
func startUnreviewedStepsBoard(t *testing.T) *server {
	s := startServer(t, fastConfig)
	profile := object{
		"command": []string{"sh", "-e", "{body_file}"}, "completion": "exit", "shared_breaker": false,
		"workspace": s.createRepository("shop"), "land": "merge", "review": "asked",
	}
	plain := toJSON(profile)
	profile["reviewer"] = "critic"
	s.writeConfig(fastConfig + "  unreviewed: " + plain + "\n  reviewed: " + toJSON(profile) +
		"\n  critic: {command: [andon, worker, approve, --summary, Fine]}")
	s.andon("reload")
	return s
}

// startTwoSteps creates a card whose first step has landed, and whose second has failed until the file go exists.
func (s *server) startTwoSteps(flags ...string) (card, second string) {
	s.t.Helper()
	card = s.createFromFile(`title: Two steps
assignee: unreviewed
max_retries: 1
steps:
  a: {body: echo a > a.txt}
  b: {body: echo b > b.txt; test -e ~/go}`, flags...)
	steps := s.showCard(card).Steps
	s.andon("wait", string(steps[0].ID))
	s.waitForCard(string(steps[1].ID), task.Blocked, task.Crashed)
	s.touch("go")
	return card, string(steps[1].ID)
}

func TestNoOtherCardTakesTheBranchInWhichStepsLand(t *testing.T) {
	s := startUnreviewedStepsBoard(t)
	card, second := s.startTwoSteps("--branch", "shared")
	other := s.createCard("unreviewed", "echo 1 > other.txt", "--branch", "shared", "--max-retries", "1")
	s.wantRefused("the branch shared belongs to the card "+card, "wait", other)

	s.andon("unblock", second)
	s.andon("wait", card)
	s.andon("unblock", other)
	s.andon("wait", other)
	if files := s.landedFiles(); files != "other.txt" {
		t.Errorf("the other card has landed %q", files)
	}
}

func TestACardGetsBackTheWorkOfStepsThatItsBranchHasLost(t *testing.T) {
	for name, lose := range map[string]func(s *server, card, second string){
		"the branch is deleted": func(s *server, card, second string) {
			s.git("shop", "branch", "-D", "andon/"+card)
			s.andon("unblock", second)
			s.wantRefused("create it again from the card's base", "wait", card)
			s.git("shop", "branch", "andon/"+card, "main")
			s.andon("promote", second, "The branch is back")
		},
		"the card gets another branch": func(s *server, card, _ string) {
			s.andon("archive", card)
			s.andon("pause")
			s.andon("reopen", card)
			s.andon("edit", card, "--branch", "other")
			s.andon("resume")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := startUnreviewedStepsBoard(t)
			card, second := s.startTwoSteps()
			lose(s, card, second)
			s.andon("wait", card)
			if files := s.landedFiles(); files != "a.txt b.txt" {
				t.Errorf("the card has landed %q", files)
			}
		})
	}
}

func TestACardWithStepsDoesNotLandByItselfIfItsWorkIsInDoubt(t *testing.T) {
	for reason, disturb := range map[string]func(s *server, card, second string){
		"its step b is done, but its work is no part": func(s *server, _, second string) {
			s.andon("complete", second, "--no-land")
		},
		"its step b has the reviewer critic": func(s *server, _, second string) {
			s.andon("assign", second, "reviewed")
			s.andon("unblock", second)
		},
		"its base has been changed": func(s *server, card, second string) {
			s.git("shop", "branch", "release", "main")
			s.andon("edit", card, "--base", "release")
			s.andon("unblock", second)
		},
	} {
		t.Run(reason, func(t *testing.T) {
			s := startUnreviewedStepsBoard(t)
			card, second := s.startTwoSteps()
			disturb(s, card, second)
			s.waitForCard(card, task.Review, task.Prepared, task.Completed)
			wantContains(t, s.andon("show", card), reason)
		})
	}
}
