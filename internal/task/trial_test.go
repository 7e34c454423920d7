package task

import (
	"strings"
	"testing"

	"andon/internal/fault"
	"andon/internal/limit"
)

func TestHowATrialEnds(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*testCard)
		want *TrialEnd
	}{
		"done": {
			func(card *testCard) { card.run(success) },
			&TrialEnd{},
		},
		"a review": {
			func(card *testCard) { card.start().do(RequestReview(Handoff{Summary: "look"}), Close(success)) },
			&TrialEnd{},
		},
		"a crash": {
			func(card *testCard) { card.run(crash) },
			&TrialEnd{Failure: "its attempt crashed"},
		},
		"a rate limit": {
			func(card *testCard) { card.run(rateLimited) },
			&TrialEnd{Failure: "its attempt was rate limited"},
		},
		"a question": {
			func(card *testCard) { card.start().do(ReportBlock("why?", ""), Close(success)) },
			&TrialEnd{Failure: "its attempt blocked"},
		},
		"done by hand": {
			func(card *testCard) { card.do(Complete(Handoff{}, false)) },
			&TrialEnd{Failure: "admin chose to complete it", ByPerson: true},
		},
		"reclaimed": {
			func(card *testCard) { card.start().do(Reclaim).do(Close(success)) },
			&TrialEnd{Failure: "admin chose to reclaim it", ByPerson: true},
		},
		"a comment and an edit": {
			func(card *testCard) { card.do(AddComment("hm"), edit(func(s *Settings) { s.Priority++ })) },
			nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			card := newTestCard(t, Draft{Status: Blocked, Settings: Settings{Assignee: "shell"}})
			cause := card.Task.Block.Cause
			card.do(Retry{}.Action(card.Task)).wantStatus(Ready)
			c.then(card)
			if c.want == nil {
				if card.TrialEnd != nil || card.Task.TrialCause != cause {
					t.Errorf("the trial ended with %+v", card.TrialEnd)
				}
				return
			}
			c.want.Cause = cause
			if card.TrialEnd == nil || *card.TrialEnd != *c.want || card.Task.TrialCause != "" {
				t.Errorf("got %+v, want %+v", card.TrialEnd, c.want)
			}
		})
	}
}

func TestARetryCommentsOnEveryCardAndUnblocksTheOldestOrAll(t *testing.T) {
	for _, c := range []struct {
		all, oldest bool
		status      Status
		onTrial     bool
	}{
		{all: false, oldest: true, status: Ready, onTrial: true},
		{all: false, oldest: false, status: Blocked},
		{all: true, oldest: true, status: Ready},
		{all: true, oldest: false, status: Ready},
	} {
		card := cardIn(t, Blocked)
		oldest := Task{ID: "t_0000000a"}
		if c.oldest {
			oldest = card.Task
		}
		card.do(Retry{Note: "fixed", All: c.all}.Action(oldest)).wantStatus(c.status)
		if len(card.Comments) != 1 || card.Comments[0].Body != "fixed" || (card.Task.TrialCause != "") != c.onTrial {
			t.Errorf("%+v leaves the comments %v and the trial %q", c, card.Comments, card.Task.TrialCause)
		}
		if waits := card.Task.Block.TrialCard == oldest.ID; waits != (c.status == Blocked) {
			t.Errorf("%+v leaves the card waiting for the trial of %q", c, card.Task.Block.TrialCard)
		}
	}
}

func TestAnIncidentHasOneTrialAtATime(t *testing.T) {
	inProgress := Trial{Card: "t_1"}
	failed := Trial{Card: "t_1", Failure: "its attempt crashed"}
	wantError(t, Retry{}.Check(inProgress), fault.Conflict, "t_1 is being tried")
	all := Retry{All: true}.Check(inProgress)
	again := Retry{}.Check(failed)
	if all != nil || again != nil {
		t.Errorf("retrying all gives %v, and retrying after a failure %v", all, again)
	}
	if (Retry{Note: strings.Repeat("x", int(limit.Note)+1)}).Check(Trial{}) == nil {
		t.Error("a note of any size is accepted")
	}
}
