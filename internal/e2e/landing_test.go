package e2e

import (
	"strings"
	"syscall"
	"testing"

	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wire"
)

// shopCheck fails if there is a file called "broken", or if both "salt" and "sugar" exist.
// It waits while HOME has the file "slow".
const shopCheck = `echo >> ~/checks; while [ -e ~/slow ]; do echo > ~/checking; sleep 0.02; done
[ ! -e broken ] || { echo "error: the build is broken"; exit 1; }
[ ! -e salt ] || [ ! -e sugar ] || { echo "error: salt and sugar do not mix"; exit 1; }`

// startShop starts a server with the repository "shop", and three profiles that run scripts in it: "coder" gives
// a verdict and lands after a review, "robot" completes by exiting and lands unreviewed, and "drafter" does not land.
func startShop(t *testing.T) *server {
	t.Helper()
	s := startServer(t, fastConfig)
	workspace := s.createRepository("shop")
	configuration := fastConfig
	for name, keys := range map[string]object{
		"coder":   {"land": "merge", "env": object{"SHOP_TOKEN": "tok-0123456789abcdef"}},
		"robot":   {"land": "merge", "review": "asked", "completion": "exit"},
		"drafter": {"completion": "exit"},
	} {
		keys["command"] = []string{"{body_file}"}
		keys["check"] = []string{"sh", "-ec", shopCheck}
		keys["workspace"] = workspace
		configuration += "  " + name + ": " + toJSON(keys) + "\n"
	}
	s.writeConfig(configuration)
	s.andon("reload")
	return s
}

// createReview has the profile "coder" run a script, and returns the card once it is in review.
func (s *server) createReview(script string, flags ...string) string {
	s.t.Helper()
	id := s.createCard("coder", script+"\nandon worker complete --summary 'Did it'", flags...)
	s.waitForCard(id, task.Review, task.Completed)
	return id
}

func (s *server) commitInShop(script string) {
	s.t.Helper()
	s.runShell("cd shop; " + script + "; git add -A; git commit -qm 'By hand'")
}

// landedCards lists the cards that have landed in main, in order.
func (s *server) landedCards() string {
	s.t.Helper()
	log := s.git("shop", "log", "--first-parent", "--reverse", "--format=%(trailers:key=Andon-Card,valueonly)", "main")
	return strings.Join(strings.Fields(log), " ")
}

func (s *server) wantLanded(ids ...string) {
	s.t.Helper()
	if got, want := s.landedCards(), strings.Join(ids, " "); got != want {
		s.t.Fatalf("main has the cards %q, want %q", got, want)
	}
}

func (s *server) waitForBaseRow(parts ...string) wire.Item {
	s.t.Helper()
	var rows []wire.Item
	eventually(s.t, "the base needs attention", func() bool {
		rows = andonJSON[[]wire.Item](s, "attention")
		return len(rows) > 0 && rows[0].Type == "base"
	})
	wantContains(s.t, toJSON(rows[0]), parts...)
	return rows[0]
}

func TestAnApprovedCardLandsAsOneMergeCommit(t *testing.T) {
	s := startShop(t)
	s.writeFile("shop/prices.txt", "half typed\n")
	id := s.createReview("echo scones > menu.txt")
	s.wantLanded()
	s.andon("approve", id)
	card := s.waitForCard(id, task.Done, task.Completed, task.Landed).Task
	s.wantLanded(id)
	tip := s.git("shop", "rev-parse", "main")
	if *card.LandedCommit != tip || *card.Base != "main" || card.Stage != task.StageLand {
		t.Errorf("got %s", toJSON(card))
	}
	wantContains(t, s.git("shop", "log", "-1", "--format=%B", "main"), "A card\n\nDid it\n\nAndon-Card: "+id)
	if s.readFile("shop/menu.txt") != "scones\n" || s.git("shop", "status", "--porcelain") != "M prices.txt" {
		t.Errorf("the checkout is wrong: %s", s.git("shop", "status"))
	}
	if checks := s.readFile("checks"); checks != "\n" {
		t.Errorf("one tree was checked %d times", len(checks))
	}
	s.wantRefused("only a card in review", "approve", id)
	s.andon("land", id)
	s.waitForCard(id, task.Done, task.Completed, task.Landed)
}

func TestACardWithNoChangesIsDoneWithNoCommit(t *testing.T) {
	s := startShop(t)
	card := s.waitForCard(s.createCard("robot", "true"), task.Done, task.Completed, task.Landed).Task
	if s.wantLanded(); card.LandedCommit != nil {
		t.Errorf("it has the commit %s", *card.LandedCommit)
	}
}

func TestLandingADoneCardLandsItsUnlandedParentsFirst(t *testing.T) {
	s := startShop(t)
	parent := s.createCard("drafter", "touch menu.txt draft.txt")
	child := s.createCard("drafter", "rm draft.txt; echo scones > menu.txt", "--parent", parent)
	s.waitForCard(child, task.Done, task.Completed)
	s.andon("land", child)
	s.waitForCard(child, task.Done, task.Completed, task.Landed)
	s.wantLanded(parent, child)
	if got := s.git("shop", "ls-tree", "--name-only", "main"); got != "menu.txt\nprices.txt" {
		t.Errorf("main has %q", got)
	}
}

func TestAnotherCardsWorkNeverLandsUnseen(t *testing.T) {
	s := startShop(t)
	parent := s.createCard("drafter", "touch theirs; [ $ANDON_ATTEMPT = 1 ] || andon worker block --reason Wait")
	child := s.createReview("touch mine", "--parent", parent)
	wantNotContains(t, s.andon("diff", child), "theirs")

	s.andon("reopen", parent)
	s.andon("approve", child)
	waiting := s.waitForCard(child, task.Todo, task.Completed).Task.Waiting
	wantContains(t, waiting.Detail, parent, "land")

	// A landing that is stopped before it has looked at the branch must not make the next one forget the parent.
	lock := must(rundir.HoldWaitLock(s.path("shop/.git/andon-landing.flock")))(t)
	s.andon("unlink", parent, child)
	eventually(t, "it is landing", func() bool { return s.showCard(child).Task.Status == task.Running })
	s.andon("reclaim", child)
	eventually(t, "it is landing again", func() bool { return len(s.showCard(child).Runs) == 3 })
	noError(t, lock.Close())
	s.waitForCard(child, task.Review, task.Completed, task.Reclaimed, task.ReviewRequested)
	s.wantLanded()
	wantContains(t, s.andon("diff", child), "theirs", "mine")
	s.andon("approve", child)
	s.waitForCard(child, task.Done, task.Completed, task.Reclaimed, task.ReviewRequested, task.Landed)
	s.wantLanded(child)
}

func TestWorkThatIsEditedAfterItsReviewIsReviewedAgain(t *testing.T) {
	s := startShop(t)
	id := s.createReview("echo scones > menu.txt")
	worktree := *s.showCard(id).Runs[0].Worktree
	s.writeFile(strings.TrimPrefix(worktree, s.dir)+"/menu.txt", "muffins\n")
	s.andon("approve", id)
	s.waitForCard(id, task.Review, task.Completed, task.ReviewRequested)
	s.wantLanded()
	wantContains(t, s.andon("diff", id), "+muffins")
}

func TestAConflictGoesBackToTheWorkerWhoMustRemoveItsMarkers(t *testing.T) {
	s := startShop(t)
	id := s.createReview(`
		if grep -q '^<<<<<<<' prices.txt; then
			cp "$ANDON_CONTEXT_FILE" ~/context
			! andon worker complete --summary 'Too soon' 2> ~/refusal
			printf 'tea 9\ncake 4\n' > prices.txt
		else
			sed -i 's/tea 3/tea 5/' prices.txt
		fi`)
	s.commitInShop("sed -i 's/tea 3/tea 4/' prices.txt")
	s.andon("approve", id)
	card := s.waitForCard(id, task.Review, task.Completed, task.Conflicted, task.Completed).Task
	wantContains(t, s.readFile("context"), "prices.txt")
	wantContains(t, s.readFile("refusal"), "conflict markers remain in prices.txt")
	if card.ConsecutiveFailures != 0 || card.ApprovedCommit != nil {
		t.Errorf("got %s", toJSON(card))
	}
	s.andon("approve", id)
	s.waitForCard(id, task.Done, task.Completed, task.Conflicted, task.Completed, task.Landed)
	wantContains(t, s.readFile("shop/prices.txt"), "tea 9")
}

func TestAPersonResolvesAConflictThatNoWorkerCan(t *testing.T) {
	s := startShop(t)
	s.commitInShop(`printf 'old\0' > logo.png`)
	id := s.createCard("robot", "echo > ~/started; "+shellWaitFor("go")+
		`printf 'card\0' > logo.png; sed -i 's/tea 3/tea 5/' prices.txt`)
	s.waitForLine("started")
	s.commitInShop(`printf 'base\0' > logo.png; sed -i 's/tea 3/tea 4/' prices.txt`)
	s.touch("go")
	card := s.waitForCard(id, task.Blocked, task.Completed, task.Conflicted).Task
	wantContains(t, *card.BlockReason, "logo.png", "prices.txt")
	s.wantRefused("needs a choice too", "resolve", id, "--keep-base", "logo.png")
	s.andon("resolve", id, "--keep-base", "logo.png", "--keep-card", "prices.txt")
	s.waitForCard(id, task.Done, task.Completed, task.Conflicted, task.Landed)
	if got := s.readFile("shop/logo.png") + s.readFile("shop/prices.txt"); got != "base\x00tea 5\ncake 4\n" {
		t.Errorf("got %q", got)
	}
}

func TestAPersonResolvesAConflictThatItsWorkerHasFailedAt(t *testing.T) {
	s := startShop(t)
	id := s.createReview(`[ $ANDON_ATTEMPT != 1 ] || sed -i 's/tea 3/tea 5/' prices.txt`, "--max-retries", "1")
	s.commitInShop("sed -i 's/tea 3/tea 4/' prices.txt")
	s.andon("approve", id)
	s.waitForCard(id, task.Blocked, task.Completed, task.Conflicted, task.Crashed)
	s.andon("resolve", id, "--keep-card", "prices.txt")
	s.waitForCard(id, task.Review, task.Completed, task.Conflicted, task.Crashed, task.Completed)
	wantContains(t, s.andon("diff", id), "-tea 4", "+tea 5")
}

func TestCardsThatPassAloneAndFailTogetherNeverBreakTheBase(t *testing.T) {
	s := startShop(t)
	salt := s.createReview("touch salt")
	sugar := s.createReview(`
		if grep -q 'do not [m]ix' "$ANDON_CONTEXT_FILE"; then mv sugar pepper; else touch sugar; fi`)
	s.andon("approve", salt)
	s.waitForCard(salt, task.Done, task.Completed, task.Landed)
	s.andon("approve", sugar)
	s.waitForCard(sugar, task.Review, task.Completed, task.CheckFailed, task.Completed)
	s.wantLanded(salt)
	wantContains(t, s.andon("diff", sugar), "pepper")
}

func TestABrokenBaseSendsNoCardBackAndACardCanFixIt(t *testing.T) {
	s := startShop(t)
	first, second := s.createReview("touch first"), s.createReview("touch second")
	s.commitInShop("touch broken")
	s.andon("approve", first)
	s.andon("approve", second)
	eventually(t, "the second has tried to land", func() bool { return len(s.showCard(second).Runs) == 2 })
	s.waitForCard(second, task.Ready, task.Completed, task.Deferred)
	s.waitForBaseRow("the build is broken", "2 cards wait")

	fix := s.createCard("robot", "rm broken")
	s.waitForCard(second, task.Done, task.Completed, task.Deferred, task.Landed)
	s.wantLanded(fix, first, second)
	if rows := andonJSON[[]wire.Item](s, "attention"); len(rows) > 0 {
		t.Errorf("got %s", toJSON(rows))
	}
}

func TestAnEditInTheWayStopsTheQueueUntilItIsGone(t *testing.T) {
	s := startShop(t)
	first, second := s.createReview("echo jam 2 >> prices.txt"), s.createReview("touch second")
	s.writeFile("shop/prices.txt", "half typed\n")
	s.andon("approve", first)
	row := s.waitForBaseRow("prices.txt")
	s.andon("approve", second)
	s.waitForDispatch()
	if s.wantLanded(); s.readFile("shop/prices.txt") != "half typed\n" {
		t.Fatal("the edit was touched")
	}
	s.andon("bases", "retry", row.Key)
	eventually(t, "it is deferred again", func() bool { return len(s.showCard(first).Runs) == 3 })
	s.waitForBaseRow("prices.txt", "2 cards wait")

	s.git("shop", "stash")
	s.waitForCard(second, task.Done, task.Completed, task.Landed)
	s.wantLanded(first, second)
}

func TestALandingStartsAgainIfTheBaseMovesAndOutlivesItsServer(t *testing.T) {
	s := startShop(t)
	id := s.createReview("touch mine")
	s.commitInShop("touch earlier")
	s.touch("slow")
	s.andon("approve", id)
	s.waitForLine("checking")
	s.stopWith(syscall.SIGTERM)
	s.commitInShop("touch later")
	s.runShell("rm slow")
	eventually(t, "it has landed with no server", func() bool { return s.landedCards() == id })
	s.start()
	s.waitForCard(id, task.Done, task.Completed, task.Landed)
	if checks := s.readFile("checks"); len(checks) != 3 {
		t.Errorf("three trees were checked %d times", len(checks))
	}
}

func TestALandingThatIsStoppedLeavesTheBaseAlone(t *testing.T) {
	s := startShop(t)
	id := s.createReview("touch mine")
	s.commitInShop("touch earlier")
	s.touch("slow")
	s.andon("approve", id)
	s.waitForLine("checking")
	s.wantRefused("--no-land", "complete", id)
	s.andon("complete", id, "--no-land")
	s.waitForCard(id, task.Done, task.Completed, task.Reclaimed)
	s.wantLanded()
}

func TestACommitThatHoldsASecretNeverLands(t *testing.T) {
	s := startShop(t)
	id := s.createReview(`echo $SHOP_TOKEN > key; git add key; git commit -qm Key; git rm -q key; touch mine`)
	s.andon("approve", id)
	card := s.waitForCard(id, task.Blocked, task.Completed, task.RunBlocked).Task
	s.wantLanded()
	wantContains(t, *card.BlockReason, "key")
	wantNotContains(t, s.andon("show", id), "tok-0123456789abcdef")
}

func TestAChildWaitsForTheWorkOfAParentThatAPersonCompletes(t *testing.T) {
	s := startShop(t)
	s.replaceInConfig("kill_grace_seconds: 0.2", "kill_grace_seconds: 50")
	parent := s.createCard("drafter", "trap '"+shellWaitFor("go")+"touch late; exit' TERM; "+
		"echo > ~/started; while :; do sleep 0.05 || :; done")
	child := s.createCard("drafter", "test -e late", "--parent", parent)
	s.waitForLine("started")
	s.andon("complete", parent)
	s.waitForDispatch()
	s.touch("go")
	s.waitForCard(child, task.Done, task.Completed)
}
