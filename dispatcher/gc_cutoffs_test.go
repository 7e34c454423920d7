package dispatcher

import (
	"testing"
	"time"

	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
)

func TestRetentionInDaysRemovesOnlyWhatItNames(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		request                     wire.Collect
		age                         time.Duration
		logs, folders, ofCard, mine bool // These are true if that is removed.
	}{
		"no flag":     {wire.Collect{}, 40 * day, true, true, true, true},
		"few events":  {wire.Collect{EventRetentionDays: new(7)}, 8 * day, false, false, true, false},
		"many events": {wire.Collect{EventRetentionDays: new(90)}, 40 * day, true, true, false, false},
		"all events":  {wire.Collect{EventRetentionDays: new(0)}, 40 * day, true, true, false, false},
		"an overflow": {wire.Collect{EventRetentionDays: new(1 << 40)}, 40 * day, true, true, false, false},
		"few logs":    {wire.Collect{LogRetentionDays: new(7)}, 8 * day, true, false, false, false},
		"all logs":    {wire.Collect{LogRetentionDays: new(0)}, 40 * day, false, true, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			b := newGCBoard(t, config.Home(t.TempDir()))
			id := b.done("")
			_, err := b.store.Events.Append(t.Context(), "ada", "orders", []stream.Draft{{Kind: "paid"}})
			check(t, err)
			cutoffs, err := c.request.Cutoffs(time.Now().Add(c.age))
			check(t, err)
			collected, err := b.Collect(t.Context(), cutoffs, false)
			check(t, err)
			isGone := func(filter store.EventFilter) bool {
				events, err := b.store.Events.List(t.Context(), filter, 0, 1)
				check(t, err)
				return len(events) == 0
			}
			ofCard, mine := isGone(store.EventFilter{TaskID: id}), isGone(store.EventFilter{Stream: "orders"})
			if (collected.Logs > 0) != c.logs || b.hasFiles(id) == c.folders || ofCard != c.ofCard || mine != c.mine {
				t.Errorf("%s The card's events are gone: %t, and the others: %t", collected.Describe(), ofCard, mine)
			}
		})
	}
}

func TestRetentionInDaysKeepsWhatASubscriberHasNotReceived(t *testing.T) {
	b := newGCBoard(t, config.Home(t.TempDir()))
	settings := stream.DefaultSettings()
	settings.Streams, settings.URL = []string{stream.Board}, "http://127.0.0.1:1/never-called"
	_, err := b.store.Subscriptions.Create(t.Context(), "ada", "audit", settings, "")
	check(t, err)
	b.done("")
	cutoffs, err := wire.Collect{EventRetentionDays: new(1)}.Cutoffs(time.Now().Add(48 * time.Hour))
	check(t, err)
	collected, err := b.Collect(t.Context(), cutoffs, false)
	check(t, err)
	if collected.Events != 0 || len(collected.KeptEvents) == 0 {
		t.Errorf("%s It kept %+v", collected.Describe(), collected.KeptEvents)
	}
}
