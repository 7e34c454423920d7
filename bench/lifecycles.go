package main

import (
	"context"
	"database/sql"
	"fmt"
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
	jobs    = 10_000
	callers = 64
	workers = 2000
	title   = "Rebuild the search index"
)

// lifecycles has no HTTP and no worker processes on any side. The peers commit each insert; Andon commits what is queued.
func (b *bench) lifecycles() {
	times := inTurns(3, b.andonLifecycles, b.riverLifecycles, b.goqiteLifecycles)
	andon, others := times[0], times[1:]
	const work = "10,000 cards created one at a time by 64 callers, claimed and completed, in the store alone"
	b.row(work, rate(jobs, andon), "River: "+rate(jobs, others[0]), ratio(others[0], andon), target{least: 3})
	b.row("The same", rate(jobs, andon), "goqite: "+rate(jobs, others[1]), ratio(others[1], andon), target{})
}

func (b *bench) newFile() string {
	return filepath.Join(must(os.MkdirTemp(b.dir, "db-")), "bench.db")
}

// plainDatabase is as durable as Andon's, with one connection and a cache of statements.
func plainDatabase(path string) *sql.DB {
	db := must(sql.Open("sqlite3", "file:"+path+"?_journal_mode=WAL&_synchronous=FULL&_busy_timeout=5000&_stmt_cache_size=64"))
	db.SetMaxOpenConns(1)
	return db
}

var success = task.Exit{Ending: task.Exited, Code: new(0), LastLine: "done"}

func (b *bench) andonLifecycles() time.Duration {
	policy := task.DefaultPolicy()
	policy.MaxInProgress, policy.Profiles = workers, map[string]task.Profile{"ops": {Completion: task.ByExit, SharedBreaker: true}}
	s := must(store.Open(ctx, b.newFile(), policy))
	defer s.Close()
	changes := s.Listen(store.TopicCards)
	defer changes.Close()

	took := timed(func() {
		spread(callers, jobs, func(int) {
			must(s.Tasks.Create(ctx, "bench", task.Draft{Settings: task.Settings{Title: title, Assignee: "ops"}}))
		})
		var closing sync.WaitGroup
		for claimed := 0; claimed < jobs; {
			<-changes.C
			for _, claim := range must(s.Runs.Claim(ctx)).Runs {
				claimed++
				closing.Go(func() { must(s.Runs.Apply(ctx, claim.Run, task.Close(success))) })
			}
		}
		closing.Wait()
	})
	wantAll("Andon", must(s.Tasks.Stats(ctx)).ByStatus[task.Done])
	return took
}

func wantAll(who string, done int) {
	if done != jobs {
		panic(fmt.Sprintf("%s finished %d of %d", who, done, jobs))
	}
}

type riverJob struct{ Title string }

func (riverJob) Kind() string { return "card" }

func (b *bench) riverLifecycles() time.Duration {
	db := plainDatabase(b.newFile())
	defer db.Close()
	driver := riversqlite.New(db)
	quiet := slog.New(slog.DiscardHandler)
	must(must(rivermigrate.New(driver, &rivermigrate.Config{Logger: quiet})).Migrate(ctx, rivermigrate.DirectionUp, nil))
	pool := river.NewWorkers()
	river.AddWorker(pool, river.WorkFunc(func(context.Context, *river.Job[riverJob]) error { return nil }))
	queue := must(river.NewClient(driver, &river.Config{
		FetchCooldown: 2 * time.Millisecond, FetchPollInterval: 20 * time.Millisecond, Logger: quiet,
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}}, Workers: pool,
	}))
	completions, unsubscribe := queue.SubscribeConfig(&river.SubscribeConfig{ChanSize: jobs, Kinds: []river.EventKind{river.EventKindJobCompleted}})
	defer unsubscribe()

	took := timed(func() {
		spread(callers, jobs, func(int) { must(queue.Insert(ctx, riverJob{title}, nil)) })
		check(queue.Start(ctx))
		for range jobs {
			<-completions
		}
	})
	check(queue.Stop(ctx))
	var done int
	check(db.QueryRow(`SELECT count(*) FROM river_job WHERE state = 'completed'`).Scan(&done))
	wantAll("River", done)
	return took
}

func (b *bench) goqiteLifecycles() time.Duration {
	db := plainDatabase(b.newFile())
	defer db.Close()
	module := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "maragu.dev/goqite").Output())
	must(db.Exec(string(must(os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "schema_sqlite.sql"))))))
	queue := goqite.New(goqite.NewOpts{DB: db, Name: "cards", Timeout: time.Minute})
	return timed(func() {
		spread(callers, jobs, func(int) { check(queue.Send(ctx, goqite.Message{Body: []byte(title)})) })
		spread(callers, jobs, func(int) { check(queue.Delete(ctx, must(queue.Receive(ctx)).ID)) })
	})
}
