package config

import (
	"bytes"
	_ "embed"
	"os"

	"go.yaml.in/yaml/v4"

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
	policy := task.DefaultPolicy()
	policy.InputsFolder = home.path("inputs")
	config := Config{Policy: policy}
	root, err := decodeDocument(data, fileSection(&config, home))
	if err != nil {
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

func fileSection(config *Config, home Home) decoder {
	policy := config.Policy
	return section(fields{
		"kanban": kanbanSection(policy).doc("How cards are started, retried and cleaned up."),
		"server": serverSection(config).doc("The server's addresses, and the services that it uses."),
		"profiles": mapByName(&policy.Profiles, home, profileSection).
			doc("The programs that run cards, by name. Without this section, there is one profile, shell."),
		"receivers": mapByName(&policy.Receivers, home, receiverSection).
			doc("The commands that a subscription may deliver events to, by name."),
		"schedules": mapByName(&policy.Schedules, home, scheduleSection).
			doc("The cards that are created at set times, by name."),
		"hooks": mapByName(&policy.Hooks, home, hookSection).
			doc("The webhooks that other programs call at POST /hooks/NAME, by name."),
		"triggers": mapByName(&policy.Triggers, home, triggerSection).
			doc("The rules that create a card for each matching event, by name."),
	})
}

func kanbanSection(policy *task.Policy) decoder {
	noteSource := func(string, *yaml.Node) error {
		policy.FailureLimit.Source = task.FromConfig
		return nil
	}
	return section(fields{
		"failure_limit": intAtLeast(1, &policy.FailureLimit.Attempts).then(noteSource).
			doc("The failed attempts after which a card is blocked, unless it sets its own limit."),
		"block_recurrence_limit": intAtLeast(1, &policy.BlockRecurrenceLimit).
			doc("The blocks with one cause that are allowed. The next sends the card to triage."),
		"retry_backoff_seconds": seconds(&policy.RetryBackoff, parseSecondsOrZero).
			doc("The first delay after a failure. It doubles up to 5 minutes."),
		"rate_limit_backoff_seconds": seconds(&policy.RateLimitBackoff, parseSecondsOrZero).
			doc("The first delay after a rate limit. It doubles up to 30 minutes."),
		"dispatch_interval_seconds": seconds(&policy.PollInterval, parseSeconds).
			doc("The interval of a fallback poll. Ready cards start without waiting for it."),
		"dispatch_stale_timeout_seconds": seconds(&policy.StaleTimeout, parseSecondsOrZero).
			doc("A run this old may be stopped as stale. 0 disables that."),
		"heartbeat_timeout_seconds": seconds(&policy.HeartbeatTimeout, parseSeconds).
			doc("A run that is old enough to be stale is stopped after this long without a heartbeat."),
		"exit_grace_seconds": seconds(&policy.ExitGrace, parseSecondsOrZero).
			doc("How long a worker may keep running after it completes or blocks its card."),
		"kill_grace_seconds": seconds(&policy.KillGrace, parseSecondsOrZero).
			doc("The delay between SIGTERM and SIGKILL."),
		"max_in_progress": intAtLeast(1, &policy.MaxInProgress).
			doc("The maximum number of workers that run at once."),
		"max_in_progress_per_profile": intAtLeast(0, &policy.MaxPerProfile).
			doc("The maximum number of one profile's workers that run at once. With 0, only max_in_progress applies."),
		"default_assignee": scalar(&policy.DefaultAssignee, parseOptionalName).
			doc("The profile for cards that have no assignee."),
		"retention": scalar(&policy.Retention, parseRetention).typed("string").
			doc("A daily gc removes logs, folders and events older than this, such as 90d. Without it, none runs."),
	})
}
