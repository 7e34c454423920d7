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

// flakyReceiver fails at random in the ways that blame no event, and writes down what it takes.
type flakyReceiver struct {
	name          string
	rejectsPoison bool // it also refuses some events for good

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
	number, _ := strconv.Atoi(string(e.Payload)) // 0 is no event's
	return numberedEvent{e.ID, number}
}

func isPoison(number int) bool { return number%23 == 0 }

func (r *flakyReceiver) ServeHTTP(w http.ResponseWriter, call *http.Request) {
	var delivery wire.Delivery
	if json.NewDecoder(call.Body).Decode(&delivery) != nil {
		panic(http.ErrAbortHandler) // the server died in mid-call
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	refused := func(e wire.Event) bool { return r.rejectsPoison && isPoison(toNumberedEvent(e).number) }
	fault := r.rng.IntN(16)
	switch {
	case fault == 0:
		w.WriteHeader(http.StatusServiceUnavailable)
	case fault == 1:
		http.Error(w, `{"name": "Error", "cause": {"name": "WorkerBuildInProgressError"}}`, http.StatusInternalServerError)
	case slices.ContainsFunc(delivery.Events, refused):
		w.WriteHeader(http.StatusUnprocessableEntity)
	default:
		r.accepted = append(r.accepted, wire.List(delivery.Events, toNumberedEvent)...)
		if fault == 2 {
			panic(http.ErrAbortHandler) // taken, and the reply is lost
		}
	}
}

func (n *torture) addSubscriptions(t *testing.T, seed uint64) {
	add := func(name string, handler http.Handler, flags ...string) {
		receiver := httptest.NewServer(handler)
		t.Cleanup(func() {
			receiver.CloseClientConnections()
			_ = receiver.Config.Close() // it does not wait for a call that hangs
		})
		n.andon(append([]string{"sub", "add", name, "--streams", "orders", "--url", receiver.URL, "--backoff-base-ms", "2", "--backoff-cap-ms", "20"}, flags...)...)
	}
	add("hung", http.HandlerFunc(func(_ http.ResponseWriter, call *http.Request) {
		_, _ = io.Copy(io.Discard, call.Body)
		<-call.Context().Done()
	}), "--timeout-ms", "86400000")
	for i, name := range []string{"single", "batched", "picky"} {
		r := &flakyReceiver{name: name, rejectsPoison: name == "picky", rng: rand.New(rand.NewPCG(seed, uint64(10+i)))}
		n.receivers = append(n.receivers, r)
		add(name, r, "--on-failing-event", "skip", "--batch-size", strconv.Itoa(1+10*i), "--max-attempts", "1000")
	}
}

func (n *torture) appendEvents(chance *rand.Rand) error {
	var request wire.Append
	first := len(n.events) + 1
	for i := range 1 + chance.IntN(3) {
		request.Events = append(request.Events, wire.NewEvent{Kind: "order/paid", Payload: json.RawMessage(strconv.Itoa(first + i))})
	}
	appended, err := client.Post[wire.Appended](context.Background(), n.api, "/streams/orders/events", request)
	for i, id := range appended.IDs {
		n.events[id] = first + i
	}
	return err
}

// verifyDeliveries holds what the receivers took against what was appended, for the last two promises.
func (n *torture) verifyDeliveries() {
	ctx, appended := context.Background(), slices.Sorted(maps.Keys(n.events))
	subscription := func(name string) wire.Subscription {
		return must(client.Get[wire.Subscription](ctx, n.api, "/subscriptions/"+name))(n.t)
	}
	for _, r := range n.receivers {
		eventually(n.t, r.name+" has caught up beside a subscriber that hangs (promise 7)", func() bool { return subscription(r.name).Lag == 0 })
		var want, dead []numberedEvent
		for _, id := range appended {
			if r.rejectsPoison && isPoison(n.events[id]) {
				dead = append(dead, numberedEvent{id, n.events[id]})
			} else {
				want = append(want, numberedEvent{id, n.events[id]})
			}
		}
		if got := r.firstArrivals(); !slices.Equal(got, want) {
			n.t.Errorf("promise 6: %s took %d events, not the %d in their order: %.500s", r.name, len(got), len(want), fmt.Sprint(got))
		}
		letters := must(client.List[wire.DeadLetter](ctx, n.api, "/subscriptions/"+r.name+"/dead-letters", nil))(n.t)
		if got := wire.List(letters, func(l wire.DeadLetter) numberedEvent { return toNumberedEvent(l.Event) }); !slices.Equal(got, dead) {
			n.t.Errorf("promise 6: %s refused the events %v, and its dead letters are %v", r.name, dead, got)
		}
	}
	if hung := subscription("hung"); len(appended) == 0 || hung.Lag != min(len(appended), stream.MaxLag) {
		n.t.Errorf("promise 6: %d events were appended, and %d wait for the receiver that took none", len(appended), hung.Lag)
	}
}

// firstArrivals drops the repeats, which at-least-once allows.
func (r *flakyReceiver) firstArrivals() []numberedEvent {
	r.mu.Lock()
	defer r.mu.Unlock()
	var first []numberedEvent
	seen := map[numberedEvent]bool{}
	for _, e := range r.accepted {
		if !seen[e] {
			first, seen[e] = append(first, e), true
		}
	}
	return first
}
