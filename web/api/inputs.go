package api

import "andon/internal/task"

// This file has the handler inputs that several endpoints share.
// A type that is embedded in an input must be exported, because huma skips unexported fields.

// noInput is the input of an endpoint that has no parameters and no body.
type noInput struct{}

// none is a request body with no fields. OpenAPI publishes the type's name, as the schema None.
type none struct{}

// withBody is a request or a response that has only a body.
type withBody[T any] struct {
	Body T
}

// TaskIDParam is the {id} in the path of a card.
type TaskIDParam struct {
	ID string `path:"id" example:"t_3fa9c2d1"`
}

func (p TaskIDParam) id() task.ID { return task.ParseID(p.ID) }

// cardInput leaves the body optional, so that the error for a missing value can name that value.
type cardInput[Body any] struct {
	TaskIDParam
	Body *Body
}

// cardListInput asks for a page of a card's runs or attachments.
type cardListInput struct {
	TaskIDParam
	Paging
}

// NameParam is the {name} in the path of a subscription, watchdog, stream, profile, schedule or token.
type NameParam struct {
	Name string `path:"name"`
}

// namedInput is a request with a {name} in its path, and a body.
type namedInput[Body any] struct {
	NameParam
	Body Body
}

// namedListInput asks for a page of a subscription's calls or dead letters, or of a schedule's history.
type namedListInput struct {
	NameParam
	Paging
}
