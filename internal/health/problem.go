package health

// Problem is one thing that is wrong.
type Problem struct {
	Kind     Kind
	Severity Severity
	// Subject identifies what has the problem, such as a card's id, a profile's name or "disk".
	Subject string
	Detail  string
	// Fix is the command that fixes the problem, or that helps to investigate it.
	Fix string
}

// Kind classifies a [Problem].
type Kind string

// The kinds of problem.
const (
	StoreUnwritable    Kind = "store_unwritable"
	DispatcherStalled  Kind = "dispatcher_stalled"
	ProfileHalted      Kind = "profile_halted"
	SubscriptionHalted Kind = "subscription_halted"
	BlockedCards       Kind = "blocked"
	InTriage           Kind = "triage"
	InReview           Kind = "review"
	HasDeadLetters     Kind = "dead_letters"
	WatchdogMissed     Kind = "watchdog_missed"
	BackupFailed       Kind = "backup_failed"
	LowDisk            Kind = "low_disk"
	Lagging            Kind = "subscription_lagging"
	Unassigned         Kind = "unassigned"
	SilentRun          Kind = "silent_run"
	ArchivedParent     Kind = "archived_parent"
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
