package worktree_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/dispatcher/worktree"
	"andon/internal/diff"
	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/task"
)

// storedDiffs is what WriteDiffs leaves of the work between a commit and the one that is checked out.
type storedDiffs struct {
	rundir.Dir
	changes task.WorktreeChanges
	t       *testing.T
}

func (c checkout) writeDiffs(base string, reviewed *task.WorktreeChanges, secrets ...string) storedDiffs {
	c.t.Helper()
	job := worktree.Job{Git: worktree.Git{Env: c.Env, Secrets: secret.NewSet(secrets...)}}
	job.Repository = filepath.Join(c.Path, ".git")
	job.Reviewed = reviewed
	stored := storedDiffs{rundir.Dir(c.t.TempDir()), task.WorktreeChanges{Base: base, Commit: c.head()}, c.t}
	check(c.t, job.WriteDiffs(c.t.Context(), stored.Dir, &stored.changes))
	check(c.t, stored.Compact(false))
	return stored
}

// files describes each file of a patch on a line, and returns the text of the patch too.
func (s storedDiffs) files(patch rundir.Patch) (lines []string, text string) {
	s.t.Helper()
	index, err := patch.Index()
	check(s.t, err)
	for _, f := range index.Files {
		part, err := patch.Text(f)
		check(s.t, err)
		text += part
		wantEqual(s.t, "the number of lines of "+f.Path, len(slices.Collect(diff.ParseLines(part))), f.Lines)
		words := append([]string{f.Path, fmt.Sprintf("+%d -%d", f.Added, f.Removed)}, f.Notes()...)
		if f.Omitted {
			words = append(words, "omitted")
		}
		lines = append(lines, strings.TrimSpace(strings.Join(append(words, f.FoldReason()), " ")))
	}
	whole, err := os.ReadFile(patch.Path())
	check(s.t, err)
	wantEqual(s.t, "whether the files make up the patch", text == string(whole), true)
	return lines, text
}

func TestADiffListsEveryKindOfChangeAndCanBeApplied(t *testing.T) {
	repo := newRepository(t)
	for _, name := range []string{"gone.txt", "link", "run.sh", "dos.txt"} {
		repo.write(name, name+"\r\n")
	}
	base := repo.commit("kept.txt", "kept\n")
	repo.git("mv", "notes.txt", "my notes.txt")
	repo.git("rm", "gone.txt", "link")
	check(t, os.Symlink("kept.txt", filepath.Join(repo.Path, "link")))
	check(t, os.Chmod(filepath.Join(repo.Path, "run.sh"), 0o700))
	repo.write("dos.txt", "dos.txt\r\ndiff --git a/x b/x\r\n")
	for _, name := range []string{`say "hi".txt`, "two\nlines", "café b", "-dash"} {
		repo.write(name, name[:2]+strings.Repeat("x", 100_000))
	}
	repo.commit("empty", "")
	repo.git("config", "diff.noprefix", "true")
	repo.git("config", "diff.renames", "false")

	stored := repo.writeDiffs(base, nil)
	files, _ := stored.files(stored.AllChanges())
	wantEqual(t, "the files", files, []string{
		"-dash +1 -0 new large",
		"café b +1 -0 new large",
		"dos.txt +1 -0",
		"empty +0 -0 new",
		"gone.txt +0 -1 deleted",
		"link +1 -1 symbolic link",
		"my notes.txt +0 -0 renamed from notes.txt",
		"run.sh +0 -0 executable",
		`say "hi".txt +1 -0 new large`,
		`"two\nlines" +1 -0 new large`,
	})
	counts := []int{stored.changes.Files, stored.changes.Insertions, stored.changes.Deletions}
	wantEqual(t, "the counts", counts, []int{10, 6, 2})

	repo.git("switch", "--detach", base)
	repo.git("apply", "--index", stored.DiffFile())
	wantEqual(t, "the tree after git apply", repo.git("write-tree"), repo.git("rev-parse", "main^{tree}"))
}

func TestALargeFileHidesNoLaterFile(t *testing.T) {
	repo := newRepository(t)
	base := repo.head()
	const line = "0123456789012345678901234567890123456789012345678\n"
	repo.write("a.lock", strings.Repeat(line, 200_000))
	repo.write("b.txt", strings.Repeat(line, 100_000))
	repo.write("c.txt", strings.Repeat(line, 90_000))
	repo.write("d.bin", "\x00\x01")
	repo.commit("e.txt", "the last\n")

	stored := repo.writeDiffs(base, nil)
	files, text := stored.files(stored.AllChanges())
	wantEqual(t, "the files", files, []string{
		"a.lock +200000 -0 new omitted",
		"b.txt +100000 -0 new omitted",
		"c.txt +90000 -0 new large",
		"d.bin +0 -0 new binary",
		"e.txt +1 -0 new",
	})
	wantEqual(t, "the insertions", stored.changes.Insertions, 390_001)
	wantEqual(t, "the start of the patch", strings.HasPrefix(text, "[andon: the changes to a.lock (+200000 -0)"), true)
}

func TestOnlyTheBasesAttributesFoldAFileAndNoneHidesIt(t *testing.T) {
	repo := newRepository(t)
	base := repo.commit(".gitattributes", "*.pb.go linguist-generated\n")
	repo.write(".gitattributes", "*.go -diff linguist-generated\n*.txt diff=trap\n")
	repo.write("api.pb.go", "generated\n")
	repo.write("notes.txt", "edited\n")
	repo.commit("main.go", "package main\n")
	sprung := filepath.Join(t.TempDir(), "sprung")
	for _, key := range []string{"diff.external", "diff.trap.command", "diff.trap.textconv"} {
		repo.git("config", key, "touch "+sprung)
	}

	stored := repo.writeDiffs(base, nil)
	files, _ := stored.files(stored.AllChanges())
	wantEqual(t, "the files", files,
		[]string{".gitattributes +2 -1", "api.pb.go +1 -0 new generated", "main.go +1 -0 new", "notes.txt +1 -3"})
	if _, err := os.Stat(sprung); err == nil {
		t.Error("a configured program ran")
	}
}

func TestADiffMasksSecretsThatSpanLines(t *testing.T) {
	repo := newRepository(t)
	base := repo.head()
	const key = "HUSH-first-line\nHUSH-second-line"
	repo.commit("HUSH-token.txt", key+"\nHUSH-token\n")

	stored := repo.writeDiffs(base, nil, key, "HUSH-token")
	files, text := stored.files(stored.AllChanges())
	wantEqual(t, "the files", files, []string{"[masked].txt +3 -0 new"})
	wantEqual(t, "whether the patch has a secret", strings.Contains(text, "HUSH"), false)
}

func TestTheDiffSinceAReviewLeavesOutWhatTheBaseBrought(t *testing.T) {
	repo := newRepository(t)
	repo.git("switch", "--create", "card")
	reviewed := &task.WorktreeChanges{Base: repo.head()}
	reviewed.Commit = repo.commit("first.txt", "reviewed\n")
	repo.git("switch", "main")
	base := repo.commit("theirs.txt", "from another card\n")
	repo.git("switch", "card")
	repo.git("merge", "--no-edit", "main")
	repo.commit("second.txt", "new since\n")

	stored := repo.writeDiffs(base, reviewed)
	all, _ := stored.files(stored.AllChanges())
	wantEqual(t, "all changes", all, []string{"first.txt +1 -0 new", "second.txt +1 -0 new"})
	since, _ := stored.files(stored.SinceReview())
	wantEqual(t, "the changes since the review", since, []string{"second.txt +1 -0 new"})

	unchanged := repo.writeDiffs(base, &stored.changes)
	wantEqual(t, "whether it says that nothing has changed", unchanged.SinceReview().IsEmpty(), true)

	for name, review := range map[string]*task.WorktreeChanges{
		"no review":                       nil,
		"a review of a pruned commit":     {Base: base, Commit: strings.Repeat("1", len(base))},
		"a review that left out own work": {Base: reviewed.Commit, Commit: repo.head()},
	} {
		if _, err := repo.writeDiffs(base, review).SinceReview().Index(); !os.IsNotExist(err) {
			t.Errorf("after %s, reading what changed since gives %v", name, err)
		}
	}
}

func TestNoSettingOfGitsHidesAFilesLines(t *testing.T) {
	for _, script := range []string{
		"mkdir -p .git/info; echo '* -diff' > .git/info/attributes",
		`echo '* -diff' > .git/rules; git config core.attributesFile "$PWD/.git/rules"`,
		"git config core.bigFileThreshold 1",
		"git config diff.default.binary true",
	} {
		repo := newRepository(t)
		base := repo.head()
		repo.commit("main.go", "package main\n")
		repo.sh(script)

		stored := repo.writeDiffs(base, nil)
		files, _ := stored.files(stored.AllChanges())
		wantEqual(t, "the files after "+script, files, []string{"main.go +1 -0 new"})
	}
}

func TestADiffFetchesWhatAPartialCloneLacks(t *testing.T) {
	origin := newRepository(t)
	base := origin.head()
	origin.commit("notes.txt", "edited\n")
	origin.git("config", "uploadpack.allowFilter", "true")
	clone := origin
	clone.Path = filepath.Join(t.TempDir(), "clone")
	origin.git("clone", "--filter=blob:none", "file://"+origin.Path, clone.Path)

	stored := clone.writeDiffs(base, nil)
	files, _ := stored.files(stored.AllChanges())
	wantEqual(t, "the files", files, []string{"notes.txt +1 -3"})
}

func TestASecretThatEndsItsLineHidesNoFile(t *testing.T) {
	repo := newRepository(t)
	base := repo.head()
	repo.write("a.txt", "HUSH-token\n")
	repo.commit("b.txt", "b\n")

	stored := repo.writeDiffs(base, nil, "HUSH-token\n")
	files, text := stored.files(stored.AllChanges())
	wantEqual(t, "the files", files, []string{"a.txt +1 -0 new", "b.txt +1 -0 new"})
	wantEqual(t, "whether the patch has a secret", strings.Contains(text, "HUSH"), false)
}

func TestAHunksHeadingHasNoPartOfASecret(t *testing.T) {
	repo := newRepository(t)
	token := strings.Repeat("HUSH", 25)
	const gap = "\n\n\n\n\n\n\n\n"
	before := "TOKEN=" + token + gap + " old" + gap + "func short() {" + gap + " old" + gap +
		"func long(" + strings.Repeat("a, ", 30) + ") {" + gap + " old\n"
	base := repo.commit("a.txt", before)
	repo.commit("a.txt", strings.ReplaceAll(before, "old", "new"))

	stored := repo.writeDiffs(base, nil, token)
	_, text := stored.files(stored.AllChanges())
	for part, want := range map[string]bool{"HUSH": false, "@@ func short() {\n": true, "@@ func long(": true} {
		wantEqual(t, "whether the patch has "+part, strings.Contains(text, part), want)
	}
}
