package store

import "sync"

// Topic is a set of the things that a commit can change.
type Topic uint

const (
	// TopicCards covers the cards, and anything that decides when they may run.
	TopicCards Topic = 1 << iota
	// TopicRuns covers any change to a run, including those that leave its card as it was.
	TopicRuns
	// TopicStopsAndVerdicts covers a run's stop or verdict, which must be passed on to its keeper.
	TopicStopsAndVerdicts
	// TopicEvents covers the event log.
	TopicEvents
	// TopicDeliveries covers a subscription, its calls and its dead letters, and a hook's refusals.
	TopicDeliveries
	// TopicSubscribers means that a subscription was created or removed.
	TopicSubscribers
	// TopicWatchdogs covers the watchdogs and their timers.
	TopicWatchdogs
	// TopicPolicy means that config.yaml was applied.
	TopicPolicy
	// TopicSignIns means that a token, an invitation or a sign-in has been created or has ended.
	TopicSignIns
	// TopicServerProblems covers the server's own problems, such as a failing backup.
	TopicServerProblems
	// TopicUnfinishedRemovals means that a removal has left work to be tried again. See [Store.FinishRemovals].
	TopicUnfinishedRemovals
	// TopicBases covers the trouble of bases, and which cards wait for a base or for a pull request.
	TopicBases
	// TopicUnsavedRefusals means that a hook has refused a delivery. See [Hooks.SaveRefusals].
	TopicUnsavedRefusals
	// TopicSchedules means that a schedule may have something to do sooner than it expected.
	TopicSchedules
)

// Commit says what one transaction changed.
type Commit struct {
	Topics Topic

	// Appended holds the label of each new event, without duplicates.
	Appended []EventLabel
	// ChangedSubscriptions holds the ids of the subscriptions that something other than their sender has changed.
	ChangedSubscriptions []int64
}

// EventLabel is the part of an event that a filter looks at.
type EventLabel struct {
	Stream, Kind string
}

// Listener is woken after the commits that it wants. Wake-ups that it has not yet received merge into one.
type Listener struct {
	C <-chan struct{}

	wake  chan struct{}
	wants func(*Commit) bool
	owner *listeners
}

type listeners struct {
	mu  sync.Mutex
	all map[*Listener]struct{}
}

// Listen returns a listener for commits on any of the topics.
// A caller that reads the state after this call misses no change.
func (s *Store) Listen(topics Topic) *Listener {
	return s.listeners.add(func(c *Commit) bool { return c.Topics&topics != 0 })
}

// ListenFor returns a listener for the commits that wants accepts. The writer calls wants, so it must be quick.
func (s *Store) ListenFor(wants func(*Commit) bool) *Listener {
	return s.listeners.add(wants)
}

func (ls *listeners) add(wants func(*Commit) bool) *Listener {
	wake := make(chan struct{}, 1)
	l := &Listener{C: wake, wake: wake, wants: wants, owner: ls}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.all == nil {
		ls.all = map[*Listener]struct{}{}
	}
	ls.all[l] = struct{}{}
	return l
}

// Close stops the wake-ups.
func (l *Listener) Close() {
	l.owner.mu.Lock()
	defer l.owner.mu.Unlock()
	delete(l.owner.all, l)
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
