package task

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

func TestEachActionAppliesOnlyToItsStatuses(t *testing.T) {
	type moves = map[Status]Status
	for name, c := range map[string]struct {
		action Action
		moves  moves
	}{
		"block":   {Block("why", ""), moves{Todo: Blocked, Ready: Blocked, Running: Blocked}},
		"unblock": {Unblock(""), moves{Blocked: Ready}},
		"promote": {Promote(""), moves{Triage: Ready, Blocked: Ready}},
		"complete": {Complete(Handoff{}, false), moves{
			Triage: Done, Todo: Done, Ready: Done, Running: Done, Blocked: Done, Review: Done,
		}},
		"reclaim": {Reclaim, moves{Running: Ready}},
		"reopen":  {Reopen, moves{Done: Ready, Archived: Ready}},
		"archive": {Archive, moves{
			Triage: Archived, Todo: Archived, Ready: Archived, Running: Archived,
			Blocked: Archived, Review: Archived, Done: Archived, Archived: Archived,
		}},
	} {
		for _, from := range Statuses {
			t.Run(fmt.Sprint(name, " from ", from), func(t *testing.T) {
				card := cardIn(t, from)
				to, allowed := c.moves[from]
				if !allowed {
					wantError(t, card.try(c.action), fault.Conflict, "it is "+from.Phrase())
					return
				}
				card.do(c.action).wantStatus(to)
				if from == Running && card.Run.StopReason != Reclaimed {
					t.Error("the worker was not told to stop")
				}
			})
		}
	}
}

func TestAnInvalidDraftIsRefusedWithAMessageThatNamesTheField(t *testing.T) {
	for message, d := range map[string]Draft{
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
		if err := d.Check(); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want an error with %q", err, message)
		}
	}
}

func TestSettingsAreNormalizedWhenACardIsCreated(t *testing.T) {
	got := newTestCard(t, Draft{Settings: Settings{
		Title:     " " + strings.Repeat("é", 500),
		Body:      "\uFEFFecho a\r\necho b\r\n",
		Assignee:  "Shell",
		Workspace: Workspace{"DIR", "/Srv"},
	}}).Task.Settings
	want := Settings{
		Title:     strings.Repeat("é", 500),
		Body:      "echo a\necho b\n",
		Assignee:  "shell",
		Workspace: Workspace{Dir, "/Srv"},
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnEditRecordsOnlyWhatChanged(t *testing.T) {
	card := newTestCard(t, Draft{})
	card.do(edit(func(s *Settings) { s.Assignee = "AGENT" })).wantEvents()
	card.do(edit(func(s *Settings) {
		s.Assignee = "shell"
		s.Priority = 3
		s.MaxRuntime = time.Hour
	}))
	card.wantEvents(EventEdited, EventAssigned)
	if got := card.Events[0].Detail.Describe(EventEdited); got != "edited priority, max_runtime" {
		t.Errorf("the edit is described as %q", got)
	}
}

func TestTheNoteOfAnUnblockBecomesAComment(t *testing.T) {
	card := cardIn(t, Blocked).do(Unblock("created the file")).wantEvents(EventCommented, EventUnblocked)
	want := Comment{Author: "admin", Body: "created the file", CreatedAt: epoch}
	if len(card.Comments) != 1 || card.Comments[0] != want {
		t.Errorf("comments are %v", card.Comments)
	}
}

func TestBadTextIsRefused(t *testing.T) {
	card := newTestCard(t, Draft{})
	wantError(t, card.try(Block(" ", "")), fault.Invalid, "reason must not be empty")
	wantError(t, card.try(Block("x", GaveUp)), fault.Invalid, "needs_input, capability or transient")
	wantError(t, card.try(AddComment("")), fault.Invalid, "body must not be empty")
	wantError(t, card.try(AddComment(strings.Repeat("x", 64<<10+1))), fault.TooLarge, "64 KiB")
	wantError(t, card.try(Complete(Handoff{Metadata: json.RawMessage(`[1]`)}, false)), fault.Invalid, "JSON object")
	deep := `{"a":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + "}"
	wantError(t, card.try(Complete(Handoff{Metadata: json.RawMessage(deep)}, false)), fault.Invalid, "64 levels")
	wantError(t, card.try(Heartbeat("")), fault.Conflict, "it is ready")
}
