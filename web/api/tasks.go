package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/prompt"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
	"andon/web/permit"
	"andon/web/redact"
)

func (s *server) taskRoutes() {
	create := operation("create-task", "POST /tasks", "Create a card")
	create.DefaultStatus = http.StatusCreated
	create.RequestBody = jsonBody(s.newTaskSchema())
	routeRaw(s, create, s.createTask)
	responses := s.huma.OpenAPI().Paths["/tasks"].Post.Responses
	responses["200"] = &huma.Response{
		Description: "The card that already has this idempotency key",
		Content:     responses["201"].Content,
	}

	edit := operation("edit-task", "PATCH /tasks/{id}", "Edit a card")
	edit.RequestBody = jsonBody(s.taskPatchSchema())
	routeOperation(s, edit, s.editTask)

	route(s, "list-tasks", "GET /tasks", "List cards, oldest first", s.listTasks)
	route(s, "show-task", "GET /tasks/{id}", "Show a card with its history", s.showTask)
	route(s, "list-comments", "GET /tasks/{id}/comments", "List a card's comments, oldest first", s.listComments)
	route(s, "task-context", "GET /tasks/{id}/context", "Show the context for the card's next worker", s.taskContext)
	route(s, "link", "POST /links", "Make a card wait for another", linkHandler(s.store.Tasks.Link))
	route(s, "unlink", "DELETE /links", "Stop a card from waiting for another", linkHandler(s.unlink))
}

type createTaskOutput struct {
	Status int
	Body   wire.Task
}

func (s *server) createTask(ctx context.Context, in *withBody[wire.NewTask]) (*createTaskOutput, error) {
	draft, err := in.Body.Draft()
	if err != nil {
		return nil, err
	}
	created, err := s.store.Tasks.Create(ctx, actorOf(ctx), draft)
	if err != nil {
		return nil, err
	}
	status := http.StatusCreated
	if created.Existed {
		status = http.StatusOK
	}
	return &createTaskOutput{Status: status, Body: wire.FromCard(created.Card)}, nil
}

func (s *server) editTask(ctx context.Context, in *cardInput[wire.TaskPatch]) (wire.Task, error) {
	rule, err := wire.OrZero(in.Body).Rule()
	if err != nil {
		return wire.Task{}, err
	}
	return s.applyToCard(ctx, in.id(), rule)
}

type listTasksInput struct {
	Paging
	Status   string `query:"status"`
	Assignee string `query:"assignee"`
	Tenant   string `query:"tenant"`
	PartOf   string `query:"part_of" doc:"Only the steps of this card."`
	Schedule string `query:"schedule" doc:"Only the cards that this schedule has created, without their steps."`
	Trigger  string `query:"trigger" doc:"Only the cards that this trigger has created, without their steps."`
	Archived bool   `query:"archived" doc:"Include archived cards."`
	Search   string `query:"search" maxLength:"500" doc:"Words, or prefixes of words, in the title, body or error."`
}

func (s *server) listTasks(ctx context.Context, in *listTasksInput) (wire.Page[wire.Task], error) {
	filter := store.TaskFilter{
		Assignee: in.Assignee, Tenant: in.Tenant, Archived: in.Archived, Search: in.Search,
		PartOf: task.ParseID(in.PartOf), Schedule: in.Schedule, Trigger: in.Trigger,
	}
	if in.Status != "" {
		status, err := task.ParseStatus(in.Status)
		if err != nil {
			return wire.Page[wire.Task]{}, err
		}
		filter.Status = status
	}
	cards, err := s.store.Tasks.List(ctx, filter, in.Cursor, in.fetchLimit())
	if err != nil {
		return wire.Page[wire.Task]{}, err
	}
	key := func(c task.Card) int64 { return c.Seq }
	return pageByKey(in.Paging, cards, key, wire.FromCard), nil
}

func (s *server) showTask(ctx context.Context, in *TaskIDParam) (wire.Show, error) {
	details, err := s.store.Tasks.Details(ctx, in.id())
	if err != nil {
		return wire.Show{}, err
	}
	return wire.FromHistory(details.History, details.Events), nil
}

func (s *server) listComments(ctx context.Context, in *cardListInput) (wire.Page[wire.Comment], error) {
	comments, err := s.store.Tasks.Comments(ctx, in.id(), in.Cursor, in.fetchLimit())
	if err != nil {
		return wire.Page[wire.Comment]{}, err
	}
	key := func(c task.Comment) int64 { return c.ID }
	return pageByKey(in.Paging, comments, key, wire.FromComment), nil
}

func (s *server) taskContext(ctx context.Context, in *TaskIDParam) (wire.Context, error) {
	history, err := s.store.Tasks.History(ctx, in.id())
	if err != nil {
		return wire.Context{}, err
	}
	history.Event = redact.TriggerEvent(ctx, history.Event)
	return wire.Context{Context: prompt.Next(history, s.store.Policy(), s.home.WorkOf(history))}, nil
}

// linkFunc adds or removes the link between two cards, and returns the child.
type linkFunc func(ctx context.Context, actor string, link store.Link) (task.Card, error)

func linkHandler(change linkFunc) handler[withBody[wire.Link], wire.Task] {
	return func(ctx context.Context, in *withBody[wire.Link]) (wire.Task, error) {
		seen, err := in.Body.Seen()
		if err != nil {
			return wire.Task{}, err
		}
		link := store.Link{Parent: task.ParseID(in.Body.ParentID), Child: task.ParseID(in.Body.ChildID), Seen: seen}
		child, err := change(ctx, actorOf(ctx), link)
		if err != nil {
			return wire.Task{}, err
		}
		return wire.FromCard(child), nil
	}
}

func (s *server) unlink(ctx context.Context, actor string, link store.Link) (task.Card, error) {
	if err := permit.Unlink(ctx, s.store, link.Parent); err != nil {
		return task.Card{}, err
	}
	return s.store.Tasks.Unlink(ctx, actor, link)
}
