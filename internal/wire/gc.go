package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
)

// Collect is the body of a request for garbage collection, which `andon gc` sends.
type Collect struct {
	OlderThan json.RawMessage `json:"older_than,omitempty" doc:"Seconds, or a duration such as \"30d\", which is the default."`
	DryRun    bool            `json:"dry_run,omitempty"`

	// These mean what they do in Hermes. With either, only the events of cards are removed.

	EventRetentionDays *int `json:"event_retention_days,omitempty" doc:"Replaces older_than for events. 0 keeps all."`
	LogRetentionDays   *int `json:"log_retention_days,omitempty" doc:"Replaces older_than for logs. 0 keeps all."`
}

// Cutoffs returns how old each kind of thing must be to be removed.
func (c Collect) Cutoffs(now time.Time) (task.Cutoffs, error) {
	olderThan := strings.Trim(string(c.OlderThan), `"`) // It may be a JSON number or a JSON string.
	age, err := input.DurationOrZero("older_than", cmp.Or(olderThan, "30d"))
	if err != nil {
		return task.Cutoffs{}, err
	}
	cutoffs := task.CutoffsAt(now.Add(-age))
	cutoffs.OnlyCardEvents = c.EventRetentionDays != nil || c.LogRetentionDays != nil
	if c.EventRetentionDays != nil {
		cutoffs.Events, err = daysBefore("event_retention_days", *c.EventRetentionDays, now)
		if err != nil {
			return task.Cutoffs{}, err
		}
	}
	if c.LogRetentionDays != nil {
		cutoffs.Logs, err = daysBefore("log_retention_days", *c.LogRetentionDays, now)
	}
	return cutoffs, err
}

// maxRetentionDays is longer than any board has existed, and short enough not to overflow a duration.
const maxRetentionDays = 36500

// daysBefore returns the cutoff for a retention. Zero days turn the removal off, so they give no cutoff.
func daysBefore(field string, days int, now time.Time) (time.Time, error) {
	switch {
	case days < 0:
		return time.Time{}, fault.Field(field, "%s must be a number of days, or 0 to keep them all", field)
	case days == 0:
		return time.Time{}, nil
	default:
		return now.Add(-time.Duration(min(days, maxRetentionDays)) * 24 * time.Hour), nil
	}
}

// Collected reports what garbage collection has removed, or in a dry run what it would remove.
type Collected struct {
	DryRun        bool   `json:"dry_run"`
	Logs          int    `json:"logs" doc:"The number of runs whose log, context and diff are removed."`
	Workspaces    int    `json:"workspaces"`
	Worktrees     int    `json:"worktrees"`
	Conversations int    `json:"conversations" doc:"A card has one for its work, and one for its reviewer."`
	Caches        int    `json:"caches" doc:"The folders in which builds in the sandbox kept their downloads."`
	Events        int    `json:"events"`
	Bytes         int64  `json:"bytes" doc:"The total size of the removed files."`
	Kept          []Kept `json:"kept"`

	KeptEvents []KeptEvents `json:"kept_events"`
}

// Kept is a folder that is old enough to be removed, but was kept.
type Kept struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Failed bool   `json:"failed" doc:"True if it should have been removed, but could not be."`
}

// KeptEvents counts the events that are old enough to be removed, but were kept for one reason.
type KeptEvents struct {
	Count  int    `json:"count"`
	Reason string `json:"reason"`
}

// Describe says in one sentence what was removed.
func (c Collected) Describe() string {
	action := "Removed"
	if c.DryRun {
		action = "Would remove"
	}
	folders := []string{
		text.Count(c.Logs, "log"),
		text.Count(c.Workspaces, "scratch folder"),
	}
	if c.Conversations > 0 {
		folders = append(folders, text.Count(c.Conversations, "conversation"))
	}
	if c.Caches > 0 {
		folders = append(folders, text.Count(c.Caches, "cache"))
	}
	return fmt.Sprintf("%s %s and %s (%s), and %s.",
		action,
		strings.Join(folders, ", "),
		text.Count(c.Worktrees, "worktree"),
		text.Bytes(c.Bytes),
		text.Count(c.Events, "event"))
}
