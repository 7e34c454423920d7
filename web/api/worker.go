package api

import (
	"context"
	"encoding/json"
	"os"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/prompt"
	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// worker is the caller of a tool. Every text that it sends must be masked with its secrets before it is stored.
type worker struct {
	run     task.Run
	secrets secret.Set
	spec    rundir.Spec
}

// handoff returns a summary and its metadata with the worker's secrets masked.
func (w worker) handoff(summary string, metadata json.RawMessage) task.Handoff {
	return task.Handoff{Summary: w.secrets.Mask(summary), Metadata: w.secrets.MaskJSON(metadata)}
}

func (s *server) workerRoutes() {
	routeTool(s, wire.ShowTool, s.workerShow)
	routeTool(s, wire.HeartbeatTool, s.workerHeartbeat)
	routeTool(s, wire.CommentTool, s.workerComment)
	routeTool(s, wire.CompleteTool, s.workerComplete)
	routeTool(s, wire.BlockTool, s.workerBlock)
	routeTool(s, wire.ReviewTool, s.workerRequestReview)
	routeTool(s, wire.CreateTool, s.workerCreate)
	routeTool(s, wire.EmitTool, s.workerEmit)
}

// routeTool registers the endpoint of a worker's tool.
func routeTool[Body, Out any](s *server, tool wire.Tool, handle func(context.Context, worker, Body) (Out, error)) {
	op := operation("worker-"+tool.Verb, "POST /worker/"+tool.Verb, tool.Summary)
	routeOperation(s, op, func(ctx context.Context, in *withBody[*Body]) (Out, error) {
		w, err := s.loadWorker(runOf(ctx))
		if err != nil {
			var zero Out
			return zero, err
		}
		return handle(ctx, w, wire.OrZero(in.Body))
	})
}

// loadWorker reads a run's secrets and workspace from its folder.
func (s *server) loadWorker(run task.Run) (worker, error) {
	spec, err := s.home.RunDir(run).Spec()
	if os.IsNotExist(err) {
		// Either the run is about to close, or its folder was deleted and its keeper is about to put the spec back.
		return worker{}, fault.New(fault.Unavailable, "the run's files are missing for the moment: try again")
	}
	if err != nil {
		return worker{}, err
	}
	return worker{run: run, secrets: spec.Secrets, spec: spec}, nil
}

func (s *server) workerShow(ctx context.Context, w worker, _ none) (wire.WorkerShow, error) {
	if _, err := s.store.Runs.Apply(ctx, w.run, task.ByWorker(task.Heartbeat(""))); err != nil {
		return wire.WorkerShow{}, err
	}
	details, err := s.store.Tasks.DetailsForWorker(ctx, w.run.TaskID)
	if err != nil {
		return wire.WorkerShow{}, err
	}
	// The context refers to attachments by their paths, so they have to exist as files.
	if err := s.store.Attachments.Export(ctx, details.History); err != nil {
		return wire.WorkerShow{}, err
	}
	return wire.WorkerShow{
		Show:          wire.FromHistory(details.History, details.Events),
		ParentResults: wire.ConvertAll(details.Parents, wire.FromParent),
		WorkerContext: prompt.Build(details.History, s.store.Policy()),
		CutEntries:    prompt.CutEntries(details.History),
	}, nil
}

func (s *server) workerHeartbeat(ctx context.Context, w worker, body wire.WorkerHeartbeat) (wire.Run, error) {
	return s.applyAsWorker(ctx, w, task.Heartbeat(w.secrets.Mask(body.Note)))
}

func (s *server) workerComment(ctx context.Context, w worker, body wire.WorkerComment) (wire.Run, error) {
	return s.applyAsWorker(ctx, w, task.AddComment(w.secrets.Mask(body.Body)))
}

func (s *server) workerBlock(ctx context.Context, w worker, body wire.WorkerBlock) (wire.Run, error) {
	return s.applyAsWorker(ctx, w, task.ReportBlock(w.secrets.Mask(body.Reason), task.BlockKind(body.Kind)))
}

func (s *server) workerRequestReview(ctx context.Context, w worker, body wire.WorkerReview) (wire.Run, error) {
	return s.applyAsWorker(ctx, w, task.RequestReview(w.handoff(body.Summary, body.Metadata)))
}

// applyAsWorker applies a rule to the worker's own card, and returns its run.
func (s *server) applyAsWorker(ctx context.Context, w worker, rule task.Action) (wire.Run, error) {
	run, err := s.store.Runs.Apply(ctx, w.run, task.ByWorker(rule))
	if err != nil {
		return wire.Run{}, err
	}
	if err := s.notifyKeeper(run); err != nil {
		return wire.Run{}, err
	}
	return wire.FromRun(run), nil
}

// notifyKeeper tells the keeper about the run's verdict, if it has one. It must be called before the worker gets its
// response, because the worker may exit as soon as it does.
func (s *server) notifyKeeper(run task.Run) error {
	if err := s.home.RunDir(run).MarkVerdict(run); err != nil {
		return fault.New(fault.Unavailable, "the verdict cannot be passed on yet: %v", err)
	}
	return nil
}

func (s *server) workerComplete(ctx context.Context, w worker, body wire.WorkerComplete) (wire.Run, error) {
	run, err := s.completeWithArtifacts(ctx, w, body)
	if code := fault.CodeOf(err); code == fault.Invalid || code == fault.TooLarge {
		// This is a write of its own, so that a repeat of the request is not answered from its receipt.
		refusal := task.RecordRefusal(w.secrets.Mask(err.Error()))
		_, _ = s.store.Runs.Apply(store.WithRequestPart(ctx, "refusal"), w.run, refusal) // The refusal matters more.
	}
	return run, err
}

func (s *server) completeWithArtifacts(ctx context.Context, w worker, body wire.WorkerComplete) (wire.Run, error) {
	if len(body.Artifacts) > limit.MaxArtifacts {
		return wire.Run{}, fault.Field("artifacts",
			"artifacts has %d files, and the limit is %d: put them in an archive",
			len(body.Artifacts), limit.MaxArtifacts)
	}
	var artifacts []store.File
	for _, path := range body.Artifacts {
		file, err := w.openArtifact(path)
		if err != nil {
			return wire.Run{}, err
		}
		defer file.Close()
		artifacts = append(artifacts, store.File{Name: path, Content: file})
	}
	verdict := task.ReportComplete(w.handoff(body.Summary, body.Metadata))
	run, err := s.store.Attachments.Complete(ctx, w.run, task.ByWorker(verdict), artifacts)
	if err != nil {
		return wire.Run{}, err
	}
	if err := s.notifyKeeper(run); err != nil {
		return wire.Run{}, err
	}
	return wire.FromRun(run), nil
}

func (s *server) workerCreate(ctx context.Context, w worker, body wire.WorkerCreate) (wire.Task, error) {
	draft := task.Draft{
		Settings: task.Settings{
			Title:    w.secrets.Mask(body.Title),
			Body:     w.secrets.Mask(body.Body),
			Assignee: body.Assignee,
			Priority: body.Priority,
		},
		Parents:        wire.ConvertAll(body.Parents, task.ParseID),
		IdempotencyKey: w.secrets.Mask(body.IdempotencyKey),
	}
	created, err := s.store.Tasks.CreateForWorker(ctx, w.run, draft)
	if err != nil {
		return wire.Task{}, err
	}
	return wire.FromCard(created.Card), nil
}

func (s *server) workerEmit(ctx context.Context, w worker, body wire.WorkerEmit) (wire.Appended, error) {
	draft := stream.Draft{Kind: w.secrets.Mask(body.Kind), Payload: w.secrets.MaskJSON(body.Payload)}
	id, err := s.store.Runs.Emit(ctx, w.run, w.secrets.Mask(body.Stream), draft)
	if err != nil {
		return wire.Appended{}, err
	}
	return wire.Appended{IDs: []int64{id}}, nil
}
