package main

import (
	"fmt"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// scale compares a board of 1,000 cards with a large one of the same make.
func (b *bench) scale() {
	small, large := b.board(1000), b.board(b.cards)
	row := func(work string, times []time.Duration) {
		b.row(fmt.Sprintf("%s, at %s cards", work, text.Number(b.cards)), ms(times[1]), "At 1,000: "+ms(times[0]), ratio(times[1], times[0]), target{most: 2})
	}

	var claims, completions []func() time.Duration
	var stores []*store.Store
	for _, home := range []config.Home{small, large} {
		policy := must(home.Load()).Policy
		policy.MaxInProgress = 1
		s := must(store.Open(ctx, home.Database(), policy))
		var run task.Run
		stores, claims = append(stores, s), append(claims, func() time.Duration {
			must(s.Tasks.Create(ctx, "bench", task.Draft{Settings: task.Settings{Title: title, Assignee: "ops"}}))
			return timed(func() { run = must(s.Runs.Claim(ctx)).Runs[0].Run })
		})
		completions = append(completions, func() time.Duration { return timed(func() { must(s.Runs.Apply(ctx, run, task.Close(success))) }) })
	}
	times := inTurns(100, append(claims, completions...)...)
	row("A claim", times[:2])
	row("A completion", times[2:])
	for _, s := range stores {
		check(s.Close())
	}

	servers := []*server{b.serve(small), b.serve(large)}
	for _, path := range []string{
		"/", "/?assignee=ops", "/?tenant=north", "/?search=refused", "/?search=rebuild", "/attention", "/tasks/t_00000014",
		"/runs", "/runs?outcome=crashed", "/runs?profile=ops&within=1d", "/runs/20",
		"/subscriptions", "/subscriptions/audit", "/events", "/events?stream=board&kind=gave_up", "/profiles",
	} {
		get := func(s *server) func() time.Duration {
			return func() time.Duration { return timed(func() { s.page(path) }) }
		}
		work := "`" + path + "`"
		if path == "/?search=rebuild" { // every card matches
			work += fmt.Sprintf(", which stops at %s matches", text.Number(store.MaxMatches))
		}
		row(work, inTurns(21, get(servers[0]), get(servers[1])))
	}
	servers[0].stop()
	servers[1].stop()
}
