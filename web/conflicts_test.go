package web

import (
	"testing"

	"andon/internal/config"
	"andon/internal/task"
)

// stopOnConflicts returns the page of a card whose landing has met conflicts, and whose worker could merge a text.
func (f *fixture) stopOnConflicts(conflicts ...task.Conflict) string {
	f.t.Helper()
	page, _ := f.createReview("Round", patchOf("a.py", "x"))
	f.press(page, page+"/review", "verb=approve").want(303)
	const profiles = "profiles: {coder: {command: [sh], workspace: 'worktree:/shop', land: merge}}"
	f.store.SetPolicy(must(config.Parse([]byte(profiles), f.home))(f.t).Policy)
	f.finishLanding(task.GitResult{Outcome: task.Conflicted, Conflicts: conflicts})
	return page
}

func TestAConflictShowsWhatEachChoiceKeeps(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page := f.stopOnConflicts(
		task.Conflict{Path: "prices", With: "main", HasMarkers: true, CardLines: "<tea> 6", BaseLines: "tea\x1b 5"},
		task.Conflict{Path: "logo", With: "main", Lacking: task.BaseSide},
	)
	f.send("GET "+page, "").want(200, "&lt;tea&gt; 6", "tea&lt;U+001B&gt; 5", "No such file, as in main")
}

func TestAFileHasOneChoiceAndOnlyThoseThatWillBeObeyed(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	page := f.stopOnConflicts(
		task.Conflict{Path: "twice", With: "main", HasMarkers: true},
		task.Conflict{Path: "chosen", With: "main", HasMarkers: true, Keep: task.CardSide},
		task.Conflict{Path: "twice", With: "t_parent"},
	)
	f.send("GET "+page, "").want(200, "keep_0", "keep_1", "main, t_parent").wantNone("keep_2", "Let the worker")
	f.press(page, page+"/conflicts", "keep_0=base&keep_1=card").want(303)
}

func TestAConflictInTriageCanBeLeftToTheWorker(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	conflict := task.Conflict{Path: "prices", With: "main", HasMarkers: true}
	page := f.stopOnConflicts(conflict)
	for f.details(page).Status == task.Blocked {
		f.press(page, page+"/unblock", "").want(303)
		f.finishLanding(task.GitResult{Outcome: task.Conflicted, Conflicts: []task.Conflict{conflict}})
	}
	f.send("GET "+page, "").want(200, "Let the worker", ">Promote</button>")
	f.press(page, page+"/conflicts", "keep_0=").want(303)
}
