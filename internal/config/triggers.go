package config

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/cardspec"
	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
)

func triggerSection(trigger *task.Trigger, home Home) decoder {
	cards := cardDecoder{folder: string(home), checkValue: checkEventText}
	return section(fields{
		"streams": stringList(&trigger.Streams).
			doc("The streams whose events the trigger reads."),
		"kinds": stringList(&trigger.Kinds).
			doc("The kinds of events that match, such as issues/opened. By default, all."),
		"where": conditions(&trigger.Where).
			doc("The value, or one of the values, that an event must have at each path, as in repository.name: shop."),
		"card": cards.card(&trigger.Card, nil).requires("title").
			doc("The card to create. Its title may hold values of the event, such as {event.issue.title}."),
	}).requires("streams", "card").then(func(key string, node *yaml.Node) error {
		if len(trigger.Streams) == 0 || trigger.Card.Title == "" {
			return errorAt(node, "%s needs streams and a card with a title, "+
				`such as streams: [forge] and card: {title: "Fix: {event.issue.title}"}`, key)
		}
		filter, err := stream.FilterOf(*trigger).CleanNew()
		if err != nil {
			return errorAt(nodeAt(node, fault.FieldOf(err)), "%s: %v", key, err)
		}
		trigger.Streams, trigger.Kinds = filter.Streams, filter.Kinds
		return nil
	})
}

func checkEventText(key string, setting cardspec.Setting, value string) error {
	if setting.Name == "title" {
		return task.CheckTriggerTitle(key, value)
	}
	return task.CheckNoEventText(key, value)
}

// conditions decodes a mapping from paths to a value or a list of values. Like the keys of JSON, paths keep their case.
func conditions(into *task.Where) decoder {
	decode := func(key string, node *yaml.Node) error {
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
	wanted := orEmpty(anyScalar())
	wanted.Types, wanted.Items = append(wanted.Types, "array"), orEmpty(anyScalar())
	return decoder{decode, mappingOf(*wanted)}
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
