package worktree_test

import (
	"os"
	"strings"
	"testing"

	"andon/dispatcher/worktree"
	"andon/internal/secret"
	"andon/internal/task"
)

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestFinishCommitsWhatTheRunLeft(t *testing.T) {
	repo := newRepository(t)
	base := repo.commit("old.txt", "old\n")
	repo.write("notes.txt", "the owner's edit\n")
	card := repo.newCard("t_1")

	finished := card.run(`echo four >> notes.txt; rm old.txt; mkdir old.txt; echo new > 'old.txt/a "b'
		touch build.log`)

	card.wantOwnWork("M notes.txt", "D old.txt", `A "old.txt/a \"b"`)
	card.wantAtRest()
	wantEqual(t, "the result", finished, worktree.Finished{Changes: &task.WorktreeChanges{
		Worktree: card.Path, Base: base, Commit: card.head(), Location: card.job.Location,
		Branch: "andon/t_1", BaseBranch: "main",
	}})
	wantEqual(t, "the commit", card.git("log", "-1", "--format=%an: %B%(trailers)"),
		"Owner: Do t_1\n\nThis is what attempt 1 of the card t_1 left in its worktree.")
	wantEqual(t, "the owner's status", repo.git("status", "--short"), " M notes.txt")
	wantEqual(t, "the second run's commit", card.run("true").Changes.Commit, finished.Changes.Commit)
}

func TestACommitNeedsNoIdentityAndNoSigningKey(t *testing.T) {
	repo := newRepository(t)
	repo.sh("git config --remove-section user; git config commit.gpgSign true; git config user.useConfigOnly true")
	card := repo.newCard("t_1")
	card.run("touch a")
	wantEqual(t, "the author", card.git("log", "-1", "--format=%an %ae"), "Andon andon@localhost")

	card.job.Env = append(card.job.Env, "GIT_AUTHOR_NAME=Bot", "GIT_DIR=/nowhere")
	card.run("touch b")
	wantEqual(t, "the author", card.git("log", "-1", "--format=%an"), "Bot")
}

func TestWorkReachesTheBranchWhateverTheWorkerDidToGit(t *testing.T) {
	const admin = `"$(git rev-parse --git-dir)"`
	for name, script := range map[string]string{
		"its own commit":    "touch a; git add .; git commit -m a; touch b",
		"a new branch":      "git switch -c mine; touch a; git add .; git commit -m a; touch b",
		"a renamed branch":  "git branch -m mine; touch a; git add .; git commit -m a; touch b",
		"a deleted branch":  "git switch -c mine; git branch -D andon/t_1; touch a b",
		"a detached HEAD":   "git switch --detach; touch a; git add .; git commit -m a; touch b",
		"a branch off main": "touch a; git add .; git commit -m a; git switch -c mine main; touch b",
		"an older commit":   "touch a b; git add .; git commit -m a; git switch --detach main",
		"an orphan branch":  "git checkout --orphan mine; touch a b",
		"stale locks": "touch a b; cd " + admin + "; touch index.lock HEAD.lock\n" +
			"touch ../../refs/heads/andon/t_1.lock",
		"no index":            "touch a b; rm " + admin + "/index",
		"a damaged index":     "touch a b; echo rubbish > " + admin + "/index",
		"a damaged HEAD":      "touch a b; echo rubbish > " + admin + "/HEAD",
		"no .git":             "touch a b; rm .git",
		"a pruned worktree":   "touch a b; rm -r " + admin,
		"an intent to add":    "touch a b; git add -N a",
		"a sparse checkout":   "git sparse-checkout set --no-cone /a /b; test ! -e notes.txt; touch a b",
		"a hidden edit":       "touch a b; git add .; echo x > a; git update-index --assume-unchanged a; : > a",
		"a split index":       "git update-index --split-index; touch a b",
		"a branch that links": "git symbolic-ref refs/heads/andon/t_1 refs/heads/main; touch a b",
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			base := repo.head()
			card := repo.newCard("t_1")
			wantEqual(t, "the warning", card.run(script).Warning, "")
			card.wantOwnWork("A a", "A b")
			card.wantAtRest()
			wantEqual(t, "the files", card.sh("ls"), "a\nb\nnotes.txt")
			wantEqual(t, "main", repo.head(), base)
		})
	}
}

func TestWhatAWorkerStagedOnPurposeIsKept(t *testing.T) {
	card := newRepository(t).newCard("t_1")
	card.run("touch kept.log; git add -f kept.log; git rm -q --cached notes.txt; echo notes.txt >> .gitignore")
	card.wantOwnWork("M .gitignore", "A kept.log", "D notes.txt")
}

func TestAHalfRebaseLosesNoCommitAndNoEdit(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").prepare()
	card.commit("notes.txt", "the card's\n")
	card.commit("later.txt", "later\n")
	repo.commit("notes.txt", "main's\n")
	card.sh("! git rebase main; echo half resolved > notes.txt; touch new.txt")

	finished := card.finish()

	card.wantOwnWork("A later.txt", "A new.txt", "M notes.txt")
	card.wantAtRest()
	wantEqual(t, "the notes", card.sh("cat notes.txt"), "the card's")
	rescued := repo.git("for-each-ref", "--format=%(refname:short)", "refs/heads/andon-rescued")
	wantEqual(t, "the rescued notes", repo.git("show", rescued+":notes.txt"), "half resolved")
	wantText(t, finished.Warning, "on the branch "+rescued)
}

func TestABranchThatCannotBeMergedIsRescued(t *testing.T) {
	for name, script := range map[string]string{
		"a conflict with no markers": "git switch -c mine main; git rm notes.txt; touch b",
		"another history":            "git checkout --orphan mine; git commit -m again; touch b",
	} {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			card := repo.newCard("t_1")
			card.run("echo mine > notes.txt")
			finished := card.run(script)

			card.wantOwnWork("M notes.txt")
			card.wantAtRest()
			rescued := repo.git("for-each-ref", "--format=%(refname:short)", "refs/heads/andon-rescued")
			repo.git("show", rescued+":b")
			wantText(t, finished.Warning, rescued)
			wantEqual(t, "uncommitted", finished.Changes.Uncommitted, true)
		})
	}
}

func TestAHalfMergeIsCommittedAsAMergeAndItsMarkersAreReported(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").prepare()
	card.commit("notes.txt", "the card's\n")
	repo.commit("other.txt", "other\n")
	repo.commit("notes.txt", "main's\n")
	card.sh("! git merge main")

	wantEqual(t, "the markers", card.finish().Markers, []string{"notes.txt"})
	card.wantOwnWork("M notes.txt")
	card.wantAtRest()

	card.conflict()
	card.job.Conflicts[0].Keep = task.BaseSide
	wantEqual(t, "the notes", card.prepare().sh("cat notes.txt"), "main's")
}

func TestADeletedWorktreeComesBackWithItsCommits(t *testing.T) {
	card := newRepository(t).newCard("t_1").withSetup("touch ready.log")
	card.prepare().sh("git switch --detach; touch a; git add a; git commit -m a")
	check(t, os.RemoveAll(card.Path))
	card.finish()
	card.wantOwnWork("A a")

	card.run("test -e a; test -e ready.log; touch b")
	card.wantOwnWork("A a", "A b")
}

func TestSecretsAreNeverCommitted(t *testing.T) {
	const token = "token-of-the-first-run"
	repo := newRepository(t)
	repo.commit("compose.yml", "password: development-only\n")
	card := repo.newCard("t_1")
	card.job.Secrets = secret.NewSet(token, "development-only")

	finished := card.run("T=" + token + `
		echo $T > .env; echo $T >> notes.txt; touch $T.txt; ln -s $T link; echo $T > staged; git add staged
		(head -c 1048570 /dev/zero; echo $T) > long
		echo 'port: 1' >> compose.yml; touch fine`)

	card.wantOwnWork("M compose.yml", "A fine")
	wantEqual(t, "uncommitted", finished.Changes.Uncommitted, true)
	wantText(t, finished.Warning,
		`".env" (holds a secret)`, `"notes.txt"`, `"[masked].txt"`, `"link"`, `"staged"`, `"long"`)

	// The base changes the withheld file, and the next run has another token.
	repo.commit("notes.txt", "zero\none\ntwo\nthree\n")
	card.job.Secrets = secret.NewSet("token-of-the-second-run")
	finished = card.run("mv .env moved.env")
	card.wantOwnWork("M compose.yml", "A fine")
	wantText(t, finished.Warning, `"moved.env"`, `"[masked].txt"`)
	wantEqual(t, "the notes", card.sh("cat notes.txt"), "zero\none\ntwo\nthree\n"+token)

	finished = card.run("rm moved.env link staged long token-*; sed -i.log 's/^token.*/four/' notes.txt")
	card.wantOwnWork("M compose.yml", "A fine", "M notes.txt")
	wantEqual(t, "the warning", finished.Warning, "")
}

func TestAWithheldFileSurvivesMerges(t *testing.T) {
	const token = "token-of-the-first-run"
	repo := newRepository(t)
	card := repo.newCard("t_1")
	card.job.Secrets = secret.NewSet(token)
	card.run("echo " + token + " | tee notes.txt config")

	repo.commit("other.txt", "other\n")
	wantEqual(t, "the notes", card.prepare().sh("cat notes.txt"), token)

	repo.commit("config", "main's\n")
	repo.commit("notes.txt", "main's\n")
	finished := card.run("true")
	card.wantOwnWork()
	wantEqual(t, "the files", card.sh("cat config notes.txt *.uncommitted"), "main's\nmain's\n"+token+"\n"+token)
	wantText(t, finished.Warning, "config.uncommitted", "notes.txt.uncommitted")
}

func TestWhatACommitCannotHoldIsNamedAndStays(t *testing.T) {
	card := newRepository(t).newCard("t_1")
	finished := card.run(`
		git init -q empty
		git init -q staged; git -C staged -c user.name=a -c user.email=a@b commit -q --allow-empty -m a; git add staged
		mkdir -p app/node_modules/a app/node_modules/b; touch app/main.js
		(cd app/node_modules; seq 2600 | sed 's,^,a/,p; s,^a,b,' | xargs touch)
		dd if=/dev/null of=dump bs=1048576 seek=101`)

	card.wantOwnWork("A app/main.js")
	wantText(t, finished.Warning, `"empty/" (a git repository of its own)`, `"staged/" (a git repository`,
		`"app/node_modules/" (more than 5,000 new files`, `"dump" (larger than 100 MiB)`)
	card.sh("test -e dump -a -e app/node_modules/a/1 -a -e staged/.git")
}

func TestARepositoryInPlaceOfTheGitFileIsKept(t *testing.T) {
	card := newRepository(t).newCard("t_1")
	finished := card.run("rm .git; git init -q; touch a")
	card.wantOwnWork("A a")
	wantText(t, finished.Warning, "replaced-git-")
}
