package task

import (
	"strings"
	"testing"

	"andon/internal/fault"
	"andon/internal/limit"
)

func TestHowATrialEnds(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*life)
		want *TrialEnd
	}{
		"done":         {func(l *life) { l.run(success) }, &TrialEnd{}},
		"a crash":      {func(l *life) { l.run(crash) }, &TrialEnd{Result: "its attempt crashed"}},
		"a rate limit": {func(l *life) { l.run(overrun) }, &TrialEnd{Result: "its attempt was rate limited"}},
		"a question":   {func(l *life) { l.start().do(ReportBlock("why?", ""), Close(success)) }, &TrialEnd{Result: "its attempt blocked"}},
		"done by hand": {func(l *life) { l.do(Complete(Handoff{})) }, &TrialEnd{Result: "admin chose to complete it", ByPerson: true}},
		"reclaimed":    {func(l *life) { l.start().do(Reclaim).do(Close(success)) }, &TrialEnd{Result: "admin chose to reclaim it", ByPerson: true}},
		"a comment and an edit": {func(l *life) {
			l.do(AddComment("hm"), Edit(func(s *Settings) error { s.Priority++; return nil }))
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLife(t, Draft{Status: Blocked, Settings: Settings{Assignee: "shell"}})
			cause := l.Task.Block.Cause
			c.then(l.do(Retry{}.ActionFor(true)).wantStatus(Ready))
			if c.want == nil {
				if l.TrialEnd != nil || l.Task.OnTrial != cause {
					t.Errorf("the trial ended with %+v", l.TrialEnd)
				}
				return
			}
			if c.want.Cause = cause; l.TrialEnd == nil || *l.TrialEnd != *c.want || l.Task.OnTrial != "" {
				t.Errorf("got %+v, want %+v", l.TrialEnd, c.want)
			}
		})
	}
}

func TestARetryNotesEveryCardAndUnblocksTheOldestOrAll(t *testing.T) {
	for _, c := range []struct {
		all, oldest bool
		status      Status
		onTrial     bool
	}{{false, true, Ready, true}, {false, false, Blocked, false}, {true, true, Ready, false}, {true, false, Ready, false}} {
		l := lifeIn(t, Blocked).do(Retry{Note: "mended", All: c.all}.ActionFor(c.oldest)).wantStatus(c.status)
		if len(l.Comments) != 1 || l.Comments[0].Body != "mended" || (l.Task.OnTrial != "") != c.onTrial {
			t.Errorf("%+v leaves the comments %v and the trial %q", c, l.Comments, l.Task.OnTrial)
		}
	}
}

func TestAnIncidentHasOneTrialAtATime(t *testing.T) {
	underWay, failed := Trial{Card: "t_1"}, Trial{Card: "t_1", Result: "its attempt crashed"}
	wantRefusal(t, Retry{}.Check(underWay), fault.Conflict, "t_1 is being tried")
	if all, again := (Retry{All: true}).Check(underWay), (Retry{}).Check(failed); all != nil || again != nil {
		t.Errorf("retrying all gives %v, and retrying after a failure %v", all, again)
	}
	if (Retry{Note: strings.Repeat("x", int(limit.Note)+1)}).Check(Trial{}) == nil {
		t.Error("a note of any size is taken")
	}
}
