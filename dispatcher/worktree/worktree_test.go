package worktree_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"andon/dispatcher/worktree"
	"andon/internal/task"
)

func TestOpenCreatesABranchFromHEADAndLeavesTheRepositoryAlone(t *testing.T) {
	repo := newRepository(t)
	repo.write("draft.txt", "not committed\n")
	tree := repo.open("card")

	head, err := tree.Head(t.Context())
	check(t, err)
	wantEqual(t, "the worktree's commit", head, repo.head())
	wantEqual(t, "the worktree's branch", tree.git("branch", "--show-current"), "card")
	wantEqual(t, "the worktree's files", tree.git("ls-files", "--cached", "--others"), ".gitignore\nnotes.txt")
	wantEqual(t, "the repository's status", repo.git("status", "--short", "--branch"), "## main\n?? draft.txt")
}

func TestOpenReusesAWorktreeWithItsUncommittedWork(t *testing.T) {
	repo := newRepository(t)
	tree := repo.open("card")
	commit := tree.commit("done.txt", "done\n")
	tree.write("draft.txt", "half done\n")

	check(t, tree.Open(t.Context(), repo.Path, "card", nil))
	wantEqual(t, "the commit", tree.head(), commit)
	wantEqual(t, "the status", tree.git("status", "--short"), "?? draft.txt")
}

func TestOpenRecreatesADeletedWorktreeOnItsBranch(t *testing.T) {
	repo := newRepository(t)
	tree := repo.open("card")
	commit := tree.commit("done.txt", "done\n")
	check(t, os.RemoveAll(tree.Path))

	check(t, tree.Open(t.Context(), repo.Path, "card", nil))
	wantEqual(t, "the commit", tree.head(), commit)
}

func TestOpenBranchesFromTheOnlyParentInTheSameRepository(t *testing.T) {
	repo := newRepository(t)
	firstCommit := repo.open("first").commit("first.txt", "1\n")
	repo.open("second").commit("second.txt", "2\n")
	first := repo.parentOn("first")
	second := repo.parentOn("second")
	elsewhere := newRepository(t).parentOn("second")
	plainFolder := repo.parentOn("second")
	plainFolder.Workspace.Kind = task.Scratch

	for branch, c := range map[string]struct {
		parents []task.Parent
		want    string
	}{
		"one-parent":        {[]task.Parent{first}, firstCommit},
		"two-parents":       {[]task.Parent{first, second}, repo.head()},
		"unrelated-parents": {[]task.Parent{elsewhere, plainFolder, first}, firstCommit},
		"deleted-branch":    {[]task.Parent{repo.parentOn("deleted")}, repo.head()},
	} {
		wantEqual(t, "the start of "+branch, repo.open(branch, c.parents...).head(), c.want)
	}
}

func TestOpenExplainsWhyItFails(t *testing.T) {
	open := func(repo checkout, branch string) error {
		return repo.unopened().Open(t.Context(), repo.Path, branch, nil)
	}
	folder := newFolder(t)
	wantError(t, open(folder, "card"), folder.Path+" is not a git repository: name one", "fatal: not a git repository")

	folder.git("init")
	wantError(t, open(folder, "card"), folder.Path+" has no commit to start from")

	repo := newRepository(t)
	wantError(t, open(repo, "main"), "needs another --branch", "fatal: 'main' is already")
}

func TestDirtyAndDisposable(t *testing.T) {
	const uncommitted = "it has uncommitted changes"
	for name, c := range map[string]struct {
		change  func(checkout)
		dirty   bool
		refusal string
	}{
		"untouched":         {func(checkout) {}, false, ""},
		"a commit":          {func(c checkout) { c.commit("new.txt", "new\n") }, false, ""},
		"an ignored file":   {func(c checkout) { c.write("build.log", "ok\n") }, false, ""},
		"an edited file":    {func(c checkout) { c.write("notes.txt", "edited\n") }, true, uncommitted},
		"an untracked file": {func(c checkout) { c.write("new.txt", "new\n") }, true, uncommitted},
		"an untracked file that the settings hide": {func(c checkout) {
			c.git("config", "status.showUntrackedFiles", "no")
			c.write("new.txt", "new\n")
		}, true, uncommitted},
		"an edit to a skip-worktree file": {func(c checkout) {
			c.git("update-index", "--skip-worktree", "notes.txt")
			c.write("notes.txt", "edited\n")
		}, false, uncommitted},
		"an edit to an assume-unchanged file": {func(c checkout) {
			c.git("update-index", "--assume-unchanged", "notes.txt")
			c.write("notes.txt", "edited\n")
		}, false, uncommitted},
		"an assume-unchanged file with no edit": {func(c checkout) {
			c.git("update-index", "--assume-unchanged", "notes.txt")
		}, false, ""},
		"a sparse checkout": {func(c checkout) {
			check(c.t, os.Mkdir(filepath.Join(c.Path, "docs"), 0o700))
			c.commit("docs/guide.txt", "guide\n")
			c.git("sparse-checkout", "set", "--cone", "--sparse-index", "src")
			wantEqual(c.t, "whether the guide is checked out", c.has("docs/guide.txt"), false)
		}, false, ""},
		"a commit on no branch": {func(c checkout) {
			c.git("checkout", "--detach")
			c.commit("new.txt", "new\n")
		}, false, "it has commits that are on no branch"},
	} {
		t.Run(name, func(t *testing.T) {
			tree := newRepository(t).open("card")
			c.change(tree)
			dirty, err := tree.Dirty(t.Context())
			check(t, err)
			wantEqual(t, "dirty", dirty, c.dirty)

			var refusal string
			if err := tree.CheckDisposable(t.Context()); err != nil {
				refusal = err.Error()
			}
			wantEqual(t, "the refusal", refusal, c.refusal)
		})
	}
}

func TestAWorktreeWithoutItsGitFileIsNotMistakenForTheRepositoryAroundIt(t *testing.T) {
	repo := newRepository(t)
	tree := worktree.Tree{Path: filepath.Join(repo.Path, "inner"), Env: repo.Env}
	check(t, tree.Open(t.Context(), repo.Path, "card", nil))
	check(t, os.Remove(filepath.Join(tree.Path, ".git")))

	_, err := tree.Head(t.Context())
	wantError(t, err, "not a git repository")
	wantError(t, tree.CheckDisposable(t.Context()), "git cannot read it: ", "not a git repository")
}

func TestRemoveDeletesTheWorktreeAndKeepsItsBranch(t *testing.T) {
	repo := newRepository(t)
	tree := repo.open("card")
	commit := tree.commit("done.txt", "done\n")

	check(t, tree.Remove(t.Context()))
	wantEqual(t, "whether the folder exists", tree.has("."), false)
	wantEqual(t, "the branch's commit", repo.git("rev-parse", "card"), commit)
}

func TestRemoveRefusesAWorktreeWithUncommittedWork(t *testing.T) {
	tree := newRepository(t).open("card")
	tree.write("draft.txt", "half done\n")

	wantError(t, tree.Remove(t.Context()), "contains modified or untracked files")
	wantEqual(t, "whether the draft exists", tree.has("draft.txt"), true)
}

func TestAnAgentMayWriteOnlyTheFoldersThatACommitNeeds(t *testing.T) {
	repo := newRepository(t)
	got := repo.open("card").CommitAccess(t.Context())

	wantEqual(t, "the author", got.Name+" "+got.Email, "Ada ada@example.com")
	var want []string
	for _, name := range []string{"worktrees/tree", "objects", "refs", "reftable", "logs"} {
		if repo.has(".git/" + name) {
			want = append(want, filepath.Join(repo.Path, ".git", name))
		}
	}
	if !slices.Equal(got.Folders, want) {
		t.Errorf("the folders are %q, want %q", got.Folders, want)
	}
}

func TestErrorsFromRunningGit(t *testing.T) {
	bin := t.TempDir()
	tree := worktree.Tree{Path: t.TempDir(), Env: []string{"PATH=" + bin}}
	_, err := tree.Head(t.Context())
	wantError(t, err, `the program "git" is not on PATH: a worktree needs it`)

	failWith := func(stderr string) error {
		script := "#!/bin/sh\nprintf '" + stderr + "' >&2\nexit 128\n"
		check(t, os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o700))
		_, err := tree.Head(t.Context())
		return err
	}
	wantError(t, failWith(""), "git rev-parse: exit status 128")
	if err := failWith("fatal: write error: No space left on device"); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a full disk gives %v", err)
	}
}
