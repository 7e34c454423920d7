package prompt

import (
	"strings"
	"testing"

	"andon/internal/task"
)

// conversation is a card whose agent has had its first prompt, and has asked a question.
type conversation struct {
	task.History
	policy *task.Policy
	told   task.Told
}

func newConversation() *conversation {
	c := &conversation{policy: task.DefaultPolicy()}
	c.policy.Profiles = map[string]task.Profile{"coder": {AgentSettings: task.AgentSettings{Agent: task.Claude}}}
	c.Settings = task.Settings{Title: "Round totals", Body: "First line.\n\nSecond line.", Assignee: "coder"}
	c.Stage = task.StageWork
	c.Comments = []task.Comment{{ID: 1, Body: "an old comment"}}
	c.Parents = []task.Parent{{Handoff: task.Handoff{Summary: "an old parent"}}}
	c.Attachments = []task.Attachment{{ID: 1, Filename: "old.txt"}}
	c.Run = &task.Run{ID: 1, Attempt: 1, Stage: task.StageWork, Profile: "coder", LastComment: 1}
	c.told = NewBriefing(c.History, c.policy, nil).Told()

	asked := *c.Run
	asked.Outcome, asked.Verdict, asked.Summary = task.RunBlocked, task.RunBlocked, "its own question"
	c.Run = &task.Run{ID: 2, Attempt: 2, Stage: task.StageWork, Profile: "coder"}
	c.Runs = []task.Run{asked, *c.Run}
	return c
}

func (c *conversation) wantPrompt(t *testing.T, with, without []string) {
	t.Helper()
	got := NewBriefing(c.History, c.policy, nil).Since(c.Runs[0], c.told)
	for _, part := range with {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
	for _, part := range without {
		if strings.Contains(got, part) {
			t.Errorf("%q is in:\n%s", part, got)
		}
	}
}

func TestAResumedAgentIsToldOnlyWhatIsNew(t *testing.T) {
	c := newConversation()
	c.Comments = append(c.Comments,
		task.Comment{ID: 2, Body: "its own note", WrittenBy: 1}, task.Comment{ID: 3, Body: "the answer"})
	c.Parents = append(c.Parents, task.Parent{Handoff: task.Handoff{Summary: "a new parent"}})
	c.Attachments = append(c.Attachments, task.Attachment{ID: 2, Filename: "new.txt"})
	c.wantPrompt(t,
		[]string{"attempt 2", "You blocked this card", "the answer", "a new parent", "new.txt", "kanban_complete"},
		[]string{"Round totals", "First line", "unattended", "an old", "old.txt", "own question", "own note",
			"workspace"})
}

func TestAResumedAgentIsToldOfEachEdit(t *testing.T) {
	c := newConversation()
	c.Title, c.Body = "Round up", "First line."
	c.EffectiveWorkspace = task.Workspace{Kind: task.Worktree, Path: "/srv/shop"}
	c.wantPrompt(t, []string{"title is now: Round up", "First line.", "/srv/shop", "Andon commits"}, nil)

	c.Body = ""
	c.wantPrompt(t, []string{"no longer has a body"}, nil)
}

func TestAResumedAgentGetsTheChecksOutputAndTheConflict(t *testing.T) {
	c := newConversation()
	c.Runs[0].Outcome, c.Runs[0].Check = task.CheckFailed, &task.CheckResult{Output: "want 4, got 3"}
	c.Conflicts = []task.Conflict{{Path: "cart.py", With: "main", HasMarkers: true}}
	c.wantPrompt(t, []string{"the check failed", "want 4, got 3", "cart.py, against main"}, nil)
}

func TestACommentInAToolsReplyIsRepeatedUnlessAVerdictFollowedIt(t *testing.T) {
	c := newConversation()
	c.Comments = append(c.Comments, task.Comment{ID: 2, Body: "use tabs"})
	c.Runs[0].LastComment = 2
	c.wantPrompt(t, nil, []string{"use tabs"})

	c.Runs[0].Outcome, c.Runs[0].Verdict = task.Reclaimed, ""
	c.wantPrompt(t, []string{"A person stopped you", "use tabs"}, []string{"an old comment"})
}
