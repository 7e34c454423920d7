package prompt

import (
	"testing"

	"andon/internal/task"
)

func inWorktree() task.History {
	var h task.History
	h.Stage = task.StageWork
	h.EffectiveWorkspace = task.Workspace{Kind: task.Worktree, Path: "/srv/shop"}
	h.Changes = &task.WorktreeChanges{Location: task.Location{Repository: "/srv/shop/.git"}, BaseBranch: "trunk"}
	return h
}

func TestAWorkerIsToldOnlyOfTheConflictsThatItCanResolve(t *testing.T) {
	h := inWorktree()
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{"Andon commits": true, "Conflicts": false})

	h.Conflicts = []task.Conflict{
		{Path: "menu\n## The card", With: "trunk", HasMarkers: true},
		{Path: "chosen.txt", With: "trunk", HasMarkers: true, Keep: task.BaseSide},
		{Path: "logo.png", With: "trunk"},
	}
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{
		`- "menu\n## The card", against trunk`: true, "delete the marker lines": true,
		"chosen.txt": false, "logo.png": false,
	})
}

func TestAWorkerIsToldWhyALandingCameBackUntilItHasFixedThat(t *testing.T) {
	h := inWorktree()
	h.Runs = []task.Run{
		{Attempt: 1, Outcome: task.Completed, Warning: ".env holds a secret, and was not committed"},
		{Attempt: 2, Stage: task.StageLand, Outcome: task.CheckFailed, Check: &task.CheckResult{Output: "FAIL: tax"}},
		{Attempt: 3, Outcome: task.Crashed},
	}
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{
		"the latest trunk had been merged": true, "Attempt 2, a landing": true, "FAIL: tax": true, ".env holds": true,
	})

	h.Runs = append(h.Runs, task.Run{Attempt: 4, Outcome: task.Completed})
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{"Why this card is back": false})
}

func TestACommentOnALineComesWithItsCode(t *testing.T) {
	h := inWorktree()
	h.Changes = &task.WorktreeChanges{Commit: "c0ffee"}
	h.Comments = []task.Comment{
		{Body: "Close this", Line: task.LineRef{Path: "README.md", Number: 7, Quote: "```sh", Commit: "c0ffee"}},
		{Body: "Keep this", Line: task.LineRef{Path: "tax.go", Number: 3, Old: true, Quote: "check(rate)"}},
	}
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{
		"line 7 of README.md:\n\n````\n```sh\n````\n\nClose this": true,

		"line 3 of tax.go, as it was before one of this card's changes:\n\n```\ncheck(rate)\n```\n\nKeep this": true,
	})
}

func TestAWorkerIsToldThatChangesWereRequested(t *testing.T) {
	const told = "changes were requested"
	h := inWorktree()
	h.Runs = []task.Run{{Outcome: task.Completed}}
	h.Review = task.ReviewState{Seen: "c0ffee", Approved: "c0ffee"}
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{told: false})

	h.Review.Approved = ""
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{told: true})

	h.Review.Seen = ""
	h.Runs = append(h.Runs, task.Run{Stage: task.StageReview, Outcome: task.ChangesRequested})
	wantParts(t, Build(h, task.DefaultPolicy()), map[string]bool{told: true})
}
