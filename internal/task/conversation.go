package task

import "slices"

// RunToResume returns the earlier run whose conversation a card's new run continues, if there is one.
// Whether that conversation is still stored is for the caller to find out.
func (h History) RunToResume(run Run, profile Profile) (Run, bool) {
	if run.Agent == "" || !profile.Resume {
		return Run{}, false
	}
	for _, earlier := range slices.Backward(h.Runs) {
		switch {
		case earlier.Attempt <= h.FreshAfter:
			return Run{}, false
		case earlier.Open() || earlier.Stage != run.Stage || (earlier.WorkerPID == 0 && earlier.Conversation == ""):
			// It has not touched this stage's conversation.
		case earlier.Profile != run.Profile || earlier.Agent != run.Agent || earlier.spoiledConversation():
			return Run{}, false
		case earlier.Answered:
			return earlier, earlier.Conversation != ""
		}
	}
	return Run{}, false
}

// spoiledConversation reports whether the run failed in a way that the conversation which it resumed may have caused.
func (r Run) spoiledConversation() bool {
	return r.Resumed && slices.Contains([]Outcome{Crashed, TimedOut, Stale}, r.Outcome)
}

// StartingOver applies an action, after which the card's agents start new conversations if fresh is true.
// The card's files stay as they are.
func StartingOver(fresh bool, action Action) Action {
	return func(c *Change) error {
		if fresh {
			c.Task.FreshAfter = c.Task.Attempts
		}
		return action(c)
	}
}

// CanStartOver reports whether [StartingOver] could make a difference to the card.
func (p *Policy) CanStartOver(t Task) bool {
	profile := p.ProfileOf(t)
	hasWorker := !t.HasSteps() || t.Steps.Proposed
	return hasWorker && profile.Agent != "" && profile.Resume && t.Attempts > t.FreshAfter
}

// Told records what was in a run's context, so that a run which continues its conversation is told only the rest.
type Told struct {
	// LastComment is the id of the latest comment.
	LastComment int64 `json:"last_comment"`
	// Digests has a hash of each part that can change from one run to the next, such as the card's body.
	Digests []string `json:"digests"`
}
