package wire

import (
	"cmp"

	"andon/internal/task"
)

// Profile is the current state of a profile.
type Profile struct {
	Name           string            `json:"name"`
	State          task.ProfileState `json:"state" enum:"active,held,halted,paused"`
	Reason         *string           `json:"reason" doc:"Why it is not active, in plain words."`
	Halt           *task.HaltReason  `json:"halt_reason" doc:"unauthorized, rate_limited, fuse, budget or sandbox."`
	Error          *string           `json:"error" doc:"The error that held or halted it."`
	Until          *Unix             `json:"until" doc:"When its hold ends."`
	Running        int               `json:"running"`
	Ready          int               `json:"ready"`
	CostTodayUSD   *float64          `json:"cost_today_usd" doc:"null when none of its runs has reported a cost."`
	DailyBudgetUSD *float64          `json:"daily_budget_usd"`
	Sandbox        task.SandboxMode  `json:"sandbox" enum:"auto,required,off"`
	SandboxProblem *string           `json:"sandbox_problem" doc:"Why this machine cannot run the sandbox, and how to enable it. Under auto, its runs are then not confined."`
}

// FromProfile converts a profile.
func FromProfile(s task.ProfileStatus) Profile {
	p := Profile{
		Name:           s.Profile,
		State:          s.State,
		Reason:         OrNull(s.Reason),
		Halt:           OrNull(s.Halt),
		Running:        s.Running,
		Ready:          s.Ready,
		CostTodayUSD:   dollarsOrNull(s.CostToday),
		DailyBudgetUSD: OrNull(s.Budget.Dollars()),
		// A result that the first release saved for a repeated request has no mode.
		Sandbox:        cmp.Or(s.Sandbox, task.SandboxOff),
		SandboxProblem: OrNull(s.SandboxProblem),
	}
	if s.IsHeld() {
		p.Until = unixOrNull(s.HeldUntil)
	}
	if s.IsHeld() || s.Halt != "" {
		p.Error = OrNull(s.Evidence)
	}
	return p
}
