package task

import (
	"cmp"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Draft is a card that someone asks for.
type Draft struct {
	Settings
	Origin
	Parents        []ID
	IdempotencyKey string
	Status         Status // Triage or Blocked; otherwise it is queued
}

// Check refuses a draft that is wrong whatever the board holds.
func (d Draft) Check() error {
	if d.Status != "" && d.Status != Triage && d.Status != Blocked && !d.Status.Queued() {
		return fault.Field("initial_status", "a card cannot start %s: it starts queued, blocked or in triage", d.Status.Phrase())
	}
	_, err := d.Clean()
	return cmp.Or(err, limit.CheckBatch("parents", len(d.Parents)), limit.CheckLine("idempotency_key", d.IdempotencyKey))
}

// Create makes a card from a checked draft and its parents.
func Create(id ID, d Draft, parents []Task) Action {
	return func(c *Change) error {
		settings, err := d.Clean()
		if err != nil {
			return err
		}
		settings.Assignee = c.Policy.ProfileFor(settings.Assignee)
		c.Task = Task{ID: id, IdempotencyKey: d.IdempotencyKey, CreatedBy: c.Actor, CreatedAt: c.Now, Origin: d.Origin, Settings: settings}
		for _, parent := range parents {
			if err := d.checkParent(parent); err != nil {
				return err
			}
			c.Task.OpenParents += parent.holds()
		}
		switch d.Status {
		case Triage:
			c.move(Triage)
		case Blocked:
			c.move(Blocked)
			c.Task.Block = blockageFor("created blocked, to wait for a person", "")
		default:
			c.queue()
		}
		c.record(EventCreated, Detail{Title: settings.Title, Assignee: settings.Assignee})
		for _, parent := range parents {
			c.record(EventLinked, Detail{Parent: parent.ID})
		}
		return nil
	}
}
