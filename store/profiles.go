package store

import (
	"context"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// Profiles reads and changes the state of each profile, and of the board as a whole.
type Profiles struct{ s *Store }

// GuardResult is the result of a person's action on a profile or on the board.
type GuardResult struct {
	task.ProfileStatus
	Changed bool
}

// Apply applies a person's action to a profile.
func (ps Profiles) Apply(ctx context.Context, name, actor string, action task.GuardAction) (GuardResult, error) {
	name = strings.ToLower(name)
	return write(ctx, ps.s, func(t *tx) (GuardResult, error) {
		load, err := t.load()
		if err != nil {
			return GuardResult{}, err
		}
		if !slices.Contains(t.profileNames(load), name) {
			return GuardResult{}, fault.New(fault.NotFound,
				"there is no profile %s: `andon profiles` shows the names", text.Quote(name))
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

func (t *tx) changeGuard(load task.Load, name, actor string, action task.GuardAction) (GuardResult, error) {
	old := load.Guard(name)
	g := old
	event := action(&g, actor, t.now)
	if old.Halt != "" && g.Halt == "" {
		if err := t.policy.CheckResume(g); err != nil {
			return GuardResult{}, err
		}
	}
	if err := t.saveGuard(old, g, actor, eventsOf(event)...); err != nil {
		return GuardResult{}, err
	}
	load.Guards[name] = g
	status, err := t.profileStatus(name, load)
	if err != nil {
		return GuardResult{}, err
	}
	return GuardResult{ProfileStatus: status, Changed: event != ""}, nil
}

// profileNames includes any profile that left config.yaml while it was halted or paused, so that it can be resumed.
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

// List returns every profile, sorted by name.
func (ps Profiles) List(ctx context.Context) ([]task.ProfileStatus, error) {
	return read(ctx, ps.s, func(v *view) ([]task.ProfileStatus, error) {
		load, err := v.load()
		if err != nil {
			return nil, err
		}
		return mapRows(v.profileNames(load), func(name string) (task.ProfileStatus, error) {
			return v.profileStatus(name, load)
		})
	})
}

// recentRuns is how many outcomes a profile's status lists.
const recentRuns = 30

func (v *view) profileStatus(name string, load task.Load) (task.ProfileStatus, error) {
	ready, err := v.countReady(name)
	if err != nil {
		return task.ProfileStatus{}, err
	}
	servesOthers, err := v.servesOthers(name)
	if err != nil {
		return task.ProfileStatus{}, err
	}
	recent, err := queryStrings[task.Outcome](v, `SELECT outcome FROM runs INDEXED BY runs_by_profile
		WHERE profile = ? AND outcome != '' AND stage != 'land' ORDER BY id DESC LIMIT ?`, name, recentRuns)
	if err != nil {
		return task.ProfileStatus{}, err
	}
	status := v.policy.ProfileStatus(name, load, v.now)
	status.Ready = ready
	status.ServesOthers = servesOthers
	status.RecentOutcomes = recent
	return status, nil
}

// servesOthers reports whether any ready card waits for a profile without being assigned to it.
func (v *view) servesOthers(profile string) (bool, error) {
	return queryBool(v, `SELECT EXISTS (SELECT 1 `+fromQueuedCards+` AND queue = ?1 AND assignee != ?1)
		OR EXISTS (SELECT 1 FROM task_counts WHERE ?1 = ?2 AND status = 'ready' AND assignee = '' AND n > 0)`,
		profile, v.policy.DefaultAssignee)
}
