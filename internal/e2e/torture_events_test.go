package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/wire"
)

// flakyReceiver is a webhook that records the events that it accepts. It fails at random, in ways that are not an
// event's fault.
type flakyReceiver struct {
	name string

	// rejectsPoison makes it also reject, every time, the events for which isPoison is true.
	rejectsPoison bool

	mu       sync.Mutex
	rng      *rand.Rand
	accepted []numberedEvent
}

// numberedEvent is an event's id, with the number that is its payload.
type numberedEvent struct {
	id     int64
	number int
}

func toNumberedEvent(e wire.Event) numberedEvent {
	// A payload that is not a number gives 0, which matches no appended event.
	number, _ := strconv.Atoi(string(e.Payload))
	return numberedEvent{e.ID, number}
}

func isPoison(number int) bool { return number%23 == 0 }

func (r *flakyReceiver) ServeHTTP(w http.ResponseWriter, call *http.Request) {
	var delivery wire.Delivery
	if json.NewDecoder(call.Body).Decode(&delivery) != nil {
		panic(http.ErrAbortHandler) // The server was killed during the call.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	refused := func(e wire.Event) bool { return r.rejectsPoison && isPoison(toNumberedEvent(e).number) }
	fault := r.rng.IntN(16)
	switch {
	case fault == 0:
		w.WriteHeader(http.StatusServiceUnavailable)
	case fault == 1:
		const building = `{"name": "Error", "cause": {"name": "WorkerBuildInProgressError"}}`
		http.Error(w, building, http.StatusInternalServerError)
	case slices.ContainsFunc(delivery.Events, refused):
		w.WriteHeader(http.StatusUnprocessableEntity)
	default:
		r.accepted = append(r.accepted, wire.ConvertAll(delivery.Events, toNumberedEvent)...)
		if fault == 2 {
			panic(http.ErrAbortHandler) // The events were accepted, but the reply is lost.
		}
	}
}

// addSubscriptions subscribes three flaky receivers, and one that never answers.
func (tt *torture) addSubscriptions(t *testing.T, seed uint64) {
	add := func(name string, handler http.Handler, flags ...string) {
		receiver := httptest.NewServer(handler)
		t.Cleanup(func() {
			receiver.CloseClientConnections()
			_ = receiver.Config.Close() // Unlike receiver.Close, this does not wait for a call that hangs.
		})
		args := []string{
			"sub", "add", name, "--streams", "orders", "--url", receiver.URL,
			"--backoff-base-ms", "2", "--backoff-cap-ms", "20",
		}
		tt.andon(append(args, flags...)...)
	}
	add("hung", http.HandlerFunc(func(_ http.ResponseWriter, call *http.Request) {
		_, _ = io.Copy(io.Discard, call.Body)
		<-call.Context().Done()
	}), "--timeout-ms", "86400000")
	for i, name := range []string{"single", "batched", "picky"} {
		r := &flakyReceiver{name: name, rejectsPoison: name == "picky", rng: rand.New(rand.NewPCG(seed, uint64(10+i)))}
		tt.receivers = append(tt.receivers, r)
		add(name, r, "--on-failing-event", "skip", "--batch-size", strconv.Itoa(1+10*i), "--max-attempts", "1000")
	}
}

// appendEvents appends one to three events whose payloads are consecutive numbers.
func (tt *torture) appendEvents(rng *rand.Rand) error {
	var request wire.Append
	first := len(tt.events) + 1
	for i := range 1 + rng.IntN(3) {
		payload := json.RawMessage(strconv.Itoa(first + i))
		request.Events = append(request.Events, wire.NewEvent{Kind: "order/paid", Payload: payload})
	}
	appended, err := client.Post[wire.Appended](context.Background(), tt.api, "/streams/orders/events", request)
	if err != nil {
		return err
	}
	for i, id := range appended.IDs {
		tt.events[id] = first + i
	}
	return nil
}

// verifyDeliveries compares the events that the receivers accepted with those appended, to check promises 6 and 7.
func (tt *torture) verifyDeliveries() {
	ctx := context.Background()
	appended := slices.Sorted(maps.Keys(tt.events))
	subscription := func(name string) wire.Subscription {
		return must(client.Get[wire.Subscription](ctx, tt.api, "/subscriptions/"+name))(tt.t)
	}
	for _, r := range tt.receivers {
		eventually(tt.t, r.name+" has caught up beside a subscriber that hangs (promise 7)", func() bool {
			return subscription(r.name).Lag == 0
		})
		var want, dead []numberedEvent
		for _, id := range appended {
			if r.rejectsPoison && isPoison(tt.events[id]) {
				dead = append(dead, numberedEvent{id, tt.events[id]})
			} else {
				want = append(want, numberedEvent{id, tt.events[id]})
			}
		}
		if got := r.firstArrivals(); !slices.Equal(got, want) {
			tt.t.Errorf("promise 6: %s took %d events, not the %d in their order: %.500s",
				r.name, len(got), len(want), fmt.Sprint(got))
		}
		letters := must(client.List[wire.DeadLetter](ctx, tt.api, "/subscriptions/"+r.name+"/dead-letters", nil))(tt.t)
		got := wire.ConvertAll(letters, func(l wire.DeadLetter) numberedEvent { return toNumberedEvent(l.Event) })
		if !slices.Equal(got, dead) {
			tt.t.Errorf("promise 6: %s refused the events %v, and its dead letters are %v", r.name, dead, got)
		}
	}
	if hung := subscription("hung"); len(appended) == 0 || hung.Lag != min(len(appended), stream.MaxLag) {
		tt.t.Errorf("promise 6: %d events were appended, and %d wait for the receiver that took none",
			len(appended), hung.Lag)
	}
}

// firstArrivals returns the accepted events without repeats, which at-least-once delivery allows.
func (r *flakyReceiver) firstArrivals() []numberedEvent {
	r.mu.Lock()
	defer r.mu.Unlock()
	var first []numberedEvent
	seen := map[numberedEvent]bool{}
	for _, e := range r.accepted {
		if !seen[e] {
			first = append(first, e)
			seen[e] = true
		}
	}
	return first
}
