package task

import (
	"fmt"
	"time"
)

// WholeBoard is the profile name of the [Guard] that pauses the whole board. No real profile can have this name.
const WholeBoard = "*"

// Guard is the stored state that decides whether a profile may start runs: its circuit breaker, its pause and
// its spending. The zero value lets runs start.
type Guard struct {
	Profile string

	// Halt says why the profile is halted. It is empty if the profile is not halted.
	Halt HaltReason
	// HeldUntil is when the latest hold ends. It may be zero or in the past.
	HeldUntil time.Time
	// Evidence is the error of the run that caused the latest hold or halt, or says that the budget is spent.
	Evidence string
	// Since is when the latest hold or halt began.
	Since time.Time
	// PausedBy is who paused the profile. It is empty if the profile is not paused.
	PausedBy string
	PausedAt time.Time

	// Round counts the profile's holds and halts. Each run stores the round in which it started,
	// so that the runs which predate the latest hold or halt can be told from those which test it.
	Round int
	// Probation is true from a hold or a halt until a run shows that the profile works.
	// A profile on probation starts one card at a time.
	Probation bool
	// Holds counts the consecutive rate limits, which lengthen each hold and finally halt the profile.
	Holds int
	// RateLimitedCards lists the cards whose rate limits caused the recent holds, the latest last.
	// See [Guard.PickNext].
	RateLimitedCards []ID
	// FuseCause is the cause of the latest charged run.
	FuseCause Cause
	// FuseCards lists the different cards that have failed in a row with FuseCause.
	FuseCards []ID

	// Spent is the cost of the runs that closed on the day that ends at SpentUntil.
	Spent USD
	// SpentUntil is the midnight at which Spent stops counting. It is zero if no run has ever reported a cost.
	SpentUntil time.Time
	// OverBudget is true if the latest hold is for the daily budget, and not for a rate limit.
	OverBudget bool
}

// SpentToday returns the reported cost of the runs that have closed since midnight.
func (g Guard) SpentToday(now time.Time) USD {
	if now.Before(g.SpentUntil) {
		return g.Spent
	}
	return 0
}

// HaltReason says why a profile is halted.
type HaltReason string

// The reasons to halt a profile.
const (
	HaltUnauthorized HaltReason = "unauthorized"
	HaltRateLimited  HaltReason = "rate_limited"
	HaltFuse         HaltReason = "fuse"
	HaltBudget       HaltReason = "budget"
	HaltSandbox      HaltReason = "sandbox"
)

// Describe returns the reason as a clause for people to read.
func (r HaltReason) Describe() string {
	switch r {
	case HaltUnauthorized:
		return "its credentials or its billing failed"
	case HaltRateLimited:
		return fmt.Sprintf("it hit a rate limit or an outage %d times in a row", maxHolds)
	case HaltBudget:
		return "its budget cannot be enforced"
	case HaltSandbox:
		return "its sandbox cannot start"
	default:
		return fmt.Sprintf("%d cards in a row failed the same way", fuseThreshold)
	}
}

// ProfileState says whether a profile starts runs, and if not, what has stopped it.
type ProfileState string

// The states of a profile.
const (
	Active ProfileState = "active"
	Held   ProfileState = "held"
	Halted ProfileState = "halted"
	Paused ProfileState = "paused"
)

// State returns the profile's state. A paused profile may also be halted or held, but is reported as paused.
func (g Guard) State(now time.Time) ProfileState {
	switch {
	case g.PausedBy != "":
		return Paused
	case g.Halt != "":
		return Halted
	case g.HeldUntil.After(now):
		return Held
	default:
		return Active
	}
}

func (g Guard) withoutPause() Guard {
	g.PausedBy = ""
	return g
}

// Reason tells people why the profile is not active. It returns "" if the profile is active.
func (g Guard) Reason(now time.Time) string {
	switch g.State(now) {
	case Paused:
		// A resume also ends a halt or a hold, so whoever resumes the profile needs to know about those.
		if unpaused := g.withoutPause(); unpaused.State(now) != Active {
			return fmt.Sprintf("paused by %s, and also %s, as %s",
				g.PausedBy, unpaused.State(now), unpaused.Reason(now))
		}
		return "paused by " + g.PausedBy
	case Halted:
		return g.Halt.Describe()
	case Held:
		if g.OverBudget {
			return "its daily budget is spent"
		}
		return "it hit a rate limit or an outage"
	default:
		return ""
	}
}

// GuardEvent is the kind of event that a change to a [Guard] adds to the system stream.
type GuardEvent string

// The kinds of event about profiles and the board.
const (
	ProfileHeld    GuardEvent = "profile/held"
	ProfileHalted  GuardEvent = "profile/halted"
	ProfilePaused  GuardEvent = "profile/paused"
	ProfileResumed GuardEvent = "profile/resumed"
	BoardPaused    GuardEvent = "board/paused"
	BoardResumed   GuardEvent = "board/resumed"
)

// GuardEvents lists every kind of event about profiles and the board.
var GuardEvents = []GuardEvent{ProfileHeld, ProfileHalted, ProfilePaused, ProfileResumed, BoardPaused, BoardResumed}
