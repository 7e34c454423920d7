package config

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/text"
)

// scalarText returns a scalar exactly as it was written, so that values such as 1.10 and 007 keep their digits.
func scalarText(key string, node *yaml.Node) (string, error) {
	node = resolveAlias(node)
	if node.Kind != yaml.ScalarNode {
		return "", errorAt(node, `%s must be a single value; put quotes around one that starts with { or [`, key)
	}
	return node.Value, nil
}

// scalar decodes a single value by calling parse on its text.
func scalar[T any](into *T, parse func(key, s string) (T, error)) decoder {
	decode := func(key string, node *yaml.Node) error {
		s, err := scalarText(key, node)
		if err != nil {
			return err
		}
		value, err := parse(key, s)
		if err != nil {
			return errorAt(node, "%v", err)
		}
		*into = value
		return nil
	}
	return decoder{decode: decode}.typed("string", "number")
}

// The next four decoders show editors the value that their variable starts with, as the key's default.

func intAtLeast(minimum int, into *int) decoder {
	d := scalar(into, func(key, s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < minimum {
			return 0, fmt.Errorf("%s must be a whole number, at least %d, not %s", key, minimum, text.Quote(s))
		}
		return n, nil
	}).typed("integer")
	d.schema.Minimum = new(float64(minimum))
	if *into < minimum {
		return d
	}
	return showDefault(d, *into)
}

func boolean(into *bool) decoder {
	return showDefault(scalar(into, input.Bool).typed("boolean"), *into)
}

func seconds(into *time.Duration, parse func(key, s string) (time.Duration, error)) decoder {
	d := scalar(into, parse).typed("number")
	d.schema.Minimum = new(0.0)
	return showDefault(d, into.Seconds())
}

func oneOf[S ~string](into *S, choices ...S) decoder {
	d := scalar(into, func(key, s string) (S, error) {
		return limit.OneOf(key, s, choices)
	}).typed("string")
	for _, choice := range choices {
		d.schema.Enum = append(d.schema.Enum, string(choice))
	}
	if *into == "" {
		return d
	}
	return showDefault(d, *into)
}

// listItems returns the text of each item of a list of scalars. It returns nil for an empty list.
func listItems(key string, node *yaml.Node) ([]string, error) {
	if node.Kind != yaml.SequenceNode {
		return nil, errorAt(node, "%s must be a list, such as [first, second]", key)
	}
	var items []string
	for _, itemNode := range node.Content {
		item, err := scalarText("each item of "+key, itemNode)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func stringList(into *[]string) decoder {
	decode := func(key string, node *yaml.Node) error {
		items, err := listItems(key, node)
		if err != nil {
			return err
		}
		*into = items
		return nil
	}
	return decoder{decode, listOf(anyScalar())}
}

// nameList decodes a list of profile names. The result is never nil, because an empty list and a missing key have
// different meanings.
func nameList(into *[]string) decoder {
	var items []string
	return stringList(&items).then(func(key string, node *yaml.Node) error {
		names := []string{}
		for _, item := range items {
			name, err := limit.CleanName(key+":", item)
			if err != nil {
				return errorAt(node, "%v", err)
			}
			names = append(names, name)
		}
		*into = names
		return nil
	})
}

func parseString(_, s string) (string, error) {
	return s, nil
}

// parseSeconds parses a number of seconds that is above zero.
func parseSeconds(key, s string) (time.Duration, error) {
	seconds, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%s must be a number of seconds, such as 30 or 0.5, not %s", key, text.Quote(s))
	}
	return input.Seconds(key, seconds)
}

func parseSecondsOrZero(key, s string) (time.Duration, error) {
	if seconds, err := strconv.ParseFloat(s, 64); err == nil && seconds == 0 {
		return 0, nil
	}
	return parseSeconds(key, s)
}

// parseRetention refuses whatever could remove more than was meant: a number with no unit,
// and anything below a day, such as 0 for "never" or 3m for three months.
func parseRetention(key, s string) (time.Duration, error) {
	retention, err := input.Duration(key, s)
	_, numberErr := strconv.ParseFloat(strings.TrimSpace(s), 64)
	hasUnit := numberErr != nil
	if err != nil || !hasUnit || retention < 24*time.Hour {
		return 0, fmt.Errorf("%s must be a time from 1d to 3650d, such as 90d, not %s; "+
			"to remove nothing, leave the key out", key, text.Quote(s))
	}
	return retention, nil
}

func parseOptionalName(key, s string) (string, error) {
	if s == "" {
		return "", nil
	}
	return limit.CleanName(key, s)
}

// parseOrigin parses an HTTP or HTTPS address that has no path. It allows an empty value.
func parseOrigin(key, s string) (string, error) {
	if s == "" {
		return "", nil
	}
	u, err := url.Parse(strings.TrimSuffix(s, "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.RequestURI() != "/" {
		return "", fmt.Errorf("%s must be a scheme and a host with no path, such as https://andon.example.com, not %s",
			key, text.Quote(s))
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}
