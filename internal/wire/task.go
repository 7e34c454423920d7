package wire

import (
	"cmp"

	"andon/internal/task"
)

// Task is a card.
type Task struct {
	ID                  task.ID            `json:"id"`
	Title               string             `json:"title"`
	Body                *string            `json:"body"`
	Assignee            *string            `json:"assignee"`
	Status              task.Status        `json:"status"`
	Stage               task.Stage         `json:"stage" enum:"work,review,land" doc:"A card that waits to land is ready, with the stage land."`
	Version             task.Version       `json:"version" doc:"Grows whenever the card changes. Send it as an action's if_version."`
	Priority            int                `json:"priority"`
	Tenant              *string            `json:"tenant"`
	WorkspaceKind       task.WorkspaceKind `json:"workspace_kind" doc:"The card's own setting. If it has none, its profile's, or else scratch."`
	WorkspacePath       *string            `json:"workspace_path"`
	BranchName          *string            `json:"branch_name"`
	Base                *string            `json:"base" doc:"The branch that it starts from and lands in. Until its first run, it is the card's or its profile's setting."`
	Commit              *string            `json:"commit" doc:"The commit that has its work, as its latest run left it."`
	ApprovedCommit      *string            `json:"approved_commit" doc:"The commit that may land."`
	LandedCommit        *string            `json:"landed_commit" doc:"The commit by which it landed. It is null if the card had no changes."`
	PullRequest         *PullRequest       `json:"pull_request"`
	Conflicts           []Conflict         `json:"conflicts" doc:"The files of its latest conflict that are not resolved, and the choices that a person has made."`
	IdempotencyKey      *string            `json:"idempotency_key"`
	CreatedBy           string             `json:"created_by"`
	CreatedAt           Unix               `json:"created_at"`
	ScheduledAt         *Unix              `json:"scheduled_at"`
	StartedAt           *Unix              `json:"started_at"`
	CompletedAt         *Unix              `json:"completed_at"`
	Result              *string            `json:"result"`
	MaxRetries          *int               `json:"max_retries"`
	MaxRuntimeSeconds   *float64           `json:"max_runtime_seconds"`
	MaxCostUSD          *float64           `json:"max_cost_usd"`
	EffectiveMaxCostUSD *float64           `json:"effective_max_cost_usd" doc:"The card's own limit, or else its profile's."`
	CostUSD             *float64           `json:"cost_usd" doc:"What all of its runs have cost so far. It is null until that is more than zero."`
	SuggestedMaxCostUSD *float64           `json:"suggested_max_cost_usd" doc:"A higher limit to unblock it with. It is null unless its limit keeps it from running."`
	UnpricedRuns        int                `json:"unpriced_runs" doc:"How many of its agents' runs cost_usd leaves out, because their cost is not known."`
	AtMostOnce          bool               `json:"at_most_once"`
	Plan                bool               `json:"plan" doc:"Whether it asks for a plan, which a person approves."`
	PartOf              *task.ID           `json:"part_of" doc:"The card that it is a step of."`
	Step                *string            `json:"step" doc:"Its name as a step."`
	Progress            *Progress          `json:"progress" doc:"It is null unless the card has steps."`
	Schedule            *string            `json:"schedule" doc:"The schedule that created it, or its card."`
	ScheduledFor        *Unix              `json:"scheduled_for" doc:"When that schedule was due."`
	Trigger             *string            `json:"trigger" doc:"The trigger that created it, or the card that it comes from."`
	EventID             *int64             `json:"event_id" doc:"The event for which that trigger created it."`
	ConsecutiveFailures int                `json:"consecutive_failures"`
	EffectiveLimit      int                `json:"effective_limit"`
	LimitSource         task.LimitSource   `json:"limit_source"`
	LastFailureError    *string            `json:"last_failure_error"`
	BlockReason         *string            `json:"block_reason"`
	BlockKind           *task.BlockKind    `json:"block_kind"`
	Cause               *task.Cause        `json:"cause"`
	Waiting             *Waiting           `json:"waiting"`
	Stopping            bool               `json:"stopping" doc:"Whether its worker has been told to stop, and has not ended yet."`
	Stuck               *string            `json:"stuck" doc:"Why the card's open run cannot close; usually null."`
	Warnings            []string           `json:"warnings" doc:"What will keep the card from running, and work that its last run left unfinished."`
}

// Waiting says why a queued card is not running.
type Waiting struct {
	_           struct{}        `nullable:"true"`
	Reason      task.WaitReason `json:"reason"`
	Detail      string          `json:"detail"`
	Until       *Unix           `json:"until"`
	NeedsPerson bool            `json:"needs_person" doc:"Whether the wait is for a halted profile, a base that a person must fix, or a step that has stopped."`
}

// PullRequest is a card's pull request.
type PullRequest struct {
	_      struct{} `nullable:"true"`
	Number int      `json:"number"`
	URL    string   `json:"url" doc:"Its page."`
}

// Conflict is a file that git could not merge.
type Conflict struct {
	Path       string     `json:"path"`
	With       string     `json:"with" doc:"What was being merged: the base branch, or a parent's id."`
	HasMarkers bool       `json:"has_markers" doc:"false if its text cannot show the conflict, as when it is binary or one side deleted it."`
	Keep       *task.Side `json:"keep" doc:"card or base, once a person has chosen."`
}

func fromConflict(c task.Conflict) Conflict {
	return Conflict{Path: c.Path, With: c.With, HasMarkers: c.HasMarkers, Keep: OrNull(c.Keep)}
}

// FromCard converts a card.
func FromCard(c task.Card) Task {
	t := Task{
		ID:                  c.ID,
		Title:               c.Title,
		Body:                OrNull(c.Body),
		Assignee:            OrNull(c.Assignee),
		Status:              c.Status,
		Stage:               stageOrWork(c.Stage),
		Version:             c.Version,
		Priority:            c.Priority,
		Tenant:              OrNull(c.Tenant),
		WorkspaceKind:       c.EffectiveWorkspace.Kind,
		WorkspacePath:       OrNull(c.EffectiveWorkspace.Path),
		BranchName:          OrNull(c.BranchName()),
		Base:                OrNull(cmp.Or(c.BaseName(), c.Base)),
		Commit:              OrNull(OrZero(c.Changes).Commit),
		ApprovedCommit:      OrNull(c.Review.Approved),
		LandedCommit:        OrNull(c.Landing.Commit),
		Conflicts:           ConvertAll(c.Conflicts, fromConflict),
		IdempotencyKey:      OrNull(c.IdempotencyKey),
		CreatedBy:           c.CreatedBy,
		CreatedAt:           unix(c.CreatedAt),
		ScheduledAt:         unixOrNull(c.ScheduledAt),
		StartedAt:           unixOrNull(c.StartedAt),
		CompletedAt:         unixOrNull(c.CompletedAt),
		Result:              OrNull(c.Result),
		MaxRetries:          OrNull(c.MaxRetries),
		MaxRuntimeSeconds:   OrNull(c.MaxRuntime.Seconds()),
		MaxCostUSD:          OrNull(c.MaxCost.Dollars()),
		EffectiveMaxCostUSD: OrNull(c.CostLimit.Dollars()),
		CostUSD:             OrNull(c.Cost().Dollars()),
		SuggestedMaxCostUSD: OrNull(c.RaisedCostLimit.Dollars()),
		UnpricedRuns:        c.UnpricedRuns,
		AtMostOnce:          c.AtMostOnce,
		Plan:                c.Plan,
		PartOf:              OrNull(c.PartOf),
		Step:                OrNull(c.Step),
		Progress:            progressOf(c.Task),
		Schedule:            OrNull(c.Schedule),
		ScheduledFor:        unixOrNull(c.ScheduledFor),
		Trigger:             OrNull(c.Trigger),
		EventID:             OrNull(c.EventID),
		ConsecutiveFailures: c.Failures,
		EffectiveLimit:      c.Limit.Attempts,
		LimitSource:         c.Limit.Source,
		LastFailureError:    OrNull(c.LastError),
		BlockReason:         OrNull(c.Block.Reason),
		BlockKind:           OrNull(c.Block.Kind),
		Cause:               OrNull(c.Block.Cause),
		Warnings:            c.Warnings(),
	}
	t.Stopping = c.Run != nil && c.Run.StopReason != ""
	if c.Run.Stuck() {
		t.Stuck = &c.Run.Problem
	}
	if w := c.Waiting; w != nil {
		t.Waiting = &Waiting{Reason: w.Reason, Detail: w.Detail, Until: unixOrNull(w.Until)}
		t.Waiting.NeedsPerson = w.NeedsPerson || w.Reason == task.WaitProfileHalted
	}
	if pr := c.Landing.PullRequest; pr.Number != 0 {
		t.PullRequest = &PullRequest{Number: pr.Number, URL: pr.URL}
	}
	return t
}

// stageOrWork fills in the stage that is missing from a result which the first release saved for a repeated request.
func stageOrWork(stage task.Stage) task.Stage {
	return cmp.Or(stage, task.StageWork)
}
