package store

import (
	"io/fs"
	"slices"
	"testing"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

func TestAnUpgradeFindsTheNoticesThatAreStillOpen(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		ctx := t.Context()
		// This card's notice is over. It is blocked again, but as a repeat, which raises nothing.
		again := b.createBlocked("Again")
		b.apply(again, task.Unblock(""))
		time.Sleep(time.Second)
		b.createBlocked("Blocked")
		b.apply(again, task.Block("wait", ""))

		b.createIncident(2, "no route")
		b.create(task.Draft{Settings: task.Settings{Title: "Decide"}, Status: task.Triage})
		b.apply(b.create(draft("Look", "")), func(c *task.Change) error {
			c.Task.Status = task.Review
			return nil
		})
		parent := b.create(draft("Parent", ""))
		b.create(draft("Child", "", parent))
		b.apply(parent, task.Archive)
		b.finish(b.wantClaims(b.create(draft("Card", "agent")))[0], 78, "bad key")
		stuck := b.wantClaims(b.create(draft("Stuck", "shell")))[0]
		must(b.Runs.Apply(ctx, stuck, task.RecordProblem("it is frozen")))(t)
		b.deliverWithClass("gone", stream.ClassGone)
		b.deliverWithClass("picky", stream.ClassFailingEvent)
		must(0, b.SetServerProblem(ctx, health.DiskSpace, "it is full"))(t)
		must(0, b.Bases.Report(ctx, "base", task.BaseTrouble{Kind: task.ForgeRefuses}))(t)
		must(b.Watchdogs.Create(ctx, stream.Watchdog{
			Name: "beat", Stream: "jobs", After: "done", Expect: []string{"done"}, Within: time.Minute,
		}))(t)
		b.setSchedule(time.Hour)
		for range 4 {
			must(b.Schedules.Tick(ctx))(t)
			time.Sleep(time.Hour)
		}
		must(b.Watchdogs.Expire(ctx))(t)

		openNotices := func(v *view) ([]string, error) {
			return queryStrings[string](v, `SELECT concat_ws(' ', event, type, subject) FROM open_notices`)
		}
		want := must(read(ctx, b.Store, openNotices))(t)
		file := must(fs.Glob(migrations, "migrations/*_open_notices.sql"))(t)[0]
		must(b.writer.conn.ExecContext(ctx, `DROP TABLE open_notices;`+string(must(migrations.ReadFile(file))(t))))(t)
		if got := must(read(ctx, b.Store, openNotices))(t); len(got) != 13 || !slices.Equal(got, want) {
			t.Errorf("the upgrade finds %q, want %q", got, want)
		}
	})
}
