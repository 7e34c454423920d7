package task

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

func TestEachActionMovesOnlyTheStatusesThatItTakes(t *testing.T) {
	type moves = map[Status]Status
	for name, c := range map[string]struct {
		action Action
		moves  moves
	}{
		"block":    {Block("why", ""), moves{Todo: Blocked, Ready: Blocked, Running: Blocked}},
		"unblock":  {Unblock(""), moves{Blocked: Ready}},
		"promote":  {Promote(""), moves{Triage: Ready, Blocked: Ready}},
		"complete": {Complete(Handoff{}), moves{Triage: Done, Todo: Done, Ready: Done, Running: Done, Blocked: Done, Review: Done}},
		"reclaim":  {Reclaim, moves{Running: Ready}},
		"reopen":   {Reopen, moves{Done: Ready, Archived: Ready}},
		"archive": {Archive, moves{
			Triage: Archived, Todo: Archived, Ready: Archived, Running: Archived,
			Blocked: Archived, Review: Archived, Done: Archived, Archived: Archived,
		}},
	} {
		for _, from := range Statuses {
			t.Run(fmt.Sprint(name, " from ", from), func(t *testing.T) {
				l := lifeIn(t, from)
				to, allowed := c.moves[from]
				if !allowed {
					wantRefusal(t, l.try(c.action), fault.Conflict, "it is "+from.Phrase())
					return
				}
				l.do(c.action).wantStatus(to)
				if from == Running && l.Run.Stop != Reclaimed {
					t.Error("the worker was not told to stop")
				}
			})
		}
	}
}

func TestAQueuedCardIsReadyExactlyWhenItsParentsHaveFinished(t *testing.T) {
	open, done := Task{ID: "t_0000000a"}, Task{ID: "t_0000000a", State: State{CompletedAt: epoch}}
	l := newLife(t, Draft{})
	l.do(Link(done, LinkState{})).wantStatus(Ready)
	l.do(ParentChanged(done, open)).wantStatus(Todo)
	l.do(Link(Task{ID: "t_0000000b"}, LinkState{ParentCount: 1})).wantStatus(Todo)
	l.do(ParentChanged(open, done)).wantStatus(Todo).wantEvents()
	l.do(Block("hold", ""), Unblock("")).wantStatus(Todo)
	l.do(Unlink(Task{ID: "t_0000000b"}, LinkState{Linked: true})).wantStatus(Ready).wantEvents(EventUnlinked, EventPromoted)
}

func TestAFinishedParentDoesNotReleaseACardThatNeedsAPerson(t *testing.T) {
	open, done := Task{ID: "t_0000000a"}, Task{ID: "t_0000000a", State: State{CompletedAt: epoch}}
	for _, status := range []Status{Blocked, Triage, Review} {
		lifeIn(t, status).do(Link(open, LinkState{}), ParentChanged(open, done)).wantStatus(status)
	}
}

func TestOnlyACardThatWasDoneCountsAsFinishedOnceArchived(t *testing.T) {
	if lifeIn(t, Ready).do(Archive).Task.Finished() {
		t.Error("an archived card that was never done releases its children")
	}
	l := lifeIn(t, Done).do(Archive)
	if !l.Task.Finished() {
		t.Error("archiving a done card holds up its children")
	}
	if l.do(Reopen).Task.Finished() {
		t.Error("a reopened card releases its children")
	}
}

func TestLinksThatAreRefused(t *testing.T) {
	parent := Task{ID: "t_0000000a"}
	l := newLife(t, Draft{})
	wantRefusal(t, l.try(Link(l.Task, LinkState{WouldCycle: true})), fault.Conflict, "cycle")
	wantRefusal(t, l.try(Link(parent, LinkState{WouldCycle: true})), fault.Conflict, "cycle")
	wantRefusal(t, l.try(Link(parent, LinkState{ParentCount: 1000})), fault.Invalid, "limit is 1000")
	wantRefusal(t, l.try(Unlink(parent, LinkState{})), fault.NotFound, "not a parent")
	wantRefusal(t, l.start().try(Link(parent, LinkState{})), fault.Conflict, "it is running")
	l.do(Link(Task{ID: "t_0000000b", State: State{CompletedAt: epoch}}, LinkState{})).wantStatus(Running)
	l.do(Link(parent, LinkState{Linked: true})).wantEvents()
}

func TestBadDraftsAreRefusedByName(t *testing.T) {
	for words, d := range map[string]Draft{
		"title must not be empty":      {Settings: Settings{Title: " "}},
		"title has 501 characters":     {Settings: Settings{Title: strings.Repeat("é", 501)}},
		"limit of 256 KiB":             {Settings: Settings{Title: "x", Body: strings.Repeat("x", 256<<10+1)}},
		"body is not UTF-8":            {Settings: Settings{Title: "x", Body: "\xff"}},
		`assignee "a b" is not a name`: {Settings: Settings{Title: "x", Assignee: "a b"}},
		"needs an absolute path":       {Settings: Settings{Title: "x", Workspace: Workspace{Dir, "here"}}},
		`kind "cloud" is not known`:    {Settings: Settings{Title: "x", Workspace: Workspace{Kind: "cloud"}}},
		"cannot start done":            {Settings: Settings{Title: "x"}, Status: Done},
		"parents has 1001 items":       {Settings: Settings{Title: "x"}, Parents: make([]ID, 1001)},
	} {
		if err := d.Check(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

func TestSettingsAreStoredClean(t *testing.T) {
	got := newLife(t, Draft{Settings: Settings{
		Title: " " + strings.Repeat("é", 500), Body: "\uFEFFecho a\r\necho b\r\n", Assignee: "Shell", Workspace: Workspace{"DIR", "/Srv"},
	}}).Task.Settings
	want := Settings{Title: strings.Repeat("é", 500), Body: "echo a\necho b\n", Assignee: "shell", Workspace: Workspace{Dir, "/Srv"}}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnEditRecordsOnlyWhatChanged(t *testing.T) {
	l := newLife(t, Draft{})
	l.do(Edit(func(s *Settings) error { s.Assignee = "AGENT"; return nil })).wantEvents()
	l.do(Edit(func(s *Settings) error { s.Assignee, s.Priority, s.MaxRuntime = "shell", 3, time.Hour; return nil }))
	if got := l.wantEvents(EventEdited, EventAssigned).Events[0].Detail.Describe(EventEdited); got != "edited priority, max_runtime" {
		t.Errorf("the edit is described as %q", got)
	}
}

func TestTheNoteOfAnUnblockBecomesAComment(t *testing.T) {
	l := lifeIn(t, Blocked).do(Unblock("made the file")).wantEvents(EventCommented, EventUnblocked)
	if want := (Comment{"admin", "made the file", epoch}); len(l.Comments) != 1 || l.Comments[0] != want {
		t.Errorf("comments are %v", l.Comments)
	}
}

func TestBadTextIsRefused(t *testing.T) {
	l := newLife(t, Draft{})
	wantRefusal(t, l.try(Block(" ", "")), fault.Invalid, "reason must not be empty")
	wantRefusal(t, l.try(Block("x", GaveUp)), fault.Invalid, "needs_input, capability or transient")
	wantRefusal(t, l.try(AddComment("")), fault.Invalid, "body must not be empty")
	wantRefusal(t, l.try(AddComment(strings.Repeat("x", 64<<10+1))), fault.TooLarge, "64 KiB")
	wantRefusal(t, l.try(Complete(Handoff{Metadata: json.RawMessage(`[1]`)})), fault.Invalid, "JSON object")
	wantRefusal(t, l.try(Heartbeat("")), fault.Conflict, "it is ready")
}
