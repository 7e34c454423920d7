package doctor

import (
	"sync"

	"andon/internal/health"
	"andon/internal/task"
)

// Latest keeps each profile's latest checkup, so that a page can show one without running it.
type Latest struct {
	mu        sync.Mutex
	byProfile map[string]*record
}

type record struct {
	checkup health.Checkup
	// checked is the policy that the checkup is about.
	checked *task.Policy
	// running has the policy of a checkup that is under way, with a channel that is closed when that ends.
	running map[*task.Policy]chan struct{}
}

// recordOf needs the lock.
func (l *Latest) recordOf(profile string) *record {
	if l.byProfile == nil {
		l.byProfile = map[string]*record{}
	}
	if l.byProfile[profile] == nil {
		l.byProfile[profile] = &record{running: map[*task.Policy]chan struct{}{}}
	}
	return l.byProfile[profile]
}

// Of returns what is known of a profile. A checkup of any other policy than the one in force is outdated.
func (l *Latest) Of(profile string, inForce *task.Policy) health.LatestCheckup {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.recordOf(profile)
	return health.LatestCheckup{
		Checkup:  r.checkup,
		Outdated: r.checked != nil && r.checked != inForce,
		Checking: r.running[inForce] != nil,
	}
}

// Save keeps a checkup, unless one that started later has ended first.
func (l *Latest) Save(profile string, policy *task.Policy, checkup health.Checkup) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.recordOf(profile); !checkup.At.Before(r.checkup.At) {
		r.checkup, r.checked = checkup.Only("", profile), policy
	}
}

// Start calls run in the background, unless an earlier call for the same profile and policy has yet to return.
// It calls changed as that starts and ends. The channel is closed at the end.
func (l *Latest) Start(profile string, policy *task.Policy, run, changed func()) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.recordOf(profile)
	if done := r.running[policy]; done != nil {
		return done
	}
	done := make(chan struct{})
	r.running[policy] = done
	go func() {
		changed()
		run()
		l.mu.Lock()
		delete(r.running, policy)
		l.mu.Unlock()
		close(done)
		changed()
	}()
	return done
}
