package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// Steps is the steps of a new card or of a plan. In JSON it is an object that maps each name to its step, or a list of
// steps that each have a name.
type Steps []NewStep

// NewStep has the keys of a [TaskPatch], and also name and after.
type NewStep map[string]json.RawMessage

// stepArguments describes a step to a model, which needs only these of its keys.
type stepArguments struct {
	Name     string   `json:"name" doc:"A short name, in the characters a-z 0-9 . _ -"`
	Title    string   `json:"title,omitempty" doc:"One line; by default the name."`
	Body     string   `json:"body" doc:"Everything that the step's worker needs to know."`
	After    []string `json:"after,omitempty" doc:"The names of the steps that must be done first."`
	Assignee string   `json:"assignee,omitempty" doc:"A profile; by default the card's."`
}

var errStepsShape = fault.Field("steps",
	`steps must be an object such as {"build": {"body": "make"}, "test": {"body": "make test", "after": ["build"]}}`)

// UnmarshalJSON keeps the order of an object's keys, and keeps both of two that are the same so that they are refused.
func (s *Steps) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		if json.Unmarshal(data, (*[]NewStep)(s)) != nil {
			return errStepsShape
		}
		return nil
	}
	*s = Steps{}
	object := json.NewDecoder(bytes.NewReader(data))
	_, err := object.Token()
	for err == nil && object.More() {
		name, nameErr := object.Token()
		var step NewStep
		err = errors.Join(nameErr, object.Decode(&step))
		named := NewStep{"name": mustEncode(name)}
		maps.Copy(named, step)
		*s = append(*s, named)
	}
	if err != nil {
		return errStepsShape
	}
	return nil
}

func mustEncode[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value) // Strings, numbers, booleans and lists of them always encode.
	return data
}

// Drafts converts the steps. A list that is given must not be empty, or its card would run as one without steps.
func (s Steps) Drafts() ([]task.StepDraft, error) {
	if s != nil && len(s) == 0 {
		return nil, fault.Field("steps", "steps is empty: add a step, or leave the key out")
	}
	if len(s) > task.MaxSteps {
		return nil, fault.Field("steps", "steps has %d items, and the limit is %d", len(s), task.MaxSteps)
	}
	var drafts []task.StepDraft
	for _, step := range s {
		draft, err := step.draft()
		if err != nil {
			return nil, fault.Field("steps", "step %s: %v", text.Quote(draft.Name), err)
		}
		drafts = append(drafts, draft)
	}
	return drafts, nil
}

// draft returns the step's name even if it returns an error.
func (n NewStep) draft() (task.StepDraft, error) {
	var draft task.StepDraft
	if name, _ := lookUp(n, "name"); json.Unmarshal(name, &draft.Name) != nil {
		return draft, errors.New("it needs a name, as a string")
	}
	for _, key := range slices.Sorted(maps.Keys(n)) {
		isKey := func(p cardspec.Property) bool { return strings.EqualFold(p.Name, key) }
		switch name := strings.ToLower(key); {
		case name == "name":
		case name == "after":
			if json.Unmarshal(n[key], &draft.After) != nil {
				return draft, errors.New(`after must be a list of names, such as ["build"]`)
			}
		case name == "steps":
			return draft, errors.New("steps do not nest, so put them all in one list and order them with after")
		case !slices.ContainsFunc(cardspec.Properties, isKey):
			return draft, fmt.Errorf("unknown key %s", text.Quote(key))
		case string(n[key]) != "null":
			draft.Given = append(draft.Given, name)
		}
	}
	err := TaskPatch(n).Apply(&draft.Settings)
	return draft, err
}

// FromStepDrafts converts steps that were read from a file.
func FromStepDrafts(drafts []task.StepDraft) Steps {
	var steps Steps
	for _, draft := range drafts {
		step := NewStep(PatchOf(draft.Settings))
		maps.DeleteFunc(step, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		// A patch has null for zero, which would make the step inherit these.
		if slices.Contains(draft.Given, "priority") {
			step["priority"] = mustEncode(draft.Priority)
		}
		if slices.Contains(draft.Given, "at_most_once") {
			step["at_most_once"] = mustEncode(draft.AtMostOnce)
		}
		step["name"], step["after"] = mustEncode(draft.Name), mustEncode(draft.After)
		steps = append(steps, step)
	}
	return steps
}

// Progress says how far a card's steps have come.
type Progress struct {
	_        struct{} `nullable:"true"`
	Total    int      `json:"total"`
	Done     int      `json:"done"`
	Running  int      `json:"running"`
	Stopped  int      `json:"stopped" doc:"The steps that need a person, or were archived unfinished."`
	Proposed bool     `json:"proposed" doc:"Whether the steps are a plan that waits for approval."`
}

func progressOf(card task.Task) *Progress {
	if !card.HasSteps() {
		return nil
	}
	s := card.Steps
	return &Progress{Total: s.Total, Done: s.Done, Running: s.Running, Stopped: s.Stopped, Proposed: s.Proposed}
}

// Step is a step as its card lists it. It comes without its body.
type Step struct {
	Task
	After []string `json:"after" doc:"The names of the steps that it waits for."`
}

func fromSteps(steps []task.Step) []Step {
	names := map[task.ID]string{}
	for _, step := range steps {
		names[step.ID] = step.Step
	}
	return ConvertAll(steps, func(step task.Step) Step {
		after := ConvertAll(step.After, func(id task.ID) string { return names[id] })
		return Step{Task: FromCard(step.Card), After: after}
	})
}
