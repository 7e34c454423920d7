package health

import (
	"fmt"

	"andon/internal/task"
	"andon/internal/text"
)

// StuckRun is an open run that cannot close without a person, with its card.
type StuckRun struct {
	Card task.Task
	Run  task.Run
}

// Item returns the attention item for the run.
func (s StuckRun) Item() Item {
	explanation := "the card cannot run again, or finish, until this attempt has ended"
	if s.Run.StopReason != "" {
		explanation += ". Andon has been told to kill what is left; if this stays, end it by hand"
	}
	return Item{
		Type:        Stuck,
		Key:         string(s.Card.ID),
		Name:        s.Card.Title,
		Title:       fmt.Sprintf("Attempt %d of %s is stuck", s.Run.Attempt, quoteTitle(s.Card)),
		Explanation: explanation,
		Evidence:    text.Capitalize(s.Run.Problem),
		Since:       s.Run.StuckAt,
		Fix:         fmt.Sprintf("andon kill %s --if-version %d", s.Card.ID, s.Card.Version),
		Count:       1,
		Cards:       []task.Ref{s.Card.AsRef()},
		Run:         &s.Run,
	}
}
