package task

import (
	"cmp"
	"time"
)

// ProfileStatus is a profile as people see it.
type ProfileStatus struct {
	Guard
	State ProfileState
	// AlsoHeld is true if the profile is paused during a hold.
	AlsoHeld bool
	// Reason says why the profile is not active. It is empty if the profile is active.
	Reason string
	// Running is the number of the profile's open runs.
	Running int
	// MaxRunning is how many runs the profile may have at once.
	MaxRunning int
	// Ready is the number of the profile's cards that are ready.
	Ready int
	// ServesOthers is true if some of those are not assigned to it: they have no assignee, or wait for its review.
	ServesOthers bool
	Agent        Agent
	// CostToday is the cost of today's runs. It is nil if no run of the profile has ever reported a cost.
	// The JSON key is the one that results stored by earlier releases have (see store/receipts.go).
	CostToday *USD `json:"Today"`
	// Budget is the daily budget. Zero means that there is none.
	Budget USD
	// Sandbox is the profile's setting. SandboxProblem says why the machine cannot do what that asks, if it cannot.
	Sandbox        SandboxMode
	SandboxProblem string
	// RecentOutcomes lists the outcomes of the latest runs, newest first.
	RecentOutcomes []Outcome
}

// ProfileStatus computes a profile's status.
// The caller fills in [ProfileStatus.Ready], [ProfileStatus.ServesOthers] and [ProfileStatus.RecentOutcomes].
func (p *Policy) ProfileStatus(name string, load Load, now time.Time) ProfileStatus {
	g := load.Guard(name)
	profile := p.Profiles[name]
	status := ProfileStatus{
		Guard:      g,
		State:      g.State(now),
		AlsoHeld:   g.PausedBy != "" && g.withoutPause().State(now) == Held,
		Reason:     g.Reason(now),
		Running:    load.OpenRuns(name),
		MaxRunning: min(p.maxRunsOf(name), p.MaxInProgress),
		Agent:      profile.Agent,
		Budget:     profile.DailyBudget,
		Sandbox:    cmp.Or(profile.Sandbox.Mode, SandboxOff),
	}
	if status.Sandbox != SandboxOff {
		status.SandboxProblem = p.SandboxProblem
	}
	if !g.SpentUntil.IsZero() {
		status.CostToday = new(g.SpentToday(now))
	}
	return status
}

// IsHeld reports whether the profile is on hold, even if it is paused too.
func (s ProfileStatus) IsHeld() bool {
	return s.State == Held || s.AlsoHeld
}

// CountRecent counts the recent runs whose outcome is in a group.
func (s ProfileStatus) CountRecent(group OutcomeGroup) int {
	count := 0
	for _, outcome := range s.RecentOutcomes {
		if outcome.Group() == group {
			count++
		}
	}
	return count
}
