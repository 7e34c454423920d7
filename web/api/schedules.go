package api

import (
	"context"

	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/web/permit"
)

func (s *server) scheduleRoutes() {
	route(s, "list-schedules", "GET /schedules", "List schedules, with their last and next times", s.listSchedules)
	route(s, "get-schedule", "GET /schedules/{name}", "Get a schedule", s.getSchedule)
	route(s, "list-occurrences", "GET /schedules/{name}/history",
		"List a schedule's cards and skipped times, newest first", s.listOccurrences)
	routeCreated(s, "run-schedule", "POST /schedules/{name}/run",
		"Create a schedule's card now, or repeat a past time", s.runSchedule)
	route(s, "pause-schedule", "POST /schedules/{name}/pause",
		"Create no cards until the schedule is resumed", s.scheduleAction(task.SchedulePause))
	route(s, "resume-schedule", "POST /schedules/{name}/resume",
		"End a schedule's pause or halt, or take back a skip", s.scheduleAction(task.ScheduleResume))
	route(s, "skip-schedule", "POST /schedules/{name}/skip",
		"Skip a schedule's next time", s.scheduleAction(task.ScheduleSkip))
}

func (s *server) listSchedules(ctx context.Context, in *Paging) (wire.Page[wire.Schedule], error) {
	schedules, err := s.store.Schedules.List(ctx)
	if err != nil {
		return wire.Page[wire.Schedule]{}, err
	}
	return pageByOffset(*in, schedules, wire.FromSchedule), nil
}

func (s *server) getSchedule(ctx context.Context, in *NameParam) (wire.Schedule, error) {
	schedule, err := s.store.Schedules.Get(ctx, in.Name)
	if err != nil {
		return wire.Schedule{}, err
	}
	return wire.FromSchedule(schedule), nil
}

func (s *server) listOccurrences(ctx context.Context, in *namedListInput) (wire.Page[wire.Occurrence], error) {
	limits := store.HistoryLimits{Before: in.Cursor, Occurrences: in.fetchLimit()}
	history, err := s.store.Schedules.History(ctx, in.Name, limits)
	if err != nil {
		return wire.Page[wire.Occurrence]{}, err
	}
	key := func(o task.OccurrenceDetails) int64 { return o.ID }
	return pageByKey(in.Paging, history.Occurrences, key, wire.FromOccurrence), nil
}

func (s *server) runSchedule(ctx context.Context, in *namedInput[*wire.RunSchedule]) (wire.Task, error) {
	request := task.ScheduleRequest{Verb: task.ScheduleRun}
	if due := wire.OrZero(in.Body).ScheduledFor; due != nil {
		request.For = due.Time()
	}
	if err := permit.ScheduleRequest(ctx, s.store, in.Name, request); err != nil {
		return wire.Task{}, err
	}
	result, err := s.store.Schedules.Apply(ctx, in.Name, actorOf(ctx), request)
	if err != nil {
		return wire.Task{}, err
	}
	card, err := s.store.Tasks.Get(ctx, result.Created)
	if err != nil {
		return wire.Task{}, err
	}
	return wire.FromCard(card), nil
}

// scheduleAction returns a handler for a verb that creates no card.
func (s *server) scheduleAction(verb task.ScheduleVerb) handler[NameParam, wire.Schedule] {
	return func(ctx context.Context, in *NameParam) (wire.Schedule, error) {
		if _, err := s.store.Schedules.Apply(ctx, in.Name, actorOf(ctx), task.ScheduleRequest{Verb: verb}); err != nil {
			return wire.Schedule{}, err
		}
		return s.getSchedule(ctx, in)
	}
}
