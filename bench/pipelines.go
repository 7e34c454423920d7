package main

import (
	"database/sql"
	"fmt"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// The schedule is due only on 29 February, so that it adds no card of its own while it is measured.
const pipelineConfig = boardConfig + `
schedules:
  etl:
    cron: "0 3 29 2 *"
    card:
      title: Orders, {date}
      assignee: ops
      steps: {extract: {}, prices: {after: extract}, load: {after: prices}}`

// pipelines times a schedule's pages after a long history, and the creation of a card with many steps.
func (b *bench) pipelines() {
	const few, many = 100, 100_000
	short := b.startServer(b.newScheduleHistory(few))
	defer short.stop()
	long := b.startServer(b.newScheduleHistory(many))
	defer long.stop()
	for _, path := range []string{"/schedules", "/schedules/etl", "/runs?schedule=etl", "/?schedule=etl"} {
		times := measureAlternately(21,
			func() time.Duration { return timed(func() { short.getPage(path) }) },
			func() time.Duration { return timed(func() { long.getPage(path) }) },
		)
		b.report(comparison{
			work:     fmt.Sprintf("`%s`, after %s occurrences", path, text.Number(many)),
			measured: formatMillis(times[1]),
			baseline: fmt.Sprintf("After %d: %s", few, formatMillis(times[0])),
			ratio:    ratio(times[1], times[0]),
			atMost:   2,
		})
	}

	short.post("/dispatcher/pause", nil)
	createChain := func(steps int) func() time.Duration {
		card := chainOf(steps)
		return func() time.Duration { return timed(func() { short.post("/tasks", card) }) }
	}
	times := measureAlternately(5, createChain(task.MaxSteps/10), createChain(task.MaxSteps))
	b.report(comparison{
		work:     fmt.Sprintf("Creating a chain of %s steps, in one request", text.Number(task.MaxSteps)),
		measured: formatMillis(times[1]),
		baseline: fmt.Sprintf("%d steps: %s", task.MaxSteps/10, formatMillis(times[0])),
		ratio:    ratio(times[1], times[0]),
		atMost:   15,
	})
}

func chainOf(n int) jsonObject {
	steps := []jsonObject{{"name": "step-0"}}
	for i := 1; i < n; i++ {
		steps = append(steps, jsonObject{"name": fmt.Sprint("step-", i), "after": []string{fmt.Sprint("step-", i-1)}})
	}
	return jsonObject{"title": cardTitle, "assignee": "ops", "steps": steps}
}

// newScheduleHistory creates a data folder whose schedule has had n cards. The first runs through the store,
// and the rest are copies of it, with their steps and runs.
func (b *bench) newScheduleHistory(n int) config.Home {
	home := b.newHome(pipelineConfig)
	policy := must(home.Load()).Policy
	s := must(store.Open(ctx, home.Database(), policy))
	must(s.Schedules.Apply(ctx, "etl", "bench", task.ScheduleRequest{Verb: task.ScheduleRun}))
	for range policy.Schedules["etl"].Card.Steps {
		completeRun(s, claimOne(s))
	}
	check(s.Close())

	db := openForCopying(home)
	must(db.Exec(`
		CREATE TEMP TABLE copies AS
		WITH RECURSIVE numbers (i) AS (VALUES (2) UNION ALL SELECT i + 1 FROM numbers WHERE i < :n)
		SELECT i, '_' || i AS suffix FROM numbers`, sql.Named("n", n)))
	copyRows(db, "tasks", "copies CROSS JOIN tasks", map[string]string{
		"seq":     "NULL",
		"id":      "id || suffix",
		"part_of": "iif(part_of = '', '', part_of || suffix)",
	})
	copyRows(db, "runs", "copies CROSS JOIN runs", map[string]string{"id": "NULL", "task_id": "task_id || suffix"})
	copyRows(db, "occurrences", "copies CROSS JOIN occurrences",
		map[string]string{"id": "NULL", "card_id": "card_id || suffix"})
	indexCopies(db)
	check(db.Close())
	suppressDailyBackup(home)
	return home
}
