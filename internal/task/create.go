package task

import (
	"slices"
	"strings"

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
	Steps  []StepDraft
}

// WithTitles returns the draft with each title, its steps' included, passed through a function.
func (d Draft) WithTitles(rewrite func(string) string) Draft {
	d.Title = rewrite(d.Title)
	d.Steps = slices.Clone(d.Steps)
	for i := range d.Steps {
		d.Steps[i].Title = rewrite(d.Steps[i].Title)
	}
	return d
}

// MissingProfiles lists the assignees of a draft and its steps that are not in config.yaml.
func (p *Policy) MissingProfiles(d Draft) []string {
	names := []string{d.Assignee}
	for _, step := range d.Steps {
		names = append(names, step.Assignee)
	}
	var missing []string
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(p.ProfileFor(name)))
		if _, known := p.Profiles[name]; name != "" && !known && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	return missing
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
	if d.Plan && len(d.Steps) > 0 {
		return fault.Field("plan", "a card that has steps needs no plan: leave out one of the two")
	}
	if _, err := CleanSteps(d.Steps); err != nil {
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
		for _, parent := range parents {
			if err := d.checkParent(parent); err != nil {
				return err
			}
		}
		if err := c.initCard(id, d, StepInfo{}, parents); err != nil {
			return err
		}
		steps, err := CleanSteps(d.Steps)
		if err != nil {
			return err
		}
		c.addSteps(steps...)
		c.Task.Untrusted = d.Untrusted || (d.Trigger != "" && c.Policy.hasAgent(c.Task, steps))

		switch d.Status {
		case Triage:
			c.move(Triage)
		case Blocked:
			c.blockForPerson(newBlock("created blocked, to wait for a person", ""))
		default:
			c.queue()
		}
		c.recordCreation(parents)
		return nil
	}
}

// initCard fills in a new card or step, which has no status yet.
func (c *Change) initCard(id ID, d Draft, step StepInfo, parents []Task) error {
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
		StepInfo:       step,
		Settings:       settings,
		State:          State{Stage: StageWork},
	}
	for _, parent := range parents {
		c.Task.OpenParents += countIfOpen(parent)
	}
	return nil
}

func (c *Change) recordCreation(parents []Task) {
	c.record(EventCreated, Detail{Title: c.Task.Title, Assignee: c.Task.Assignee})
	for _, parent := range parents {
		c.record(EventLinked, Detail{Parent: parent.ID})
	}
}
