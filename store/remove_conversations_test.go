package store

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"andon/internal/task"
)

func TestARemovedCommentLeavesNoCopyInARunningAgentsRepliesOrActions(t *testing.T) {
	const secret = "a-pasted-key"
	b := newBoard(t)
	b.useAgent(nil)
	id := b.create(draft("A card", "coder"))
	run := b.wantClaims(id)[0]
	b.apply(id, task.AddComment("Use <"+secret+">"))
	comment := must(b.Runs.TakeComments(WithRequest(t.Context(), "a tool call"), run.ID))(t)[0]
	b.applyToRun(run, task.RecordProgress(task.Progress{LatestAction: "curl " + secret}))
	must(b.Tasks.Apply(WithRequest(t.Context(), "a person's"), id, "admin", task.AddComment("Thanks")))(t)

	must(b.Tasks.Remove(t.Context(), "admin", Target{Card: id, Comment: comment.ID}))(t)
	b.finishRemovals()
	b.applyToRun(run, task.RecordProgress(task.Progress{LatestAction: "curl " + secret + " again"}))
	if bytes.Contains(b.files(), []byte(secret)) {
		t.Error("the database still has the comment")
	}
	if card := b.get(id); card.FreshAfter != run.Attempt {
		t.Errorf("the card starts over after attempt %d, want %d", card.FreshAfter, run.Attempt)
	}
}

func TestARestoreEndsConversationsAndKeepsWhatARemovalHadYetToClear(t *testing.T) {
	b := newBoard(t)
	b.useAgent(nil)
	id := b.create(draft("A card", "coder"))
	b.finish(b.wantClaims(id)[0], 1, "It crashed")
	live, backup := must(read(t.Context(), b.Store, (*view).path))(t), filepath.Join(t.TempDir(), "andon.db")
	must(Backup(t.Context(), live, backup))(t)

	// The backup has neither this comment, nor the run that is still open when it is removed.
	b.apply(id, task.AddComment("A secret"))
	run := b.wantClaims(id)[0]
	comment := must(b.Tasks.Comments(t.Context(), id, 0, 1))(t)[0]
	must(b.Tasks.Remove(t.Context(), "admin", Target{Card: id, Comment: comment.ID}))(t)

	must(PrepareRestore(t.Context(), backup, RestoreOptions{Copies: []Copy{{Path: live}}}))(t)
	restored := board{must(Open(t.Context(), backup, b.Policy()))(t), t}
	defer restored.Close()
	pending := must(restored.Tasks.PendingFiles(t.Context()))(t)
	if !slices.Contains(pending, PendingFile{Card: id, Run: run.ID}) {
		t.Errorf("only these files are pending: %+v", pending)
	}
	if card := restored.get(id); card.FreshAfter != 1 {
		t.Errorf("the card starts over after attempt %d, want 1", card.FreshAfter)
	}
}
