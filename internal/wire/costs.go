package wire

import (
	"time"

	"andon/internal/task"
)

// Costs is the total of the coding agents' runs that started in a period.
type Costs struct {
	Since *Unix `json:"since" doc:"The start of the period, or null if it has none."`
	Until *Unix `json:"until" doc:"The end of the period, which is not part of it, or null if it has none."`
	Spending
	ByProfile []ProfileSpending `json:"by_profile" doc:"The most expensive first. A review counts for the reviewer's profile."`
	TopTasks  []TaskSpending    `json:"top_tasks" doc:"The ten cards that cost most in the period."`
}

// SetPeriod records which period the total is of. A zero time leaves that end open.
func (c *Costs) SetPeriod(since, until time.Time) {
	c.Since = unixOrNull(since)
	c.Until = unixOrNull(until)
}

// Spending is what some runs have used.
type Spending struct {
	CostUSD           float64 `json:"cost_usd" doc:"It includes what open runs have cost so far."`
	Runs              int     `json:"runs"`
	UnpricedRuns      int     `json:"unpriced_runs" doc:"How many of the runs cost_usd leaves out, because their cost is not known."`
	InputTokens       int     `json:"input_tokens"`
	CachedInputTokens int     `json:"cached_input_tokens" doc:"The part of input_tokens that came from the provider's cache."`
	OutputTokens      int     `json:"output_tokens"`
}

// ProfileSpending is one profile's part of a total.
type ProfileSpending struct {
	Profile string `json:"profile"`
	Spending
}

// TaskSpending is one card's part of a total.
type TaskSpending struct {
	TaskID task.ID `json:"task_id"`
	Title  string  `json:"title"`
	Spending
}
