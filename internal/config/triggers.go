package config

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
)

func decodeTrigger(key string, node *yaml.Node, home Home) (task.Trigger, error) {
	var trigger task.Trigger
	decode := section(fields{
		"streams": stringList(&trigger.Streams),
		"kinds":   stringList(&trigger.Kinds),
		"where":   conditions(&trigger.Where),
		"card":    cardDecoder{folder: string(home), checkValue: checkEventText}.card(&trigger.Card, nil),
	})
	if err := decode(key, node); err != nil {
		return task.Trigger{}, err
	}
	if len(trigger.Streams) == 0 || trigger.Card.Title == "" {
		return task.Trigger{}, errorAt(node, "%s needs streams and a card with a title, "+
			`such as streams: [forge] and card: {title: "Fix: {event.issue.title}"}`, key)
	}
	filter, err := stream.FilterOf(trigger).CleanNew()
	if err != nil {
		return task.Trigger{}, errorAt(nodeAt(node, fault.FieldOf(err)), "%s: %v", key, err)
	}
	trigger.Streams, trigger.Kinds = filter.Streams, filter.Kinds
	return trigger, nil
}

func checkEventText(key string, setting cardspec.Setting, value string) error {
	if setting.Name == "title" {
		return task.CheckTriggerTitle(key, value)
	}
	return task.CheckNoEventText(key, value)
}

// conditions decodes a mapping from paths to a value or a list of values. Like the keys of JSON, paths keep their case.
func conditions(into *task.Where) decoder {
	return func(key string, node *yaml.Node) error {
		*into = task.Where{}
		return forEachPair(key, node, keepCase, func(keyNode, value *yaml.Node) error {
			path := task.PayloadPath(keyNode.Value)
			if err := path.Check(key); err != nil {
				return errorAt(keyNode, "%v", err)
			}
			values, err := wantedValues(key+"."+keyNode.Value, value)
			(*into)[path] = values
			return err
		})
	}
}

func wantedValues(key string, node *yaml.Node) ([]string, error) {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	if len(items) == 0 {
		return nil, errorAt(node, "%s is an empty list, which no event could match", key)
	}
	values := make([]string, len(items))
	for i, item := range items {
		switch item = resolveAlias(item); {
		case item.Kind != yaml.ScalarNode:
			return nil, errorAt(item, "%s must be a value or a list of values: "+
				"to reach a nested key, put dots in the path, as in repository.name: shop", key)
		case item.ShortTag() == "!!bool":
			values[i] = strings.ToLower(item.Value) // YAML also has True, and JSON does not.
		case !isEmpty(item):
			values[i] = item.Value
		}
	}
	return values, nil
}
