package api

import (
	"context"
	"os"
	"path/filepath"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/prompt"
	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
	"andon/store"
)

// worker is the caller of a tool. Whatever it reports is masked.
type worker struct {
	task.Run
	secret.Set
	workspace string
}

func (s *server) workerRoutes() {
	tool(s, wire.ShowTool, s.workerShow)
	tool(s, wire.CompleteTool, s.workerComplete)
	tool(s, wire.CreateTool, s.workerCreate)
	tool(s, wire.EmitTool, s.workerEmit)
	ruleTool(s, wire.HeartbeatTool, func(w worker, b wire.WorkerHeartbeat) task.Action { return task.Heartbeat(w.Mask(b.Note)) })
	ruleTool(s, wire.CommentTool, func(w worker, b wire.WorkerComment) task.Action { return task.AddComment(w.Mask(b.Body)) })
	ruleTool(s, wire.BlockTool, func(w worker, b wire.WorkerBlock) task.Action {
		return task.ReportBlock(w.Mask(b.Reason), task.BlockKind(b.Kind))
	})
	ruleTool(s, wire.ReviewTool, func(w worker, b wire.WorkerReview) task.Action {
		return task.RequestReview(task.Handoff{Summary: w.Mask(b.Summary), Metadata: w.MaskJSON(b.Metadata)})
	})
}

// tool registers an endpoint for workers.
func tool[In, Out any](s *server, t wire.Tool, handle func(context.Context, worker, In) (Out, error)) {
	route(s, "worker-"+t.Verb, "POST /worker/"+t.Verb, t.Summary, func(ctx context.Context, in *withBody[*In]) (out Out, err error) {
		run := runOf(ctx)
		spec, err := s.home.RunDir(run).Spec()
		if os.IsNotExist(err) {
			return out, task.ErrRunOver // it is being closed
		} else if err != nil {
			return out, err
		}
		return handle(ctx, worker{Run: run, Set: spec.Secrets, workspace: spec.Workspace}, wire.OrZero(in.Body))
	})
}

// ruleTool registers a tool that applies a rule to the caller's own card, and answers with its run.
func ruleTool[In any](s *server, t wire.Tool, rule func(worker, In) task.Action) {
	tool(s, t, func(ctx context.Context, w worker, body In) (wire.Run, error) {
		return s.answerWorker(s.store.Runs.Apply(ctx, w.Run, task.ByWorker(rule(w, body))))
	})
}

// answerWorker lets the keeper know of a verdict before the worker hears back, and exits.
func (s *server) answerWorker(run task.Run, err error) (wire.Run, error) {
	if err != nil {
		return wire.Run{}, err
	}
	if err := s.home.RunDir(run).MarkVerdict(run); err != nil {
		return wire.Run{}, fault.New(fault.Unavailable, "the verdict cannot be passed on yet: %v", err)
	}
	return wire.FromRun(run), nil
}

func (s *server) workerShow(ctx context.Context, w worker, _ none) (wire.WorkerShow, error) {
	if _, err := s.store.Runs.Apply(ctx, w.Run, task.ByWorker(task.Heartbeat(""))); err != nil {
		return wire.WorkerShow{}, err
	}
	story, err := s.store.Tasks.Details(ctx, w.TaskID)
	if err != nil {
		return wire.WorkerShow{}, err
	}
	return wire.WorkerShow{
		Show:          wire.FromHistory(story.History, story.Events),
		ParentResults: wire.List(story.Parents, wire.FromParent),
		WorkerContext: prompt.Build(story.History, s.store.Policy()),
	}, s.store.Attachments.Export(ctx, story.History)
}

func (s *server) workerComplete(ctx context.Context, w worker, b wire.WorkerComplete) (wire.Run, error) {
	if len(b.Artifacts) > limit.Artifacts {
		return wire.Run{}, fault.Field("artifacts", "artifacts has %d files, and the limit is %d: put them in an archive", len(b.Artifacts), limit.Artifacts)
	}
	var artifacts []store.File
	for _, path := range b.Artifacts {
		file, err := openArtifact(w.workspace, path)
		if err != nil {
			return wire.Run{}, err
		}
		defer file.Close()
		artifacts = append(artifacts, store.File{Name: w.Mask(path), Content: w.Reader(file)})
	}
	verdict := task.ReportComplete(task.Handoff{Summary: w.Mask(b.Summary), Metadata: w.MaskJSON(b.Metadata)})
	return s.answerWorker(s.store.Attachments.Complete(ctx, w.Run, task.ByWorker(verdict), artifacts))
}

// openArtifact opens a regular file that is inside the workspace once every link has been followed.
func openArtifact(workspace, path string) (*os.File, error) {
	refuse := func(why string) (*os.File, error) {
		return nil, fault.Field("artifacts", "the artifact %s %s; nothing was recorded, so mend that and complete again", text.Quote(path), why)
	}
	whole := path
	if !filepath.IsAbs(path) {
		whole = filepath.Join(workspace, path)
	}
	root, rootErr := filepath.EvalSymlinks(workspace)
	whole, err := filepath.EvalSymlinks(whole)
	if rootErr != nil || err != nil {
		return refuse("does not exist in the workspace")
	}
	inside, _ := filepath.Rel(root, whole)
	if !filepath.IsLocal(inside) {
		return refuse("is outside the workspace: copy it in first")
	}
	switch info, err := os.Stat(whole); {
	case err != nil || !info.Mode().IsRegular():
		return refuse("is not a regular file: name each file, or an archive")
	case info.Size() > int64(limit.Attachment):
		return nil, limit.Attachment.Exceeded("the artifact " + text.Quote(path))
	}
	file, err := os.OpenInRoot(root, inside)
	if err != nil {
		return refuse("cannot be read")
	}
	return file, nil
}

func (s *server) workerCreate(ctx context.Context, w worker, b wire.WorkerCreate) (wire.Task, error) {
	created, err := s.store.Tasks.CreateForWorker(ctx, w.Run, task.Draft{
		Settings: task.Settings{Title: w.Mask(b.Title), Body: w.Mask(b.Body), Assignee: b.Assignee, Priority: b.Priority},
		Parents:  wire.List(b.Parents, task.ParseID), IdempotencyKey: w.Mask(b.IdempotencyKey),
	})
	return wire.FromCard(created.Card), err
}

func (s *server) workerEmit(ctx context.Context, w worker, b wire.WorkerEmit) (wire.Appended, error) {
	id, err := s.store.Runs.Emit(ctx, w.Run, w.Mask(b.Stream), stream.Draft{Kind: w.Mask(b.Kind), Payload: w.MaskJSON(b.Payload)})
	return wire.Appended{IDs: []int64{id}}, err
}
