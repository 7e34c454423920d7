package dispatcher

import (
	"time"

	"andon/internal/task"
)

// cardLock names the card whose folders the collector is working on.
type cardLock struct {
	id       task.ID
	released chan struct{}
}

// lockCardForGC delays launches until unlock is called. Otherwise a card that is reopened or created
// during a collection could start with a folder that is half deleted. The caller must hold gcMu.
func (d *Dispatcher) lockCardForGC(id task.ID) (unlock func()) {
	lock := &cardLock{id: id, released: make(chan struct{})}
	d.gcCard.Store(lock)
	return func() { close(lock.released) }
}

// maxWaitForOthers is how long a launch waits for the removal of another card's folder.
// That is usually a rename, and the limit keeps a git that hangs from stopping the board.
const maxWaitForOthers = 5 * time.Second

// awaitGC returns once the removal that is under way, if any, cannot affect the card.
func (d *Dispatcher) awaitGC(id task.ID) {
	lock := d.gcCard.Load()
	if lock == nil {
		return
	}
	var giveUp <-chan time.Time
	if lock.id != id {
		giveUp = time.After(maxWaitForOthers)
	}
	select {
	case <-lock.released:
	case <-giveUp:
	}
}
