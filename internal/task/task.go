package task

import (
	"strings"
	"time"
)

// ID is a card's public id, such as t_3fa9c2d1.
type ID string

// ParseID normalizes an id that a person typed.
func ParseID(s string) ID {
	return ID(strings.ToLower(strings.TrimSpace(s)))
}

// IsID reports whether a word has the form of the ids that Andon gives.
func IsID(s string) bool {
	digits, hasPrefix := strings.CutPrefix(string(ParseID(s)), "t_")
	return hasPrefix && len(digits) == 8 && strings.Trim(digits, "0123456789abcdef") == ""
}

// Task is a card as it is stored. See [Card] for the values that are computed from it.
type Task struct {
	// Seq numbers the cards in the order in which they were created.
	Seq            int64
	ID             ID
	IdempotencyKey string
	CreatedBy      string
	CreatedAt      time.Time
	Origin
	StepInfo
	Settings
	State
}

// State is the part of a card that the rules maintain, and that a person cannot edit.
type State struct {
	Version Version
	Status  Status
	Stage   Stage
	// Queue is what the card waits its turn for, unless that is its assignee: a reviewer's profile, or a [BaseID].
	Queue string
	// Since is when the card entered its current status.
	Since time.Time
	// StartedAt is when the first run started.
	StartedAt time.Time
	// CompletedAt is when the card was completed. Archiving the card keeps it, and reopening the card clears it.
	CompletedAt time.Time
	// OpenParents is the number of parents that have not finished.
	OpenParents int
	// OpenRun is the run that has not closed yet, or zero if there is none. A card that a person has moved
	// out of running keeps its open run until the worker has exited.
	OpenRun RunID
	// Attempts is the number of runs that the card has ever had.
	Attempts int
	// FreshAfter is the last attempt before a person chose to start over. No later run continues its conversation.
	FreshAfter int
	// KeepsSlot is true while a card that [SendNow] has stopped waits to continue. It goes before other cards.
	KeepsSlot bool
	// Spent is the cost of the card's closed runs, and of all its steps' runs so far.
	// UnpricedRuns counts the agents' runs whose cost is not known.
	Spent        USD
	UnpricedRuns int

	// Failures counts the charged runs since the card's retries were last reset, for example by an unblock.
	Failures int
	// LostRuns counts the stale and interrupted runs since the card's retries were last reset.
	LostRuns int
	// RateLimits counts the rate-limited runs since the card's retries were last reset.
	RateLimits int
	// RetryAt is when the backoff after the latest failure ends. It is zero if there is no backoff.
	RetryAt time.Time
	// LastError is the error of the latest failed run. Completing the card or requesting a review clears it.
	LastError string
	// LastOutcome is the outcome of the latest failed run.
	LastOutcome Outcome

	// LastWarning is the warning of the run that finished the card's work.
	LastWarning string

	// Block says why the card is blocked or in triage. It is zero in every other status.
	Block BlockInfo
	// BlockHistory has a hash of the reason for each block since the card was last promoted, completed or reopened.
	// It leaves out the blocks that a person asked for.
	BlockHistory []Cause
	// TrialCause is the cause of the incident whose [Trial] is this card's next run. It is usually empty.
	TrialCause Cause

	// Changes is the card's work as its latest run in a worktree left it. It is nil if it has had no such run.
	Changes *WorktreeChanges
	Review  ReviewState
	Landing Landing
	// Conflicts lists the files of the latest conflict that still have markers or need a choice, and the choices made.
	Conflicts []Conflict

	Steps StepState

	Handoff
}

// Finished reports whether the card's children may start: it is done, or was archived after it was done.
func (t Task) Finished() bool {
	return !t.CompletedAt.IsZero()
}

// MustNotRepeat reports whether the card's next run may happen at most once. Only a worker's is unsafe to repeat.
func (t Task) MustNotRepeat() bool {
	return t.AtMostOnce && !t.Stage.PastWork() && !t.HasSteps()
}

// Abandoned reports whether the card was archived unfinished, so that its children will never start by themselves.
func (t Task) Abandoned() bool {
	return t.Status == Archived && !t.Finished()
}

// InactiveSince reports whether the card was done or archived by the given time, and has no worker left.
func (t Task) InactiveSince(before time.Time) bool {
	return t.Status.closed() && t.OpenRun == 0 && !t.Since.After(before)
}

// NotBefore returns the earliest time at which the card may run, given its schedule and its backoff.
func (t Task) NotBefore() time.Time {
	if t.ScheduledAt.After(t.RetryAt) {
		return t.ScheduledAt
	}
	return t.RetryAt
}

// WakeAt returns [Task.NotBefore] if the card is ready and that time is still to come. Otherwise it returns zero.
func (t Task) WakeAt(now time.Time) time.Time {
	if t.Status == Ready && t.NotBefore().After(now) {
		return t.NotBefore()
	}
	return time.Time{}
}

// Ref identifies a card where its whole record is not needed.
type Ref struct {
	ID      ID
	Title   string
	Status  Status
	Version Version
}

// AsRef returns the card's [Ref].
func (t Task) AsRef() Ref {
	return Ref{ID: t.ID, Title: t.Title, Status: t.Status, Version: t.Version}
}

// Comment is a note on a card. The card's workers receive its comments in their context.
type Comment struct {
	// ID is unique on the board, and is never reused.
	ID        int64
	Author    string
	Body      string
	CreatedAt time.Time
	// Line is the line of the diff that the comment is about. It is zero for a comment on the card as a whole.
	Line LineRef
	// WrittenBy is the attempt whose worker or reviewer wrote the comment. It is zero if a person did.
	WrittenBy int
	// ReceivedBy is the first other attempt that the comment has reached. It is zero if none has.
	ReceivedBy int
}
