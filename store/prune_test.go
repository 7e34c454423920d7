package store

import (
	"slices"
	"testing"
	"time"

	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

func (b board) needs() *Needs {
	needs := must(b.Tasks.Needs(b.t.Context()))(b.t)
	b.t.Cleanup(needs.Close)
	return needs
}

func (b board) prune(before time.Time, dryRun bool) Pruned {
	return must(b.Events.Prune(b.t.Context(), b.needs(), Cleanup{Before: before, DryRun: dryRun}))(b.t)
}

func TestPruningKeepsEveryEventThatIsStillNeeded(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ctx := t.Context()
		ids := func(f EventFilter) []int64 {
			var ids []int64
			for _, e := range must(b.Events.List(ctx, f, 0, 5000))(t) {
				ids = append(ids, e.ID)
			}
			return ids
		}
		emit := func(name, kind string, n int) []int64 {
			return must(b.Events.Append(ctx, "admin", name, slices.Repeat([]stream.Draft{{Kind: kind}}, n)))(t)
		}
		b.create(draft("done", "shell"))
		b.finish(b.claim()[0].Run, 0, "")
		unfinished := ids(EventFilter{TaskID: b.create(draft("waits", ""))})
		b.deliverWithClass("letters", stream.ClassFailingEvent)
		letters := ids(EventFilter{Stream: "letters"})
		openNotice := ids(EventFilter{Kinds: []string{string(stream.AttentionRaised)}})

		// These come before the subscription, and make the log longer than one page.
		emit("orders", "paid", limit.MaxBatch)
		settings := stream.DefaultSettings()
		settings.Streams = []string{"orders"}
		settings.Kinds = []string{"paid"}
		settings.URL = "http://127.0.0.1/hook"
		must(b.Subscriptions.Create(ctx, "admin", "billing", settings, stream.StartNow))(t)
		must(b.Subscriptions.Apply(ctx, "billing", "admin", stream.Pause))(t)
		unsent := emit("orders", "paid", 2)
		emit("orders", "viewed", 2)
		before := time.Now()
		time.Sleep(time.Second)
		want := slices.Concat(unfinished, letters, unsent, emit("orders", "viewed", 1))
		want = slices.Sorted(slices.Values(append(want, openNotice...)))

		every := ids(EventFilter{})
		n := b.prune(before, true).Deleted
		if n != len(every)-len(want) || !slices.Equal(ids(EventFilter{}), every) {
			t.Errorf("a dry run counts %d of %d, and leaves %d", n, len(every), len(ids(EventFilter{})))
		}
		n = b.prune(before, false).Deleted
		if n != len(every)-len(want) || !slices.Equal(ids(EventFilter{}), want) {
			t.Errorf("%d went and %v are left, want %v", n, ids(EventFilter{}), want)
		}
		if dead := must(b.Subscriptions.DeadLetters(ctx, "letters", 0, 10))(t); len(dead) != 2 {
			t.Errorf("the dead letters are %v", dead)
		}
		b.prune(time.Now(), false)
		id := emit("orders", "viewed", 1)[0]
		if id <= slices.Max(every) {
			t.Errorf("the id %d is used again", id)
		}
	})
}

func TestAProfilesWorkspaceIsAFolderInUse(t *testing.T) {
	b := newBoard(t)
	policy := testPolicy()
	policy.Profiles["coder"] = task.Profile{Workspace: task.Workspace{Kind: task.Worktree, Path: "/srv/shop"}}
	b.SetPolicy(policy)
	if got := must(b.Tasks.FoldersInUse(t.Context()))(t); !slices.Equal(got, []string{"/srv/shop"}) {
		t.Errorf("the folders in use are %q", got)
	}
}

func TestPruningKeepsTheEventsOfAParentAndOfAWatchdog(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ctx := t.Context()
		parent := b.create(draft("parent", "shell"))
		b.finish(b.claim()[0].Run, 0, "")
		b.create(draft("child", "", parent))
		watchdog := stream.Watchdog{
			Name: "job", Stream: "jobs", After: "start", Expect: []string{"end"}, Within: time.Hour,
		}
		must(b.Watchdogs.Create(ctx, watchdog))(t)
		must(b.Events.Append(ctx, "admin", "jobs", []stream.Draft{{Kind: "start"}, {Kind: "progress"}}))(t)
		time.Sleep(2 * time.Hour)
		must(b.Watchdogs.Expire(ctx))(t)

		pruned := b.prune(time.Now(), false)
		var left []string
		for _, e := range must(b.Events.List(ctx, EventFilter{}, 0, 100))(t) {
			left = append(left, e.Kind)
		}
		isKept := map[string]bool{"completed": true, "start": true, "watchdog/expired": true, "progress": false}
		for kind, want := range isKept {
			if slices.Contains(left, kind) != want {
				t.Errorf("%q are left, and the result is %+v", left, pruned)
			}
		}
	})
}
