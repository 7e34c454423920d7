package main

import (
	"context"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	"maragu.dev/goqite"

	"andon/internal/task"
	"andon/store"
)

const (
	lifecycleCards = 10_000
	// concurrentCallers is the number of goroutines that create cards at the same time.
	concurrentCallers = 64
	maxWorkers        = 2000
)

// lifecycles compares creating, claiming and completing cards with the same work in two job queues.
// None of the three uses HTTP or worker processes. The queues commit each insert separately, whereas Andon commits
// all of the writes that are waiting together.
func (b *bench) lifecycles() {
	times := measureAlternately(3, b.andonLifecycles, b.riverLifecycles, b.goqiteLifecycles)
	andonTime, riverTime, goqiteTime := times[0], times[1], times[2]
	b.report(comparison{
		work:     "10,000 cards created one at a time by 64 callers, claimed and completed, in the store alone",
		measured: formatRate(lifecycleCards, andonTime),
		baseline: "River: " + formatRate(lifecycleCards, riverTime),
		ratio:    ratio(riverTime, andonTime),
		atLeast:  3,
	})
	b.report(comparison{
		work:     "The same work",
		measured: formatRate(lifecycleCards, andonTime),
		baseline: "goqite: " + formatRate(lifecycleCards, goqiteTime),
		ratio:    ratio(goqiteTime, andonTime),
	})
}

func (b *bench) andonLifecycles() time.Duration {
	policy := task.DefaultPolicy()
	policy.MaxInProgress = maxWorkers
	policy.Profiles = map[string]task.Profile{"ops": {Completion: task.CompleteByExit, SharedBreaker: true}}
	s := must(store.Open(ctx, b.newDatabasePath(), policy))
	defer s.Close()
	changes := s.Listen(store.TopicCards)
	defer changes.Close()

	took := timed(func() {
		runConcurrently(concurrentCallers, lifecycleCards, func() { createOpsCard(s) })
		var completions sync.WaitGroup
		claimed := 0
		for claimed < lifecycleCards {
			<-changes.C
			claims := must(s.Runs.Claim(ctx)).Runs
			claimed += len(claims)
			for _, claim := range claims {
				completions.Go(func() { completeRun(s, claim.Run) })
			}
		}
		completions.Wait()
	})
	stats := must(s.Tasks.Stats(ctx))
	checkAllDone("Andon", stats.ByStatus[task.Done])
	return took
}

func createOpsCard(s *store.Store) {
	must(s.Tasks.Create(ctx, "bench", task.Draft{Settings: task.Settings{Title: cardTitle, Assignee: "ops"}}))
}

var successfulExit = task.Exit{Ending: task.Exited, Code: new(0), LastLine: "done"}

func completeRun(s *store.Store, run task.Run) {
	must(s.Runs.Apply(ctx, run, task.Close(successfulExit)))
}

func checkAllDone(system string, done int) {
	if done != lifecycleCards {
		log.Panicf("%s finished %d of %d", system, done, lifecycleCards)
	}
}

type riverJob struct{ Title string }

func (riverJob) Kind() string { return "card" }

func (b *bench) riverLifecycles() time.Duration {
	db := openBaselineDatabase(b.newDatabasePath())
	defer db.Close()
	driver := riversqlite.New(db)
	logger := slog.New(slog.DiscardHandler)
	migrator := must(rivermigrate.New(driver, &rivermigrate.Config{Logger: logger}))
	must(migrator.Migrate(ctx, rivermigrate.DirectionUp, nil))

	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[riverJob]) error { return nil }))
	queue := must(river.NewClient(driver, &river.Config{
		FetchCooldown:     2 * time.Millisecond,
		FetchPollInterval: 20 * time.Millisecond,
		Logger:            logger,
		Queues:            map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: maxWorkers}},
		Workers:           workers,
	}))
	completions, unsubscribe := queue.SubscribeConfig(&river.SubscribeConfig{
		ChanSize: lifecycleCards,
		Kinds:    []river.EventKind{river.EventKindJobCompleted},
	})
	defer unsubscribe()

	took := timed(func() {
		runConcurrently(concurrentCallers, lifecycleCards, func() {
			must(queue.Insert(ctx, riverJob{cardTitle}, nil))
		})
		check(queue.Start(ctx))
		for range lifecycleCards {
			<-completions
		}
	})
	check(queue.Stop(ctx))
	var done int
	check(db.QueryRow(`SELECT count(*) FROM river_job WHERE state = 'completed'`).Scan(&done))
	checkAllDone("River", done)
	return took
}

func (b *bench) goqiteLifecycles() time.Duration {
	db := openBaselineDatabase(b.newDatabasePath())
	defer db.Close()
	must(db.Exec(goqiteSchema()))
	queue := goqite.New(goqite.NewOpts{DB: db, Name: "cards", Timeout: time.Minute})
	return timed(func() {
		runConcurrently(concurrentCallers, lifecycleCards, func() {
			check(queue.Send(ctx, goqite.Message{Body: []byte(cardTitle)}))
		})
		runConcurrently(concurrentCallers, lifecycleCards, func() {
			message := must(queue.Receive(ctx))
			check(queue.Delete(ctx, message.ID))
		})
	})
}

// goqiteSchema reads goqite's schema from its folder in the module cache.
func goqiteSchema() string {
	output := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "maragu.dev/goqite").Output())
	moduleDir := strings.TrimSpace(string(output))
	return string(must(os.ReadFile(filepath.Join(moduleDir, "schema_sqlite.sql"))))
}
