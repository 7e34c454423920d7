package worktree_test

import (
	"context"
	"path/filepath"
	"testing"

	"andon/internal/task"
)

// newShop returns a repository, and an approved card that edits, deletes and adds files there.
func newShop(t *testing.T) (checkout, *testCard) {
	repo := newRepository(t)
	repo.sh(`mkdir docs; echo a > docs/a; echo o > old.txt; echo m > mine.txt; echo s > staged.txt
		git add .; git commit -qm Shop
		git switch -qc side; echo side > mine.txt; git commit -qam Side
		git switch -q main; echo main > mine.txt; git commit -qam Main`)
	return repo, repo.approved("t_1", `echo card >> notes.txt; rm -r old.txt docs; echo file > docs
		mkdir src build; touch new.txt src/code build/kept kept.log; git add -f kept.log`)
}

func TestALandingKeepsTheChangesThatAreNotInItsWay(t *testing.T) {
	repo, card := newShop(t)
	repo.sh(`echo edit > mine.txt; echo staged > staged.txt; git add staged.txt; echo more >> staged.txt
		mkdir src build; touch src/untracked build/output debug.log; echo build/ > .git/info/exclude; touch notes.txt
		git config merge.autoStash true; git config merge.ff false; git config merge.verifySignatures true
		git config pull.twohead ours; git config branch.main.mergeOptions '--squash -s ours'`)
	for _, hook := range []string{"post-merge", "reference-transaction", "post-index-change"} {
		repo.hook(hook, "touch ~/hook-ran")
	}
	result := card.land(task.Landed)
	repo.sh("test ! -e ~/hook-ran; test -e build/output -a -e debug.log -a -f docs -a ! -e old.txt")
	wantEqual(t, "main", repo.head(), result.Commit)
	wantEqual(t, "the status", repo.git("status", "--short"), " M mine.txt\nMM staged.txt\n?? src/untracked")
	wantEqual(t, "the changes", repo.sh("cat mine.txt staged.txt; git show :staged.txt"), "edit\nstaged\nmore\nstaged")
}

func TestALandingWaitsForWhatIsInItsWayAndTouchesNothing(t *testing.T) {
	const mainLock = ".git/refs/heads/main.lock"
	const rebase = "git rebase -q side || true"
	tests := map[string]struct{ obstruct, clear, evidence string }{
		"an edit":             {"echo x >> notes.txt", "git stash -q", "changes to notes.txt are"},
		"a staged edit":       {"echo x >> notes.txt; git add .", "git reset -q --hard", "notes.txt"},
		"a deletion":          {"rm notes.txt", "git checkout notes.txt", "changes to notes.txt are"},
		"an edit to a victim": {"echo x >> old.txt", "git checkout old.txt", "changes to old.txt are"},
		"an untracked file":   {"echo x > new.txt", "rm new.txt", "changes to new.txt are"},
		"an ignored file":     {"echo x > kept.log", "rm kept.log", "changes to kept.log are"},
		"a file for a folder": {"echo x > src", "rm src", "changes to src are"},
		"a folder for a file": {"echo x > docs/b.log", "rm docs/b.log", "changes to docs/b.log are"},
		"an ignored folder": {
			"echo build/ > .git/info/exclude; mkdir build; echo x > build/kept; touch build/other", "rm build/kept",
			"changes to build/kept are",
		},
		"a hidden edit": {
			"git update-index --assume-unchanged notes.txt; echo x >> notes.txt",
			"git update-index --no-assume-unchanged notes.txt; git checkout notes.txt; git switch -qc other",
			"notes.txt",
		},
		"a stash's conflict": {
			"git cherry-pick side || git cherry-pick --quit", "git reset -q --hard", "changes to mine.txt are",
		},
		"a merge":             {"git merge side || true", "git merge --abort", "in the middle of a merge"},
		"a cherry-pick":       {"git cherry-pick side || true", "git cherry-pick --abort", "of a cherry-pick"},
		"a rebase":            {rebase, "git rebase --abort", "in the middle of a rebase on main"},
		"an old-style rebase": {"git rebase --apply side || true", "git rebase --abort", "of a rebase"},
		"a rebase of a stack": {
			"git switch -qc top; git commit -q --allow-empty -m Top; git rebase --update-refs side || true",
			"git rebase --abort", "of a rebase",
		},
		"a bisection":    {"git bisect start main main~2", "git bisect reset", "of a bisection"},
		"an index lock":  {"touch .git/index.lock", "rm .git/index.lock", "index.lock: let that git finish"},
		"a lock on main": {"git rev-parse side > " + mainLock, "rm " + mainLock, mainLock},
		"a second copy":  {"git worktree add -qf ~/copy main", "git worktree remove ~/copy", "in both"},
		"a linked rebase": {
			"git switch -q --detach; git worktree add -q ~/w main; cd ~/w; " + rebase, "cd ~/w; git rebase --abort",
			"/w is in the middle of a rebase",
		},
		"a card's worktree": {
			"git switch -q --detach; git worktree add -q ~/worktrees/t_9 main", "git -C ~/worktrees/t_9 switch -q side",
			"a card's worktree",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, card := newShop(t)
			repo.sh(test.obstruct)
			before := repo.snapshot()
			trouble := card.landNothing(task.Deferred).Trouble
			wantEqual(t, "the kind", trouble.Kind, task.CheckoutInTheWay)
			wantText(t, trouble.Evidence, test.evidence)
			wantEqual(t, "the checkout", repo.snapshot(), before)

			repo.sh("touch unrelated; echo x >> staged.txt")
			wantEqual(t, "the state after other edits", repo.stateOf(trouble), trouble.State)
			repo.sh("echo s > staged.txt; " + test.clear)
			if repo.stateOf(trouble) == trouble.State {
				t.Error("the state has not changed")
			}
			wantEqual(t, "the commit", card.land(task.Landed).Commit, repo.git("rev-parse", "main"))
		})
	}
}

func TestTheStateOfATroubleIgnoresFurtherTypingAndTakesNoLock(t *testing.T) {
	repo, card := newShop(t)
	repo.write("notes.txt", "mine\n")
	trouble := card.landNothing(task.Deferred).Trouble
	wantEqual(t, "the files", trouble.Files, []string{"notes.txt"})
	repo.sh(`echo MINE > notes.txt; touch mine.txt .git/index.lock
		git config filter.planted.clean 'touch ~/filter-ran; cat'; echo '* filter=planted' > .git/info/attributes`)
	index := repo.sh("cksum .git/index")
	wantEqual(t, "the state", repo.stateOf(trouble), trouble.State)
	wantEqual(t, "the index", repo.sh("test ! -e ~/filter-ran; cksum .git/index"), index)
	repo.git("update-ref", "refs/heads/main", "main~")
	if repo.stateOf(trouble) == trouble.State {
		t.Error("the state has not changed with the base")
	}
}

func TestTheBaseMovesWithItsFilesWhereverItIsCheckedOut(t *testing.T) {
	t.Run("nowhere", func(t *testing.T) {
		repo, card := newShop(t)
		repo.sh("git switch -q side; echo x >> notes.txt; git worktree add -q ~/gone main; rm -r ~/gone")
		before := repo.snapshot()
		wantEqual(t, "the commit", card.land(task.Landed).Commit, repo.git("rev-parse", "main"))
		wantEqual(t, "the checkout", repo.snapshot(), before)
	})
	t.Run("in a sparse linked worktree", func(t *testing.T) {
		repo, card := newShop(t)
		repo.sh(`git switch -q side; git worktree add -q ~/w main
			cd ~/w; git sparse-checkout set src; echo x > mine.txt`)
		card.land(task.Landed)
		wantEqual(t, "the status", repo.sh("cd ~/w; test -e src/code -a ! -e build; git status --short"), " M mine.txt")
	})
	t.Run("in a submodule", func(t *testing.T) {
		outer := newRepository(t)
		outer.git("-c", "protocol.file.allow=always", "submodule", "add", newRepository(t).Path, "inner")
		inner := outer
		inner.Path = filepath.Join(outer.Path, "inner")
		inner.approved("t_1", "touch cart").land(task.Landed)
		wantEqual(t, "the status", inner.sh("test -e cart; git status --short"), "")
	})
	t.Run("apart from its git folder", func(t *testing.T) {
		repo := newRepository(t)
		repo.sh("git init -q --separate-git-dir ~/store")
		repo.approved("t_1", "touch cart").land(task.Landed)
		wantEqual(t, "the status", repo.sh("test -e cart; git status --short"), "")
	})
	t.Run("in a bare repository", func(t *testing.T) {
		bare := newFolder(t)
		bare.git("clone", "--bare", newRepository(t).Path, ".")
		wantEqual(t, "the commit", bare.approved("t_1", "touch cart").land(task.Landed).Commit, bare.head())
		bare.sh("test ! -e cart -a ! -e index")
	})
}

func TestALandingFollowsWhatAPersonDoesInTheSameInstant(t *testing.T) {
	const merge = `"merge --ff-only"*`
	t.Run("switching away", func(t *testing.T) {
		repo, card := newShop(t)
		old := repo.head()
		card.beforeGit(merge, "git switch -qc topic; echo x > staged.txt; git add staged.txt")
		wantEqual(t, "the commit", card.land(task.Landed).Commit, repo.git("rev-parse", "main"))
		wantEqual(t, "the person's branch", repo.head(), old)
		wantEqual(t, "the status", repo.git("status", "--short"), "M  staged.txt")
	})
	t.Run("switching to the base", func(t *testing.T) {
		repo, card := newShop(t)
		repo.git("switch", "side")
		card.beforeGit(`"update-ref -m andon: land"*`, "git switch -q main")
		wantEqual(t, "the commit", card.land(task.Landed).Commit, repo.head())
		wantEqual(t, "the status", repo.git("status", "--short"), "")
	})
	t.Run("committing", func(t *testing.T) {
		repo, card := newShop(t)
		card.beforeGit(merge, "git commit -q --allow-empty -m Mine")
		card.land(task.Landed)
		wantEqual(t, "the first parent", repo.git("log", "-1", "--format=%s", "main^"), "Mine")
	})
	t.Run("rewinding", func(t *testing.T) {
		repo, card := newShop(t)
		repo.commit("regretted", "")
		card.beforeGit(merge, "git reset -q --hard HEAD~")
		card.land(task.ReviewRequested)
		wantEqual(t, "main", repo.sh("git log -1 --format=%s; git status --short"), "Main")
	})
	t.Run("editing", func(t *testing.T) {
		repo, card := newShop(t)
		card.beforeGit(merge, "echo mine > kept.log")
		card.landNothing(task.Deferred)
		wantEqual(t, "the file", repo.sh("cat kept.log"), "mine")
	})
}

func TestAStopWhileTheBaseMovesStillReportsTheLanding(t *testing.T) {
	repo, card := newShop(t)
	repo.sh("mkfifo ~/moving ~/stopped")
	card.beforeGit(`"merge --ff-only"*`, "echo > ~/moving; cat ~/stopped")
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		_, _ = runScript(repo.Path, repo.Env, "cat ~/moving")
		stop()
		_, _ = runScript(repo.Path, repo.Env, "echo > ~/stopped")
	}()
	result, err := card.job.Land(ctx)
	check(t, err)
	wantEqual(t, "the commit", result.Commit, repo.head())
	wantEqual(t, "the status", repo.git("status", "--short"), "")
}

func TestALandingRecoversFromLosingPowerBeforeItsRefWasWritten(t *testing.T) {
	repo, card := newShop(t)
	lost := card.land(task.Landed).Commit
	repo.sh("git reset -q --soft HEAD^; echo " + lost + " > .git/refs/heads/main.lock; touch .git/HEAD.lock")
	wantEqual(t, "the commit", card.land(task.Landed).Commit, repo.head())
	wantEqual(t, "the status", repo.git("status", "--short"), "")
}
