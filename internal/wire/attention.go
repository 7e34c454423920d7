package wire

import (
	"fmt"

	"andon/internal/cardspec"
	"andon/internal/health"
	"andon/internal/task"
)

// Item is one thing that needs a person.
type Item struct {
	Type    health.Type `json:"type" enum:"profile,subscription,base,config,disk,backup,retention,stuck_run,schedule,cause,archived_parent,triage,review,dead_letters,watchdog"`
	Key     string      `json:"key" doc:"The argument of the action that fixes it: a cause, an id, or a name."`
	Title   string      `json:"title"`
	Detail  string      `json:"detail"`
	Since   Unix        `json:"since"`
	TaskIDs []task.ID   `json:"task_ids" doc:"Its first 1,000 cards. For a profile or an archived parent, these are the cards that are waiting for it."`
	Count   int         `json:"count" doc:"The number of its cards, waiting events, dead letters or misses."`
	Fix     string      `json:"fix" doc:"The command that fixes it."`
}

// FromItem converts an item that needs a person.
func FromItem(i health.Item) Item {
	return Item{
		Type:    i.Type,
		Key:     i.Key,
		Title:   i.Title,
		Detail:  i.Detail(),
		Since:   unix(i.Since),
		TaskIDs: ConvertAll(i.Cards, func(r task.Ref) task.ID { return r.ID }),
		Count:   i.Count,
		Fix:     i.Fix,
	}
}

// Retry is the body of a retry by cause.
type Retry struct {
	Note  string `json:"note,omitempty" doc:"A note to add to every card of the incident."`
	All   bool   `json:"all,omitempty" doc:"Unblock all the cards at once, with no trial."`
	Fresh bool   `json:"fresh,omitempty" doc:"Start a new conversation with each card's agent."`
}

// Retried is the response to a retry by cause.
type Retried struct {
	Count    int      `json:"count" doc:"The number of cards in the incident."`
	Trial    *task.ID `json:"trial" doc:"The card that is tried first; null if all were unblocked."`
	Obstacle *string  `json:"obstacle" doc:"What keeps the trial from starting; usually null."`
}

// PromoteLoop is the body of a request to promote the cards that are in triage for a cause.
type PromoteLoop struct {
	Note       string   `json:"note,omitempty" doc:"What has changed. It is required, and is added to every card."`
	Fresh      bool     `json:"fresh,omitempty" doc:"Start a new conversation with each card's agent."`
	MaxCostUSD *float64 `json:"max_cost_usd,omitempty" doc:"A new cost limit for each card, in dollars."`
}

// Rule returns the rule to apply to each of the cards.
func (p PromoteLoop) Rule() (task.Action, error) {
	promote := task.StartingOver(p.Fresh, task.Promote(p.Note))
	if p.MaxCostUSD == nil {
		return promote, nil
	}
	limit, err := cardspec.ParseCostLimit(cardspec.CostLimitParam.Name, fmt.Sprint(*p.MaxCostUSD))
	return task.WithCostLimit(limit, promote), err
}

// Promoted is the response to such a request.
type Promoted struct {
	Count int `json:"count" doc:"The number of cards that were promoted."`
}
