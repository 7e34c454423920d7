package task

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"
)

// Policy is the board's configuration. It never changes: a reload replaces it.
type Policy struct {
	FailureLimit         Limit
	BlockRecurrenceLimit int
	RetryBackoff         time.Duration
	RateLimitBackoff     time.Duration
	SweepInterval        time.Duration
	StaleTimeout         time.Duration // 0: no run is ever stale
	HeartbeatTimeout     time.Duration
	ExitGrace            time.Duration
	KillGrace            time.Duration
	MaxInProgress        int
	MaxPerProfile        int // 0: only the board's cap
	DefaultAssignee      string
	Profiles             map[string]Profile
	Schedules            map[string]Schedule
	Receivers            map[string]Program // the commands that subscriptions may name
	ServerURL            string             // where people reach the server, for links
	InputsFolder         string             // it holds a folder for each running card, with copies of attachments
}

// DefaultPolicy returns the policy of an empty configuration, with no profiles.
func DefaultPolicy() *Policy {
	return &Policy{
		FailureLimit:         Limit{Attempts: 2, Source: FromDefault},
		BlockRecurrenceLimit: 2,
		RetryBackoff:         5 * time.Second,
		RateLimitBackoff:     time.Minute,
		SweepInterval:        time.Minute,
		StaleTimeout:         4 * time.Hour,
		HeartbeatTimeout:     time.Hour,
		ExitGrace:            30 * time.Second,
		KillGrace:            5 * time.Second,
		MaxInProgress:        4,
	}
}

// ProfileNames lists the configured profiles in order.
func (p *Policy) ProfileNames() []string {
	return slices.Sorted(maps.Keys(p.Profiles))
}

// ProfileFor names the profile that runs an assignee's cards, or "" if none does.
func (p *Policy) ProfileFor(assignee string) string {
	return cmp.Or(assignee, p.DefaultAssignee)
}

// WorkspaceOf returns where a card runs: as it says, else as its profile says, else in scratch.
func (p *Policy) WorkspaceOf(t Task) Workspace {
	return cmp.Or(t.Workspace, p.Profiles[p.ProfileFor(t.Assignee)].Workspace, Workspace{Kind: Scratch})
}

// MaxRuntimeOf returns how long a run of the card may take, or 0 for no limit.
func (p *Policy) MaxRuntimeOf(t Task) time.Duration {
	return cmp.Or(t.MaxRuntime, p.Profiles[p.ProfileFor(t.Assignee)].MaxRuntime)
}

// capOf is how many of a profile's cards may run at once, if the board has room.
func (p *Policy) capOf(profile string) int {
	return cmp.Or(p.Profiles[profile].MaxInProgress, p.MaxPerProfile, math.MaxInt)
}

// Limit is how many attempts in a row may fail, and who said so.
type Limit struct {
	Attempts int
	Source   LimitSource
}

// LimitSource says where a limit was set.
type LimitSource string

// The sources of a limit, strongest first.
const (
	FromTask       LimitSource = "task"
	FromDispatcher LimitSource = "dispatcher"
	FromConfig     LimitSource = "config"
	FromDefault    LimitSource = "default"
)

// Phrase says the source in plain words.
func (s LimitSource) Phrase() string {
	switch s {
	case FromTask:
		return "set on the card"
	case FromDispatcher:
		return "set by --failure-limit"
	case FromConfig:
		return "set in config.yaml"
	default:
		return "the default"
	}
}

// LimitOf returns the card's effective limit.
func (p *Policy) LimitOf(t Task) Limit {
	if t.MaxRetries > 0 {
		return Limit{Attempts: t.MaxRetries, Source: FromTask}
	}
	return p.FailureLimit
}

// InputsFolderOf is the folder in which a card's worker finds the attachments.
func (p *Policy) InputsFolderOf(id ID) string {
	return filepath.Join(p.InputsFolder, string(id))
}
