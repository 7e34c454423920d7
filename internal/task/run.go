package task

import (
	"encoding/json"
	"strings"
	"time"

	"andon/internal/limit"
)

// RunID numbers a run among all of the board's. Ids are never reused.
type RunID int64

// Run is one attempt at a card. Once closed it never changes.
type Run struct {
	ID         RunID
	TaskID     ID
	Attempt    int
	Profile    string
	Agent      Agent
	Completion Completion
	Checked    bool // its profile has a check
	MaxRuntime time.Duration
	Marker     string // random; every process of the run has it in its environment
	TokenHash  []byte
	Round      int // of its profile's guard, when it started
	StartedAt  time.Time

	WorkerPID     int // for people to read; it is never signalled
	HeartbeatAt   time.Time
	HeartbeatNote string
	Verdict       Outcome // what the worker has reported, if anything
	BlockKind     BlockKind
	CardsCreated  int     // cards
	Stop          Outcome // Reclaimed or Stale, once the worker is to be stopped

	Outcome  Outcome // "" while it is open
	GaveUp   bool
	EndedAt  time.Time
	ExitCode *int
	Summary  string // of a block, its reason
	Metadata json.RawMessage
	Error    string
	Cause    Cause
	Usage
	Check   *Check   // nil unless one ran to its end
	Changes *Changes // of its worktree, if it had one
}

// Open reports whether the run may still have processes.
func (r Run) Open() bool {
	return r.Outcome == ""
}

// Duration is how long the run took, or has taken so far.
func (r Run) Duration(now time.Time) time.Duration {
	if r.Open() {
		return max(0, now.Sub(r.StartedAt))
	}
	return r.EndedAt.Sub(r.StartedAt)
}

// Outcome is how a run ended.
type Outcome string

// The outcomes.
const (
	Completed         Outcome = "completed"
	RunBlocked        Outcome = "blocked"
	ReviewRequested   Outcome = "review_requested"
	SpawnFailed       Outcome = "spawn_failed"
	Crashed           Outcome = "crashed"
	TimedOut          Outcome = "timed_out"
	ProtocolViolation Outcome = "protocol_violation"
	CheckFailed       Outcome = "check_failed"
	Stale             Outcome = "stale"
	Interrupted       Outcome = "interrupted"
	RateLimited       Outcome = "rate_limited"
	Unauthorized      Outcome = "unauthorized"
	Reclaimed         Outcome = "reclaimed"
)

// Outcomes lists them all.
var Outcomes = []Outcome{
	Completed, RunBlocked, ReviewRequested, SpawnFailed, Crashed, TimedOut, ProtocolViolation, CheckFailed,
	Stale, Interrupted, RateLimited, Unauthorized, Reclaimed,
}

// ParseOutcome reads an outcome in any letter case.
func ParseOutcome(s string) (Outcome, error) {
	return limit.OneOf("outcome", s, Outcomes)
}

// Charged reports whether the outcome counts against the card's limit.
func (o Outcome) Charged() bool {
	return o == SpawnFailed || o == Crashed || o == TimedOut || o == ProtocolViolation || o == CheckFailed
}

// Failed reports whether the run ended in a way that nobody chose.
func (o Outcome) Failed() bool {
	return o.Charged() || o == Stale || o == Interrupted || o == RateLimited || o == Unauthorized || o == RunGaveUp
}

// EndedWell reports whether the worker finished as it meant to.
func (o Outcome) EndedWell() bool {
	return o.ClaimsSuccess() || o == RunBlocked
}

// ClaimsSuccess reports whether the outcome stands only once a profile's check has passed.
func (o Outcome) ClaimsSuccess() bool {
	return o == Completed || o == ReviewRequested
}

// Label is the outcome's name, as people write it.
func (o Outcome) Label() string {
	return strings.ReplaceAll(string(o), "_", " ")
}

// Phrase finishes the words "the attempt".
func (o Outcome) Phrase() string {
	switch o {
	case SpawnFailed:
		return "could not start"
	case ProtocolViolation:
		return "ended with no verdict"
	case ReviewRequested:
		return "asked for review"
	case CheckFailed:
		return "failed its check"
	case Stale:
		return "went stale"
	case Interrupted, RateLimited, Unauthorized, Reclaimed:
		return "was " + o.Label()
	default:
		return o.Label()
	}
}
