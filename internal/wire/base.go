package wire

import (
	"andon/internal/health"
	"andon/internal/task"
)

// Base is a base branch in which cards cannot land at the moment.
type Base struct {
	ID          task.BaseID      `json:"id"`
	Repository  string           `json:"repository" doc:"Its git folder on the server's machine."`
	Branch      string           `json:"branch"`
	Trouble     task.TroubleKind `json:"trouble" enum:"check,checkout,forge_refuses,forge_down"`
	Detail      string           `json:"detail"`
	Files       []string         `json:"files" doc:"The first few of the files that are in the way."`
	Since       Unix             `json:"since"`
	Until       *Unix            `json:"until" doc:"When a forge that is down is called again."`
	Waiting     int              `json:"waiting" doc:"The number of cards that wait for it."`
	NeedsPerson bool             `json:"needs_person" doc:"false while a forge has been down for only a short time."`
}

// FromBase converts a base that has trouble.
func FromBase(b health.TroubledBase) Base {
	return Base{
		ID:          b.ID,
		Repository:  b.Trouble.Repository,
		Branch:      b.Trouble.Branch,
		Trouble:     b.Trouble.Kind,
		Detail:      b.Item().Detail(),
		Files:       OrEmpty(b.Trouble.Files),
		Since:       unix(b.Since),
		Until:       unixOrNull(b.HeldUntil),
		Waiting:     b.Waiting,
		NeedsPerson: b.NeedsPerson(),
	}
}
