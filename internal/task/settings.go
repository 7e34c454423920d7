package task

import (
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Settings is what a person chooses about a card, and may edit.
// Package cardspec says how each one appears in the form, the API, the CLI and config.yaml.
type Settings struct {
	Title       string
	Body        string
	Assignee    string
	Priority    int
	Tenant      string
	Workspace   Workspace     // The zero value means the profile's workspace.
	Branch      string        // Branch is the branch of the card's worktree. Empty means andon/ID.
	Base        string        // Base is the branch that the card starts from and lands in. Empty means the profile's.
	MaxRetries  int           // MaxRetries is the failure limit, first attempt included. Zero means the board's.
	MaxRuntime  time.Duration // Zero means the profile's limit.
	MaxCost     USD           // MaxCost bounds all of the card's runs together. Zero means the profile's limit.
	ScheduledAt time.Time
	AtMostOnce  bool
	Plan        bool // Plan asks the worker for a plan, which a person approves, and for no edits.
}

// changedFields names the settings that differ. It leaves out the assignee, which has an event of its own.
func (s Settings) changedFields(other Settings) []string {
	var fields []string
	compare := func(field string, same bool) {
		if !same {
			fields = append(fields, field)
		}
	}
	compare("title", s.Title == other.Title)
	compare("body", s.Body == other.Body)
	compare("priority", s.Priority == other.Priority)
	compare("tenant", s.Tenant == other.Tenant)
	compare("workspace", s.Workspace == other.Workspace)
	compare("branch_name", s.Branch == other.Branch)
	compare("base", s.Base == other.Base)
	compare("max_retries", s.MaxRetries == other.MaxRetries)
	compare("max_runtime", s.MaxRuntime == other.MaxRuntime)
	compare("max_cost_usd", s.MaxCost == other.MaxCost)
	compare("scheduled_at", s.ScheduledAt.Equal(other.ScheduledAt))
	compare("at_most_once", s.AtMostOnce == other.AtMostOnce)
	compare("plan", s.Plan == other.Plan)
	return fields
}

// Clean returns the settings as they are stored, or an error that names the first invalid one.
func (s Settings) Clean() (Settings, error) {
	s.Title = strings.TrimSpace(s.Title)
	s.Body = text.NormalizeNewlines(strings.TrimPrefix(s.Body, "\uFEFF"))
	s.Tenant = strings.TrimSpace(s.Tenant)
	s.Assignee = strings.TrimSpace(s.Assignee)

	if err := limit.CheckLine("title", s.Title); err != nil {
		return Settings{}, err
	}
	if err := limit.Note.Require("title", s.Title); err != nil {
		return Settings{}, err
	}
	if err := limit.Body.Check("body", s.Body); err != nil {
		return Settings{}, err
	}
	if err := limit.CheckLine("tenant", s.Tenant); err != nil {
		return Settings{}, err
	}
	var err error
	if s.Assignee != "" {
		s.Assignee, err = limit.CleanName("assignee", s.Assignee)
		if err != nil {
			return Settings{}, err
		}
	}
	s.Workspace, err = s.Workspace.clean()
	if err != nil {
		return Settings{}, err
	}
	if err := checkBranch("branch_name", s.Branch); err != nil {
		return Settings{}, err
	}
	if err := CheckBase("base", s.Base); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// CheckFailureLimit refuses a limit on attempts that would allow none.
func CheckFailureLimit(field string, attempts int) error {
	if attempts < 1 {
		return fault.Field(field,
			"%s must be at least 1: it counts attempts, so 1 blocks the card on its first failure", field)
	}
	return nil
}

// Edit changes a card's settings. It does not reset its counts, or move it except as [Requeue] does,
// and a run that is under way keeps the settings that it was started with.
func Edit(edit func(*Settings) error) Action {
	return func(c *Change) error {
		old := c.Task.Settings
		edited := old
		if err := edit(&edited); err != nil {
			return err
		}
		edited, err := edited.Clean()
		if err != nil {
			return err
		}
		if err := c.checkEditOfSteps(old, edited); err != nil {
			return err
		}
		relocated := edited.Workspace != old.Workspace || edited.Branch != old.Branch || edited.Base != old.Base
		if relocated {
			if err := c.relocate(); err != nil {
				return err
			}
		}
		c.Task.Settings = edited
		if fields := old.changedFields(edited); len(fields) > 0 {
			c.advanceVersion()
			c.record(EventEdited, Detail{Fields: fields})
		}
		if edited.Assignee != old.Assignee {
			if err := c.keepCheckOf(old.Assignee); err != nil {
				return err
			}
			c.advanceVersion()
			c.record(EventAssigned, Detail{Assignee: edited.Assignee})
		}
		if !relocated && edited.Assignee == old.Assignee {
			return nil
		}
		c.endWait() // The card may have waited for a base or a forge that is no longer its own.
		return Requeue(c)
	}
}

// checkEditOfSteps refuses an edit that would part a card from its steps.
func (c *Change) checkEditOfSteps(old, edited Settings) error {
	t := c.Task
	switch {
	case t.Dropped:
		return fault.New(fault.Conflict,
			"nothing was saved, as the step %s is no longer part of its card's plan", t.Step)
	case t.IsStep():
		return edited.checkForStep()
	case t.Steps.HasBranch && (edited.Workspace != old.Workspace || edited.Branch != old.Branch):
		return fault.New(fault.Conflict,
			"cannot change the workspace or branch of %s, as its steps land there: create another card", t.ID)
	default:
		return nil
	}
}

// relocate prepares for a change of the card's workspace, branch or base, after which its work has another diff.
func (c *Change) relocate() error {
	t := &c.Task
	if t.Stage == StageLand && !t.Status.closed() {
		return fault.New(fault.Conflict,
			"cannot change the workspace, branch or base of %s while it is landing: request changes first", t.ID)
	}
	if !t.Status.closed() && !t.Stage.PastWork() {
		t.Review.withdrawApproval()
	}
	t.Review.Seen = ""
	return nil
}

// Assign gives a card to a profile, or to none if the name is empty.
func Assign(profile string) Action {
	return Edit(func(s *Settings) error {
		s.Assignee = profile
		return nil
	})
}

// Reassign is [Assign] for a card that has no worker. With reclaim it also takes a running card, and stops its worker.
func Reassign(profile string, reclaim bool) Action {
	return func(c *Change) error {
		if err := c.checkNoStepRuns(VerbReassign); err != nil {
			return err
		}
		isRunning := c.Task.Status == Running
		if isRunning && !reclaim {
			return c.statusError(string(VerbReassign),
				"add --reclaim to stop its worker, or use assign to change only its next run")
		}
		// The card is assigned first, so that a landing which is under way keeps the check that it was approved under.
		if err := Assign(profile)(c); err != nil || !isRunning {
			return err
		}
		return Reclaim(c)
	}
}
