package worktree_test

import (
	"fmt"
	"testing"

	"andon/internal/secret"
)

func TestAFileThatGitWouldOnlyConvertIsNotTheCardsWork(t *testing.T) {
	repo := newRepository(t)
	repo.sh(`printf 'old\r\n' | tee untouched.txt edited.txt; echo quiet > a.loud; git add .; git commit -m old
		printf '*.txt text\n*.loud filter=loud\n' > .gitattributes; git add .gitattributes; git commit -m attributes
		git config filter.loud.clean 'tr a-z A-Z'`)
	card := repo.newCard("t_1").withSetup("touch *")

	card.run("touch *; echo new > edited.txt")
	card.wantOwnWork("M edited.txt")
	wantEqual(t, "what was undone", repo.git("for-each-ref", "refs/andon"), "")
	check(t, card.job.CheckDisposable(t.Context(), card.Path))

	repo.sh(`git add --renormalize a.loud; git commit -m converted`)
	wantEqual(t, "the converted file", card.prepare().sh("cat a.loud"), "QUIET")
}

func TestAMovedFileIsNeverWithheld(t *testing.T) {
	repo := newRepository(t)
	repo.sh(`mkdir src; (cd src; seq 5001 | xargs touch); echo development-only | tee a.yml b.yml
		git add .; git commit -qm files`)
	card := repo.newCard("t_1")
	card.job.Secrets = secret.NewSet("development-only")

	finished := card.run("mv src lib; mv a.yml c.yml; mv b.yml development-only.yml")
	wantEqual(t, "the files", repo.git("ls-tree", "--name-only", "andon/t_1"), ".gitignore\nc.yml\nlib\nnotes.txt")
	wantEqual(t, "the warning", finished.Warning,
		`not committed, and still in the worktree: "[masked].yml" (holds a secret)`)
}

func TestAFileWhoseNameGitRefusesIsNamed(t *testing.T) {
	card := newRepository(t).newCard("t_1")
	finished := card.run("mkdir GIT~1; touch GIT~1/HEAD .git. .github; ln -s notes.txt .gitmodules")
	card.wantOwnWork("A .github")
	wantText(t, finished.Warning, `"GIT~1/HEAD" (a name that git refuses)`, `".git."`, `".gitmodules"`)
}

func TestWorkAmongManyByproductsIsNamedAndKept(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").withSetup("mkdir generated; cd generated; seq 200 | xargs touch -t 200001010000")
	wantEqual(t, "the warning", card.run("true").Warning, "")

	const warning = `not committed, and still in the worktree: "generated/mine" ` +
		"(in a folder that the setup or the check created); " +
		"staged, but written by the setup or the check, and so kept only if the worker commits them itself: " +
		`"generated/"`
	wantEqual(t, "the warning", card.run("touch generated/mine; git add .").Warning, warning)
	repo.commit("later", "")
	wantEqual(t, "the warning after a merge", card.run("true").Warning, warning)
	card.wantOwnWork()
	wantError(t, card.job.CheckDisposable(t.Context(), card.Path), "uncommitted changes")
}

func TestAFileThatWasSetAsideJustBeforeAKillIsStillNamed(t *testing.T) {
	const token = "token-of-the-first-run"
	repo := newRepository(t)
	card := repo.newCard("t_1")
	card.job.Secrets = secret.NewSet(token)
	before := card.run("echo " + token + " > config").Changes.Commit
	after := repo.commit("config", "main's\n")
	card.sh(fmt.Sprintf(`sed -i.old 's/"working"/"moving"/; s/"tip": .*/"tip": "%s", "from": "%s",/' "$PWD.json"
		mv config config.uncommitted`, after, before))

	wantText(t, card.finish().Warning, `"config.uncommitted" (holds a secret)`)
}

func TestACommitMadeInAnotherCheckoutOfTheBranchIsNotReverted(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1")
	card.run("touch a")
	repo.git("switch", "--ignore-other-worktrees", card.job.Branch)
	repo.commit("by-hand", "")
	repo.git("switch", "main")
	card.write("b", "")

	card.run("test -e by-hand")
	card.wantOwnWork("A a", "A b", "A by-hand")
	card.wantAtRest()

	// The files and the index look the same when a worker takes back a commit of its own.
	card.run("touch mistake; git add .; git commit -m mistake; git rm mistake")
	card.wantOwnWork("A a", "A b", "A by-hand")
}
