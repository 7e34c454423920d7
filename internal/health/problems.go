package health

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"andon/internal/stream"
	"andon/internal/text"
)

// Problem is one thing that is wrong, and the command that mends it.
type Problem struct {
	Kind     Kind
	Severity Severity
	Subject  string
	Detail   string
	Fix      string
}

// Kind names a sort of problem.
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

// Severity says how much a problem holds up.
type Severity string

// The severities.
const (
	Critical Severity = "critical" // the whole server is stopped
	Error    Severity = "error"    // some work is stopped until a person acts
	Warning  Severity = "warning"  // some work may never start or finish
)

var severities = []Severity{Critical, Error, Warning}

// Outages lists the problems that stop the whole server.
func Outages(writeError string, dispatcher DispatcherStatus) []Problem {
	var problems []Problem
	if writeError != "" {
		problems = append(problems, Problem{StoreUnwritable, Critical, "store", "the database cannot be written: " + writeError, "df -h"})
	}
	stalled := func(detail, fix string) {
		problems = append(problems, Problem{DispatcherStalled, Critical, "dispatcher", detail, fix})
	}
	const restart = "; a restart costs no running work"
	switch {
	case dispatcher.BusyFor > stalledAfter:
		stalled("the dispatcher has been stuck for "+text.RoughDuration(dispatcher.BusyFor)+restart, "andon serve")
	case dispatcher.Trouble == "":
	case dispatcher.NoRoom || writeError != "":
		stalled(dispatcher.Trouble+"; it goes on by itself once the disk can be written", "df -h")
	default:
		stalled(dispatcher.Trouble+restart, "andon serve")
	}
	return problems
}

var itemKinds = map[Type]Kind{
	Profile: ProfileHalted, Subscription: SubscriptionHalted, Cause: BlockedCards, Triage: InTriage, Review: InReview,
	DeadLetters: HasDeadLetters, Watchdog: WatchdogMissed,
}

func (s Snapshot) needingAPerson() []Problem {
	var problems []Problem
	for _, item := range s.Attention() {
		detail := strings.TrimSuffix(item.Title+": "+item.Detail(), ": ")
		severity := Error
		if item.Type == Review { // it is how a good night ends
			severity = Warning
		}
		problems = append(problems, Problem{itemKinds[item.Type], severity, cmp.Or(string(item.Card.ID), item.Key), detail, item.Fix})
	}
	return problems
}

// A backlog as old as this is more than a receiver's restart.
const laggingAfter = 10 * time.Minute

func (s Snapshot) lagging() []Problem {
	var problems []Problem
	for _, sub := range s.Flowing {
		if wait := s.Now.Sub(sub.WaitsSince); sub.Lag >= stream.MaxLag || (sub.Lag > 0 && wait >= laggingAfter) {
			fix := map[stream.State]string{stream.Active: "show", stream.Retrying: "retry-now", stream.Paused: "resume"}[sub.State()]
			detail := fmt.Sprintf("it is %s, and %s, the oldest for %s", sub.State(), sub.Backlog(), text.RoughDuration(wait))
			problems = append(problems, Problem{Lagging, Warning, sub.Name, detail, fmt.Sprintf("andon subscription %s %s", fix, sub.Name)})
		}
	}
	return problems
}

func (s Snapshot) slowTrouble() []Problem {
	problems := s.lagging()
	if s.BackupError != "" {
		problems = append(problems, Problem{BackupFailed, Warning, "backups", "the daily backup failed: " + s.BackupError, "andon backup FILE"})
	}
	if s.Disk.Low() {
		detail := fmt.Sprintf("the data folder's disk has %s MiB free; once it is full, work stands still", text.Number(int(s.Disk.Free>>20)))
		problems = append(problems, Problem{LowDisk, Warning, "disk", detail, "df -h"})
	}
	for _, t := range s.Unassigned {
		detail := quoted(t) + " is ready, but has no assignee to run it"
		problems = append(problems, Problem{Unassigned, Warning, string(t.ID), detail, fmt.Sprintf("andon assign %s PROFILE", t.ID)})
	}
	for _, run := range s.OpenRuns {
		if silence := s.Now.Sub(run.LastSignOfLife()); run.NeedsHeartbeats() && silence >= s.Policy.HeartbeatTimeout {
			detail := fmt.Sprintf("attempt %d has been silent for %s", run.Attempt, text.RoughDuration(silence))
			problems = append(problems, Problem{SilentRun, Warning, string(run.TaskID), detail, "andon reclaim " + string(run.TaskID)})
		}
	}
	for _, link := range s.Stranded {
		detail := fmt.Sprintf("it waits for %s, which was archived unfinished", link.Parent)
		problems = append(problems, Problem{ArchivedParent, Warning, string(link.Child), detail, fmt.Sprintf("andon unlink %s %s", link.Parent, link.Child)})
	}
	return problems
}
