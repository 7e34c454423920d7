package api

import (
	"context"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) runRoutes() {
	route(s, "list-runs", "GET /runs", "List runs, newest first", s.listRuns)
	route(s, "list-task-runs", "GET /tasks/{id}/runs", "List a card's runs, oldest first", s.listTaskRuns)
	route(s, "show-run", "GET /runs/{id}", "Show a run", s.showRun)
	route(s, "run-context", "GET /runs/{id}/context", "Show the context that a run's worker was given", s.runContext)

	log := operation("run-log", "GET /runs/{id}/log", "Read a run's log")
	log.Responses = streamedResponse("text/plain",
		"The log. "+wire.LogOffsetHeader+" is the offset of the next read, and "+
			wire.RunOpenHeader+" says whether there may be more.")
	routeRaw(s, log, s.runLog)

	diff := operation("run-diff", "GET /runs/{id}/diff", "Read the changes that a run left in its worktree")
	diff.Responses = streamedResponse("text/plain", "The card's own work, without its base's or its parents'.")
	routeRaw(s, diff, s.runDiff)
}

// RunIDParam is the {id} in the path of a run.
type RunIDParam struct {
	ID task.RunID `path:"id"`
}

type listRunsInput struct {
	Paging
	TaskID   string    `query:"task_id"`
	Outcome  string    `query:"outcome" doc:"An outcome, or failed, running, cut_short, stopped, review or succeeded."`
	Profile  string    `query:"profile"`
	Schedule string    `query:"schedule" doc:"Only the runs of this schedule's cards and their steps."`
	Cause    string    `query:"cause"`
	Search   string    `query:"search" doc:"Words of the card's title or id, or of the run's error or summary."`
	Since    wire.Unix `query:"since" minimum:"0" doc:"Only runs that started at this time or later."`
	Until    wire.Unix `query:"until" minimum:"0" doc:"Only runs that started before this time."`
}

func (s *server) listRuns(ctx context.Context, in *listRunsInput) (wire.Page[wire.Run], error) {
	until, err := optionalTime("until", in.Until)
	if err != nil {
		return wire.Page[wire.Run]{}, err
	}
	filter := store.RunFilter{
		TaskID: task.ParseID(in.TaskID), Profile: in.Profile, Schedule: in.Schedule, Cause: task.ParseCause(in.Cause),
		Search: strings.TrimSpace(in.Search), Until: until,
	}
	if in.Since > 0 {
		filter.Since = in.Since.Time()
	}
	if in.Outcome != "" {
		filter.Outcome, err = task.ParseOutcomeFilter("outcome", in.Outcome)
		if err != nil {
			return wire.Page[wire.Run]{}, err
		}
	}
	return s.pageOfRuns(ctx, filter, in.Paging)
}

func (s *server) listTaskRuns(ctx context.Context, in *cardListInput) (wire.Page[wire.Run], error) {
	return s.pageOfRuns(ctx, store.RunFilter{TaskID: in.id(), OldestFirst: true}, in.Paging)
}

func (s *server) pageOfRuns(ctx context.Context, filter store.RunFilter, p Paging) (wire.Page[wire.Run], error) {
	runs, err := s.store.Runs.List(ctx, filter, task.RunID(p.Cursor), p.fetchLimit())
	if err != nil {
		return wire.Page[wire.Run]{}, err
	}
	key := func(r store.RunWithCard) int64 { return int64(r.ID) }
	convert := func(r store.RunWithCard) wire.Run { return wire.FromRun(r.Run) }
	return pageByKey(p, runs, key, convert), nil
}

func (s *server) showRun(ctx context.Context, in *RunIDParam) (wire.Run, error) {
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return wire.Run{}, err
	}
	return wire.FromRun(run), nil
}

// RemovedNote stands in for a log or a context that gc has removed. It is no error, so that a script
// which reads every run's log goes on.
const RemovedNote = "[andon: gc has removed the files of runs this old]\n"

func (s *server) runContext(ctx context.Context, in *RunIDParam) (wire.Context, error) {
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return wire.Context{}, err
	}
	if s.home.LogWasRemoved(run) {
		return wire.Context{Context: RemovedNote}, nil
	}
	workerContext, err := s.home.RunDir(run).Prompt(run)
	if err != nil {
		return wire.Context{}, err
	}
	return wire.Context{Context: workerContext}, nil
}

type runLogInput struct {
	RunIDParam
	Offset int64 `query:"offset" minimum:"0" doc:"Where to start, in bytes of the worker's output."`
	Tail   int64 `query:"tail" minimum:"0" doc:"At most this many bytes from the end, without a first line that was cut."`
}

func (s *server) runLog(ctx context.Context, in *runLogInput) (*huma.StreamResponse, error) {
	// The run is read before its log, so that a response which says that the run is closed has the complete log.
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	log, err := s.home.RunDir(run).Log()
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		out.SetHeader("Content-Type", "text/plain; charset=utf-8")
		out.SetHeader(wire.LogOffsetHeader, strconv.FormatInt(max(log.Size, in.Offset), 10))
		out.SetHeader(wire.RunOpenHeader, strconv.FormatBool(run.Open()))
		if in.Offset == 0 && s.home.LogWasRemoved(run) {
			_, _ = io.WriteString(out.BodyWriter(), RemovedNote)
			return
		}
		// The response has started, so an error cannot be reported.
		if in.Tail > 0 && in.Tail < log.Size-in.Offset {
			tail, _ := log.Tail(in.Tail)
			_, _ = io.WriteString(out.BodyWriter(), tail)
			return
		}
		_ = log.Copy(out.BodyWriter(), in.Offset)
	}}, nil
}

type runDiffInput struct {
	RunIDParam
	SinceReview bool `query:"since_review" doc:"Only what has changed since a person last reviewed the card."`
}

func (s *server) runDiff(ctx context.Context, in *runDiffInput) (*huma.StreamResponse, error) {
	run, err := s.store.Runs.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if run.Changes != nil && s.home.LogWasRemoved(run) {
		return nil, fault.New(fault.NotFound,
			"gc has removed the files of runs this old; the work is on the card's branch")
	}
	diff, err := s.openDiff(ctx, run, in.SinceReview)
	if err != nil {
		return nil, err
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		defer diff.Close()
		out.SetHeader("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.Copy(out.BodyWriter(), diff) // The response has started, so an error cannot be reported.
	}}, nil
}

func (s *server) openDiff(ctx context.Context, run task.Run, sinceReview bool) (io.ReadCloser, error) {
	dir := s.home.RunDir(run)
	if !sinceReview {
		return dir.Diff(run)
	}
	card, err := s.store.Tasks.Get(ctx, run.TaskID)
	if err != nil {
		return nil, err
	}
	if card.Review.Seen == "" {
		return nil, fault.New(fault.NotFound, "no person has reviewed this work of %s: read its whole diff", card.ID)
	}
	if card.Status != task.Review && run.Changes != nil && run.Changes.Commit == card.Review.Seen {
		return http.NoBody, nil // A person has decided on this work, so any stored diff is against an earlier review.
	}
	file, err := os.Open(dir.SinceReview().Path())
	if os.IsNotExist(err) {
		return nil, fault.New(fault.NotFound, "this run has no diff against an earlier review: read its whole diff")
	}
	return file, err
}
