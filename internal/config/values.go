package config

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// scalar returns a value as it was written, so that 1.10 and 007 keep their digits.
func scalar(key string, n *yaml.Node) (string, error) {
	if n = resolve(n); n.Kind != yaml.ScalarNode {
		return "", at(n, `%s must be a single value; put quotes around one that starts with { or [`, key)
	}
	return n.Value, nil
}

// parsed reads a single value with a function of its text.
func parsed[T any](into *T, parse func(key, s string) (T, error)) decoder {
	return func(key string, n *yaml.Node) error {
		s, err := scalar(key, n)
		if err != nil {
			return err
		}
		if *into, err = parse(key, s); err != nil {
			return at(n, "%v", err)
		}
		return nil
	}
}

func words(into *[]string) decoder {
	return func(key string, n *yaml.Node) error {
		if n.Kind != yaml.SequenceNode {
			return at(n, "%s must be a list, such as [first, second]", key)
		}
		for _, item := range n.Content {
			word, err := scalar("each item of "+key, item)
			if err != nil {
				return err
			}
			*into = append(*into, word)
		}
		return nil
	}
}

func atLeast(least int, into *int) decoder {
	return parsed(into, func(key, s string) (int, error) {
		n, err := strconv.Atoi(s)
		if err != nil || n < least {
			return 0, fmt.Errorf("%s must be a whole number, at least %d, not %s", key, least, text.Quote(s))
		}
		return n, nil
	})
}

func boolean(into *bool) decoder {
	return parsed(into, input.Bool)
}

func seconds(key, s string) (time.Duration, error) {
	n, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%s must be a number of seconds, such as 30 or 0.5, not %s", key, text.Quote(s))
	}
	return input.Seconds(key, n)
}

func secondsOrZero(key, s string) (time.Duration, error) {
	if n, err := strconv.ParseFloat(s, 64); err == nil && n == 0 {
		return 0, nil
	}
	return seconds(key, s)
}

func nameOrNone(key, s string) (string, error) {
	if s == "" {
		return "", nil
	}
	return limit.Name(key, s)
}

func parseURL(key, s string) (string, error) {
	if s == "" {
		return "", nil
	}
	u, err := url.Parse(strings.TrimSuffix(s, "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.RequestURI() != "/" {
		return "", fmt.Errorf("%s must be a scheme and a host with no path, such as https://andon.example.com, not %s", key, text.Quote(s))
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}

// names reads a list of profiles' names. An empty list is not the same as none.
func names(into *[]string) decoder {
	return func(key string, n *yaml.Node) (err error) {
		*into = []string{}
		if err := words(into)(key, n); err != nil {
			return err
		}
		for i, name := range *into {
			if (*into)[i], err = limit.Name(key+":", name); err != nil {
				return at(n, "%v", err)
			}
		}
		return nil
	}
}

func dollars(key, s string) (float64, error) {
	amount, err := strconv.ParseFloat(strings.TrimPrefix(s, "$"), 64)
	if err != nil || !(amount >= 0 && amount < 1e9) {
		return 0, fmt.Errorf("%s must be an amount such as 20 or 7.50, not %s", key, text.Quote(s))
	}
	return amount, nil
}

func verbatim(_, s string) (string, error) {
	return s, nil
}

func workspace(into *task.Workspace, home Home) decoder {
	return parsed(into, func(_, s string) (task.Workspace, error) { return task.ParseWorkspace(s, string(home)) })
}
