package wire

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/task"
)

// TaskPatch changes the settings whose keys it has, and null clears one. Its keys come from [cardspec.Settings].
type TaskPatch map[string]json.RawMessage

// PatchOf returns a patch that gives a card exactly these settings.
func PatchOf(settings task.Settings) TaskPatch {
	patch := TaskPatch{}
	for _, setting := range cardspec.Settings {
		patch.Set(setting, settings)
	}
	return patch
}

// Set copies one of the settings into the patch.
func (p TaskPatch) Set(setting cardspec.Setting, from task.Settings) {
	for _, property := range setting.Properties() {
		p[property.Name] = property.Encode(from)
	}
}

// Rule returns the rule that applies the patch, which may also have the key [IfVersion].
func (p TaskPatch) Rule() (task.Action, error) {
	value, _ := lookUp(p, IfVersion.Name)
	seen, err := readVersion(value)
	if err != nil {
		return nil, err
	}
	return task.IfVersion(seen, task.Edit(p.Apply)), nil
}

// Apply writes the patch into a card's settings.
func (p TaskPatch) Apply(into *task.Settings) error {
	for _, property := range cardspec.Properties {
		value, given := lookUp(p, property.Name)
		if !given {
			continue
		}
		if err := property.Decode(into, value); err != nil {
			return err
		}
	}
	return nil
}

// lookUp finds a key in any letter case, as encoding/json does for the fields of a struct.
func lookUp(object map[string]json.RawMessage, key string) (json.RawMessage, bool) {
	if value, found := object[key]; found {
		return value, true
	}
	var spellings []string
	for spelling := range object {
		if strings.EqualFold(spelling, key) {
			spellings = append(spellings, spelling)
		}
	}
	if len(spellings) == 0 {
		return nil, false
	}
	return object[slices.Min(spellings)], true
}

// NewTask is the body of a request to create a card. Only the title is required.
// In JSON, the keys of Settings are at the top level, beside the other fields.
type NewTask struct {
	Settings       TaskPatch `json:"-"`
	Parents        []string  `json:"parents,omitempty"`
	IdempotencyKey string    `json:"idempotency_key,omitempty" doc:"If an unarchived card has this key, that card is returned, with status 200."`
	Triage         bool      `json:"triage,omitempty"`
	InitialStatus  string    `json:"initial_status,omitempty" doc:"blocked or triage."`
	Steps          Steps     `json:"steps,omitempty"`
}

// FromDraft converts a card that was read from a file.
func FromDraft(d task.Draft) NewTask {
	return NewTask{
		Settings:       PatchOf(d.Settings),
		Parents:        ConvertAll(d.Parents, func(id task.ID) string { return string(id) }),
		IdempotencyKey: d.IdempotencyKey,
		InitialStatus:  string(d.Status),
		Steps:          FromStepDrafts(d.Steps),
	}
}

// newTaskFields is NewTask without its JSON methods, which would otherwise call themselves.
type newTaskFields NewTask

// MarshalJSON writes the settings and the other fields as one object.
func (n NewTask) MarshalJSON() ([]byte, error) {
	fields, err := json.Marshal(newTaskFields(n))
	if err != nil {
		return nil, err
	}
	object := maps.Clone(n.Settings)
	if err := json.Unmarshal(fields, &object); err != nil {
		return nil, err
	}
	return json.Marshal(object)
}

// UnmarshalJSON reads the settings and the other fields from one object.
func (n *NewTask) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*newTaskFields)(n)); err != nil {
		return err
	}
	return json.Unmarshal(data, &n.Settings)
}

// Draft converts the request.
func (n NewTask) Draft() (task.Draft, error) {
	draft := task.Draft{Parents: ConvertAll(n.Parents, task.ParseID), IdempotencyKey: n.IdempotencyKey}
	if n.InitialStatus != "" {
		status, err := task.ParseStatus(n.InitialStatus)
		if err != nil {
			return task.Draft{}, fault.Field("initial_status", "initial_status must be blocked or triage")
		}
		draft.Status = status
	}
	if n.Triage {
		if draft.Status == task.Blocked {
			return task.Draft{}, fault.Field("triage", "a card cannot start both in triage and blocked")
		}
		draft.Status = task.Triage
	}
	if err := n.Settings.Apply(&draft.Settings); err != nil {
		return task.Draft{}, err
	}
	var err error
	draft.Steps, err = n.Steps.Drafts()
	return draft, err
}

// Link is the body of a request to link or unlink a parent and a child.
type Link struct {
	ParentID  string          `json:"parent_id"`
	ChildID   string          `json:"child_id"`
	IfVersion json.RawMessage `json:"if_version,omitempty" doc:"Do nothing, and fail, unless the child still has this version."`
}

// Seen returns the version of the child that the request depends on.
func (l Link) Seen() (task.Version, error) {
	return readVersion(l.IfVersion)
}
