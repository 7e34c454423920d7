package keeper

import (
	"sync/atomic"
	"time"
)

const (
	// tick is how often a keeper advances its worker's clock, and looks after the run's folder.
	tick = 250 * time.Millisecond
	// maxTickDelay is the longest time between two ticks of a keeper that has not been paused.
	maxTickDelay = time.Second
)

// workerClock counts the time that is the worker's own. It stands still while the worker waits for the server,
// and while the keeper is paused, because the worker then blocks as soon as its output fills a pipe.
type workerClock struct {
	elapsed    atomic.Int64
	lastTick   time.Time
	wasWaiting bool
}

// advance counts the time since the last tick, unless the worker may have spent some of it waiting.
func (c *workerClock) advance(now time.Time, waiting bool) {
	if passed := now.Sub(c.lastTick); passed <= maxTickDelay && !waiting && !c.wasWaiting {
		c.elapsed.Add(int64(passed))
	}
	c.lastTick = now
	c.wasWaiting = waiting
}

func (c *workerClock) now() time.Duration {
	return time.Duration(c.elapsed.Load())
}
