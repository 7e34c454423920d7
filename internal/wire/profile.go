package wire

import "andon/internal/task"

// Profile is a way to run cards, and how it stands.
type Profile struct {
	Name           string            `json:"name"`
	State          task.ProfileState `json:"state" enum:"active,held,halted,paused"`
	Reason         *string           `json:"reason" doc:"Why it is not active, in plain words."`
	Halt           *task.HaltReason  `json:"halt_reason" doc:"unauthorized, rate_limited or fuse."`
	Error          *string           `json:"error" doc:"Of the run that held or halted it."`
	Until          *Unix             `json:"until" doc:"The end of its hold."`
	Running        int               `json:"running"`
	Ready          int               `json:"ready"`
	CostTodayUSD   *float64          `json:"cost_today_usd" doc:"null when none of its runs has named a cost."`
	DailyBudgetUSD *float64          `json:"daily_budget_usd"`
}

// FromProfile converts a profile.
func FromProfile(s task.ProfileStatus) Profile {
	p := Profile{Name: s.Profile, State: s.State, Reason: OrNull(s.Reason), Halt: OrNull(s.Halt), Running: s.Running, Ready: s.Ready}
	p.CostTodayUSD, p.DailyBudgetUSD = s.Today, OrNull(s.Budget)
	if s.State == task.Held {
		p.Until = unixOrNull(s.HeldUntil)
	}
	if s.State == task.Held || s.Halt != "" {
		p.Error = OrNull(s.Evidence)
	}
	return p
}

// Board is the answer to a pause or a resume of the whole board.
type Board struct {
	Paused  bool `json:"paused"`
	Running int  `json:"running"`
}

// Schedule makes a card each time that it is due.
type Schedule struct {
	Name       string       `json:"name"`
	Cron       string       `json:"cron"`
	Timezone   string       `json:"timezone"`
	NextAt     *Unix        `json:"next_at"`
	LastAt     *Unix        `json:"last_at" doc:"When it last made a card."`
	LastTaskID *task.ID     `json:"last_task_id"`
	LastStatus *task.Status `json:"last_status" doc:"Of that card now. Until it is done or archived, no other is made."`
}

// FromSchedule converts a schedule.
func FromSchedule(s task.ScheduleStatus) Schedule {
	return Schedule{
		Name: s.Name, Cron: s.Cron, Timezone: s.Zone.String(), NextAt: unixOrNull(s.NextAt), LastAt: unixOrNull(s.LastAt),
		LastTaskID: OrNull(s.LastCard.ID), LastStatus: OrNull(s.LastCard.Status),
	}
}
