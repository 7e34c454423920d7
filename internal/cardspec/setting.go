package cardspec

import (
	"cmp"
	"encoding/json"
	"strings"

	"andon/internal/task"
)

// Setting describes one field of [task.Settings].
type Setting struct {
	// Name is the setting's form field and JSON key, and the name that errors and events use for it.
	Name string
	// Usage is the help of the setting's flag. The word in backquotes names the flag's value.
	Usage string

	// Label, Placeholder and Help are the texts of the setting's field in the card form.
	Label, Placeholder, Help string
	// Default gives the placeholder instead, where that depends on the configuration.
	Default func(*task.Policy) string
	Control Control
	// Advanced puts the field in the part of the form that starts folded.
	Advanced bool
	// OnCardPage lists the setting on the card's page, if it is set. The page has rows of its own for the settings
	// whose value may come from a profile or from the board.
	OnCardPage bool

	// shortName replaces Name in the flag and in config.yaml.
	shortName string
	// yamlAlias is a second key for the setting in config.yaml.
	yamlAlias string
	// notInSchedules keeps the setting out of config.yaml, because it makes no sense for a card that recurs.
	notInSchedules bool
	value          value
}

// Control is the kind of input that a setting has in the card form.
type Control int

// The controls.
const (
	TextInput     Control = iota
	TitleInput            // A required text input that fills the width of the form.
	TextArea              // Text with several lines, in which spaces matter.
	ProfileSelect         // A choice among the configured profiles.
	Checkbox
)

// Property is one key of a card's JSON in a request. Most settings have one, and a workspace has two.
type Property struct {
	Name string
	Type JSONType
	Doc  string
	// Encode returns the property's value, which is null if the setting is unset.
	Encode func(task.Settings) json.RawMessage
	// Decode stores a value in the settings. Null unsets it.
	Decode func(*task.Settings, json.RawMessage) error
}

// Properties lists the JSON keys of all settings, in the order in which a request's values are applied.
var Properties = allProperties()

func allProperties() []Property {
	var all []Property
	for _, setting := range Settings {
		all = append(all, setting.Properties()...)
	}
	return all
}

// JSONType is JSON Schema's name for a type.
type JSONType string

// The types that a property may have.
const (
	JSONString  JSONType = "string"
	JSONInteger JSONType = "integer"
	JSONNumber  JSONType = "number"
	JSONBoolean JSONType = "boolean"
)

// Flag is the name of the setting's flag, without its leading dashes.
func (s Setting) Flag() string {
	return strings.ReplaceAll(cmp.Or(s.shortName, s.Name), "_", "-")
}

// YAMLKeys lists the keys that give the setting to a card in YAML. once is false for a card that recurs.
func (s Setting) YAMLKeys(once bool) []string {
	if s.notInSchedules && !once {
		return nil
	}
	keys := []string{cmp.Or(s.shortName, s.Name)}
	if s.yamlAlias != "" {
		keys = append(keys, s.yamlAlias)
	}
	return keys
}

// Properties lists the JSON keys that carry the setting.
func (s Setting) Properties() []Property {
	return s.value.properties(s)
}

// FreeText reports whether every text is a meaningful value, so that no word can be reserved for clearing it.
func (s Setting) FreeText() bool {
	return s.Control == TitleInput || s.Control == TextArea
}

// Typed is a value as a person typed it.
type Typed struct {
	Text string
	// Field is what an error calls the value.
	Field string
	// Folder is where a relative path starts. If it is empty, a relative path is refused.
	Folder string
}

// Parse stores a typed value in a card's settings.
func (s Setting) Parse(into *task.Settings, typed Typed) error {
	return s.value.parse(into, typed)
}

// Format writes the setting so that [Setting.Parse] reads it back. It returns "" if the setting is unset.
func (s Setting) Format(from task.Settings) string {
	return s.value.format(from)
}

// Clear unsets the setting.
func (s Setting) Clear(in *task.Settings) {
	s.value.clear(in)
}
