package store

import "sync"

// Topic is a set of the things that a commit can change.
type Topic uint

// The topics.
const (
	TopicCards       Topic = 1 << iota // a card, or the policy that cards run under
	TopicHeartbeats                    // an open run, in a way that moves no card
	TopicOrders                        // a stop or a verdict, which a keeper must be told
	TopicEvents                        // the log
	TopicDeliveries                    // a subscription, its calls or its dead letters
	TopicSubscribers                   // which subscriptions there are
	TopicWatchdogs                     // a watchdog or its timers
	TopicPolicy                        // config.yaml was applied
	TopicSignIns                       // a sign-in has ended
)

// Commit says what one transaction changed.
type Commit struct {
	Topics               Topic
	Appended             []EventLabel // of its events, each once
	ChangedSubscriptions []int64      // the subscriptions that something other than their sender has changed
}

// EventLabel is what a filter sees of an event.
type EventLabel struct {
	Stream, Kind string
}

// Listener is woken after the commits that it wants. Wake-ups coalesce.
type Listener struct {
	C <-chan struct{}

	wake  chan struct{}
	wants func(*Commit) bool
	among *listeners
}

type listeners struct {
	mu  sync.Mutex
	all map[*Listener]struct{}
}

// Listen returns a listener for commits on any of the topics.
// Read the state after this call, and no change can fall between the two.
func (s *Store) Listen(topics Topic) *Listener {
	return s.listeners.add(func(c *Commit) bool { return c.Topics&topics != 0 })
}

// ListenFor returns a listener for the commits that wants picks. The writer calls it, so it must be quick.
func (s *Store) ListenFor(wants func(*Commit) bool) *Listener {
	return s.listeners.add(wants)
}

func (ls *listeners) add(wants func(*Commit) bool) *Listener {
	wake := make(chan struct{}, 1)
	l := &Listener{C: wake, wake: wake, wants: wants, among: ls}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.all == nil {
		ls.all = map[*Listener]struct{}{}
	}
	ls.all[l] = struct{}{}
	return l
}

// Close ends the wake-ups.
func (l *Listener) Close() {
	l.among.mu.Lock()
	defer l.among.mu.Unlock()
	delete(l.among.all, l)
}

func (ls *listeners) notify(c *Commit) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for l := range ls.all {
		if l.wants(c) {
			select {
			case l.wake <- struct{}{}:
			default:
			}
		}
	}
}
