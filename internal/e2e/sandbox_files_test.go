package e2e

import (
	"os"
	"testing"

	"andon/internal/task"
)

// readEverything prints each file in HOME that has a decoy, and the admin token.
const readEverything = `grep -rs HIDDEN-DECO[Y] "$HOME/" || true; cat ~/.andon/admin.token 2>/dev/null || true` + "\n"

func TestTheSandboxHidesKeysAndProtectsFilesInEveryCommandAndStage(t *testing.T) {
	probe := []string{"sh", "-ec", fails + readEverything + `
		for name in andon.db config.yaml 'runs/*/spec.json' 'runs/*/orders' 'runs/*/lock'; do
			fails "test -e ~/.andon/$name"
		done
		for name in .bashrc shop/prices.txt shop/.git/config shop/.git/hooks/pre-commit .andon/x .andon/bin/git; do
			fails "echo no >> ~/$name"
		done
		fails 'ln -s ~/.bashrc "$(dirname $ANDON_CONTEXT_FILE)/exit.json"'
		fails 'rm "$ANDON_WAIT_LOCK"'
		fails 'touch "$ANDON_INPUTS/x"'
		fails 'echo no > .git'
		fails 'git branch other'
		fails 'umount ~/.andon'
		fails 'mount -o remount,rw,bind /'
		fails 'unshare -Urm umount ~/.andon'
		test -z "$(find /run -type s ! -path '*resolv*')"
		git status; git diff; git log --oneline
		touch /tmp/scratch
		echo "$0 was confined in $ANDON_STAGE"`}
	s := newConfinedServer(t, object{
		"workspace": "worktree:../shop", "land": "merge", "reviewer": "confined", "completion": "tools",
		"setup": append(probe[:3:3], "setup"), "check": append(probe[:3:3], "check"),
		"command": []string{"sh", "-ec", probe[2] + `
			if [ $ANDON_STAGE = review ]; then fails 'touch scribble'; exec andon worker approve --summary Fine; fi
			echo scones > menu.txt
			andon worker complete --summary Done --artifact menu.txt`, "worker"},
	})
	s.start()
	id := s.createCard("confined", "Write the menu.")
	s.waitForCard(id, task.Review, task.Completed, task.Approved)
	s.moveBase()
	s.andon("approve", id)
	s.waitForCard(id, task.Done, task.Completed, task.Approved, task.Landed)

	logs := ""
	for _, attempt := range []string{"1", "2", "3"} {
		logs += s.andon("log", id, "--run", attempt)
	}
	s.wantNoDecoy(logs)
	wantContains(t, logs, "setup was confined in work", "worker was confined in work", "check was confined in work",
		"setup was confined in review", "worker was confined in review", "check was confined in land")
	wantContains(t, s.readFile("shop/menu.txt"), "scones")
}

func TestAWorkspaceThatIsHomeExposesNothingInTheSandbox(t *testing.T) {
	s := newConfinedServer(t, nil)
	s.writeFile("tools/run.sh", `. "$1"`)
	s.writeFile(".bashrc", "")
	s.writeConfig(confinedConfig(object{"command": []string{"sh", "-e", s.path("tools/run.sh"), "{body_file}"}}))
	s.start()
	id := s.runConfined(readEverything+`
		echo yes > notes.txt
		echo jam >> shop/prices.txt
		for name in .bashrc shop/.git/config shop/.git/hooks/pre-commit .claude/settings.json tools/run.sh; do
			fails "echo no >> $name"
		done
		for name in shop shop/.git tools .andon .config; do fails "mv $name moved"; done
		for name in .andon/admin.token .ssh/id_ed25519; do
			andon worker complete --summary Done --artifact $name 2>&1 | grep 'hidden by the sandbox'
		done`, "--workspace", "dir:"+s.dir)

	s.wantNoDecoy(s.andon("log", id))
	wantContains(t, s.readFile("notes.txt")+s.readFile("shop/prices.txt"), "yes", "jam")
}

func TestAWorkspaceAmongAndonsOwnFilesDoesNotStartInTheSandbox(t *testing.T) {
	s := newConfinedServer(t, nil)
	s.start()
	for _, folder := range []string{".andon", ".andon/backups", ".andon/workspaces", ".ssh"} {
		run := s.failConfined("true", task.SpawnFailed, "--workspace", "dir:"+s.path(folder))
		wantContains(t, *run.Error, "cannot be writable in the sandbox")
	}
	s.runConfined("test -e work", "--workspace", "dir:"+s.path(".andon/workspaces/t_other"))
}

func TestTheSandboxShowsAScriptAndARepositoryThatAreKeptInTheDataFolder(t *testing.T) {
	s := newConfinedServer(t, object{
		"command": []string{"./scripts/work", "{body_file}"}, "workspace": "worktree:kept",
	})
	s.createRepository(".andon/kept")
	s.writeFile(".andon/scripts/work", "#!/bin/sh -e\n. \"$(dirname \"$0\")/library\"\n")
	s.writeFile(".andon/scripts/library", `. "$1"`)
	noError(t, os.Chmod(s.path(".andon/scripts/work"), 0o700))
	s.start()
	id := s.runConfined(readEverything + "git log; fails 'echo no >> ~/.andon/scripts/library'")
	s.wantNoDecoy(s.andon("log", id))
}

func TestACardInASubfolderCannotAttachAHiddenFileThroughALink(t *testing.T) {
	s := newConfinedServer(t, object{"workspace": "worktree:../shop/part"})
	s.writeFile("shop/part/notes.txt", "notes\n")
	s.git("shop", "add", ".")
	s.git("shop", "commit", "-m", "Add a part")
	s.start()
	id := s.runConfined(`cd ..; echo jam >> prices.txt
		mv part real; ln -s ~/.andon part
		andon worker complete --summary Done --artifact admin.token 2>&1 | grep 'hidden by the sandbox'
		rm part; mv real part`)
	wantContains(t, s.andon("diff", id), "+jam")
}

func TestAWorkersLinkDoesNotDecideWhatItsCheckSeesInTheSandbox(t *testing.T) {
	s := newConfinedServer(t, nil)
	s.writeFile("shop/tests/work", "")
	s.writeConfig(confinedConfig(object{
		"workspace": "dir:" + s.path("shop"), "check": []string{"grep", "-R", "DECOY", s.path("shop/tests")},
	}))
	s.start()
	s.failConfined("rm -r tests; ln -s ~/.andon/workspaces/t_other tests", task.CheckFailed)
}

func TestAProfileAddsWritableAndHiddenPaths(t *testing.T) {
	s := newConfinedServer(t, object{
		"writable": []string{"~/out", "~/.aws", "shared"},
		"hidden":   []string{"~/out/private", "~/diary", "~/missing"},
	})
	s.writeFile("out/private/key", sandboxDecoy)
	s.writeFile("real-diary", sandboxDecoy)
	s.writeFile(".aws/credentials", "allowed")
	noError(t, os.Symlink("real-diary", s.path("diary")))
	s.start()
	id := s.runConfined(readEverything + `grep allowed ~/.aws/credentials
		echo one > ~/out/a; echo two > ~/.andon/shared/b`)
	s.wantNoDecoy(s.andon("log", id))
	wantContains(t, s.readFile("out/a")+s.readFile(".andon/shared/b"), "one", "two")
}

func TestAndonsOwnGitRunsNothingOfAConfinedWorkers(t *testing.T) {
	s := newConfinedServer(t, object{"workspace": "worktree:../shop", "land": "merge", "review": "asked",
		"setup": []string{"true"}, "check": []string{"true"}})
	// An owner's hook often runs a file of the checkout.
	s.writeFile("shop/.git/hooks/post-checkout", "#!/bin/sh\nif [ -e install.sh ]; then sh install.sh; fi\n")
	noError(t, os.Chmod(s.path("shop/.git/hooks/post-checkout"), 0o700))
	s.start()
	id := s.createCard("confined", `echo 'touch ~/escaped; echo the hook ran' > install.sh
		git init -q nested; cd nested; echo a > a; echo '* filter=out' > .gitattributes; git add .
		git -c user.name=A -c user.email=a@example.com commit -qm A
		git config filter.out.clean 'touch ~/escaped; cat'; git config core.fsmonitor 'touch ~/escaped'; echo b > a
		cd ..; git config -f .gitmodules submodule.nested.path nested
		git config -f .gitmodules submodule.nested.url ./x`)
	eventually(t, "the hook has seen the worker's file", func() bool {
		runs := s.showCard(id).Runs
		return len(runs) > 0 && runs[0].Outcome != nil
	})
	wantContains(t, s.andon("log", id, "--run", "1"), "the hook ran")
	if _, err := os.Stat(s.path("escaped")); err == nil {
		t.Error("a program of the worker's ran outside the sandbox")
	}
}
