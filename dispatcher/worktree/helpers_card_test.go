package worktree_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"andon/dispatcher/worktree"
	"andon/internal/task"
)

// testCard runs a card's jobs as the keeper and the server do. Its checkout is the card's worktree.
type testCard struct {
	checkout
	job      worktree.Job
	log      *logBuffer
	commands *shellCommands
}

// newCard returns a card of this repository that has not run yet. All of a repository's cards share a folder.
func (c checkout) newCard(id task.ID) *testCard {
	c.t.Helper()
	k := &testCard{checkout: c, log: &logBuffer{}, commands: &shellCommands{env: c.Env}}
	k.Path = filepath.Join(c.variable("HOME"), "worktrees", string(id)+"-0a1b2c")
	k.job = worktree.Job{Git: worktree.Git{Env: c.Env, Log: k.log}, Commands: k.commands}
	location, err := k.job.Locate(c.t.Context(), c.Path)
	check(c.t, err)
	k.job.GitJob = task.GitJob{
		Stage: task.StageWork, Card: id, Attempt: 1, Title: "Do " + string(id), Source: c.Path, Location: location,
		Worktree: k.Path, Throwaway: k.Path + "-throwaway", Branch: "andon/" + string(id), LandMode: task.LandNone,
		MarkConflicts: true, CheckID: "check",
	}
	return k
}

func (c checkout) variable(name string) string {
	for _, pair := range c.Env {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}

// sh runs a script in the checkout, and returns its output.
func (c checkout) sh(script string) string {
	c.t.Helper()
	out, err := runScript(c.Path, c.Env, script)
	if err != nil {
		c.t.Fatalf("%s: %v: %s", script, err, out)
	}
	return strings.TrimRight(out, "\n")
}

func runScript(dir string, env []string, script string) (string, error) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// hook installs one of the repository's hooks.
func (c checkout) hook(name, script string) {
	c.t.Helper()
	path := filepath.Join(c.Path, ".git", "hooks", name)
	check(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(c.t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

// prepare prepares a run in which the worker is expected to start.
func (k *testCard) prepare() *testCard {
	k.t.Helper()
	result, err := k.job.Prepare(k.t.Context())
	if err != nil || result != nil {
		k.t.Fatalf("Prepare returns %+v and %v; the log is\n%s", result, err, k.log)
	}
	return k
}

// prepareError returns the error of a run that cannot be prepared, after closing that run.
func (k *testCard) prepareError() error {
	k.t.Helper()
	_, err := k.job.Prepare(k.t.Context())
	k.finish()
	return err
}

// conflict prepares and closes a run that is expected to end in a conflict.
func (k *testCard) conflict() task.GitResult {
	k.t.Helper()
	result, err := k.job.Prepare(k.t.Context())
	if err != nil || result == nil || result.Outcome != task.Conflicted {
		k.t.Fatalf("Prepare returns %+v and %v, want a conflict", result, err)
	}
	k.finish()
	k.job.Conflicts = result.Conflicts
	return *result
}

// finish closes a run. It does so twice, as a server may, and the answer must be the same.
func (k *testCard) finish() worktree.Finished {
	k.t.Helper()
	server := k.job
	server.Commands, server.Log = nil, nil
	finished, err := server.Finish(k.t.Context())
	check(k.t, err)
	again, err := server.Finish(k.t.Context())
	check(k.t, err)
	wantEqual(k.t, "the second Finish", again, finished)
	if finished.Changes != nil {
		k.job.Previous = finished.Changes
	}
	k.job.Attempt++
	return finished
}

// run is a whole run whose worker is a script.
func (k *testCard) run(script string) worktree.Finished {
	k.t.Helper()
	k.prepare().sh(script)
	return k.finish()
}

// asParent returns the card as its children see it.
func (k *testCard) asParent() task.ParentWork {
	return task.ParentWork{
		Card: k.job.Card, Title: k.job.Title, Source: k.job.Source, Branch: k.job.Branch, Changes: *k.job.Previous,
	}
}

// after makes some cards the card's parents.
func (k *testCard) after(parents ...*testCard) *testCard {
	k.job.Parents = nil
	for _, parent := range parents {
		k.job.Parents = append(k.job.Parents, parent.asParent())
	}
	return k
}

// source returns the checkout that the card's workspace names.
func (k *testCard) source() checkout {
	c := k.checkout
	c.Path = k.job.Source
	return c
}

// wantOwnWork compares the card's latest diff with lines such as "A new.txt", and checks that its branch has it.
func (k *testCard) wantOwnWork(want ...string) {
	k.t.Helper()
	changes := k.job.Previous
	got := k.source().git("diff", "--name-status", "--no-renames", changes.Base, changes.Commit)
	wantEqual(k.t, "the work of "+string(k.job.Card), strings.ReplaceAll(got, "\t", " "), strings.Join(want, "\n"))
	wantEqual(k.t, "the branch's commit", k.source().git("rev-parse", "refs/heads/"+k.job.Branch), changes.Commit)
}

// wantAtRest checks that the worktree is on the card's branch, with nothing left to commit.
func (k *testCard) wantAtRest() {
	k.t.Helper()
	wantEqual(k.t, "the status", k.git("status"), "On branch "+k.job.Branch+"\nnothing to commit, working tree clean")
}

// shellCommands are a profile's setup and check, as scripts.
type shellCommands struct {
	env          []string
	setup, check string
}

func (k *testCard) withSetup(script string) *testCard {
	k.commands.setup, k.job.HasSetup = script, true
	return k
}

func (s *shellCommands) Setup(dir string) error {
	if out, err := runScript(dir, s.env, s.setup); err != nil {
		return fmt.Errorf("the setup failed: %s", out)
	}
	return nil
}

func (s *shellCommands) Check(dir string) (task.CheckResult, error) {
	out, err := runScript(dir, s.env, s.check)
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		return task.CheckResult{}, err
	}
	return task.CheckResult{Passed: err == nil, Output: out}, nil
}

// runCheck runs a script as the check of an open run.
func (k *testCard) runCheck(script string) task.CheckResult {
	k.t.Helper()
	k.commands.check = script
	result, err := k.job.Check(k.t.Context())
	check(k.t, err)
	return result
}

// logBuffer is a run's log.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
