package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// The limits on one card's steps.
const (
	MaxSteps = 1000
	// maxStepLinks limits the names in all of their After lists together.
	maxStepLinks = 10_000
)

// StepDraft is a request to create a step. A plan is stored as a list of these in JSON, so no field may be renamed.
type StepDraft struct {
	Name string
	// After names the steps that must be done first.
	After []string
	// Settings has the step's own settings. Those that it leaves at zero are its card's.
	Settings
	// Given names the settings that the step sets, so that it can set one to zero.
	Given []string

	// Only the rules set the other fields.

	Planned   bool       `json:"-"`
	IsFix     bool       `json:"-"`
	Conflicts []Conflict `json:"-"`
}

// inherit returns the step's settings, with its card's in place of those that it lacks.
func (d StepDraft) inherit(card Settings) Settings {
	s := d.Settings
	s.follow(Settings{}, card)
	if slices.Contains(d.Given, "priority") {
		s.Priority = d.Priority
	}
	if slices.Contains(d.Given, "at_most_once") {
		s.AtMostOnce = d.AtMostOnce
	}
	return s
}

func (d StepDraft) doesSameAs(other StepDraft) bool {
	return d.Name == other.Name && d.Title == other.Title && d.Body == other.Body && d.Assignee == other.Assignee &&
		slices.Equal(d.After, other.After)
}

// StepError is the reason why one of a card's steps is refused.
type StepError struct {
	// Index is the step's place in the list.
	Index int
	// InAfter is true if the fault is in the step's After.
	InAfter bool
	Err     error
}

func (e *StepError) Error() string { return e.Err.Error() }
func (e *StepError) Unwrap() error { return e.Err }

// CleanSteps returns steps as they are stored. They keep their order, except that each follows all that it comes after.
// A fault in one step is a [*StepError].
func CleanSteps(steps []StepDraft) ([]StepDraft, error) {
	if err := limit.CheckCount("steps", len(steps), MaxSteps); err != nil {
		return nil, err
	}
	cleaned := make([]StepDraft, len(steps))
	indexOf := make(map[string]int, len(steps))
	links, size := 0, 0
	for i, step := range steps {
		if size += len(step.Body); size > int(limit.Request) {
			return nil, limit.Request.ExceededError("steps")
		}
		if links += len(step.After); links > maxStepLinks {
			return nil, fault.Field("steps", "the steps have more than %s names in after, which is the limit: "+
				"put one step between two large groups", text.Number(maxStepLinks))
		}
		step, err := step.clean()
		if err != nil {
			return nil, &StepError{Index: i, Err: err}
		}
		if _, taken := indexOf[step.Name]; taken {
			return nil, &StepError{Index: i, Err: fault.Field("steps", "two steps are named %s", step.Name)}
		}
		indexOf[step.Name] = i
		cleaned[i] = step
	}
	return sortSteps(cleaned, indexOf)
}

func (d StepDraft) clean() (StepDraft, error) {
	name, err := limit.CleanName("the step's name", d.Name)
	if err != nil {
		return StepDraft{}, fault.Field("steps", "%v", err)
	}
	d.Title = cmp.Or(strings.TrimSpace(d.Title), strings.TrimSpace(d.Name))
	d.Name = name
	d.Settings, err = d.Clean()
	if err == nil {
		err = d.checkForStep()
	}
	if err == nil && d.MaxCost != 0 {
		err = fault.Field("max_cost_usd", "max_cost_usd applies to all steps together: give it to the card")
	}
	if err != nil {
		return StepDraft{}, &fault.Error{
			Code: fault.CodeOf(err), Field: "steps", Message: fmt.Sprintf("step %s: %v", name, err),
		}
	}
	after := make([]string, len(d.After))
	for i, other := range d.After {
		after[i] = strings.ToLower(strings.TrimSpace(other))
	}
	d.After = slices.Compact(slices.Sorted(slices.Values(after)))
	return d, nil
}

// sortSteps puts each step after those that it names, and refuses an unknown name or a cycle.
func sortSteps(steps []StepDraft, indexOf map[string]int) ([]StepDraft, error) {
	sorted := make([]StepDraft, 0, len(steps))
	placed := make([]bool, len(steps))
	// path has the steps that are waiting to be placed, each of which comes after the next.
	var path []string
	onPath := make([]bool, len(steps))

	var place func(i int) error
	place = func(i int) error {
		if placed[i] {
			return nil
		}
		step := steps[i]
		path, onPath[i] = append(path, step.Name), true
		for _, name := range step.After {
			other, known := indexOf[name]
			if !known {
				return &StepError{Index: i, InAfter: true, Err: unknownStepError(step.Name, name, steps)}
			}
			if onPath[other] {
				return &StepError{Index: i, InAfter: true, Err: cycleError(path[slices.Index(path, name):])}
			}
			if err := place(other); err != nil {
				return err
			}
		}
		path, onPath[i] = path[:len(path)-1], false
		sorted, placed[i] = append(sorted, step), true
		return nil
	}
	for i := range steps {
		if err := place(i); err != nil {
			return nil, err
		}
	}
	return sorted, nil
}

// maxNamedSteps is how many steps an error names.
const maxNamedSteps = 10

func unknownStepError(step, unknown string, steps []StepDraft) error {
	names := text.JoinFirst(steps, maxNamedSteps, func(s StepDraft) string { return s.Name })
	return fault.Field("steps", "step %s comes after %s, but there is no such step: the steps are %s",
		step, text.Quote(unknown), names)
}

// cycleError takes steps each of which comes after the next, and the last after the first.
func cycleError(cycle []string) error {
	named := slices.Clone(cycle[:min(len(cycle), maxNamedSteps)])
	if len(cycle) > maxNamedSteps {
		named = append(named, "…")
	}
	return fault.Field("steps", "the steps form a cycle, so none of them could start: %s comes after %s",
		cycle[len(cycle)-1], strings.Join(named, ", which comes after "))
}
