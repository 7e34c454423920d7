package store

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// Profiles is the state of each profile, and of the board as a whole.
type Profiles struct{ s *Store }

const (
	guardColumns columns = `profile, halt, held_until, evidence, since, paused_by, paused_at,
		round, probation, holds, suspects, fuse_cause, fuse_cards, spent, spent_until, over_budget`
	selectGuards = `SELECT ` + string(guardColumns) + ` FROM guards`
)

var replaceGuard = guardColumns.replaceIn("guards")

func bindGuard(g *task.Guard) []any {
	return []any{
		&g.Profile, &g.Halt, at(&g.HeldUntil), &g.Evidence, at(&g.Since), &g.PausedBy, at(&g.PausedAt),
		&g.Round, &g.Probation, &g.Holds, asJSON(&g.Suspects), &g.FuseCause, asJSON(&g.FuseCards),
		&g.Spent, at(&g.SpentUntil), &g.OverBudget,
	}
}

func (v *view) guard(profile string) (task.Guard, error) {
	err := v.readGuards()
	return task.Load{Guards: v.guards}.Guard(profile), err
}

func (v *view) readGuards() error {
	if v.guards != nil {
		return nil
	}
	guards, err := all(v, bindGuard, selectGuards)
	if err == nil {
		v.guards = make(map[string]task.Guard, len(guards))
		for _, g := range guards {
			v.guards[g.Profile] = g
		}
	}
	return err
}

func (v *view) load() (load task.Load, err error) {
	if err := v.readGuards(); err != nil {
		return load, err
	}
	load.Guards = maps.Clone(v.guards)
	load.Slots, err = all(v, func(s *task.Slot) []any { return []any{&s.Profile, &s.Round, at(&s.StartedAt)} },
		`SELECT profile, round, started_at FROM runs WHERE outcome = '' ORDER BY id`)
	return load, err
}

// saveGuard stores what has changed of a guard, with its events.
func (t *tx) saveGuard(old, g task.Guard, actor string, events ...task.GuardEvent) error {
	if reflect.DeepEqual(old, g) {
		return nil
	}
	t.guards = nil
	t.changes.Topics |= TopicCards // what they wait for has changed
	if err := t.exec(replaceGuard, bindGuard(&g)...); err != nil {
		return err
	}
	for _, kind := range events {
		if err := t.appendEvent(stream.GuardNotice(kind, g).Event(actor)); err != nil {
			return err
		}
	}
	if old.Halt != "" || g.Halt == "" {
		return nil
	}
	halted, err := t.haltedProfile(g, 0)
	if err != nil {
		return err
	}
	return t.raiseAttention(halted.Item())
}

// clearExpiredHolds forgets the holds whose time has passed, so that open pages hear of it.
func (t *tx) clearExpiredHolds(load task.Load) error {
	for _, old := range load.Guards {
		if g := old; !g.HeldUntil.After(t.now) {
			g.HeldUntil = time.Time{}
			if err := t.saveGuard(old, g, task.Dispatcher); err != nil {
				return err
			}
		}
	}
	return nil
}

// GuardResult is the result of a person's action on a profile or on the board.
type GuardResult struct {
	task.ProfileStatus
	Changed bool
}

// Apply applies a person's action to a profile.
func (ps Profiles) Apply(ctx context.Context, name, actor string, action task.GuardAction) (GuardResult, error) {
	return write(ctx, ps.s, func(t *tx) (GuardResult, error) {
		load, err := t.load()
		if err != nil {
			return GuardResult{}, err
		}
		if name = strings.ToLower(name); !slices.Contains(t.profileNames(load), name) {
			return GuardResult{}, fault.New(fault.NotFound, "there is no profile %s: `andon profiles` shows the names", text.Quote(name))
		}
		return t.changeGuard(load, name, actor, action)
	})
}

// ApplyToBoard applies a person's action to the whole board.
func (ps Profiles) ApplyToBoard(ctx context.Context, actor string, action task.GuardAction) (GuardResult, error) {
	return write(ctx, ps.s, func(t *tx) (GuardResult, error) {
		load, err := t.load()
		if err != nil {
			return GuardResult{}, err
		}
		return t.changeGuard(load, task.WholeBoard, actor, action)
	})
}

func (t *tx) changeGuard(load task.Load, name, actor string, action task.GuardAction) (s GuardResult, err error) {
	g := load.Guard(name)
	var events []task.GuardEvent
	if event := action(&g, actor, t.now); event != "" {
		events, s.Changed = append(events, event), true
	}
	if err := t.saveGuard(load.Guard(name), g, actor, events...); err != nil {
		return s, err
	}
	load.Guards[name] = g
	s.ProfileStatus, err = t.profileStatus(name, load)
	return s, err
}

// profileNames includes a profile that has left config.yaml while it was stopped, so that it can be resumed.
func (v *view) profileNames(load task.Load) []string {
	names := v.policy.ProfileNames()
	for name, g := range load.Guards {
		if name != task.WholeBoard && (g.Halt != "" || g.PausedBy != "") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// List returns every profile, by name.
func (ps Profiles) List(ctx context.Context) ([]task.ProfileStatus, error) {
	return read(ctx, ps.s, func(v *view) ([]task.ProfileStatus, error) {
		load, err := v.load()
		if err != nil {
			return nil, err
		}
		return mapRows(v.profileNames(load), func(name string) (task.ProfileStatus, error) { return v.profileStatus(name, load) })
	})
}

const recentRuns = 30

func (v *view) profileStatus(name string, load task.Load) (s task.ProfileStatus, err error) {
	s = v.policy.ProfileStatus(name, load, v.now)
	if s.Ready, err = v.readyFor(name); err != nil {
		return s, err
	}
	s.Recent, err = all(v, value[task.Outcome], `SELECT outcome FROM runs INDEXED BY runs_by_profile
		WHERE profile = ? AND outcome != '' ORDER BY id DESC LIMIT ?`, name, recentRuns)
	return s, err
}

// readyFor counts the cards that wait for a profile, those that are its own by default included.
func (v *view) readyFor(profile string) (int, error) {
	return one(v, value[int], `SELECT ifnull(sum(n), 0) FROM task_counts
		WHERE status = 'ready' AND (assignee = ?1 OR (assignee = '' AND ?1 = ?2))`, profile, v.policy.DefaultAssignee)
}
