package api

import (
	"context"
	"errors"
	"slices"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// This file has the tools with which a worker or a reviewer says how its run has ended.

func (s *server) workerBlock(ctx context.Context, w worker, body wire.WorkerBlock) (*wire.WorkerRun, error) {
	return s.applyAsWorker(ctx, w, task.ReportBlock(w.secrets.Mask(body.Reason), task.BlockKind(body.Kind)))
}

func (s *server) workerRequestReview(ctx context.Context, w worker, body wire.WorkerReview) (*wire.WorkerRun, error) {
	if err := s.checkMarkers(ctx, w); err != nil {
		return nil, err
	}
	return s.applyAsWorker(ctx, w, task.RequestReview(w.handoff(body.Summary, body.Metadata)))
}

func (s *server) workerComplete(ctx context.Context, w worker, body wire.WorkerComplete) (*wire.WorkerRun, error) {
	if err := s.checkMarkers(ctx, w); err != nil {
		return nil, err
	}
	run, err := s.completeWithArtifacts(ctx, w, body)
	if err != nil {
		s.recordRefusal(ctx, w, wire.CompleteTool, err)
	}
	return run, err
}

func (s *server) completeWithArtifacts(
	ctx context.Context, w worker, body wire.WorkerComplete,
) (*wire.WorkerRun, error) {
	if len(body.Artifacts) > limit.MaxArtifacts {
		return nil, fault.Field("artifacts",
			"artifacts has %d files, and the limit is %d: put them in an archive",
			len(body.Artifacts), limit.MaxArtifacts)
	}
	var artifacts []store.File
	for _, path := range body.Artifacts {
		file, err := w.openArtifact(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		artifacts = append(artifacts, store.File{Name: path, Content: file})
	}
	verdict := task.ReportComplete(w.handoff(body.Summary, body.Metadata))
	run, err := s.store.Attachments.Complete(ctx, w.run, task.ByWorker(verdict), artifacts)
	if err != nil {
		return nil, err
	}
	if err := s.notifyKeeper(run); err != nil {
		return nil, err
	}
	return &wire.WorkerRun{Run: wire.FromRun(run)}, nil
}

func (s *server) workerPlan(ctx context.Context, w worker, body wire.WorkerPlan) (*wire.WorkerRun, error) {
	run, err := s.plan(ctx, w, body)
	if err != nil {
		s.recordRefusal(ctx, w, wire.PlanTool, err)
		return nil, err
	}
	if err := s.notifyKeeper(run); err != nil {
		return nil, err
	}
	return &wire.WorkerRun{Run: wire.FromRun(run)}, nil
}

func (s *server) plan(ctx context.Context, w worker, body wire.WorkerPlan) (task.Run, error) {
	steps, err := body.Steps.Drafts()
	if err != nil {
		return task.Run{}, err
	}
	for i := range steps {
		step := &steps[i]
		step.Name, step.After = w.secrets.Mask(step.Name), wire.ConvertAll(step.After, w.secrets.Mask)
		step.Title, step.Body = w.secrets.Mask(step.Title), w.secrets.Mask(step.Body)
	}
	return s.store.Runs.Plan(ctx, w.run, w.secrets.Mask(body.Summary), steps)
}

// recordRefusal notes on the run that its verdict was refused for what it said, in case its script ignores that.
func (s *server) recordRefusal(ctx context.Context, w worker, tool wire.Tool, err error) {
	forWhatItSaid := []fault.Code{fault.Invalid, fault.TooLarge, fault.Forbidden}
	if slices.Contains(forWhatItSaid, fault.CodeOf(err)) || errors.Is(err, task.ErrSecondPlan) {
		// This is a write of its own, so that a repeat of the request is not answered from its receipt.
		refusal := task.RecordRefusal(tool.Verb, w.secrets.Mask(err.Error()))
		_, _ = s.store.Runs.Apply(store.WithRequestPart(ctx, "refusal"), w.run, refusal) // The refusal matters more.
	}
}

// checkMarkers refuses work that still has conflict markers, while its worker is there to resolve them.
func (s *server) checkMarkers(ctx context.Context, w worker) error {
	if w.run.Verdict != "" {
		return nil // The first verdict stands, and the rule says so.
	}
	return s.host.CheckMarkers(ctx, w.run)
}

func (s *server) reviewerApprove(ctx context.Context, w worker, body wire.WorkerApprove) (*wire.WorkerRun, error) {
	return s.applyAsWorker(ctx, w, task.ReportApproval(w.secrets.Mask(body.Summary)))
}

func (s *server) reviewerRequestChanges(
	ctx context.Context, w worker, body wire.WorkerRequestChanges,
) (*wire.WorkerRun, error) {
	comments, err := s.quoteLines(ctx, w.run.TaskID, body.Comments)
	if err != nil {
		return nil, err
	}
	for i := range comments {
		comments[i].Body = w.secrets.Mask(comments[i].Body)
		comments[i].Line.Path = w.secrets.Mask(comments[i].Line.Path)
		comments[i].Line.Quote = w.secrets.Mask(comments[i].Line.Quote)
	}
	return s.applyAsWorker(ctx, w, task.ReportChanges(w.secrets.Mask(body.Reason), comments...))
}
