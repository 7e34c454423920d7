package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"time"

	"andon/internal/wire"
)

// The numbers of events in the streams "few" and "many".
const (
	fewEvents  = 2000
	manyEvents = 100_000
)

// bareLoopVerb is the argument that makes this program run [bareLoop], and print the time that it took.
const bareLoopVerb = "bare-loop"

// delivery measures how fast a backlog of events is delivered, singly and in batches.
func (b *bench) delivery() {
	s := b.startServer(b.newHome(""))
	defer s.stop()
	r := newReceiver()
	defer r.Close()
	const eventsPerRequest = 1000
	for n := 0; n < manyEvents; n += eventsPerRequest {
		s.appendEvents("many", eventsPerRequest)
		if n < fewEvents {
			s.appendEvents("few", eventsPerRequest)
		}
	}

	// Each measurement adds a new subscription that starts at the beginning of a stream.
	subscriptions := 0
	deliverBacklog := func(stream string, events, batchSize int) time.Duration {
		subscriptions++
		return timed(func() {
			s.post("/subscriptions", jsonObject{
				"name":       fmt.Sprint("s", subscriptions),
				"streams":    []string{stream},
				"url":        r.URL,
				"start":      "beginning",
				"batch_size": batchSize,
			})
			r.waitForEvents(events)
		})
	}
	times := measureAlternately(5,
		func() time.Duration { return deliverBacklog("few", fewEvents, 1) },
		func() time.Duration { return b.runBareLoop(r) },
		func() time.Duration { return deliverBacklog("many", manyEvents, 100) },
	)
	single, bare, batched := times[0], times[1], times[2]

	b.report(comparison{
		work:     "Delivery, one event per call",
		measured: formatRate(fewEvents, single),
		baseline: "One POST and one commit: " + formatRate(fewEvents, bare),
		ratio:    ratio(bare, single),
		atLeast:  0.6,
	})
	b.report(comparison{
		work:     "Delivery, 100 events per call",
		measured: formatRate(manyEvents, batched),
		baseline: "One per call: " + formatRate(fewEvents, single),
		ratio:    ratio(single, batched) * manyEvents / fewEvents,
		atLeast:  20,
	})
}

// runBareLoop runs [bareLoop] in a child process, so that its calls cross between processes as the server's do.
func (b *bench) runBareLoop(r *receiver) time.Duration {
	self := must(os.Executable())
	output := must(exec.Command(self, bareLoopVerb, b.newDatabasePath(), r.URL).Output())
	r.waitForEvents(fewEvents)
	return must(time.ParseDuration(string(output)))
}

// bareLoop times the least work that durable delivery can do for each event: one POST and one commit.
func bareLoop(databasePath, url string) time.Duration {
	db := openBaselineDatabase(databasePath)
	defer db.Close()
	must(db.Exec(`CREATE TABLE cursor (at INTEGER); INSERT INTO cursor VALUES (0)`))
	event := wire.Event{Stream: "few", Kind: orderEvent.Kind, Payload: orderEvent.Payload}
	body := must(json.Marshal(wire.Delivery{Subscription: "s", Events: []wire.Event{event}}))
	return timed(func() {
		for range fewEvents {
			drain(must(http.Post(url, "application/json", bytes.NewReader(body))))
			must(db.Exec(`UPDATE cursor SET at = at + 1`))
		}
	})
}
