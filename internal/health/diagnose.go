package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"andon/internal/stream"
	"andon/internal/text"
)

// Report is the result of a diagnosis.
type Report struct {
	Snapshot
	// Problems is sorted by severity, worst first.
	Problems []Problem
}

// Healthy reports whether the diagnosis found no problems.
func (r Report) Healthy() bool {
	return len(r.Problems) == 0
}

// BesidesAttention returns the problems that the attention list does not show.
func (r Report) BesidesAttention() []Problem {
	onAttention := map[ProblemKind]bool{ArchivedParent: true}
	for _, problem := range problemOfItem {
		onAttention[problem.Kind] = true
	}
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool { return onAttention[p.Kind] })
}

// Diagnose finds the problems in a snapshot.
func Diagnose(s Snapshot) Report {
	problems := slices.Concat(
		Outages(s.WriteError, s.Dispatcher),
		s.attentionProblems(),
		s.networkFileSystem(),
		s.laggingSubscriptions(),
		s.unassignedCards(),
		s.silentRuns(),
		s.archivedParents(),
	)
	rank := func(p Problem) int { return slices.Index(severitiesWorstFirst, p.Severity) }
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(rank(a), rank(b)) })
	return Report{Snapshot: s, Problems: problems}
}

// Outages returns the problems that stop the whole server.
func Outages(writeError string, dispatcher DispatcherStatus) []Problem {
	var problems []Problem
	if writeError != "" {
		problems = append(problems, Problem{
			Kind:     StoreUnwritable,
			Severity: Critical,
			Subject:  "store",
			Detail:   "the database cannot be written: " + writeError,
			Fix:      "df -h",
		})
	}
	if dispatcher.Stalled() {
		problems = append(problems, stalledDispatcher(dispatcher, writeError))
	}
	return problems
}

// stalledDispatcher suggests a restart, unless the disk is at fault, which a restart would not fix.
func stalledDispatcher(d DispatcherStatus, writeError string) Problem {
	const restartIsSafe = "; a restart costs no running work"
	problem := Problem{Kind: DispatcherStalled, Severity: Critical, Subject: "dispatcher", Fix: "andon serve"}
	switch {
	case d.BusyFor > stalledAfter:
		problem.Detail = "the dispatcher has been stuck for " + text.RoughDuration(d.BusyFor) + restartIsSafe
	case d.DiskFull || writeError != "":
		problem.Detail = d.StepError + "; it goes on by itself once the disk can be written"
		problem.Fix = "df -h"
	default:
		problem.Detail = d.StepError + restartIsSafe
	}
	return problem
}

// problemOfItem holds the kind and the severity of the problem that repeats each type of item.
// An item is only a warning if no work has gone wrong. [Snapshot.archivedParents] reports the type that is missing.
var problemOfItem = map[Type]Problem{
	Profile:      {Kind: ProfileHalted, Severity: Error},
	Subscription: {Kind: SubscriptionHalted, Severity: Error},
	Base:         {Kind: CannotLand, Severity: Error},
	Config:       {Kind: ConfigRefused, Severity: Error, Subject: "config.yaml"},
	DiskSpace:    {Kind: LowDisk, Severity: Warning, Subject: "disk"},
	Backups:      {Kind: BackupFailed, Severity: Warning, Subject: "backups"},
	Retention:    {Kind: RetentionFailed, Severity: Warning, Subject: "retention"},
	Stuck:        {Kind: RunStuck, Severity: Error},
	Schedule:     {Kind: ScheduleInTrouble, Severity: Error},
	Cause:        {Kind: BlockedCards, Severity: Error},
	Triage:       {Kind: InTriage, Severity: Error},
	Review:       {Kind: InReview, Severity: Warning},
	DeadLetters:  {Kind: HasDeadLetters, Severity: Error},
	Watchdog:     {Kind: WatchdogMissed, Severity: Error},
}

// attentionProblems returns a problem for each item in the attention list.
func (s Snapshot) attentionProblems() []Problem {
	var problems []Problem
	for _, item := range s.Attention() {
		problem, found := problemOfItem[item.Type]
		if !found {
			continue
		}
		problem.Subject = cmp.Or(problem.Subject, string(item.Card.ID), item.Key)
		problem.Detail = strings.TrimSuffix(item.Title+": "+item.Detail(), ": ")
		problem.Fix = item.Fix
		problems = append(problems, problem)
	}
	return problems
}

func (s Snapshot) networkFileSystem() []Problem {
	if s.Policy.NetworkFileSystem == "" {
		return nil
	}
	return []Problem{{
		Kind:     NetworkFileSystem,
		Severity: Warning,
		Subject:  "data folder",
		Detail: fmt.Sprintf("it is on a network file system (%s), where SQLite does not support its write-ahead log, "+
			"so the database can be damaged", s.Policy.NetworkFileSystem),
		Fix: "andon serve --home FOLDER  # after stopping the server, and moving the data folder to a local disk",
	}}
}

// laggingAfter is how long an event may wait before its subscription is reported.
// It is long enough that an ordinary restart of a receiver causes no warning.
const laggingAfter = 10 * time.Minute

// laggingFix holds the action of `andon subscription` to suggest for a lagging subscription in each state.
var laggingFix = map[stream.State]string{
	stream.Active:   "show",
	stream.Retrying: "retry-now",
	stream.Paused:   "resume",
}

func (s Snapshot) laggingSubscriptions() []Problem {
	var problems []Problem
	for _, sub := range s.UnhaltedSubscriptions {
		waited := s.Now.Sub(sub.WaitingSince)
		lagging := sub.Lag >= stream.MaxLag || (sub.Lag > 0 && waited >= laggingAfter)
		if !lagging {
			continue
		}
		state := sub.State()
		standing := "is " + string(state)
		fix := fmt.Sprintf("andon subscription %s %s", laggingFix[state], sub.Name)
		if state == stream.Active && sub.IsFull() {
			standing, fix = stream.FullNote, "andon list --trigger "+sub.Name
		}
		problems = append(problems, Problem{
			Kind:     Lagging,
			Severity: Warning,
			Subject:  sub.Name,
			Detail: fmt.Sprintf("it %s, and %s, the oldest for %s",
				standing, sub.DescribeBacklog(), text.RoughDuration(waited)),
			Fix: fix,
		})
	}
	return problems
}

func (s Snapshot) unassignedCards() []Problem {
	var problems []Problem
	for _, t := range s.Unassigned {
		problems = append(problems, Problem{
			Kind:     Unassigned,
			Severity: Warning,
			Subject:  string(t.ID),
			Detail:   quoteTitle(t) + " is ready, but has no assignee to run it",
			Fix:      fmt.Sprintf("andon assign %s PROFILE", t.ID),
		})
	}
	return problems
}

func (s Snapshot) silentRuns() []Problem {
	var problems []Problem
	for _, run := range s.OpenRuns {
		silence := s.Now.Sub(run.LastSeenAt())
		if !run.NeedsHeartbeats() || silence < s.Policy.HeartbeatTimeout {
			continue
		}
		problems = append(problems, Problem{
			Kind:     SilentRun,
			Severity: Warning,
			Subject:  string(run.TaskID),
			Detail:   fmt.Sprintf("attempt %d has been silent for %s", run.Attempt, text.RoughDuration(silence)),
			Fix:      "andon reclaim " + string(run.TaskID),
		})
	}
	return problems
}

func (s Snapshot) archivedParents() []Problem {
	var problems []Problem
	for _, link := range s.AbandonedLinks {
		problems = append(problems, Problem{
			Kind:     ArchivedParent,
			Severity: Warning,
			Subject:  string(link.Child),
			Detail:   fmt.Sprintf("it waits for %s, which was archived unfinished", link.Parent),
			Fix:      fmt.Sprintf("andon unlink %s %s", link.Parent, link.Child),
		})
	}
	return problems
}
