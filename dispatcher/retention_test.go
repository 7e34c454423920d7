package dispatcher

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/config"
	"andon/internal/health"
	"andon/internal/task"
)

const day = 24 * time.Hour

func (b gcBoard) setRetention(retention time.Duration) {
	b.editPolicy(func(p *task.Policy) { p.Retention = retention })
	synctest.Wait()
}

// serveFor runs the daily collections of one server for a while.
func (b gcBoard) serveFor(d time.Duration) {
	ctx, cancel := context.WithTimeout(b.t.Context(), d)
	defer cancel()
	New(b.store, b.home, nil).runRetention(ctx)
}

func (b gcBoard) wantFiles(id task.ID, want bool, when string) {
	b.t.Helper()
	if b.hasFiles(id) != want {
		b.t.Fatalf("%s, it is %v that the card has its files", when, !want)
	}
}

func TestTheRetentionFollowsReloads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		go b.runRetention(t.Context())
		old := b.done("")
		time.Sleep(200 * day)
		b.wantFiles(old, true, "with no retention")

		recent := b.done("")
		b.setRetention(90 * day)
		b.wantFiles(old, false, "once a retention is set")
		time.Sleep(90*day - time.Minute)
		b.wantFiles(recent, true, "just before its time")
		time.Sleep(2 * time.Minute)
		b.wantFiles(recent, false, "after its time")

		last := b.done("")
		b.setRetention(0)
		time.Sleep(200 * day)
		b.wantFiles(last, true, "once the retention is removed")
	})
}

func TestAServerThatRestartsEveryHourCollectsOnceADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		b.setRetention(day)
		b.serveFor(time.Hour)
		id := b.done("")
		for range 46 {
			b.serveFor(time.Hour)
		}
		b.wantFiles(id, true, "between two daily collections")
		for range 2 {
			b.serveFor(time.Hour)
		}
		b.wantFiles(id, false, "after the next daily collection")
	})
}

func TestAReloadStopsTheDailyCollectionOnlyIfItChangesTheRetention(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		id := b.done("")
		b.setRetention(9 * day)
		ctx, cancel := b.whileRetentionIs(t.Context(), 9*day)
		defer cancel()
		b.setRetention(9 * day)
		check(t, ctx.Err())
		b.setRetention(90 * day)
		if _, err := b.Collect(ctx, task.CutoffsAt(time.Now()), false); err == nil || !b.hasFiles(id) {
			t.Errorf("it went on, and gives %v", err)
		}
	})
}

func TestAFailedDailyCollectionNeedsAPersonUntilOneWorks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newGCBoard(t, config.Home(t.TempDir()))
		problem := func() string {
			evidence, err := b.store.ServerProblem(t.Context(), health.Retention)
			check(t, err)
			return evidence
		}
		worktrees := string(b.home) + "/" + config.WorktreesFolder
		check(t, os.WriteFile(worktrees, nil, 0o600))
		id := b.done("")
		b.setRetention(2 * day)
		go b.runRetention(t.Context())
		time.Sleep(2*day + time.Minute)
		b.wantFiles(id, false, "although another folder fails")
		if !strings.Contains(problem(), worktrees) {
			t.Errorf("the problem is %q", problem())
		}
		check(t, os.Remove(worktrees))
		time.Sleep(retentionCheckInterval)
		if problem() != "" {
			t.Errorf("the problem is still %q", problem())
		}
	})
}

func TestAFolderOnAnotherDiskIsNoFailureOfTheDailyCollection(t *testing.T) {
	b := newGCBoard(t, config.Home(t.TempDir()))
	for folder := range entryPatterns {
		b.link(t.TempDir(), string(b.home)+"/"+folder)
	}
	id := b.done("")
	b.editPolicy(func(p *task.Policy) { p.Retention = day })
	check(t, b.collectDaily(t.Context(), day, time.Now()))
	b.wantFiles(id, true, "outside the data folder")
}
