// Package permit keeps a responder to what the buttons on Attention and in a review do.
//
// A route says which permission it needs. A few of those that a responder reaches can do more than any such button,
// such as archive a card that is running, so their handlers also ask here. An operator passes every check.
package permit

import (
	"context"
	"reflect"

	"andon/internal/access"
	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// ForAction returns the permission that an action on a card needs, whatever the card.
func ForAction(action cardspec.Action) access.Permission {
	if action.IsResponse() {
		return access.Respond
	}
	return access.Operate
}

// CardAction is a caller's request to act on one card.
type CardAction struct {
	Card   task.ID
	Seen   task.Version
	Action cardspec.Action
	Args   cardspec.Args
}

// Rule returns the rule that carries out the request, narrowed to what the caller may do.
func (a CardAction) Rule(ctx context.Context, st *store.Store, rule task.Action) (task.Action, error) {
	if access.May(ctx, access.Operate) {
		return rule, nil
	}
	if err := access.CallerOf(ctx).Check(ForAction(a.Action)); err != nil {
		return nil, err
	}
	holdup, err := st.Tasks.Holdup(ctx, a.Card)
	if err != nil {
		return nil, err
	}
	// If the card has changed, that is the reason to give, because the page did offer the button.
	return task.IfVersion(a.Seen, a.Action.AsResponse(a.Args, holdup, rule)), nil
}

// Unlink checks that the caller may let a card run without this parent.
func Unlink(ctx context.Context, st *store.Store, parent task.ID) error {
	const deed = "unlink a parent, unless it was archived unfinished and is not a step"
	return requireOperatorUnless(ctx, deed, func() (bool, error) {
		card, err := st.Tasks.Get(ctx, parent)
		return cardspec.IsUnlinkResponse(card.Task), err
	})
}

// ScheduleRequest checks that the caller may act on a schedule in this way.
func ScheduleRequest(ctx context.Context, st *store.Store, name string, request task.ScheduleRequest) error {
	if request.Verb == task.ScheduleResume {
		return nil
	}
	return requireOperatorUnless(ctx, "run a schedule, unless it is failing and is run for now", func() (bool, error) {
		schedule, err := st.Schedules.Get(ctx, name)
		if err != nil {
			return false, err
		}
		isFailing := schedule.Condition().NeedsAttention() && !schedule.HasUnfinishedCard()
		// As with a card, a change is the reason to give, because the page did offer the button.
		return request.Verb == task.ScheduleRun && request.For.IsZero() && isFailing,
			request.CheckSeen(schedule.ScheduleState)
	})
}

// Collect checks that the caller may remove old logs, folders and events.
func Collect(ctx context.Context, st *store.Store, request wire.Collect) error {
	const deed = "run gc, unless the disk is nearly full and no option is given"
	return requireOperatorUnless(ctx, deed, func() (bool, error) {
		shortage, err := st.ServerProblem(ctx, health.DiskSpace)
		return shortage != "" && reflect.ValueOf(request).IsZero(), err
	})
}

// Backup checks that the caller may have a backup written.
func Backup(ctx context.Context, request wire.Backup) error {
	return requireOperatorUnless(ctx, "name a backup's file", func() (bool, error) { return request.File == "", nil })
}

func requireOperatorUnless(ctx context.Context, deed string, isResponse func() (bool, error)) error {
	if access.May(ctx, access.Operate) {
		return nil
	}
	allowed, err := isResponse()
	if err != nil || allowed {
		return err
	}
	return fault.New(fault.Forbidden, "only an operator may %s", deed)
}
