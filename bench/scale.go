package main

import (
	"fmt"
	"time"

	"andon/internal/config"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

const smallBoardCards = 1000

// searchMatchingEveryCard searches for a word in [cardTitle].
const searchMatchingEveryCard = "/?search=rebuild"

var scalePages = []string{
	"/",
	"/?assignee=ops",
	"/?tenant=north",
	"/?search=refused",
	searchMatchingEveryCard,
	"/attention",
	"/tasks/t_00000014",
	"/runs",
	"/runs?outcome=crashed",
	"/runs?profile=ops&within=1d",
	"/runs?search=expired",
	"/runs?search=rebuild",
	"/runs/20",
	"/subscriptions",
	"/subscriptions/audit",
	"/events",
	"/events?stream=board&kind=gave_up",
	"/events?search=1042",
	"/events?search=completed",
	"/events/1042",
	"/profiles",
}

// scale compares a large board with a small one that was built in the same way.
func (b *bench) scale() {
	small := b.newBoard(smallBoardCards)
	large := b.newBoard(b.largeBoardCards)
	b.scaleWrites(small, large)
	b.scaleReads(small, large)
	checkNoBackupRan(small)
	checkNoBackupRan(large)
}

// scaleWrites times claiming and completing a card, directly in the store.
func (b *bench) scaleWrites(smallHome, largeHome config.Home) {
	small := newWriteTest(smallHome)
	large := newWriteTest(largeHome)
	times := measureAlternately(100, small.claim, large.claim, small.complete, large.complete)
	b.reportScale("Claiming a card", times[0], times[1])
	b.reportScale("Completing a card", times[2], times[3])
	check(small.store.Close())
	check(large.store.Close())
}

// writeTest takes one card at a time through a store.
type writeTest struct {
	store *store.Store
	// run is the run that was claimed last.
	run task.Run
}

func newWriteTest(home config.Home) *writeTest {
	policy := must(home.Load()).Policy
	policy.MaxInProgress = 1
	return &writeTest{store: must(store.Open(ctx, home.Database(), policy))}
}

func (t *writeTest) claim() time.Duration {
	createOpsCard(t.store)
	return timed(func() { t.run = claimOne(t.store) })
}

func (t *writeTest) complete() time.Duration {
	return timed(func() { completeRun(t.store, t.run) })
}

func claimOne(s *store.Store) task.Run {
	return must(s.Runs.Claim(ctx)).Runs[0].Run
}

// scaleReads times the pages of the dashboard, on real servers.
func (b *bench) scaleReads(smallHome, largeHome config.Home) {
	small := b.startServer(smallHome)
	defer small.stop()
	large := b.startServer(largeHome)
	defer large.stop()
	for _, path := range scalePages {
		times := measureAlternately(21,
			func() time.Duration { return timed(func() { small.getPage(path) }) },
			func() time.Duration { return timed(func() { large.getPage(path) }) },
		)
		work := "`" + path + "`"
		if path == searchMatchingEveryCard {
			work += fmt.Sprintf(", which stops at %s matches", text.Number(store.MaxMatches))
		}
		b.reportScale(work, times[0], times[1])
	}
}

func (b *bench) reportScale(work string, small, large time.Duration) {
	b.report(comparison{
		work:     fmt.Sprintf("%s, at %s cards", work, text.Number(b.largeBoardCards)),
		measured: formatMillis(large),
		baseline: fmt.Sprintf("At %s: %s", text.Number(smallBoardCards), formatMillis(small)),
		ratio:    ratio(large, small),
		atMost:   2,
	})
}
