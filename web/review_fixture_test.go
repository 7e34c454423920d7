package web

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"andon/internal/config"
	"andon/internal/diff"
	"andon/internal/rundir"
	"andon/internal/task"
)

// newReviewFixture has a profile named coder, whose cards a person reviews. It has the given setting for land.
func newReviewFixture(t *testing.T, land task.LandMode) *fixture {
	f := newFixture(t).signIn()
	f.setLand(land)
	return f
}

func (f *fixture) setLand(land task.LandMode) {
	const profiles = "profiles: {coder: {command: [sh], completion: exit, workspace: 'worktree:/shop', " +
		"review: always, land: %s}}"
	f.store.SetPolicy(must(config.Parse(fmt.Appendf(nil, profiles, land), f.home))(f.t).Policy)
}

// patchOf returns the patch of a file in which one line has become some others.
func patchOf(name string, lines ...string) string {
	const header = "diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -7 +7,%d @@\n-before\n+"
	return fmt.Sprintf(header, name, len(lines)) + strings.Join(lines, "\n+") + "\n"
}

func (f *fixture) storePatch(patch rundir.Patch, text string) diff.Index {
	stored, index, err := diff.Shorten(strings.NewReader(text), int64(len(text)))
	if err == nil {
		err = patch.Write(stored, index)
	}
	return must(index, err)(f.t)
}

// claimRun starts the run of the next card that is ready.
func (f *fixture) claimRun() task.Run {
	f.t.Helper()
	run := must(f.store.Runs.Claim(f.t.Context()))(f.t).Runs[0].Run
	if err := f.home.RunDir(run).Create(rundir.Spec{}, "", ""); err != nil {
		f.t.Fatal(err)
	}
	return run
}

// finishWork runs the next card that is ready, and leaves a patch as its work.
func (f *fixture) finishWork(patch string) task.Run {
	f.t.Helper()
	run := f.claimRun()
	index := f.storePatch(f.home.RunDir(run).AllChanges(), patch)
	changes := task.WorktreeChanges{Commit: fmt.Sprintf("%040d", run.ID), Files: len(index.Files), BaseBranch: "main"}
	changes.Repository = "/shop/.git"
	changes.Insertions, changes.Deletions = index.Totals()
	exit := task.Exit{Ending: task.Exited, Code: new(0), Committed: task.Committed{WorktreeChanges: &changes}}
	must(f.store.Runs.Apply(f.t.Context(), run, task.Close(exit)))(f.t)
	return run
}

// finishLanding runs the next card that waits to land.
func (f *fixture) finishLanding(result task.GitResult) {
	f.t.Helper()
	exit := task.Exit{Ending: task.Exited, Git: &result}
	must(f.store.Runs.Apply(f.t.Context(), f.claimRun(), task.Close(exit)))(f.t)
}

// createReview creates a card that is in review, and returns the path of its page and its run.
func (f *fixture) createReview(title, patch string) (string, task.Run) {
	f.t.Helper()
	id := f.createCard(task.Draft{Settings: task.Settings{Title: title, Assignee: "coder"}})
	return "/tasks/" + id, f.finishWork(patch)
}

// addDraft comments on the first file of a run's diff.
func (f *fixture) addDraft(run task.Run, form string) response {
	f.t.Helper()
	return f.send(fmt.Sprintf("POST /runs/%d/diff/all/0/0/drafts", run.ID), form)
}

// hiddenFields returns what a page's form sends by itself, as it stands now.
func (f *fixture) hiddenFields(page, action string) string {
	f.t.Helper()
	form := f.send("GET "+page, "").want(200)
	form.body = form.findFirst(`(?s)action="` + action + `"(.*?)</form>`)
	fields := url.Values{}
	for _, name := range form.findAll(`type="hidden" name="(.*?)"`) {
		fields.Set(name, form.findFirst(`name="`+name+`" value="(.*?)"`))
	}
	return fields.Encode()
}

// press sends one of a page's forms, with some more fields.
func (f *fixture) press(page, action, fields string) response {
	f.t.Helper()
	return f.send("POST "+action, f.hiddenFields(page, action)+"&"+fields, "Referer", f.server.URL+page)
}

func (f *fixture) details(page string) task.History {
	f.t.Helper()
	return must(f.store.Tasks.Details(f.t.Context(), task.ID(strings.TrimPrefix(page, "/tasks/"))))(f.t).History
}

func (r response) wantNone(parts ...string) response {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.body, part) {
			r.t.Errorf("the page has %q", part)
		}
	}
	return r
}
