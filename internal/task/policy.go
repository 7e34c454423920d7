package task

import (
	"cmp"
	"maps"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"time"
)

// Policy is the board's configuration. It is never modified: a reload replaces it with a new one.
type Policy struct {
	// FailureLimit applies to the cards that have no limit of their own.
	FailureLimit FailureLimit
	// BlockRecurrenceLimit is how often a card may be blocked for one cause. The next such block sends it to triage.
	BlockRecurrenceLimit int
	// RetryBackoff is the delay after a card's first charged run. It doubles after each further one.
	RetryBackoff time.Duration
	// RateLimitBackoff is the delay after a first rate limit. It doubles after each further one.
	RateLimitBackoff time.Duration
	// PollInterval is the longest that the dispatcher sleeps when nothing wakes it.
	PollInterval time.Duration
	// StaleTimeout is the age from which a run can be stopped as stale. Zero means that no run is ever stale.
	StaleTimeout time.Duration
	// HeartbeatTimeout is how long a run must also have gone without a heartbeat to be stale.
	HeartbeatTimeout time.Duration
	// ExitGrace is how long a worker may keep running after its verdict.
	ExitGrace time.Duration
	// KillGrace is the delay between SIGTERM and SIGKILL.
	KillGrace time.Duration
	// MaxInProgress is how many runs the whole board may have at once.
	MaxInProgress int
	// MaxPerProfile is how many runs a profile may have at once, unless it has a limit of its own.
	// Zero means no limit.
	MaxPerProfile int
	// DefaultAssignee is the profile that runs the cards with no assignee. If it is empty, those cards wait.
	DefaultAssignee string
	// Retention is the age from which the daily garbage collection removes things. Zero means that none runs.
	Retention time.Duration
	Profiles  map[string]Profile
	Schedules map[string]Schedule
	Hooks     map[string]Hook
	Triggers  map[string]Trigger
	// Receivers holds the commands to which subscriptions may deliver events.
	Receivers map[string]Program
	SMTP      SMTP
	// WebhookProxy is the proxy through which webhooks are called, or nil. Its address may hold a password.
	WebhookProxy *url.URL
	// ServerURL is the address at which people reach the server. Links start with it.
	ServerURL string
	// ChangedBy names the person whose request has put the policy in force. It is empty after a start or a SIGHUP.
	ChangedBy string
	// InputsFolder has a subfolder for each running card, with copies of the attachments for its worker.
	InputsFolder string
	// NetworkFileSystem is the type of the file system that holds the database, such as nfs4, unless that is local.
	NetworkFileSystem string
	// SandboxProblem says why this machine cannot run the sandbox, and how to enable it. It is empty if it can.
	SandboxProblem string
}

// DefaultPolicy returns the policy of an empty configuration, which has no profiles.
func DefaultPolicy() *Policy {
	return &Policy{
		FailureLimit:         FailureLimit{Attempts: 2, Source: FromDefault},
		BlockRecurrenceLimit: 2,
		RetryBackoff:         5 * time.Second,
		RateLimitBackoff:     time.Minute,
		PollInterval:         time.Minute,
		StaleTimeout:         4 * time.Hour,
		HeartbeatTimeout:     time.Hour,
		ExitGrace:            30 * time.Second,
		KillGrace:            5 * time.Second,
		MaxInProgress:        4,
	}
}

// ProfileNames returns the names of the configured profiles, sorted.
func (p *Policy) ProfileNames() []string {
	return slices.Sorted(maps.Keys(p.Profiles))
}

// ProfileFor returns the name of the profile that runs an assignee's cards.
// For an empty assignee that is the default assignee, which may be empty too.
func (p *Policy) ProfileFor(assignee string) string {
	return cmp.Or(assignee, p.DefaultAssignee)
}

// ProfileOf returns the profile that would run the card now, or the zero profile if there is none.
func (p *Policy) ProfileOf(t Task) Profile {
	return p.Profiles[p.ProfileFor(t.Assignee)]
}

// WorkspaceOf returns where a card runs: in its own workspace, or else its profile's, or else a scratch folder.
// A step that has none of its own runs where its card would, whatever the step's profile says.
func (p *Policy) WorkspaceOf(t Task) Workspace {
	if t.IsStep() {
		card := Task{Settings: Settings{Assignee: t.CardAssignee, Workspace: t.CardWorkspace}}
		return cmp.Or(t.Workspace, p.WorkspaceOf(card))
	}
	return cmp.Or(t.Workspace, p.ProfileOf(t).Workspace, Workspace{Kind: Scratch})
}

// BaseSettingOf returns a card's own base, or else its profile's. Empty means the repository's default branch.
// A step's base is its card's branch.
func (p *Policy) BaseSettingOf(t Task) string {
	if t.IsStep() {
		return BranchOf(t.PartOf, t.CardBranch, Workspace{Kind: Worktree})
	}
	return cmp.Or(t.Base, p.ProfileOf(t).Base)
}

// MaxRuntimeOf returns the timeout of a card's runs: its own, or else its profile's. Zero means no timeout.
func (p *Policy) MaxRuntimeOf(t Task) time.Duration {
	return cmp.Or(t.MaxRuntime, p.ProfileOf(t).MaxRuntime)
}

// maxRunsOf returns how many runs a profile may have at once, leaving aside the limit on the whole board.
func (p *Policy) maxRunsOf(profile string) int {
	return cmp.Or(p.Profiles[profile].MaxInProgress, p.MaxPerProfile, math.MaxInt)
}

// InputsFolderOf returns the folder in which a card's worker finds the attachments.
func (p *Policy) InputsFolderOf(id ID) string {
	return filepath.Join(p.InputsFolder, string(id))
}
