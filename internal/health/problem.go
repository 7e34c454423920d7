package health

// Problem is one thing that is wrong.
type Problem struct {
	Kind     ProblemKind
	Severity Severity
	// Subject identifies what has the problem, such as a card's id, a profile's name or "disk".
	Subject string
	Detail  string
	// Fix is the command that fixes the problem, or that helps to investigate it.
	Fix string
}

// ProblemKind classifies a [Problem].
type ProblemKind string

// The kinds of problem.
const (
	StoreUnwritable    ProblemKind = "store_unwritable"
	DispatcherStalled  ProblemKind = "dispatcher_stalled"
	ProfileHalted      ProblemKind = "profile_halted"
	SubscriptionHalted ProblemKind = "subscription_halted"
	CannotLand         ProblemKind = "cannot_land"
	RunStuck           ProblemKind = "stuck_run"
	ScheduleInTrouble  ProblemKind = "schedule"
	BlockedCards       ProblemKind = "blocked"
	InTriage           ProblemKind = "triage"
	InReview           ProblemKind = "review"
	HasDeadLetters     ProblemKind = "dead_letters"
	WatchdogMissed     ProblemKind = "watchdog_missed"
	ConfigRefused      ProblemKind = "config_refused"
	BackupFailed       ProblemKind = "backup_failed"
	RetentionFailed    ProblemKind = "retention_failed"
	LowDisk            ProblemKind = "low_disk"
	NetworkFileSystem  ProblemKind = "network_file_system"
	Lagging            ProblemKind = "subscription_lagging"
	Unassigned         ProblemKind = "unassigned"
	SilentRun          ProblemKind = "silent_run"
	ArchivedParent     ProblemKind = "archived_parent"
)

// Severity says how much work a problem stops.
type Severity string

// The severities of a problem.
const (
	Critical Severity = "critical" // The whole server has stopped working.
	Error    Severity = "error"    // Some work has stopped until a person acts.
	Warning  Severity = "warning"  // Some work may never start or finish.
)

var severitiesWorstFirst = []Severity{Critical, Error, Warning}
