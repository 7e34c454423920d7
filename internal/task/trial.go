package task

import (
	"fmt"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Trial is a retry by cause: one card of an incident runs, and the rest follow if it gets done.
type Trial struct {
	Card   ID     // "" if there has been none
	Result string // why it released nothing; "" while it is under way
}

// UnderWay reports whether the incident's cards wait for the trial.
func (t Trial) UnderWay() bool {
	return t.Card != "" && t.Result == ""
}

// Describe says how the trial stands, or is "" if there has been none.
func (t Trial) Describe() string {
	switch {
	case t.Card == "":
		return ""
	case t.UnderWay():
		return fmt.Sprintf("%s is being tried, and the rest follow if it gets done", t.Card)
	default:
		return fmt.Sprintf("the trial of %s released nothing, as %s", t.Card, t.Result)
	}
}

// TrialEnd is how the trial of a card has ended.
type TrialEnd struct {
	Cause    Cause
	Result   string // "" if it passed
	ByPerson bool
}

// Retry is what a person asks of an incident.
type Retry struct {
	Note string
	All  bool // with no trial
}

// Check refuses a second trial beside one that is under way.
func (r Retry) Check(trial Trial) error {
	if trial.UnderWay() && !r.All {
		return fault.New(fault.Conflict, "%s: wait for it, or retry all", trial.Describe())
	}
	return limit.Note.Check("note", r.Note)
}

// ActionFor returns what the retry does to one of the incident's cards.
func (r Retry) ActionFor(oldest bool) Action {
	return func(c *Change) error {
		if !r.All && !oldest {
			return c.note("note", r.Note)
		}
		cause := c.Task.Block.Cause
		err := Unblock(r.Note)(c)
		if !r.All {
			c.Task.OnTrial = cause
		}
		return err
	}
}

// judgeTrial follows the close of a run that has moved its card.
func (c *Change) judgeTrial() {
	end := TrialEnd{Result: "its attempt " + c.Run.Outcome.Phrase()}
	if c.Task.Status == Done {
		end.Result = ""
	}
	c.endTrial(end)
}

func (c *Change) endTrial(end TrialEnd) {
	if end.Cause = c.Task.OnTrial; end.Cause != "" {
		c.Task.OnTrial, c.TrialEnd = "", &end
	}
}
