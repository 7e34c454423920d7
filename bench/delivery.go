package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"time"

	"andon/internal/wire"
)

var order = wire.NewEvent{Kind: "order/paid", Payload: json.RawMessage(`{"order":1042,"total":19.50,"currency":"EUR"}`)}

// receiver takes every call, and counts the events in them.
type receiver struct {
	*httptest.Server
	events chan int
}

func newReceiver() *receiver {
	r := &receiver{events: make(chan int, 1<<16)}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		r.events <- bytes.Count(must(io.ReadAll(call.Body)), []byte(`"kind":`))
		w.WriteHeader(http.StatusNoContent)
	}))
	return r
}

func (r *receiver) await(events int) {
	for events > 0 {
		events -= <-r.events
	}
}

func (s *server) append(stream string, n int) {
	s.post("/streams/"+stream+"/events", wire.Append{Events: slices.Repeat([]wire.NewEvent{order}, n)})
}

const (
	few, many    = 2000, 100_000 // events
	bareLoopVerb = "bare-loop"
)

// bareLoop is the least that durable delivery can do for each event: one POST and one commit.
func bareLoop(database, url string) time.Duration {
	db := plainDatabase(database)
	defer db.Close()
	must(db.Exec(`CREATE TABLE cursor (at INTEGER); INSERT INTO cursor VALUES (0)`))
	body := must(json.Marshal(wire.Delivery{Subscription: "s", Events: []wire.Event{{Stream: "few", Kind: order.Kind, Payload: order.Payload}}}))
	return timed(func() {
		for range few {
			drain(must(http.Post(url, "application/json", bytes.NewReader(body))))
			must(db.Exec(`UPDATE cursor SET at = at + 1`))
		}
	})
}

func (b *bench) delivery() {
	s, r := b.serve(b.newHome("")), newReceiver()
	defer s.stop()
	defer r.Close()
	for n := 0; n < many; n += 1000 {
		if s.append("many", 1000); n < few {
			s.append("few", 1000)
		}
	}
	subscriptions := 0
	backlog := func(stream string, n, batch int) func() time.Duration {
		return func() time.Duration {
			subscriptions++
			return timed(func() {
				s.post("/subscriptions", object{
					"name": fmt.Sprint("s", subscriptions), "streams": []string{stream}, "url": r.URL, "start": "beginning", "batch_size": batch,
				})
				r.await(n)
			})
		}
	}

	// Like the server, the bare loop is not in the receiver's process.
	bare := func() time.Duration {
		defer r.await(few)
		return must(time.ParseDuration(string(must(exec.Command(must(os.Executable()), bareLoopVerb, b.newFile(), r.URL).Output()))))
	}

	times := inTurns(5, backlog("few", few, 1), bare, backlog("many", many, 100))
	b.row("Delivery, one event a call", rate(few, times[0]), "One POST and one commit: "+rate(few, times[1]), ratio(times[1], times[0]), target{least: 0.6})
	b.row("Delivery, 100 events a call", rate(many, times[2]), "One a call: "+rate(few, times[0]), ratio(times[0], times[2])*many/few, target{least: 20})
}
