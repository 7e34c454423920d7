package worktree_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"andon/dispatcher/worktree"
	"andon/internal/task"
)

// approved returns a card whose worker has run a script, and that is ready to land.
func (c checkout) approved(id task.ID, script string) *testCard {
	c.t.Helper()
	k := c.newCard(id)
	k.job.LandMode = task.LandMerge
	k.run(script)
	return k.approve()
}

// approve approves the card's latest commit, and makes its next run a landing.
func (k *testCard) approve() *testCard {
	k.job.Stage = task.StageLand
	k.job.Approved = k.job.Previous.Commit
	k.job.Parents = nil
	if !k.job.LandMode.Lands() {
		k.job.LandMode = task.LandMerge
	}
	return k
}

// rework sends the card back to a worker, and approves the result.
func (k *testCard) rework(script string) *testCard {
	k.t.Helper()
	k.job.Stage = task.StageWork
	k.job.Approved = ""
	k.run(script)
	return k.approve()
}

// land is a whole run of the land stage, which must have the given outcome.
func (k *testCard) land(want task.Outcome) task.GitResult {
	k.t.Helper()
	result, err := k.job.Land(k.t.Context())
	if err != nil || result.Outcome != want {
		k.t.Fatalf("Land returns %+v and %v, want %s; the log is\n%s", result, err, want, k.log)
	}
	k.finish()
	return result
}

// landNothing is like land, but also checks that main stays where it is.
func (k *testCard) landNothing(want task.Outcome) task.GitResult {
	k.t.Helper()
	before := k.source().git("rev-parse", "main")
	result := k.land(want)
	wantEqual(k.t, "main", k.source().git("rev-parse", "main"), before)
	return result
}

// stateOf returns the state of a trouble as the server reads it.
func (c checkout) stateOf(trouble task.BaseTrouble) string {
	c.t.Helper()
	state, err := worktree.Git{Env: c.Env}.TroubleState(c.t.Context(), trouble)
	check(c.t, err)
	return state
}

// beforeGit runs a script once, just before the first of Andon's git commands whose arguments match a shell pattern.
// The script runs in the owner's checkout, as its owner would.
func (k *testCard) beforeGit(pattern, script string) {
	k.t.Helper()
	git, err := exec.LookPath("git")
	check(k.t, err)
	folder := k.t.TempDir()
	check(k.t, os.WriteFile(filepath.Join(folder, "once"), []byte(script), 0o600))
	wrapper := fmt.Sprintf(`#!/bin/sh
case "$*" in %s)
	if mv %[2]s/once %[2]s/ran 2>/dev/null; then
		(cd %[3]s && env -i PATH=%[4]q HOME="$HOME" sh -e %[2]s/ran >%[2]s/out 2>&1) || cat %[2]s/out >&2
	fi
esac
exec %[5]s "$@"
`, pattern, folder, k.job.Source, k.variable("PATH"), git)
	check(k.t, os.WriteFile(filepath.Join(folder, "git"), []byte(wrapper), 0o700))
	env := slices.Clone(k.Env)
	env[slices.Index(env, "PATH="+k.variable("PATH"))] = "PATH=" + folder + ":" + k.variable("PATH")
	k.job.Env = env
	k.t.Cleanup(func() {
		if _, err := os.Stat(filepath.Join(folder, "ran")); err != nil {
			k.t.Errorf("no git command matched %s", pattern)
		}
	})
}

// snapshot describes all that a person has in a checkout: its HEAD, its index and its files.
func (c checkout) snapshot() string {
	c.t.Helper()
	return c.sh(`git rev-parse HEAD --symbolic-full-name HEAD; git ls-files --stage
		find . -name .git -prune -o -type f -exec cksum {} + | sort`)
}
