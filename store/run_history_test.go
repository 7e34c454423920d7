package store

import (
	"database/sql"
	"slices"
	"testing"
	"time"

	"andon/internal/task"
)

// wantDone checks the list of the cards that are done, and its count both from the index and from the stored counts.
func (b board) wantDone(s DoneFilter, want ...task.ID) {
	b.t.Helper()
	var got []task.ID
	for _, card := range must(b.Tasks.Done(b.t.Context(), s, 0, 10))(b.t) {
		got = append(got, card.ID)
	}
	counted := must(b.Tasks.CountDone(b.t.Context(), s))(b.t)
	s.Since = s.Since.Add(time.Millisecond)
	if indexed := must(b.Tasks.CountDone(b.t.Context(), s))(b.t); !slices.Equal(got, want) ||
		counted != len(want) || indexed != len(want) {
		b.t.Errorf("%+v lists %v, and counts %d and %d, want %v", s, got, counted, indexed, want)
	}
}

func TestDoneCountsTheCardsThatWereDeliveredInThePeriod(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		start := time.Now().Truncate(time.Hour)
		time.Sleep(time.Minute)
		ran := b.create(draft("Ran", "shell"))
		b.finish(b.wantClaims(ran)[0], 0, "")
		time.Sleep(time.Hour)
		byHand, abandoned := b.create(draft("By hand", "")), b.create(draft("Abandoned", ""))
		b.apply(byHand, task.Complete(task.Handoff{}, false))
		b.apply(abandoned, task.Archive)
		b.apply(ran, task.Archive)

		b.wantDone(DoneFilter{Scope: Scope{Since: start}}, byHand, ran)
		b.wantDone(DoneFilter{Scope: Scope{Since: start, Profile: "shell"}}, ran)
		b.wantDone(DoneFilter{Scope: Scope{Since: start, Until: start.Add(time.Hour)}}, ran)
		b.wantDone(DoneFilter{Scope: Scope{Since: start.Add(time.Hour)}}, byHand)

		b.apply(byHand, task.Reopen)
		must(b.Tasks.Remove(t.Context(), "admin", Target{Card: ran}))(t)
		b.wantDone(DoneFilter{Scope: Scope{Since: start}})
	})
}

func TestTheGroupsOfOutcomesListEveryRunOnce(t *testing.T) {
	b := boardBeforeCosts(t, []map[string]any{
		{"outcome": task.Crashed}, {"outcome": task.RunGaveUp}, {"outcome": "from_elsewhere"}, {"outcome": task.Stale},
		{"outcome": task.Landed}, {"outcome": task.Reclaimed}, {"outcome": task.ReviewRequested}, {"outcome": ""},
	}, func(*sql.DB) {})
	for filter, want := range map[task.OutcomeFilter][]task.RunID{
		"failed": {2, 1}, "stopped": {6, 3}, "cut_short": {4}, "succeeded": {5}, "review": {7}, "running": {8},
		"crashed": {1},
	} {
		var got []task.RunID
		for _, run := range must(b.Runs.List(t.Context(), RunFilter{Outcome: filter}, 0, 10))(t) {
			got = append(got, run.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s lists %v, want %v", filter, got, want)
		}
	}
}

func TestTheMigrationFindsWhoStoppedEarlierRuns(t *testing.T) {
	stopped := map[string]any{"stop": task.Reclaimed, "outcome": task.Reclaimed}
	b := boardBeforeCosts(t, []map[string]any{
		stopped, stopped, stopped,
		{"stop": task.Reclaimed, "outcome": task.Completed},
		{"stop": task.Interrupted, "outcome": task.Interrupted},
	}, func(db *sql.DB) {
		for _, e := range []struct {
			kind, actor, status string
			run                 int
		}{
			{"reclaimed", "dispatcher", "blocked", 1}, // The earlier events have been pruned.
			{"claimed", "dispatcher", "running", 2},
			{"commented", "ann", "running", 0},
			{"blocked", "bob", "blocked", 0},
			{"unblocked", "ann", "ready", 0},
			{"reclaimed", "dispatcher", "ready", 2},
			{"claimed", "dispatcher", "running", 3},
			{"reclaimed", "cy", "ready", 0},
			{"claimed", "dispatcher", "running", 4},
			{"reclaimed", "cy", "ready", 0},
			{"killed", "di", "running", 5},
		} {
			insertOldRow(t, db, "events", map[string]any{
				"stream": "board", "task_id": oldCardID, "kind": e.kind, "actor": e.actor, "run_id": e.run,
				"payload": `{"status":"` + e.status + `"}`,
			})
		}
		must(db.Exec(`UPDATE tasks SET completed_at = 7200500`))(t)
	})
	for i, want := range []string{"", "bob", "cy", "", "di"} {
		if got := must(b.Runs.Get(t.Context(), task.RunID(i+1)))(t).StoppedBy; got != want {
			t.Errorf("run %d was stopped by %q, want %q", i+1, got, want)
		}
	}
	b.wantDone(DoneFilter{Scope: Scope{Since: time.UnixMilli(7200000)}}, oldCardID)
}
