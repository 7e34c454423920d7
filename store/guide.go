package store

import (
	"context"
	"slices"

	"andon/internal/stream"
	"andon/internal/task"
)

// Guide is how far a new board has come. If the guide for newcomers is closed, it is zero.
type Guide struct {
	Open  bool
	Cards int
	// AgentHasWorked is true once a coding agent has completed a card, or asked for its review.
	AgentHasWorked bool
	HasNotices     bool
}

// establishedAt is the number of cards at which a board needs no guide, whichever of its steps are left.
const establishedAt = 20

func (g Guide) isOver() bool {
	return g.Cards >= establishedAt || (g.Cards > 0 && g.AgentHasWorked && g.HasNotices)
}

// Guide reads the state of the guide, and closes one that is over. Once it is closed, this reads nothing.
func (s *Store) Guide(ctx context.Context) (Guide, error) {
	if s.guideClosed.Load() {
		return Guide{}, nil
	}
	guide, err := read(ctx, s, (*view).guide)
	switch {
	case err != nil:
		return Guide{}, err
	case !guide.Open:
		s.guideClosed.Store(true)
	case guide.isOver():
		_ = s.CloseGuide(ctx) // The board must show on a full disk too. The next call tries again.
		return Guide{}, nil
	}
	return guide, nil
}

// CloseGuide closes the guide for everyone, and for good.
func (s *Store) CloseGuide(ctx context.Context) error {
	return update(ctx, s, func(t *tx) error {
		t.changes.Topics |= TopicCards
		return t.exec(`DELETE FROM settings WHERE name = 'guide'`)
	})
}

func (v *view) guide() (Guide, error) {
	guide, err := selectRow(v, func(g *Guide) []column {
		return []column{
			boolColumn(`EXISTS (SELECT 1 FROM settings WHERE name = 'guide')`, &g.Open),
			intColumn(`(SELECT ifnull(sum(n), 0) FROM task_counts)`, &g.Cards),
		}
	}, "")
	if err != nil || !guide.Open {
		return Guide{}, err
	}
	if guide.isOver() {
		return guide, nil // Only a small board is searched.
	}
	guide.AgentHasWorked, err = queryBool(v,
		`SELECT EXISTS (SELECT 1 FROM runs WHERE outcome IN (?, ?) AND agent != '')`,
		task.Completed, task.ReviewRequested)
	if err != nil {
		return Guide{}, err
	}
	subscriptions, err := selectRows(v, bindSubscription, `FROM subscriptions WHERE NOT is_trigger`)
	guide.HasNotices = slices.ContainsFunc(subscriptions, stream.Subscription.SelectsNotices)
	return guide, err
}
