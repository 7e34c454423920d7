package store

import (
	"cmp"
	"context"
	"strings"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// Tick creates the cards that are due, and returns when it next has something to do, or the zero time.
func (ss Schedules) Tick(ctx context.Context) (time.Time, error) {
	return write(ctx, ss.s, func(t *tx) (time.Time, error) {
		if err := t.touchSchedulesWithNotices(); err != nil {
			return time.Time{}, err
		}
		if ss.s.tickedUnder.Swap(t.policy) != t.policy {
			t.creditPolicyChange()
		}
		names := append([]string{}, t.scheduleNames()...) // JSON has null for a nil list, which would match no row.
		schedules, err := t.storedSchedules(names...)
		if err != nil {
			return time.Time{}, err
		}
		var next time.Time
		for _, schedule := range schedules {
			c, err := t.changeSchedule(schedule, "", task.TickSchedule)
			if err != nil {
				return time.Time{}, err
			}
			if wake := c.State.WakeAt(t.now); next.IsZero() || (!wake.IsZero() && wake.Before(next)) {
				next = wake
			}
		}
		// A schedule that is removed from config.yaml and added again must not make up for the time in between.
		return next, t.exec(`UPDATE schedules SET timing = '', skipped_by = '', no_profile_since = NULL
			WHERE timing != '' AND name NOT`+inList, listArg(names))
	})
}

// ScheduleResult names the cards that a request has created and superseded, if any.
type ScheduleResult struct {
	Created, Superseded task.ID
}

// Apply carries out a person's request.
func (ss Schedules) Apply(ctx context.Context, name, actor string, r task.ScheduleRequest) (ScheduleResult, error) {
	name = strings.ToLower(name)
	return write(ctx, ss.s, func(t *tx) (ScheduleResult, error) {
		// The tick comes first, so that the request cannot undo or overtake a time that has come already.
		if _, err := t.changeScheduleByName(name, "", task.TickSchedule); err != nil {
			return ScheduleResult{}, err
		}
		var err error
		r.WasDue, err = t.hasOccurrence(name, r.For)
		if err != nil {
			return ScheduleResult{}, err
		}
		c, err := t.changeScheduleByName(name, actor, r.Apply)
		if err != nil {
			return ScheduleResult{}, err
		}
		t.changes.Topics |= TopicSchedules
		t.touchItem(health.Schedule, name, health.ScheduleClearance(c))

		var result ScheduleResult
		if !c.CreateFor.IsZero() {
			result.Created = c.State.LastCard.ID
		}
		if c.Supersedes {
			result.Superseded = c.Unfinished[0].ID
		}
		return result, nil
	})
}

func (t *tx) changeScheduleByName(name, person string, action task.ScheduleAction) (*task.ScheduleChange, error) {
	schedules, err := t.storedSchedules(name)
	if err != nil {
		return nil, err
	}
	return t.changeSchedule(schedules[0], person, action)
}

// changeSchedule applies an action to a schedule, and stores everything that follows. The person is empty for a tick.
func (t *tx) changeSchedule(
	old task.ScheduleStatus, person string, action task.ScheduleAction,
) (*task.ScheduleChange, error) {
	c := &task.ScheduleChange{
		State: old.ScheduleState, Schedule: old.Schedule,
		Policy: t.policy, Actor: cmp.Or(person, scheduleActor(old.Name)), Now: t.now,
	}
	var err error
	if person != "" || !old.NextAt.After(t.now) {
		if c.Unfinished, err = t.unfinishedCardOf(c.State); err != nil {
			return nil, err
		}
	}
	if err := action(c); err != nil || c.State == old.ScheduleState && c.CreateFor.IsZero() {
		return c, err
	}

	for _, skipped := range c.Skipped {
		if err := t.recordSkip(skipped); err != nil {
			return nil, err
		}
	}
	if c.Supersedes {
		if err := t.supersede(old.LastCard.ID, c.Actor); err != nil {
			return nil, err
		}
	}
	if !c.CreateFor.IsZero() {
		if c.State.LastCard, err = t.createScheduled(c, person, old.NextAt); err != nil {
			return nil, err
		}
	}
	t.changes.Topics |= TopicCards
	if err := t.replaceRow("schedules", bindSchedule(&c.State)); err != nil {
		return nil, err
	}
	return c, t.reportScheduleChange(old.ScheduleState, c)
}

func scheduleActor(name string) string {
	return "schedule:" + name
}

func (t *tx) supersede(id task.ID, actor string) error {
	if _, err := t.changeByID(id, actor, task.Supersede); err != nil {
		return err
	}
	return t.exec(`UPDATE occurrences SET superseded = 1 WHERE card_id = ? AND card_id != ''`, id)
}

// createScheduled takes the first of the due times that a tick has found to have come.
func (t *tx) createScheduled(c *task.ScheduleChange, person string, firstDue time.Time) (task.Ref, error) {
	name := c.State.Name
	card, err := t.create(c.Actor, c.Schedule.CardFor(name, c.CreateFor))
	if err != nil {
		return task.Ref{}, err
	}
	occurrence := task.Occurrence{Schedule: name, DueAt: c.CreateFor, By: person, CardID: card.ID, Times: 1}
	if err := t.insertRow("occurrences", bindOccurrence(&occurrence)); err != nil || person != "" {
		return card.AsRef(), err
	}
	return card.AsRef(), t.blockIfDueBeforeRestore(card, firstDue)
}

func (t *tx) reportScheduleChange(old task.ScheduleState, c *task.ScheduleChange) error {
	for _, kind := range c.Events {
		if err := t.appendEvent(stream.FromScheduleEvent(kind, c.State).Event(c.Actor)); err != nil {
			return err
		}
	}
	isResumed := old.IsSuspended() && !c.State.IsSuspended()
	if !c.Raises && !isResumed {
		return nil
	}
	status, err := t.schedule(c.State.Name)
	if err != nil {
		return err
	}
	if !c.Raises {
		if needsNotice, err := t.needsNoticeOnResume(status); err != nil || !needsNotice {
			return err
		}
	}
	return t.raiseAttention(health.ScheduleItem(status))
}

// notifySchedule passes a stored change on to the card's schedule, if config.yaml still has that.
func (t *tx) notifySchedule(old task.Task, c *task.Change) error {
	card := c.Task
	if _, known := t.policy.Schedules[card.Schedule]; !known || !task.IsNewsToSchedule(old, card) {
		return nil
	}
	schedules, err := t.storedSchedules(card.Schedule)
	if err != nil {
		return err
	}
	t.touchItem(health.Schedule, card.Schedule, health.ScheduledCardClearance(c))
	before := schedules[0].ScheduleState
	if before.Repeats {
		t.changes.Topics |= TopicSchedules // A due time may be waiting for this card.
	}
	after := before
	after.FollowCard(card)
	return t.updateRows("schedules", changedColumns(bindSchedule, &before, &after), `WHERE name = ?`, before.Name)
}
