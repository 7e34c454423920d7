package health

import (
	"slices"

	"andon/internal/task"
)

// WithStates adds a finding for the board if it is paused, and for each checked profile that starts no cards now.
func (c Checkup) WithStates(board task.Guard, profiles []task.ProfileStatus) Checkup {
	c.Findings = slices.Clone(c.Findings)
	if board.PausedBy != "" {
		c.insert(Finding{
			Subject: "board", Status: FoundWarning,
			Summary: "it was paused by " + board.PausedBy + ", so no card starts", Fix: "run `andon resume`",
		})
	}
	for _, p := range profiles {
		// A halt that the profile's settings have caused has a finding already, with a fix that works.
		if p.State == task.Active || RepairFor(p.Halt) != "" {
			continue
		}
		state := Finding{
			Profile: p.Profile, Subject: "state", Status: FoundWarning,
			Summary: "it starts no cards: " + p.Reason, Fix: "run `andon profiles resume " + p.Profile + "`",
		}
		if p.Halt != "" {
			state.Status, state.Detail = FoundProblem, p.Evidence
			state.Fix = "fix the cause, and " + state.Fix
		} else if p.State == task.Held {
			state.Fix = "wait for the hold to end, or " + state.Fix
		}
		c.insert(state)
	}
	return c
}

// insert puts a finding before the others about its profile. It is dropped if that profile was not checked.
func (c *Checkup) insert(f Finding) {
	if i := slices.IndexFunc(c.Findings, func(other Finding) bool { return other.Profile == f.Profile }); i >= 0 {
		c.Findings = slices.Insert(c.Findings, i, f)
	}
}
