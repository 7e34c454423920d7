package worktree_test

import (
	"os"
	"os/exec"
	"testing"

	"andon/internal/task"
)

// withSubmodule returns a repository with the submodule "lib", which has the submodule "deep", and lib's origin.
func withSubmodule(t *testing.T) (repo, lib checkout) {
	t.Helper()
	const allowed = "git -c protocol.file.allow=always submodule "
	repo, lib = newRepository(t), newRepository(t)
	repo.sh("git config --global user.name Owner; git config --global user.email owner@example.com")
	lib.sh(allowed + "add " + newRepository(t).Path + " deep; git commit -m deep")
	repo.sh(allowed + "add " + lib.Path + " lib; git commit -m lib; " + allowed + "update --init --recursive")
	return repo, lib
}

func TestSubmodulesAreCheckedOutAndFollowTheBase(t *testing.T) {
	repo, lib := withSubmodule(t)
	card := repo.newCard("t_1")
	wantEqual(t, "the warning", card.run("test -e lib/notes.txt -a -e lib/deep/notes.txt; touch a").Warning, "")
	wantEqual(t, "the origin", card.git("-C", "lib", "remote", "get-url", "origin"), lib.Path)

	// The new commit is in the owner's copy alone.
	repo.sh("cd lib; touch newer; git add .; git commit -m a; cd ..; git commit -am bump")
	wantEqual(t, "the warning", card.run("test -e lib/newer").Warning, "")
	card.wantOwnWork("A a")
	card.wantAtRest()

	// A worker's own merge leaves the submodule behind, which must not undo the base's change.
	card.prepare()
	lib.commit("newest", "")
	repo.sh("git -C lib fetch; git -C lib switch --detach origin/main; git commit -am bump")
	card.git("merge", "--no-edit", "main")
	card.finish()
	card.wantOwnWork("A a")
	card.sh("test -e lib/newest")

	lib.commit("upgrade", "")
	card.run("cd lib; git fetch; git switch --detach origin/main")
	card.wantOwnWork("A a", "M lib")
	check(t, card.job.Remove(t.Context(), card.Path))
}

func TestWorkInsideASubmoduleIsNamedAndStays(t *testing.T) {
	for name, script := range map[string]string{
		"an edit":       "echo mine > lib/notes.txt",
		"a deeper edit": "echo mine > lib/deep/notes.txt",
		"a commit":      "cd lib; echo mine > notes.txt; git commit -am a; cd ..; git add lib",
		"a filter": `cd lib; git config filter.x.clean ~/program; echo '* filter=x' > .gitattributes
			echo mine_mine_123 > notes.txt`,
	} {
		t.Run(name, func(t *testing.T) {
			repo, _ := withSubmodule(t)
			hasRun := repo.installProgram()
			card := repo.newCard("t_1")
			wantText(t, card.run("touch a; "+script).Warning, `"lib" (a submodule with changes inside it)`)
			repo.commit("later", "")
			card.run("grep mine lib/notes.txt lib/deep/notes.txt")
			card.wantOwnWork("A a")
			wantError(t, card.job.Remove(t.Context(), card.Path), "uncommitted changes")
			wantEqual(t, "whether the program ran", hasRun(), false)
		})
	}
}

func TestNothingIsWrittenThroughALinkInAWorkersOwnSubmodule(t *testing.T) {
	repo, lib := withSubmodule(t)
	card := repo.newCard("t_1")
	card.run("touch a ~/settings; rm -rf lib; git clone " + lib.Path + " lib; ln -sf ~/settings lib/.git/logs/HEAD")
	repo.commit("later", "")
	card.run("test -e later")
	wantEqual(t, "the file outside", repo.sh("cat ~/settings"), "")
}

func TestWhatTheSetupDoesInASubmoduleIsNotTheCardsWork(t *testing.T) {
	repo, _ := withSubmodule(t)
	card := repo.newCard("t_1").withSetup("touch lib/built lib/deep/built; echo patched > lib/notes.txt")
	wantEqual(t, "the warning", card.run("test -e lib/deep/built; grep three lib/notes.txt").Warning, "")
	check(t, card.job.Remove(t.Context(), card.Path))
}

func TestASubmoduleThatTheOwnerLacksIsClonedIfItCanBe(t *testing.T) {
	origin, _ := withSubmodule(t)
	repo := newFolder(t)
	repo.git("clone", origin.Path, ".")

	// Git does not let a repository's files name a submodule on this machine, unless its owner says so.
	refused := repo.newCard("t_1")
	wantEqual(t, "the warning", refused.run("test ! -e lib/notes.txt").Warning, "")
	wantText(t, refused.log.String(), "going on without the submodule lib")
	wantText(t, refused.run("touch lib/lost").Warning, `"lib"`)

	repo.git("config", "--global", "protocol.file.allow", "always")
	repo.newCard("t_2").run("test -e lib/deep/notes.txt")
}

func TestAConfinedWorkerCannotChooseWhatIsCloned(t *testing.T) {
	origin, _ := withSubmodule(t)
	private := newRepository(t)
	repo := newFolder(t)
	repo.git("clone", origin.Path, ".")
	repo.git("config", "--global", "protocol.file.allow", "always")

	card := repo.newCard("t_1")
	card.job.Confined = true
	card.run("test -e lib/deep/notes.txt; rm -rf lib; mkdir lib; " +
		"git config -f .gitmodules --rename-section submodule.lib submodule.other; " +
		"git config -f .gitmodules submodule.other.url " + private.Path)
	repo.sh("touch newer; git add .; git -c user.name=Owner -c user.email=owner@example.com commit -m newer")
	card.run("test -e newer")
	wantText(t, card.log.String(), "may not choose what is cloned")
	repo.sh("! git config submodule.other.url")
}

func TestLFSFilesAreWholeInTheWorktreeAndPointersInCommits(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil && os.Getenv("CI") == "" {
		t.Skip("this test needs git-lfs")
	}
	repo := newRepository(t)
	repo.sh("git lfs install --local; git lfs track '*.bin'")
	repo.commit("a.bin", "first\n")
	card := repo.newCard("t_1")
	card.run("grep first a.bin; echo card > a.bin; echo new > b.bin")
	card.wantOwnWork("M a.bin", "A b.bin")
	wantText(t, repo.git("show", "andon/t_1:b.bin"), "oid sha256:")

	repo.commit("a.bin", "main\n")
	wantEqual(t, "whether it has markers", card.conflict().Conflicts[0].HasMarkers, false)
	card.job.Conflicts[0].Keep = task.BaseSide
	wantEqual(t, "the file", card.prepare().sh("cat a.bin"), "main")
	card.wantAtRest()
}
