package store

import (
	"context"

	"andon/internal/task"
)

// LandsFirst returns up to n of the cards that landing a card would land before it: its unlanded parents,
// then theirs, and so on.
func (ts Tasks) LandsFirst(ctx context.Context, card task.Task, n int) ([]task.Ref, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Ref, error) {
		var found []task.Ref
		seen := map[task.ID]bool{}
		for children := []task.Task{card}; len(children) > 0 && len(found) < n; children = children[1:] {
			parents, err := v.parentTasks(children[0])
			if err != nil {
				return nil, err
			}
			for _, parent := range parents {
				if !seen[parent.ID] && v.policy.MustLandFirst(parent, children[0]) {
					seen[parent.ID] = true
					found = append(found, parent.AsRef())
					children = append(children, parent)
				}
			}
		}
		return found[:min(len(found), n)], nil
	})
}
