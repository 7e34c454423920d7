package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/cardspec"
	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
)

// cardDecoder decodes a card with its steps, which have one shape in a schedule, a trigger, a card file and a plan.
type cardDecoder struct {
	// folder is where a relative path starts.
	folder string
	// once is true for a card that is created once, and so may name a time.
	once bool
	// checkValue refuses a value that a setting must not have here. It may be nil.
	checkValue func(key string, setting cardspec.Setting, value string) error
}

// card decodes a card that may also have some other keys. It may lack a title, which is for the caller to check.
func (d cardDecoder) card(draft *task.Draft, others fields) decoder {
	known := d.settings(&draft.Settings, func(cardspec.Setting) {})
	known["steps"] = d.steps(&draft.Steps)
	known["triage"] = scalar(&draft.Status, func(key, s string) (task.Status, error) {
		if triage, err := input.Bool(key, s); !triage || err != nil {
			return draft.Status, err
		}
		return task.Triage, nil
	}).typed("boolean").doc("Whether the card starts in triage, where it waits for a person.")
	maps.Copy(known, others)
	return section(known).then(func(key string, node *yaml.Node) error {
		if keyNode, hasKey := findKey(node, "steps"); hasKey && len(draft.Steps) == 0 {
			return emptyStepsError(keyNode, strings.TrimPrefix(key+".steps", "."))
		}
		titled := *draft
		titled.Title = cmp.Or(titled.Title, "untitled")
		if err := titled.Check(); err != nil {
			return errorAt(node, "%s: %v", cmp.Or(key, "the card"), err)
		}
		return nil
	})
}

// settings returns a decoder for each key of a card's settings. It calls given for each setting that it has decoded.
func (d cardDecoder) settings(into *task.Settings, given func(cardspec.Setting)) fields {
	known := fields{}
	for _, setting := range cardspec.Settings {
		for _, key := range setting.YAMLKeys(d.once) {
			known[key] = scalar(into, func(key, value string) (task.Settings, error) {
				given(setting)
				return d.withSetting(*into, setting, key, value)
			}).typed(typesOf(setting)...).doc(describe(setting))
		}
	}
	return known
}

func describe(setting cardspec.Setting) string {
	if setting.Help == "" {
		return setting.Label + "."
	}
	return setting.Label + ": " + strings.TrimSuffix(setting.Help, ".") + "."
}

// typesOf returns the types that a setting may have in YAML, where a duration or an amount can also be text.
func typesOf(setting cardspec.Setting) []string {
	jsonType := setting.Properties()[0].Type
	if jsonType == cardspec.JSONBoolean || jsonType == cardspec.JSONInteger {
		return []string{string(jsonType)}
	}
	return []string{"string", "number"}
}

func (d cardDecoder) withSetting(s task.Settings, setting cardspec.Setting, key, value string) (task.Settings, error) {
	if d.checkValue != nil {
		if err := d.checkValue(key, setting, value); err != nil {
			return task.Settings{}, err
		}
	}
	if err := setting.Parse(&s, cardspec.Typed{Text: value, Field: key, Folder: d.folder}); err != nil {
		return task.Settings{}, err
	}
	// The card is checked after each key, so that an error has that key's line. Its title may come in a later key.
	soFar := s
	soFar.Title = cmp.Or(soFar.Title, "untitled")
	if _, err := soFar.Clean(); err != nil {
		return task.Settings{}, fmt.Errorf("%s: %w", key, err)
	}
	return s, nil
}

// steps decodes a mapping from names to steps, or a list of steps that each have a name.
func (d cardDecoder) steps(into *[]task.StepDraft) decoder {
	decode := func(key string, node *yaml.Node) error {
		var steps []task.StepDraft
		// starts has the node at which each step starts, and values the node that has its keys.
		var starts, values []*yaml.Node
		add := func(name string, start, value *yaml.Node) error {
			if len(steps) == task.MaxSteps {
				return errorAt(start, "%s has more than %d steps, which is the limit", key, task.MaxSteps)
			}
			step, err := d.step(key, name, value)
			steps, starts, values = append(steps, step), append(starts, start), append(values, value)
			return err
		}
		if err := forEachStep(key, node, add); err != nil {
			return err
		}
		if len(steps) == 0 {
			return emptyStepsError(node, key)
		}
		_, err := task.CleanSteps(steps)
		if refused, ok := errors.AsType[*task.StepError](err); ok && refused.InAfter {
			return errorAt(nodeAt(values[refused.Index], "after"), "%v", err)
		} else if ok {
			return errorAt(starts[refused.Index], "%v", err)
		} else if err != nil {
			return errorAt(node, "%v", err)
		}
		*into = steps
		return nil
	}
	schema := mappingOf(*orEmpty(d.stepSection(&task.StepDraft{Name: "named"}).schema))
	schema.Items = new(d.stepSection(&task.StepDraft{}).requires("name").schema)
	return decoder{decode, schema}.typed("object", "array").
		doc("The card's steps: a mapping from names to steps, or a list of steps that each have a name.")
}

func emptyStepsError(node *yaml.Node, key string) error {
	return errorAt(node, "%s is empty: add a step, or leave the key out", key)
}

// forEachStep gives an item of a list no name, because it has that as a key.
func forEachStep(key string, node *yaml.Node, visit func(name string, start, value *yaml.Node) error) error {
	if node.Kind != yaml.SequenceNode {
		return forEachPair(key, node, strings.ToLower, func(keyNode, value *yaml.Node) error {
			return visit(keyNode.Value, keyNode, value)
		})
	}
	for _, item := range node.Content {
		if err := visit("", item, resolveAlias(item)); err != nil {
			return err
		}
	}
	return nil
}

func (d cardDecoder) step(key, name string, node *yaml.Node) (task.StepDraft, error) {
	step := task.StepDraft{Name: name}
	if name != "" {
		key += "." + name
	}
	err := d.stepSection(&step).decode(key, node)
	return step, err
}

// stepSection has the key name only for a step that has no name yet.
func (d cardDecoder) stepSection(step *task.StepDraft) decoder {
	known := d.settings(&step.Settings, func(s cardspec.Setting) { step.Given = append(step.Given, s.Name) })
	known["after"] = namesOfSteps(&step.After).doc("The step, or the list of steps, that must be done first.")
	refuseSteps := func(key string, node *yaml.Node) error {
		return errorAt(node, "%s: steps do not nest, so put them all in one list and order them with after", key)
	}
	known["steps"] = decoder{refuseSteps, noValue()}
	if step.Name == "" {
		known["name"] = scalar(&step.Name, parseString).doc("The name by which other steps refer to this one.")
	}
	return section(known)
}

// namesOfSteps decodes a list of names, or a single one.
func namesOfSteps(into *[]string) decoder {
	list := stringList(into)
	decode := func(key string, node *yaml.Node) error {
		if node.Kind == yaml.ScalarNode {
			*into = []string{node.Value}
			return nil
		}
		if err := limit.CheckCount(key, len(node.Content), task.MaxSteps); err != nil {
			return errorAt(node, "%v", err)
		}
		return list.decode(key, node)
	}
	return decoder{decode, list.schema}.typed("array", "string", "number")
}
