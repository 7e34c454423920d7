package task

import (
	"slices"
	"testing"
)

func TestNoGroupTakesTheNameOfAnOutcome(t *testing.T) {
	for _, outcome := range slices.Concat(Outcomes, ImportedOutcomes) {
		if _, isGroup := OutcomeFilter(outcome).Group(); isGroup {
			t.Errorf("%s is both an outcome and a group", outcome)
		}
	}
}

func TestEachGroupHasItsOutcomes(t *testing.T) {
	for group, want := range map[OutcomeGroup][]Outcome{
		GroupFailed: {
			SpawnFailed, Crashed, TimedOut, ProtocolViolation, CheckFailed, Unauthorized, OverBudget, LandFailed,
		},
		GroupCutShort:  {Stale, Interrupted, RateLimited, Conflicted, Deferred},
		GroupStopped:   {RunBlocked, Reclaimed},
		GroupReview:    {ReviewRequested, ChangesRequested},
		GroupSucceeded: {Completed, Planned, Approved, Landed, Pushed, Prepared},
		GroupRunning:   nil,
	} {
		got := slices.DeleteFunc(slices.Clone(Outcomes), func(o Outcome) bool { return o.Group() != group })
		if !slices.Equal(got, want) {
			t.Errorf("%s has %v", group, got)
		}
	}
}
