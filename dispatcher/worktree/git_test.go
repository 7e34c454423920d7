package worktree_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"andon/dispatcher/worktree"
	"andon/internal/fault"
	"andon/internal/secret"
	"andon/internal/task"
)

// withGit returns an environment in which git is a script. The real one is $GIT there.
func (c checkout) withGit(script string) []string {
	c.t.Helper()
	program, err := exec.LookPath("git")
	check(c.t, err)
	bin := c.t.TempDir()
	check(c.t, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nGIT="+program+"\n"+script+"\n"), 0o700))
	return append([]string{"PATH=" + bin + ":" + c.variable("PATH")}, c.Env[1:]...)
}

func TestLocateSaysWhatToFix(t *testing.T) {
	folder := newFolder(t)
	locate := func(env []string, source string) error {
		_, err := worktree.Git{Env: env}.Locate(t.Context(), source)
		return err
	}
	wantError(t, locate(folder.Env, folder.Path), "is not a git repository: name one, or use dir:")
	wantError(t, locate(folder.Env, folder.Path+"/missing"), "is not an existing folder")
	wantError(t, locate([]string{"PATH=" + t.TempDir()}, folder.Path), "is not on PATH: install git 2.38 or later")
	wantError(t, locate(folder.withGit("echo git version 2.9.5"), folder.Path), "git 2.9.5 is too old", "2.38 or later")
	wantError(t, locate(folder.withGit("exit 128"), folder.Path), "git version: exit status 128")
}

func TestAFullDiskLosesNoWork(t *testing.T) {
	card := newRepository(t).newCard("t_1").prepare()
	card.write("a", "")
	full := card.job
	full.Env = card.withGit(`test $1 != write-tree && exec $GIT "$@"
		echo 'fatal: No space left on device' >&2; exit 128`)
	if _, err := full.Finish(t.Context()); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a full disk gives %v", err)
	}
	card.finish()
	card.wantOwnWork("A a")
}

func TestAnAgentMayWriteOnlyTheFoldersThatACommitNeeds(t *testing.T) {
	repo := newRepository(t)
	card := repo.newCard("t_1").prepare()

	want := worktree.CommitAccess{Name: "Owner", Email: "owner@example.com"}
	for _, name := range []string{"worktrees/" + filepath.Base(card.Path), "objects", "refs", "reftable", "logs"} {
		if repo.has(".git/" + name) {
			want.Folders = append(want.Folders, filepath.Join(repo.Path, ".git", name))
		}
	}
	wantEqual(t, "the access", card.job.CommitAccess(t.Context()), want)
}

func TestQuoteLine(t *testing.T) {
	repo := newRepository(t)
	commit := repo.commit("a b.txt", "first\r\n\nkey: first-half-of-a-key\nsecond-half-of-a-key\nlast")
	git := worktree.Git{Env: repo.Env, Secrets: secret.NewSet("first-half-of-a-key\nsecond-half-of-a-key")}
	for line, want := range map[int]string{1: "first", 2: "", 3: "key: [masked]", 5: "last"} {
		got, err := git.QuoteLine(t.Context(), repo.Path+"/.git", commit, "a b.txt", line)
		check(t, err)
		wantEqual(t, "the line", got, want)
	}
	for path, line := range map[string]int{"a b.txt": 6, "notes.txt": 0, "missing": 1, "": 1, "../x": 1, "a\x00": 1} {
		_, err := git.QuoteLine(t.Context(), repo.Path+"/.git", commit, path, line)
		wantEqual(t, "the code for "+path, fault.CodeOf(err), fault.Invalid)
	}
}

func TestAPreviewNamesTheConflictsAndChangesNothing(t *testing.T) {
	repo, card := newConflict(t, "echo card > notes.txt; rm picture", "echo main > notes.txt; echo x > picture")
	before := repo.git("for-each-ref")
	for range 2 {
		conflicts, err := card.job.MergePreview(t.Context(), *card.job.Previous, task.LandMerge, task.Forge{})
		check(t, err)
		wantEqual(t, "the conflicts", conflicts, []string{"notes.txt", "picture"})
		check(t, card.job.Remove(t.Context(), card.Path))
	}
	wantEqual(t, "the refs", repo.git("for-each-ref"), before)
}
