package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
)

// actionRoutes registers an endpoint for each action on a card.
func (s *server) actionRoutes() {
	for _, action := range cardspec.Actions {
		op := operation(string(action.Verb), "POST /tasks/{id}/"+action.Path(), action.Summary)
		op.RequestBody = jsonBody(actionSchema(action))
		routeOperation(s, op, func(ctx context.Context, in *cardInput[wire.ActionRequest]) (wire.Task, error) {
			rule, err := wire.OrZero(in.Body).Rule(action)
			if err != nil {
				return wire.Task{}, err
			}
			return s.applyToCard(ctx, in.id(), rule)
		})
	}
}

// applyToCard applies a rule in the caller's name, and returns the card as the rule left it.
func (s *server) applyToCard(ctx context.Context, id task.ID, rule task.Action) (wire.Task, error) {
	card, err := s.store.Tasks.Apply(ctx, id, actorOf(ctx), rule)
	if err != nil {
		return wire.Task{}, err
	}
	return wire.FromCard(card), nil
}

func actionSchema(action cardspec.Action) *huma.Schema {
	schema := objectSchema()
	schema.Properties[wire.IfVersion.Name] = ifVersionSchema()
	for _, param := range action.Params {
		property := &huma.Schema{Type: huma.TypeString, Description: param.Help}
		if param.Type == cardspec.JSONParam {
			property.Type = "" // The rule checks the value, and has the clearer error.
		}
		schema.Properties[param.Name] = property
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}
