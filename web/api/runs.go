package api

import (
	"context"
	"io"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// RunPath is the run that a path names.
type RunPath struct {
	ID task.RunID `path:"id"`
}

func (s *server) runRoutes() {
	route(s, "list-runs", "GET /runs", "List runs, newest first", s.listRuns)
	route(s, "list-task-runs", "GET /tasks/{id}/runs", "List a card's runs, oldest first", s.listTaskRuns)
	route(s, "show-run", "GET /runs/{id}", "Show a run", s.showRun)
	route(s, "run-context", "GET /runs/{id}/context", "Show what a run's worker was told", s.runContext)
	log := operation("run-log", "GET /runs/{id}/log", "Read a run's log")
	log.Responses = streamOf("text/plain", "The log. "+wire.LogOffsetHeader+" is the offset of the next read, and "+
		wire.RunOpenHeader+" says whether there may be more.")
	routeRaw(s, log, s.runLog)

	diff := operation("run-diff", "GET /runs/{id}/diff", "Read what a run left in its worktree")
	diff.Responses = streamOf("text/plain", "The diff against the commit that the card started from.")
	routeRaw(s, diff, s.runDiff)
}

type runQuery struct {
	Paging
	TaskID  string    `query:"task_id"`
	Outcome string    `query:"outcome"`
	Profile string    `query:"profile"`
	Cause   string    `query:"cause"`
	Since   wire.Unix `query:"since" minimum:"0" doc:"Only runs that started at this time or later."`
}

func (s *server) listRuns(ctx context.Context, in *runQuery) (page wire.Page[wire.Run], err error) {
	filter := store.RunFilter{TaskID: task.ParseID(in.TaskID), Profile: in.Profile, Cause: task.ParseCause(in.Cause)}
	if in.Since > 0 {
		filter.Since = in.Since.Time()
	}
	if in.Outcome != "" {
		if filter.Outcome, err = task.ParseOutcome(in.Outcome); err != nil {
			return page, err
		}
	}
	return s.pageOfRuns(ctx, filter, in.Paging)
}

type taskListQuery struct {
	TaskPath
	Paging
}

func (s *server) listTaskRuns(ctx context.Context, in *taskListQuery) (wire.Page[wire.Run], error) {
	return s.pageOfRuns(ctx, store.RunFilter{TaskID: in.id(), OldestFirst: true}, in.Paging)
}

func (s *server) pageOfRuns(ctx context.Context, filter store.RunFilter, p Paging) (wire.Page[wire.Run], error) {
	runs, err := s.store.Runs.List(ctx, filter, task.RunID(p.Cursor), p.toFetch())
	return pageOf(p, runs,
		func(a store.RunWithCard) int64 { return int64(a.ID) },
		func(a store.RunWithCard) wire.Run { return wire.FromRun(a.Run) }), err
}

func (s *server) showRun(ctx context.Context, in *RunPath) (wire.Run, error) {
	run, err := s.store.Runs.Get(ctx, in.ID)
	return wire.FromRun(run), err
}

func (s *server) runContext(ctx context.Context, in *RunPath) (wire.Context, error) {
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return wire.Context{}, err
	}
	told, err := s.home.RunDir(run).Context()
	return wire.Context{Context: told}, err
}

type logQuery struct {
	RunPath
	Offset int64 `query:"offset" minimum:"0" doc:"Where to start, in bytes of the worker's output."`
}

func (s *server) runLog(ctx context.Context, in *logQuery) (*huma.StreamResponse, error) {
	// The run is read first: if it was closed by then, the log is whole.
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	log, err := s.home.RunDir(run).Log()
	return &huma.StreamResponse{Body: func(out huma.Context) {
		out.SetHeader("Content-Type", "text/plain; charset=utf-8")
		out.SetHeader(wire.LogOffsetHeader, strconv.FormatInt(max(log.Size, in.Offset), 10))
		out.SetHeader(wire.RunOpenHeader, strconv.FormatBool(run.Open()))
		_ = log.Copy(out.BodyWriter(), in.Offset) // the reader has gone
	}}, err
}

func (s *server) runDiff(ctx context.Context, in *RunPath) (*huma.StreamResponse, error) {
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	diff, err := s.home.RunDir(run).Diff()
	return &huma.StreamResponse{Body: func(out huma.Context) {
		defer diff.Close()
		out.SetHeader("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.Copy(out.BodyWriter(), diff) // the reader has gone
	}}, err
}
