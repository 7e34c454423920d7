package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"andon/internal/input"
	"andon/internal/text"
)

// Collect is the body of a request for garbage collection, which `andon gc` sends.
type Collect struct {
	OlderThan json.RawMessage `json:"older_than,omitempty" doc:"Seconds, or a duration such as \"30d\", which is the default."`
	DryRun    bool            `json:"dry_run,omitempty"`
}

// Age returns how old something must be to be removed.
func (c Collect) Age() (time.Duration, error) {
	olderThan := strings.Trim(string(c.OlderThan), `"`) // It may be a JSON number or a JSON string.
	return input.DurationOrZero("older_than", cmp.Or(olderThan, "30d"))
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
