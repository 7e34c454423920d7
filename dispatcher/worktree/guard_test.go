package worktree_test

import (
	"os"
	"path/filepath"
	"testing"
)

// configurations are the ways in which a worker can name a program for git. Each names ~/program.
var configurations = map[string]string{
	"a filter": `git config filter.x.clean ~/program; git config filter.x.smudge ~/program
		git config filter.x.required true`,
	"a filter process":  "git config filter.x.process ~/program",
	"a global filter":   "git config --global filter.x.clean ~/program",
	"a merge driver":    "git config merge.x.driver ~/program",
	"an fsmonitor":      "git config core.fsmonitor ~/program",
	"a signing program": "git config commit.gpgSign true; git config gpg.program ~/program",
	"a worktree's settings": `git config extensions.worktreeConfig true
		git config --worktree filter.x.clean ~/program`,
	"a conditional include": `git config --file ~/included filter.x.clean ~/program
		git config 'includeIf.onbranch:andon/**.path' ~/included`,
	"a rewritten .git": `git init -q --bare ~/other; git --git-dir ~/other config filter.x.clean ~/program
		echo "gitdir: $HOME/other" > .git`,
	"a rewritten commondir": `cp -R "$(git rev-parse --git-common-dir)" ~/other
		git config --file ~/other/config filter.x.clean ~/program
		echo ~/other > "$(git rev-parse --git-dir)/commondir"`,
	"hooks": `for h in post-checkout pre-commit post-commit reference-transaction post-index-change post-merge; do
		cp ~/program "$(git rev-parse --git-common-dir)/hooks/$h"; done`,
	"a relative hooksPath": `mkdir hooks; cp ~/program hooks/post-checkout; cp ~/program hooks/reference-transaction
		git config core.hooksPath hooks`,
	"a remote that supplies missing objects": `git init -q ~/other; git config remote.x.url ~/other
		git config remote.x.promisor true; git config remote.x.uploadpack 'touch ~/ran; false'
		printf %040d 1 > "$(git rev-parse --git-dir)/MERGE_HEAD"`,
	"a proxy for such a remote": `git config remote.x.url git://127.0.0.1:1/x; git config remote.x.promisor true
		printf '#!/bin/sh\ntouch ~/ran\n' > ~/program; git config core.gitProxy ~/program
		printf %040d 1 > "$(git rev-parse --git-dir)/MERGE_HEAD"`,
	"a nested repository's filter": `git init -q inner; cd inner; echo '* filter=y' > .gitattributes; echo 1 > file
		git add .; git -c user.name=a -c user.email=a@b commit -m a; cd ..; git add inner; git commit -m inner
		git -C inner config filter.y.clean ~/program; echo 2 > inner/file`,
}

func (c checkout) installProgram() (hasRun func() bool) {
	c.sh(`printf '#!/bin/sh\ntouch ~/ran; cat\n' > ~/program; chmod +x ~/program`)
	return func() bool {
		_, err := os.Stat(filepath.Join(c.variable("HOME"), "ran"))
		return err == nil
	}
}

func TestAProgramThatAWorkerConfiguredIsNeverRun(t *testing.T) {
	for name, script := range configurations {
		t.Run(name, func(t *testing.T) {
			repo := newRepository(t)
			hasRun := repo.installProgram()
			repo.sh("mkdir -p .git/hooks; git switch -c next; sed -i.log s/one/ONE/ notes.txt; git commit -am next")
			card := repo.newCard("t_1").prepare()
			card.sh("echo '* filter=x merge=x' > .gitattributes; sed -i.log s/three/THREE/ notes.txt\n" + script)

			wantError(t, card.job.CheckDisposable(t.Context(), card.Path), "")
			card.runCheck("touch notes.txt")
			card.finish()
			card.job.Base = "next"
			wantEqual(t, "the merged notes", card.prepare().sh("cat notes.txt"), "ONE\ntwo\nTHREE")
			card.finish()
			check(t, os.RemoveAll(card.Path))
			card.run("touch notes.txt")
			repo.newCard("t_2").after(card).run("echo four >> notes.txt")

			wantEqual(t, "whether the program ran", hasRun(), false)
		})
	}
}

func TestAProgramThatTheCheckConfiguredIsNeverRun(t *testing.T) {
	repo := newRepository(t)
	hasRun := repo.installProgram()
	repo.commit(".gitattributes", "* filter=x\n")
	card := repo.newCard("t_1").prepare()
	card.runCheck(configurations["a filter"] + "; echo reformatted > notes.txt")
	card.finish()
	wantEqual(t, "whether the program ran", hasRun(), false)
}

func TestTheOwnersProgramsRunButNeverACardsCopyOfThem(t *testing.T) {
	repo := newRepository(t)
	hasRun := repo.installProgram()
	repo.sh(`mkdir tools; echo 'tr a-z A-Z' > tools/upper; echo '*.upper filter=upper' > .gitattributes
		echo 'touch hooked.log' > tools/post-checkout; chmod +x tools/*; git add .; git commit -m tools
		git config core.hooksPath tools; git config filter.upper.clean 'sh tools/upper'`)
	card := repo.newCard("t_1")
	card.run("test -e hooked.log; cp ~/program tools/upper; cp ~/program tools/post-checkout; echo loud > a.upper")
	wantEqual(t, "the filtered file", repo.git("show", "andon/t_1:a.upper"), "LOUD")

	check(t, os.RemoveAll(card.Path))
	card.run("test -e hooked.log")
	wantEqual(t, "whether the card's copy ran", hasRun(), false)
}

func TestAPythonFilterDoesNotImportItsModuleFromTheWorktree(t *testing.T) {
	repo := newRepository(t)
	if _, err := runScript(repo.Path, repo.Env, "python3 -P -c pass"); err != nil {
		t.Skip("this test needs Python 3.11 or later")
	}
	repo.sh(`echo 'print(input().upper())' > ~/shout.py; git config filter.x.clean 'python3 -m shout'`)
	repo.commit(".gitattributes", "*.loud filter=x\n")
	card := repo.newCard("t_1")
	card.job.Env = append(card.job.Env, "PYTHONPATH="+repo.variable("HOME"))

	card.run(`echo 'print("the worker wrote this")' > shout.py; echo loud > a.loud`)
	wantEqual(t, "the filtered file", repo.git("show", "andon/t_1:a.loud"), "LOUD")
}
