package task

import (
	"time"

	"andon/internal/backoff"
)

// BaseID identifies one branch of one repository, in which one card at a time lands.
type BaseID string

// NewBaseID returns the id of a branch in a [Location.Repository].
func NewBaseID(repository, branch string) BaseID {
	return BaseID("b_" + hashCause(repository, branch)[:8])
}

// landedBy returns the base that a way of landing moves. For a pull request that is the remote's branch, which shares
// neither its queue nor its trouble with the local one.
func (id BaseID) landedBy(mode LandMode) BaseID {
	if mode == LandPR {
		return NewBaseID(string(id), string(mode))
	}
	return id
}

// baseIDOf returns the base of a card that has changes. The first release recorded no base, so the settings stand in.
func (p *Policy) baseIDOf(t Task) BaseID {
	if t.Changes.FromFirstRelease() {
		return NewBaseID(p.WorkspaceOf(t).Path, p.BaseSettingOf(t))
	}
	return NewBaseID(t.Changes.Repository, t.Changes.BaseBranch)
}

// Base is the stored state of a base that has trouble. A base that has none is not stored.
type Base struct {
	ID      BaseID
	Trouble BaseTrouble
	// Since is when this kind of trouble began.
	Since time.Time
	// Holds counts the waits for a forge that is down, and HeldUntil is when the latest one ends.
	Holds     int
	HeldUntil time.Time
}

// BaseUpdate is what a change to a card has shown about a base.
type BaseUpdate struct {
	ID BaseID
	// Trouble is nil if the base, and its forge if it has one, have just worked.
	Trouble *BaseTrouble
	// Moved is true if the base has a new commit.
	Moved bool
}

const (
	// forgeHoldsBeforeAlarm is how many holds in a row make a forge's outage an attention item. Retries go on after it.
	forgeHoldsBeforeAlarm = 8
	// maxForgeWait limits a hold whose end a forge has named.
	maxForgeWait = time.Hour
	// outageMemory is how long an outage is remembered after its latest hold, in case it is not over.
	outageMemory = time.Minute
)

var forgeBackoff = backoff.Exponential{Base: 2 * time.Second, Cap: 5 * time.Minute}

// Updated returns the state of a base after an update, and false if it has no trouble any more.
func (b Base) Updated(update BaseUpdate, now time.Time, jitter float64) (Base, bool) {
	if update.Trouble == nil {
		// A card can be pushed, or land without a commit, while the base still fails its check.
		return b, b.Trouble.Kind == BaseFailsCheck && !update.Moved
	}
	if b.Trouble.Kind != update.Trouble.Kind {
		b = Base{ID: update.ID, Since: now}
	}
	b.Trouble = *update.Trouble
	// Calls that began before the latest hold have met the same outage, which counts only once.
	if b.Trouble.Kind == ForgeIsDown && !b.HeldUntil.After(now) {
		b.Holds++
		b.HeldUntil = now.Add(max(forgeBackoff.Wait(b.Holds, jitter), min(b.Trouble.RetryAt.Sub(now), maxForgeWait)))
	}
	return b, true
}

// Stopped reports whether no card may try to land. A base that fails its check is not stopped,
// because one of its cards may be the fix.
func (b Base) Stopped(now time.Time) bool {
	return b.Trouble.Kind == CheckoutInTheWay || b.Trouble.Kind == ForgeRefuses || b.HeldUntil.After(now)
}

// NeedsPerson reports whether the base is an attention item.
func (b Base) NeedsPerson() bool {
	return b.Trouble.Kind != ForgeIsDown || b.Holds >= forgeHoldsBeforeAlarm
}

// HoldIsOver reports whether the cards that wait for a forge may try again.
func (b Base) HoldIsOver(now time.Time) bool {
	return b.Trouble.Kind == ForgeIsDown && !b.HeldUntil.After(now)
}

// MayBeForgotten reports whether the trouble can be dropped, given that no card is waiting for the base.
func (b Base) MayBeForgotten(now time.Time) bool {
	return now.After(b.HeldUntil.Add(outageMemory))
}

// StopWaitingForBase lets a card be claimed again, if trouble with its base has deferred it.
func StopWaitingForBase(c *Change) error {
	if c.Task.Landing.Wait == WaitBase {
		c.endWait()
	}
	return nil
}

// endWait clears what [Change.queueAndWait] has set.
func (c *Change) endWait() {
	c.Task.Landing.Wait = ""
	if !c.Task.Stage.PastWork() {
		c.Task.Queue = ""
	}
}
