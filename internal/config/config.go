package config

import (
	"bytes"
	_ "embed"
	"os"

	"go.yaml.in/yaml/v3"

	"andon/internal/fault"
	"andon/internal/task"
)

// Starter is the config.yaml of a new data folder.
//
//go:embed starter.yaml
var Starter []byte

// StarterWithoutRetention is the config.yaml of a board that has lost its own, or that was restored into a new folder.
// Its owner never chose to have anything removed.
func StarterWithoutRetention() []byte {
	return bytes.Replace(Starter, []byte("  retention: 90d  "), []byte("  # retention: 90d"), 1)
}

// Config is the content of config.yaml, with defaults for whatever the file leaves out.
type Config struct {
	Policy *task.Policy
	// PublicURL is the server's address behind a proxy. It is empty if the file does not set it.
	PublicURL string
	// WorkerURL is the address at which workers reach the server. It is empty if the file does not set it.
	WorkerURL string
	OIDC      OIDC

	// hookSecretLines lets [Config.CheckHookSecrets] name a line.
	hookSecretLines map[string]int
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

// Parse parses the text of a config.yaml. It resolves relative paths against home.
func Parse(data []byte, home Home) (Config, error) {
	root, err := parseDocument(data)
	if err != nil {
		return Config{}, err
	}
	policy := task.DefaultPolicy()
	policy.InputsFolder = home.path("inputs")
	config := Config{Policy: policy}
	decode := section(fields{
		"kanban":    kanbanSection(policy),
		"server":    serverSection(&config),
		"profiles":  mapByName(&policy.Profiles, home, decodeProfile),
		"receivers": mapByName(&policy.Receivers, home, decodeReceiver),
		"schedules": mapByName(&policy.Schedules, home, decodeSchedule),
		"hooks":     mapByName(&policy.Hooks, home, decodeHook),
		"triggers":  mapByName(&policy.Triggers, home, decodeTrigger),
	})
	if err := decode("", root); err != nil {
		return Config{}, err
	}
	if policy.Profiles == nil {
		policy.Profiles = map[string]task.Profile{"shell": shellProfile}
	}
	if err := checkReviewers(root, policy); err != nil {
		return Config{}, err
	}
	if err := withholdServerSecrets(root, config); err != nil {
		return Config{}, err
	}
	config.hookSecretLines = hookSecretLines(root, policy)
	return config, nil
}

func kanbanSection(policy *task.Policy) decoder {
	return section(fields{
		"failure_limit": func(key string, node *yaml.Node) error {
			policy.FailureLimit.Source = task.FromConfig
			decode := intAtLeast(1, &policy.FailureLimit.Attempts)
			return decode(key, node)
		},
		"block_recurrence_limit":         intAtLeast(1, &policy.BlockRecurrenceLimit),
		"retry_backoff_seconds":          scalar(&policy.RetryBackoff, parseSecondsOrZero),
		"rate_limit_backoff_seconds":     scalar(&policy.RateLimitBackoff, parseSecondsOrZero),
		"dispatch_interval_seconds":      scalar(&policy.PollInterval, parseSeconds),
		"dispatch_stale_timeout_seconds": scalar(&policy.StaleTimeout, parseSecondsOrZero),
		"heartbeat_timeout_seconds":      scalar(&policy.HeartbeatTimeout, parseSeconds),
		"exit_grace_seconds":             scalar(&policy.ExitGrace, parseSecondsOrZero),
		"kill_grace_seconds":             scalar(&policy.KillGrace, parseSecondsOrZero),
		"max_in_progress":                intAtLeast(1, &policy.MaxInProgress),
		"max_in_progress_per_profile":    intAtLeast(0, &policy.MaxPerProfile),
		"default_assignee":               scalar(&policy.DefaultAssignee, parseOptionalName),
		"retention":                      scalar(&policy.Retention, parseRetention),
	})
}
