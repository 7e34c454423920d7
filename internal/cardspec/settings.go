package cardspec

import (
	"strconv"
	"time"

	"andon/internal/task"
)

// Title and Body have names because the CLI also takes them in other ways: as an argument, and from a file.
var (
	Title = Setting{
		Name: "title", Label: "Title", Control: TitleInput,
		Usage: "the new title, as `text`",
		value: textValue(func(s *task.Settings) *string { return &s.Title }),
	}
	Body = Setting{
		Name: "body", Label: "Body", Control: TextArea,
		Help:  "What the worker is to do. The shell profile runs it as a script.",
		Usage: "what the worker is to do, as `text`",
		value: textValue(func(s *task.Settings) *string { return &s.Body }),
	}
)

// Settings lists every setting of a card, in the order of the form.
var Settings = []Setting{
	Title,
	Body,
	{
		Name: "assignee", Label: "Assignee", Placeholder: "Nobody yet", Control: ProfileSelect,
		Help:  "A profile from config.yaml.",
		Usage: "the `profile` that runs it",
		value: textValue(func(s *task.Settings) *string { return &s.Assignee }),
	},
	{
		Name: "plan", Label: "Plan first", Control: Checkbox,
		Help:  "Its agent proposes steps, and nothing starts until you approve them.",
		Usage: "ask its agent for a plan, whose steps start once a person has approved it",
		value: boolValue(func(s *task.Settings) *bool { return &s.Plan }),
	},
	{
		Name: "priority", Label: "Priority", Placeholder: "0", OnCardPage: true,
		Help:  "Higher runs first.",
		Usage: "a `number`; higher runs first",
		value: numberValue(func(s *task.Settings) *int { return &s.Priority }, anyNumber),
	},
	{
		Name: "max_retries", Label: "Attempts",
		Default: func(p *task.Policy) string { return strconv.Itoa(p.FailureLimit.Attempts) },
		Help:    "Failures in a row before the card is blocked.",
		Usage:   "the `number` of attempts before it is blocked",
		value:   numberValue(func(s *task.Settings) *int { return &s.MaxRetries }, task.CheckFailureLimit),
	},
	{
		Name: "max_runtime", Label: "Time limit", Placeholder: "none", yamlAlias: "max_runtime_seconds",
		Help:  "For each attempt, such as 90s, 30m or 2h.",
		Usage: "the `time` that each attempt may take: 90, 30m, 2h, 1d",
		value: durationValue(func(s *task.Settings) *time.Duration { return &s.MaxRuntime }),
	},
	{
		Name: "max_cost_usd", Label: "Cost limit", Placeholder: "the profile's", Advanced: true,
		Help:  "In dollars, for all of its agents' attempts together.",
		Usage: "the `dollars` that all of its agents' attempts may cost together",
		value: dollarsValue(func(s *task.Settings) *task.USD { return &s.MaxCost }),
	},
	{
		Name: "workspace", Label: "Workspace", Placeholder: "the profile's", Advanced: true,
		Help:  "scratch, dir:/a/folder or worktree:/a/repository",
		Usage: "`where` it runs: scratch, dir:PATH or worktree:REPO",
		value: workspaceValue{},
	},
	{
		Name: "branch_name", Label: "Branch", Placeholder: "andon/ID", Advanced: true, shortName: "branch",
		yamlAlias: "branch_name",
		Help:      "The branch of the card's worktree.",
		Usage:     "the `name` of its worktree's branch (default andon/ID)",
		value:     textValue(func(s *task.Settings) *string { return &s.Branch }),
	},
	{
		Name: "base", Label: "Base", Placeholder: "the profile's", Advanced: true,
		Help:  "The branch that the card starts from and lands in.",
		Usage: "the `branch` that it starts from and lands in, or HEAD for the one that is checked out",
		value: textValue(func(s *task.Settings) *string { return &s.Base }),
	},
	{
		Name: "tenant", Label: "Tenant", Advanced: true, OnCardPage: true,
		Help:  "A label to filter by.",
		Usage: "a `label` to filter by",
		value: textValue(func(s *task.Settings) *string { return &s.Tenant }),
	},
	{
		Name: "scheduled_at", Label: "Not before", Placeholder: "at once", Advanced: true, notInSchedules: true,
		Help:  "Such as 2027-03-01 04:00; in the server's zone, unless it names one.",
		Usage: "do not start before this `time`: 2027-03-01T04:00, with or without a zone, or Unix seconds",
		value: timeValue(func(s *task.Settings) *time.Time { return &s.ScheduledAt }),
	},
	{
		Name: "at_most_once", Label: "Run at most once", Control: Checkbox, Advanced: true,
		Help:  "Any failure blocks it, even a reboot.",
		Usage: "block it after any failed run, and never retry by itself",
		value: boolValue(func(s *task.Settings) *bool { return &s.AtMostOnce }),
	},
}
