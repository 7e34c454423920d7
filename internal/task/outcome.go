package task

import (
	"slices"
	"strings"
)

// Outcome is how a run ended.
type Outcome string

// The outcomes of a run. The file docs/cards.md says when each one applies.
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
	OverBudget        Outcome = "over_budget"
	Planned           Outcome = "planned"

	// These are a reviewer's verdicts.

	Approved         Outcome = "approved"
	ChangesRequested Outcome = "changes_requested"

	// Git gives these outcomes.

	Landed     Outcome = "landed"
	Pushed     Outcome = "pushed" // The work is in a pull request.
	Conflicted Outcome = "conflict"
	Deferred   Outcome = "deferred" // The base has trouble of its own.
	LandFailed Outcome = "land_failed"
	Prepared   Outcome = "prepared" // The card's branch is ready for its steps.
)

// Outcomes lists every outcome that Andon gives a run. See also [ImportedOutcomes].
var Outcomes = []Outcome{
	Completed, RunBlocked, ReviewRequested, SpawnFailed, Crashed, TimedOut, ProtocolViolation, CheckFailed,
	Stale, Interrupted, RateLimited, Unauthorized, Reclaimed, OverBudget, Planned,
	Approved, ChangesRequested, Landed, Pushed, Conflicted, Deferred, LandFailed, Prepared,
}

// Charged reports whether the outcome counts towards the card's failure limit.
func (o Outcome) Charged() bool {
	return slices.Contains([]Outcome{SpawnFailed, Crashed, TimedOut, ProtocolViolation, CheckFailed, LandFailed}, o)
}

// Failed reports whether the run ended in a way that neither its worker nor a person chose.
func (o Outcome) Failed() bool {
	uncharged := []Outcome{Stale, Interrupted, RateLimited, Unauthorized, Conflicted, Deferred, RunGaveUp}
	return o.Charged() || slices.Contains(uncharged, o)
}

// EndedWell reports whether the worker finished as it meant to. That includes blocking its card.
func (o Outcome) EndedWell() bool {
	return o.passesStage() || o == RunBlocked
}

// passesStage reports whether the run has done all that its stage is for.
func (o Outcome) passesStage() bool {
	others := []Outcome{Planned, Prepared, Approved, ChangesRequested, Landed, Pushed}
	return o.ClaimsSuccess() || slices.Contains(others, o)
}

// ClaimsSuccess reports whether the outcome says that the work is done. A profile's check must confirm such a claim.
func (o Outcome) ClaimsSuccess() bool {
	return o == Completed || o == ReviewRequested
}

// Label returns the outcome's name with spaces in place of underscores.
func (o Outcome) Label() string {
	return strings.ReplaceAll(string(o), "_", " ")
}

// Phrase returns the outcome in a form that can follow "the attempt", such as "crashed" or "was reclaimed".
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
	case OverBudget:
		return "reached the card's cost limit"
	case Planned:
		return "gave a plan"
	case Prepared:
		return "prepared the card's branch"
	case Stale:
		return "went stale"
	case ChangesRequested:
		return "requested changes"
	case Conflicted:
		return "met a conflict"
	case LandFailed:
		return "could not land"
	case Interrupted, RateLimited, Unauthorized, Reclaimed, Deferred:
		return "was " + o.Label()
	default:
		return o.Label()
	}
}
