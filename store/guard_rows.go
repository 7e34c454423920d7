package store

import (
	"maps"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// bindGuard lists the columns of a guard, which is the stored state of one profile or of the whole board.
func bindGuard(g *task.Guard) []column {
	return []column{
		stringColumn("profile", &g.Profile),
		stringColumn("halt", &g.Halt),
		timeColumn("held_until", &g.HeldUntil),
		stringColumn("evidence", &g.Evidence),
		timeColumn("since", &g.Since),
		stringColumn("paused_by", &g.PausedBy),
		timeColumn("paused_at", &g.PausedAt),
		intColumn("round", &g.Round),
		boolColumn("probation", &g.Probation),
		intColumn("holds", &g.Holds),
		jsonColumn("suspects", &g.RateLimitedCards, equalSlices),
		stringColumn("fuse_cause", &g.FuseCause),
		jsonColumn("fuse_cards", &g.FuseCards, equalSlices),
		dollarsColumn("spent", &g.Spent),
		timeColumn("spent_until", &g.SpentUntil),
		boolColumn("over_budget", &g.OverBudget),
	}
}

func bindSlot(s *task.Slot) []column {
	return []column{
		stringColumn("profile", &s.Profile),
		stringColumn("base", &s.Base),
		intColumn("round", &s.Round),
		timeColumn("started_at", &s.StartedAt),
	}
}

func (v *view) guard(profile string) (task.Guard, error) {
	guards, err := v.cachedGuards()
	if err != nil {
		return task.Guard{}, err
	}
	return task.Load{Guards: guards}.Guard(profile), nil
}

// cachedGuards returns the stored guards by profile. The caller must not change the map.
func (v *view) cachedGuards() (map[string]task.Guard, error) {
	if v.guards != nil {
		return v.guards, nil
	}
	rows, err := selectRows(v, bindGuard, `FROM guards`)
	if err != nil {
		return nil, err
	}
	v.guards = make(map[string]task.Guard, len(rows))
	for _, g := range rows {
		v.guards[g.Profile] = g
	}
	return v.guards, nil
}

// load returns the open runs, the guards and the bases, which together decide whether another run may start.
func (v *view) load() (task.Load, error) {
	guards, err := v.cachedGuards()
	if err != nil {
		return task.Load{}, err
	}
	slots, err := selectRows(v, bindSlot, `FROM runs WHERE outcome = '' ORDER BY id`)
	if err != nil {
		return task.Load{}, err
	}
	bases, err := v.cachedBases()
	if err != nil {
		return task.Load{}, err
	}
	return task.Load{Slots: slots, Guards: maps.Clone(guards), Bases: bases}, nil
}

// saveGuard stores a guard with its events. If no field has changed, it writes nothing and notifies nobody.
func (t *tx) saveGuard(old, g task.Guard, actor string, events ...task.GuardEvent) error {
	if len(changedColumns(bindGuard, &old, &g)) == 0 {
		return nil
	}
	t.guards = nil
	t.changes.Topics |= TopicCards // The reason why the profile's cards wait may have changed.
	// A profile has no row until its guard first changes, so the whole row is written.
	if err := t.replaceRow("guards", bindGuard(&g)); err != nil {
		return err
	}
	for _, kind := range events {
		if err := t.appendEvent(stream.FromGuardEvent(kind, g).Event(actor)); err != nil {
			return err
		}
	}
	if old.Halt != "" && g.Halt == "" {
		t.touchItem(health.Profile, g.Profile, health.Clearance{Actor: actor, How: "resumed"})
	}
	newlyHalted := old.Halt == "" && g.Halt != ""
	if !newlyHalted {
		return nil
	}
	halted, err := t.haltedProfile(g, 0)
	if err != nil {
		return err
	}
	return t.raiseAttention(halted.Item())
}

// clearExpiredHolds stores the end of each hold whose time has passed, so that open pages are notified.
func (t *tx) clearExpiredHolds(load task.Load) error {
	for _, old := range load.Guards {
		if old.HeldUntil.After(t.now) {
			continue
		}
		g := old
		g.HeldUntil = time.Time{}
		if err := t.saveGuard(old, g, task.Dispatcher); err != nil {
			return err
		}
	}
	return nil
}

// checkSetups applies a new policy to the halts that follow from a profile's settings.
func (t *tx) checkSetups() error {
	load, err := t.load()
	if err != nil {
		return err
	}
	for _, name := range t.profileNames(load) {
		g := load.Guard(name)
		event := t.policy.CheckSetup(&g, t.now)
		if err := t.saveGuard(load.Guard(name), g, task.Dispatcher, eventsOf(event)...); err != nil {
			return err
		}
	}
	return nil
}

// eventsOf returns a list with the event, unless that is empty.
func eventsOf(event task.GuardEvent) []task.GuardEvent {
	if event == "" {
		return nil
	}
	return []task.GuardEvent{event}
}
