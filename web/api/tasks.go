package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/access"
	"andon/internal/prompt"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

// TaskPath is the card that a path names.
type TaskPath struct {
	ID string `path:"id" example:"t_3fa9c2d1"`
}

func (p TaskPath) id() task.ID { return task.ParseID(p.ID) }

func (s *server) taskRoutes() {
	create := operation("create-task", "POST /tasks", "Create a card")
	create.DefaultStatus = http.StatusCreated
	create.RequestBody = jsonBody(s.newTaskSchema())
	routeRaw(s, create, s.createTask)
	responses := s.huma.OpenAPI().Paths["/tasks"].Post.Responses
	responses["200"] = &huma.Response{Description: "The card that already has this idempotency key", Content: responses["201"].Content}
	route(s, "list-tasks", "GET /tasks", "List cards, oldest first", s.listTasks)
	route(s, "show-task", "GET /tasks/{id}", "Show a card with its history", s.showTask)
	edit := operation("edit-task", "PATCH /tasks/{id}", "Edit a card")
	edit.RequestBody = jsonBody(s.taskPatchSchema())
	routeOperation(s, edit, s.editTask)
	route(s, "task-context", "GET /tasks/{id}/context", "Show what the card's next worker is told", s.taskContext)
	route(s, "link", "POST /links", "Make a card wait for another", s.relink(s.store.Tasks.Link))
	route(s, "unlink", "DELETE /links", "Free a card from a parent", s.relink(s.store.Tasks.Unlink))
}

type createdTask struct {
	Status int
	Body   wire.Task
}

func (s *server) createTask(ctx context.Context, in *withBody[wire.NewTask]) (*createdTask, error) {
	draft, err := in.Body.Draft()
	if err != nil {
		return nil, err
	}
	created, err := s.store.Tasks.Create(ctx, access.CallerOf(ctx).Name, draft)
	status := http.StatusCreated
	if created.Existed {
		status = http.StatusOK
	}
	return &createdTask{Status: status, Body: wire.FromCard(created.Card)}, err
}

func (s *server) editTask(ctx context.Context, in *cardInput[wire.TaskPatch]) (wire.Task, error) {
	return s.applyToCard(ctx, in.id(), task.Edit(wire.OrZero(in.Body).Apply))
}

type taskQuery struct {
	Paging
	Status   string `query:"status"`
	Assignee string `query:"assignee"`
	Tenant   string `query:"tenant"`
	Archived bool   `query:"archived" doc:"Include archived cards."`
	Search   string `query:"search" maxLength:"500" doc:"Words, or their starts, from the title, body or error."`
}

func (s *server) listTasks(ctx context.Context, in *taskQuery) (page wire.Page[wire.Task], err error) {
	filter := store.TaskFilter{Assignee: in.Assignee, Tenant: in.Tenant, Archived: in.Archived, Search: in.Search}
	if in.Status != "" {
		if filter.Status, err = task.ParseStatus(in.Status); err != nil {
			return page, err
		}
	}
	cards, err := s.store.Tasks.List(ctx, filter, in.Cursor, in.toFetch())
	return pageOf(in.Paging, cards, func(c task.Card) int64 { return c.Seq }, wire.FromCard), err
}

func (s *server) showTask(ctx context.Context, in *TaskPath) (wire.Show, error) {
	story, err := s.store.Tasks.Details(ctx, in.id())
	return wire.FromHistory(story.History, story.Events), err
}

func (s *server) taskContext(ctx context.Context, in *TaskPath) (wire.Context, error) {
	history, err := s.store.Tasks.History(ctx, in.id())
	return wire.Context{Context: prompt.Build(history, s.store.Policy())}, err
}

type linker func(ctx context.Context, actor string, parent, child task.ID) (task.Card, error)

func (s *server) relink(change linker) func(context.Context, *withBody[wire.Link]) (wire.Task, error) {
	return func(ctx context.Context, in *withBody[wire.Link]) (wire.Task, error) {
		child, err := change(ctx, access.CallerOf(ctx).Name, task.ParseID(in.Body.ParentID), task.ParseID(in.Body.ChildID))
		return wire.FromCard(child), err
	}
}
