package health

import (
	"cmp"
	"fmt"
	"strings"

	"andon/internal/task"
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
	StoreUnwritable   Kind = "store_unwritable"
	DispatcherStalled Kind = "dispatcher_stalled"
	BlockedCards      Kind = "blocked"
	InTriage          Kind = "triage"
	InReview          Kind = "review"
	Unassigned        Kind = "unassigned"
	SilentRun         Kind = "silent_run"
	ArchivedParent    Kind = "archived_parent"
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
func Outages(writeError string, dispatcher Pulse) []Problem {
	var problems []Problem
	if writeError != "" {
		problems = append(problems, Problem{StoreUnwritable, Critical, "store", "the database cannot be written: " + writeError, "df -h"})
	}
	if dispatcher.Stalled() {
		detail := cmp.Or(dispatcher.Trouble, "the dispatcher has been stuck for "+text.Rough(dispatcher.BusyFor)) + "; a restart costs no running work"
		problems = append(problems, Problem{DispatcherStalled, Critical, "dispatcher", detail, "andon serve"})
	}
	return problems
}

func (s Snapshot) stoppedCards() []Problem {
	var problems []Problem
	for _, incident := range s.Incidents {
		detail := describe(incident.Oldest)
		if incident.Count > 1 {
			detail += fmt.Sprintf(" (and %s for the same cause)", text.Count(incident.Count-1, "more card"))
		}
		fix := "andon unblock"
		for _, id := range incident.IDs {
			fix += " " + string(id)
		}
		problems = append(problems, Problem{BlockedCards, Error, string(incident.Oldest.ID), detail, fix})
	}
	for _, t := range s.Undecided {
		kind, fix := InTriage, fmt.Sprintf("andon promote %s 'what has changed'", t.ID)
		if t.Status == task.Review {
			kind, fix = InReview, "andon complete "+string(t.ID)
		}
		problems = append(problems, Problem{kind, Error, string(t.ID), describe(t), fix})
	}
	return problems
}

func describe(t task.Task) string {
	detail := fmt.Sprintf("“%s”: %s", text.Cut(text.Line(t.Title), 80), strings.ToLower(t.Headline()))
	if t.Block.Reason != "" {
		detail += ": " + text.Cut(text.Line(t.Block.Reason), 600)
	}
	return detail
}

func (s Snapshot) slowTrouble() []Problem {
	var problems []Problem
	for _, t := range s.Unassigned {
		detail := fmt.Sprintf("“%s” is ready, but has no assignee to run it", text.Cut(text.Line(t.Title), 80))
		problems = append(problems, Problem{Unassigned, Warning, string(t.ID), detail, fmt.Sprintf("andon assign %s PROFILE", t.ID)})
	}
	for _, run := range s.OpenRuns {
		if silence := s.Now.Sub(run.LastHeard()); run.OwesHeartbeats() && silence >= s.Policy.HeartbeatTimeout {
			detail := fmt.Sprintf("attempt %d has been silent for %s", run.Attempt, text.Rough(silence))
			problems = append(problems, Problem{SilentRun, Warning, string(run.TaskID), detail, "andon reclaim " + string(run.TaskID)})
		}
	}
	for _, link := range s.Stranded {
		detail := fmt.Sprintf("it waits for %s, which was archived unfinished", link.Parent)
		problems = append(problems, Problem{ArchivedParent, Warning, string(link.Child), detail, fmt.Sprintf("andon unlink %s %s", link.Parent, link.Child)})
	}
	return problems
}
