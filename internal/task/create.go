package task

import (
	"andon/internal/fault"
	"andon/internal/limit"
)

// Draft is a request to create a card.
type Draft struct {
	Settings
	Origin
	Parents        []ID
	IdempotencyKey string
	// Status is [Triage] or [Blocked] for a card that should start there. Any other card starts queued.
	Status Status
}

// Check validates as much of the draft as it can without reading the board.
func (d Draft) Check() error {
	if d.Status != "" && d.Status != Triage && d.Status != Blocked && !d.Status.Queued() {
		return fault.Field("initial_status",
			"a card cannot start %s: it starts queued, blocked or in triage", d.Status.Phrase())
	}
	if _, err := d.Clean(); err != nil {
		return err
	}
	if err := limit.CheckBatch("parents", len(d.Parents)); err != nil {
		return err
	}
	return limit.CheckLine("idempotency_key", d.IdempotencyKey)
}

// Create creates a card from a draft that has passed [Draft.Check]. The caller loads the draft's parents.
func Create(id ID, d Draft, parents []Task) Action {
	return func(c *Change) error {
		settings, err := d.Clean()
		if err != nil {
			return err
		}
		settings.Assignee = c.Policy.ProfileFor(settings.Assignee)
		c.Task = Task{
			ID:             id,
			IdempotencyKey: d.IdempotencyKey,
			CreatedBy:      c.Actor,
			CreatedAt:      c.Now,
			Origin:         d.Origin,
			Settings:       settings,
			State:          State{Stage: StageWork},
		}
		for _, parent := range parents {
			if err := d.checkParent(parent); err != nil {
				return err
			}
			c.Task.OpenParents += countIfOpen(parent)
		}

		switch d.Status {
		case Triage:
			c.move(Triage)
		case Blocked:
			c.blockForPerson(newBlock("created blocked, to wait for a person", ""))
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
