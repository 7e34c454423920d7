package api

import (
	"context"
	"encoding/json"
	"os"

	"andon/internal/fault"
	"andon/internal/prompt"
	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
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
	routeTool(s, wire.PlanTool, s.workerPlan)
	routeTool(s, wire.CreateTool, s.workerCreate)
	routeTool(s, wire.EmitTool, s.workerEmit)
	routeTool(s, wire.ApproveTool, s.reviewerApprove)
	routeTool(s, wire.RequestChangesTool, s.reviewerRequestChanges)
}

// routeTool registers the endpoint of a worker's tool.
func routeTool[Body any, Reply wire.ToolReply](
	s *server, tool wire.Tool, handle func(context.Context, worker, Body) (Reply, error),
) {
	op := operation("worker-"+tool.Verb, "POST /worker/"+tool.Verb, tool.Summary)
	routeOperation(s, op, func(ctx context.Context, in *withBody[*Body]) (reply Reply, err error) {
		if err := tool.CheckStage(runOf(ctx).Stage); err != nil {
			return reply, err
		}
		w, err := s.loadWorker(runOf(ctx))
		if err != nil {
			return reply, err
		}
		comments, err := s.withNewComments(ctx, w.run, tool, func() (err error) {
			reply, err = handle(ctx, w, wire.OrZero(in.Body))
			return err
		})
		if err != nil {
			return reply, err
		}
		reply.Deliver(comments)
		return reply, nil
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

func (s *server) workerShow(ctx context.Context, w worker, _ none) (*wire.WorkerShow, error) {
	if _, err := s.store.Runs.Apply(ctx, w.run, task.ByWorker(task.Heartbeat(""))); err != nil {
		return nil, err
	}
	details, err := s.store.Tasks.DetailsForWorker(ctx, w.run.TaskID)
	if err != nil {
		return nil, err
	}
	// The context refers to attachments by their paths, so they have to exist as files.
	if err := s.store.Attachments.Export(ctx, details.History); err != nil {
		return nil, err
	}
	work := s.home.WorkOf(details.History)
	return &wire.WorkerShow{
		Show:          wire.FromHistory(details.History, details.Events),
		ParentResults: wire.ConvertAll(details.Parents, wire.FromParent),
		WorkerContext: prompt.ForStage(w.run.Stage, details.History, s.store.Policy(), work),
		CutEntries:    prompt.CutEntries(details.History),
	}, nil
}

func (s *server) workerHeartbeat(ctx context.Context, w worker, body wire.WorkerHeartbeat) (*wire.WorkerRun, error) {
	return s.applyAsWorker(ctx, w, task.Heartbeat(w.secrets.Mask(body.Note)))
}

func (s *server) workerComment(ctx context.Context, w worker, body wire.WorkerComment) (*wire.WorkerRun, error) {
	return s.applyAsWorker(ctx, w, task.AddComment(w.secrets.Mask(body.Body)))
}

// applyAsWorker applies a rule to the worker's own card, and returns its run.
func (s *server) applyAsWorker(ctx context.Context, w worker, rule task.Action) (*wire.WorkerRun, error) {
	run, err := s.store.Runs.Apply(ctx, w.run, task.ByWorker(rule))
	if err != nil {
		return nil, err
	}
	if err := s.notifyKeeper(run); err != nil {
		return nil, err
	}
	return &wire.WorkerRun{Run: wire.FromRun(run)}, nil
}

// notifyKeeper tells the keeper about the run's verdict, if it has one. It must be called before the worker gets its
// response, because the worker may exit as soon as it does.
func (s *server) notifyKeeper(run task.Run) error {
	if err := s.home.RunDir(run).MarkVerdict(run); err != nil {
		return fault.New(fault.Unavailable, "the verdict cannot be passed on yet: %v", err)
	}
	return nil
}

func (s *server) workerCreate(ctx context.Context, w worker, body wire.WorkerCreate) (*wire.WorkerCreated, error) {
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
		return nil, err
	}
	return &wire.WorkerCreated{Task: wire.FromCard(created.Card)}, nil
}

func (s *server) workerEmit(ctx context.Context, w worker, body wire.WorkerEmit) (*wire.WorkerEmitted, error) {
	draft := stream.Draft{Kind: w.secrets.Mask(body.Kind), Payload: w.secrets.MaskJSON(body.Payload)}
	id, err := s.store.Runs.Emit(ctx, w.run, w.secrets.Mask(body.Stream), draft)
	if err != nil {
		return nil, err
	}
	return &wire.WorkerEmitted{Appended: wire.Appended{IDs: []int64{id}}}, nil
}
