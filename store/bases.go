package store

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
)

// Bases reads and changes the state of the base branches that have trouble.
type Bases struct{ s *Store }

func bindBase(b *task.Base) []column {
	return []column{
		stringColumn("id", &b.ID),
		stringColumn("trouble_kind", &b.Trouble.Kind),
		stringColumn("trouble_repository", &b.Trouble.Repository),
		stringColumn("trouble_branch", &b.Trouble.Branch),
		stringColumn("trouble_evidence", &b.Trouble.Evidence),
		jsonColumn("trouble_files", &b.Trouble.Files, equalSlices),
		stringColumn("trouble_state", &b.Trouble.State),
		timeColumn("since", &b.Since),
		intColumn("holds", &b.Holds),
		timeColumn("held_until", &b.HeldUntil),
	}
}

// List returns the bases that have trouble, the oldest trouble first. Each comes without its cards.
func (bs Bases) List(ctx context.Context) ([]health.TroubledBase, error) {
	return read(ctx, bs.s, func(v *view) ([]health.TroubledBase, error) {
		bases, err := v.sortedBases()
		if err != nil {
			return nil, err
		}
		return mapRows(bases, func(b task.Base) (health.TroubledBase, error) { return v.troubledBase(b, 0) })
	})
}

// Report records trouble that no run has met, such as a forge that refuses a poll.
func (bs Bases) Report(ctx context.Context, id task.BaseID, trouble task.BaseTrouble) error {
	return update(ctx, bs.s, func(t *tx) error { return t.updateBase(task.BaseUpdate{ID: id, Trouble: &trouble}) })
}

// Clear records that a base's forge has answered.
func (bs Bases) Clear(ctx context.Context, id task.BaseID) error {
	return bs.dropIf(ctx, id, func(b task.Base) bool { return b.Trouble.IsForge() })
}

// Forget drops a base's trouble and lets its cards try again, unless the trouble has changed since it was read.
func (bs Bases) Forget(ctx context.Context, seen task.Base) error {
	return bs.dropIf(ctx, seen.ID, func(b task.Base) bool { return len(changedColumns(bindBase, &seen, &b)) == 0 })
}

func (bs Bases) dropIf(ctx context.Context, id task.BaseID, applies func(task.Base) bool) error {
	return update(ctx, bs.s, func(t *tx) error {
		bases, err := t.cachedBases()
		if base, found := bases[id]; err != nil || !found || !applies(base) {
			return err
		}
		return t.dropBase(id, health.ByAndon(""))
	})
}

// Retry lets a base's cards try to land again, on a person's request, and returns the base as it was.
// Unless seen is empty, it must be the [health.Item.Seen] of the trouble that the base has now.
func (bs Bases) Retry(ctx context.Context, id task.BaseID, actor, seen string) (health.TroubledBase, error) {
	return write(ctx, bs.s, func(t *tx) (health.TroubledBase, error) {
		bases, err := t.cachedBases()
		if err != nil {
			return health.TroubledBase{}, err
		}
		base, found := bases[id]
		if !found {
			return health.TroubledBase{}, fault.New(fault.NotFound,
				"no base %s has trouble now: `andon bases` lists those that have", text.Quote(string(id)))
		}
		troubled, err := t.troubledBase(base, 0)
		if err != nil {
			return health.TroubledBase{}, err
		}
		if err := troubled.CheckSeen(seen); err != nil {
			return health.TroubledBase{}, err
		}
		return troubled, t.dropBase(id, health.Clearance{Actor: actor, How: "retried"})
	})
}

// cachedBases returns the stored bases by their ids. The caller must not change the map.
func (v *view) cachedBases() (map[task.BaseID]task.Base, error) {
	if v.bases != nil {
		return v.bases, nil
	}
	rows, err := selectRows(v, bindBase, `FROM bases`)
	if err != nil {
		return nil, err
	}
	v.bases = make(map[task.BaseID]task.Base, len(rows))
	for _, b := range rows {
		v.bases[b.ID] = b
	}
	return v.bases, nil
}

func (v *view) sortedBases() ([]task.Base, error) {
	bases, err := v.cachedBases()
	return slices.SortedFunc(maps.Values(bases), func(a, b task.Base) int {
		return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID))
	}), err
}

func (v *view) basesNeedingPerson() ([]task.Base, error) {
	bases, err := v.sortedBases()
	return slices.DeleteFunc(bases, func(b task.Base) bool { return !b.NeedsPerson() }), err
}

func (v *view) stoppedBases(maxCards int) ([]health.TroubledBase, error) {
	bases, err := v.basesNeedingPerson()
	if err != nil {
		return nil, err
	}
	return mapRows(bases, func(b task.Base) (health.TroubledBase, error) { return v.troubledBase(b, maxCards) })
}

func (v *view) troubledBase(b task.Base, maxCards int) (health.TroubledBase, error) {
	waiting, err := queryInt[int](v, `SELECT count(*) + (SELECT count(*) FROM runs WHERE outcome = '' AND base = ?1) `+
		fromQueuedCards+` AND queue = ?1`, b.ID)
	if err != nil {
		return health.TroubledBase{}, err
	}
	cards, err := v.firstCardsInQueue(string(b.ID), maxCards)
	return health.TroubledBase{Base: b, Waiting: waiting, Cards: cards}, err
}

// updateBase stores what has been learned about a base. Trouble raises attention once, when it comes to need a person.
func (t *tx) updateBase(update task.BaseUpdate) error {
	bases, err := t.cachedBases()
	if err != nil {
		return err
	}
	old, hadTrouble := bases[update.ID]
	base, hasTrouble := old.Updated(update, t.now, rand.Float64())
	switch {
	case !hasTrouble && hadTrouble:
		return t.dropBase(update.ID, health.ByAndon(""))
	case !hasTrouble || len(changedColumns(bindBase, &old, &base)) == 0:
		return nil
	}
	t.baseChanged(update.ID, health.ByAndon(""))
	if err := t.replaceRow("bases", bindBase(&base)); err != nil {
		return err
	}
	if !base.NeedsPerson() || (old.NeedsPerson() && old.Trouble.Kind == base.Trouble.Kind) {
		return nil
	}
	troubled, err := t.troubledBase(base, 0)
	if err != nil {
		return err
	}
	return t.raiseAttention(troubled.Item())
}

func (t *tx) dropBase(id task.BaseID, by health.Clearance) error {
	t.baseChanged(id, by)
	if err := t.exec(`DELETE FROM bases WHERE id = ?`, id); err != nil {
		return err
	}
	return t.wakeCardsOf(id, by.Actor)
}

func (t *tx) baseChanged(id task.BaseID, by health.Clearance) {
	t.touchItem(health.Base, string(id), by)
	t.bases = nil
	t.changes.Topics |= TopicBases | TopicCards
}

// wakeCardsOf lets the cards that a base's trouble has deferred be claimed again.
func (t *tx) wakeCardsOf(id task.BaseID, actor string) error {
	ids, err := queryStrings[task.ID](&t.view,
		`SELECT id `+fromQueuedCards+` AND queue = ? AND landing_wait = ?`, id, task.WaitBase)
	if err != nil {
		return err
	}
	return t.changeEach(ids, actor, task.StopWaitingForBase)
}

// endBaseHolds wakes the cards of each base whose forge may be called again.
func (t *tx) endBaseHolds(load task.Load) error {
	for id, base := range load.Bases {
		if base.HoldIsOver(t.now) {
			if err := t.wakeCardsOf(id, task.Dispatcher); err != nil {
				return err
			}
		}
	}
	return nil
}
