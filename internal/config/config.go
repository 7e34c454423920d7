package config

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/fault"
	"andon/internal/task"
)

// Starter is the config.yaml of a new data folder.
//
//go:embed starter.yaml
var Starter []byte

// Config is what config.yaml says.
type Config struct {
	Policy    *task.Policy
	PublicURL string
	WorkerURL string
}

// Load reads the folder's config.yaml.
func (h Home) Load() (Config, error) {
	data, err := os.ReadFile(h.ConfigFile())
	if err != nil {
		return Config{}, fault.New(fault.Invalid, "%v", err)
	}
	config, err := Parse(data, h)
	if err != nil {
		return Config{}, fault.New(fault.Invalid, "%s: %v", h.ConfigFile(), err)
	}
	return config, nil
}

// Parse reads a configuration whose relative paths start from home.
func Parse(data []byte, home Home) (Config, error) {
	root, err := parseDocument(data)
	if err != nil {
		return Config{}, err
	}
	c := Config{Policy: task.DefaultPolicy()}
	c.Policy.InputsFolder = home.path("inputs")
	err = section(fields{
		"kanban": kanbanSection(c.Policy),
		"server": section(fields{
			"public_url": parsed(&c.PublicURL, parseURL),
			"worker_url": parsed(&c.WorkerURL, parseURL),
		}),
		"profiles": profilesSection(c.Policy, home),
		"receivers": named(&c.Policy.Receivers, func(key string, n *yaml.Node) (program task.Program, err error) {
			err = programSection(&program, home, nil)(key, n)
			return program, cmp.Or(err, needsCommand(key, n, program))
		}),
		"schedules": schedulesSection(c.Policy, home),
	})("", root)
	if err != nil {
		return Config{}, err
	}
	if c.Policy.Profiles == nil {
		c.Policy.Profiles = map[string]task.Profile{"shell": shellProfile}
	}
	return c, nil
}

// bareCron is a line copied from a crontab, which YAML takes for an alias or refuses.
var bareCron = regexp.MustCompile(`(?im)^[^#\n]*\bcron: +(@|\*[ /])`)

func parseDocument(data []byte) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	err := decoder.Decode(&first)
	if err == nil {
		if err = decoder.Decode(&second); err == nil && !isEmpty(second.Content[0]) {
			return nil, fmt.Errorf("line %d: a second document starts here: remove the ---", second.Line)
		}
	}
	switch bare := bareCron.FindIndex(data); {
	case err != nil && bare != nil:
		return nil, fmt.Errorf(`line %d: a cron line that starts with * or @ needs quotes, as in cron: "*/5 * * * *"`, bytes.Count(data[:bare[0]], []byte("\n"))+1)
	case err != nil && strings.Contains(err.Error(), "cannot start any token"):
		return nil, fmt.Errorf("not valid YAML: %s; indent with spaces, not tabs", strings.TrimPrefix(err.Error(), "yaml: "))
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	case first.IsZero():
		return &first, nil
	default:
		return first.Content[0], nil
	}
}

func kanbanSection(p *task.Policy) decoder {
	return section(fields{
		"failure_limit": func(key string, n *yaml.Node) error {
			p.FailureLimit.Source = task.FromConfig
			return atLeast(1, &p.FailureLimit.Attempts)(key, n)
		},
		"block_recurrence_limit":         atLeast(1, &p.BlockRecurrenceLimit),
		"retry_backoff_seconds":          parsed(&p.RetryBackoff, secondsOrZero),
		"rate_limit_backoff_seconds":     parsed(&p.RateLimitBackoff, secondsOrZero),
		"dispatch_interval_seconds":      parsed(&p.SweepInterval, seconds),
		"dispatch_stale_timeout_seconds": parsed(&p.StaleTimeout, secondsOrZero),
		"heartbeat_timeout_seconds":      parsed(&p.HeartbeatTimeout, seconds),
		"exit_grace_seconds":             parsed(&p.ExitGrace, secondsOrZero),
		"kill_grace_seconds":             parsed(&p.KillGrace, secondsOrZero),
		"max_in_progress":                atLeast(1, &p.MaxInProgress),
		"max_in_progress_per_profile":    atLeast(0, &p.MaxPerProfile),
		"default_assignee":               parsed(&p.DefaultAssignee, nameOrNone),
	})
}
