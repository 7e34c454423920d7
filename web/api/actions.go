package api

import (
	"context"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/web/permit"
)

// actionRoutes registers an endpoint for each action on a card.
func (s *server) actionRoutes() {
	for _, action := range cardspec.Actions {
		op := operation(string(action.Verb), "POST /tasks/{id}/"+action.Path(), action.Summary)
		op.RequestBody = jsonBody(s.actionSchema(action))
		routeOperation(s, op, func(ctx context.Context, in *cardInput[wire.ActionRequest]) (wire.Task, error) {
			input, err := wire.OrZero(in.Body).Parse(action)
			if err != nil {
				return wire.Task{}, err
			}
			comments, err := s.quoteLines(ctx, in.id(), input.Comments)
			if err != nil {
				return s.applyToCard(ctx, in.id(), task.IfVersion(input.Seen, refuse(err)))
			}
			request := permit.CardAction{Card: in.id(), Seen: input.Seen, Action: action, Args: input.Args}
			rule, err := request.Rule(ctx, s.store, action.Rule(input.Args, input.Seen, comments...))
			if err != nil {
				return wire.Task{}, err
			}
			return s.applyToCard(ctx, in.id(), rule)
		})
	}
}

// quoteLines adds its code to each comment. That takes git, so it is done before the store's writer is held.
func (s *server) quoteLines(ctx context.Context, id task.ID, given []wire.LineComment) ([]task.LineComment, error) {
	comments, err := wire.ParseLineComments(given)
	if err != nil || len(comments) == 0 {
		return nil, err
	}
	return s.host.QuoteLines(ctx, id, comments)
}

// refuse returns a rule that fails. Unlike an early return, it lets the store answer a repeated request with its first
// result, although the files that the request was checked against have changed since.
func refuse(err error) task.Action {
	return func(*task.Change) error { return err }
}

// applyToCard applies a rule in the caller's name, and returns the card as the rule left it.
func (s *server) applyToCard(ctx context.Context, id task.ID, rule task.Action) (wire.Task, error) {
	card, err := s.host.Act(ctx, id, actorOf(ctx), rule)
	if err != nil {
		return wire.Task{}, err
	}
	return wire.FromCard(card), nil
}

func (s *server) actionSchema(action cardspec.Action) *huma.Schema {
	schema := objectSchema()
	schema.Properties[wire.IfVersion.Name] = ifVersionSchema()
	for _, param := range action.Params {
		property := s.paramSchema(param.Type)
		property.Description = param.Help
		schema.Properties[param.Name] = property
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}

func (s *server) paramSchema(paramType cardspec.ParamType) *huma.Schema {
	schemas := s.huma.OpenAPI().Components.Schemas
	switch paramType {
	case cardspec.JSONParam, cardspec.TimeParam:
		return &huma.Schema{} // The rule checks the value, and has the clearer error.
	case cardspec.BoolParam:
		return &huma.Schema{Type: huma.TypeBoolean}
	case cardspec.DollarsParam:
		return &huma.Schema{Type: huma.TypeNumber, Format: numberFormats[cardspec.JSONNumber]}
	case cardspec.SidesParam:
		return huma.SchemaFromType(schemas, reflect.TypeFor[map[string]task.Side]())
	case cardspec.CommentsParam:
		return huma.SchemaFromType(schemas, reflect.TypeFor[[]wire.LineComment]())
	default:
		return &huma.Schema{Type: huma.TypeString}
	}
}
