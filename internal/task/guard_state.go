package task

import (
	"fmt"
	"time"
)

// WholeBoard names the guard of the board, which is only ever paused. No profile can have this name.
const WholeBoard = "*"

// Guard is what the rules keep about a profile. Its zero value lets cards run.
type Guard struct {
	Profile string

	Halt      HaltReason
	HeldUntil time.Time
	Evidence  string    // the error of the run that held or halted it
	Since     time.Time // when that was
	PausedBy  string    // "" unless it is paused
	PausedAt  time.Time

	Round     int  // holds and halts so far; a run carries the number that it started under
	Probation bool // it runs one card at a time
	Holds     int  // in a row
	Suspects  []ID // the cards that caused them, the latest last
	FuseCause Cause
	FuseCards []ID

	Spent      float64 // dollars, on the day that ends at
	SpentUntil time.Time
	OverBudget bool // its hold is for that
}

// SpentToday is the recorded cost of the runs that have closed since midnight.
func (g Guard) SpentToday(now time.Time) float64 {
	if now.Before(g.SpentUntil) {
		return g.Spent
	}
	return 0
}

// HaltReason says why a profile has stopped until a person acts.
type HaltReason string

// The reasons to halt a profile.
const (
	BadCredentials HaltReason = "unauthorized"
	QuotaSpent     HaltReason = "rate_limited"
	FuseBlown      HaltReason = "fuse"
)

// Describe says a reason plainly.
func (r HaltReason) Describe() string {
	switch r {
	case BadCredentials:
		return "its credentials or its billing failed"
	case QuotaSpent:
		return fmt.Sprintf("it hit a rate limit %d times in a row", holdsToHalt)
	default:
		return fmt.Sprintf("%d cards in a row failed the same way", cardsToFuse)
	}
}

// ProfileState is how a profile is doing.
type ProfileState string

// The states of a profile. Paused is a flag over the others.
const (
	Active ProfileState = "active"
	Held   ProfileState = "held"
	Halted ProfileState = "halted"
	Paused ProfileState = "paused"
)

// State sums the guard up.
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

// Reason says in plain words why the profile is not active, or is "" if it is.
func (g Guard) Reason(now time.Time) string {
	switch g.State(now) {
	case Paused:
		if g.Halt != "" { // a resume ends both, so whoever gives it must know of both
			return fmt.Sprintf("paused by %s, and also halted, as %s", g.PausedBy, g.Halt.Describe())
		}
		return "paused by " + g.PausedBy
	case Halted:
		return g.Halt.Describe()
	case Held:
		if g.OverBudget {
			return "its daily budget is spent"
		}
		return "it hit a rate limit"
	default:
		return ""
	}
}

// ProfileStatus is a profile as people see it.
type ProfileStatus struct {
	Guard
	State      ProfileState
	Reason     string
	Running    int
	MaxRunning int // of its cards that may run at once
	Ready      int
	Agent      Agent
	Today      *float64 // its cost; nil if that is not known
	Budget     float64
	Recent     []Outcome // of its latest runs, newest first
}

// ProfileStatus works out how a profile stands now.
func (p *Policy) ProfileStatus(name string, load Load, now time.Time) ProfileStatus {
	g := load.Guard(name)
	s := ProfileStatus{Guard: g, State: g.State(now), Reason: g.Reason(now), Running: load.OpenRuns(name), MaxRunning: min(p.capOf(name), p.MaxInProgress)}
	if s.Agent, s.Budget = p.Profiles[name].Agent, p.Profiles[name].DailyBudget; !g.SpentUntil.IsZero() {
		s.Today = new(g.SpentToday(now))
	}
	return s
}

// SuccessRate counts the recent runs that ended well, among those that no person stopped.
func (s ProfileStatus) SuccessRate() (well, of int) {
	for _, outcome := range s.Recent {
		if outcome.EndedWell() {
			well++
		}
		if outcome != Reclaimed {
			of++
		}
	}
	return well, of
}
