package api

import (
	"context"
	"os"

	"andon/internal/secret"
	"andon/internal/task"
	"andon/internal/wire"
)

func (s *server) workerRoutes() {
	route(s, "worker-show", "POST /worker/show", "Show the worker its card", s.workerShow)
	tool(s, "heartbeat", "Show that the worker is alive", func(b wire.Note, secrets secret.Set) task.Action {
		return task.Heartbeat(secrets.Mask(b.Note))
	})
	tool(s, "comment", "Comment on the worker's card", func(b wire.NewComment, secrets secret.Set) task.Action {
		return task.AddComment(secrets.Mask(b.Body))
	})
	tool(s, "complete", "Report that the work is done", func(b wire.WorkerComplete, secrets secret.Set) task.Action {
		return task.ReportComplete(task.Handoff{Summary: secrets.Mask(b.Summary), Metadata: secrets.MaskJSON(b.Metadata)})
	})
	tool(s, "block", "Report that the work needs a person", func(b wire.Block, secrets secret.Set) task.Action {
		return task.ReportBlock(secrets.Mask(b.Reason), task.BlockKind(b.Kind))
	})
}

// tool registers an endpoint that applies a rule to the caller's own card, and answers with its run.
func tool[T any](s *server, verb, summary string, rule func(T, secret.Set) task.Action) {
	route(s, "worker-"+verb, "POST /worker/"+verb, summary, func(ctx context.Context, in *withBody[*T]) (wire.Run, error) {
		run := callerOf(ctx).run
		spec, err := s.home.RunDir(run).Spec()
		if os.IsNotExist(err) {
			return wire.Run{}, task.ErrRunOver // it is being closed
		} else if err != nil {
			return wire.Run{}, err
		}
		run, err = s.store.Runs.Apply(ctx, run, task.ByWorker(rule(wire.OrZero(in.Body), spec.Secrets)))
		return wire.FromRun(run), err
	})
}

func (s *server) workerShow(ctx context.Context, _ *withBody[*none]) (wire.WorkerShow, error) {
	run, err := s.store.Runs.Apply(ctx, callerOf(ctx).run, task.ByWorker(task.Heartbeat("")))
	if err != nil {
		return wire.WorkerShow{}, err
	}
	story, err := s.store.Tasks.Story(ctx, run.TaskID)
	return wire.WorkerShow{
		Show:          wire.FromHistory(story.History, story.Events),
		ParentResults: wire.List(story.Parents, wire.FromParent),
		WorkerContext: story.Context(s.store.Policy()),
	}, err
}
