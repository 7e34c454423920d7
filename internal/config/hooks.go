package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/hook"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

func decodeHook(key string, node *yaml.Node, _ Home) (task.Hook, error) {
	var h task.Hook
	decode := section(fields{
		"stream": scalar(&h.Stream, limit.CleanName),
		"verify": scalar(&h.Verify, func(key, s string) (task.Verification, error) {
			return limit.OneOf(key, s, task.Verifications)
		}),
		"secret_env": scalar(&h.SecretEnv, secretVariable("secret", "FORGE_HOOK_SECRET")),
	})
	if err := decode(key, node); err != nil {
		return task.Hook{}, err
	}
	if h.Verify == "" || h.SecretEnv == "" {
		return task.Hook{}, errorAt(node, "%s needs verify and secret_env, because anyone who reaches the server can "+
			"call a hook: write {verify: github, secret_env: FORGE_HOOK_SECRET}, or verify: standard or token", key)
	}
	h.Stream = cmp.Or(h.Stream, strings.TrimPrefix(key, "hooks."))
	if _, err := stream.CleanWritable("stream", h.Stream); err != nil {
		return task.Hook{}, errorAt(nodeAt(node, "stream"), "%s.stream: %v", key, err)
	}
	return h, nil
}

// hookSecretLines returns the line of each hook's secret_env. The node is the whole file.
func hookSecretLines(root *yaml.Node, policy *task.Policy) map[string]int {
	lines := map[string]int{}
	for name := range policy.Hooks {
		lines[name] = nodeAt(root, "hooks", name, "secret_env").Line
	}
	return lines
}

// CheckHookSecrets returns an error if the server's environment lacks a usable secret for one of the hooks.
// It is no part of [Parse], because other commands than the server read the file too.
func (c Config) CheckHookSecrets(getenv func(string) string) error {
	for _, name := range slices.Sorted(maps.Keys(c.Policy.Hooks)) {
		if _, err := hook.Open(name, c.Policy.Hooks[name], getenv); err != nil {
			return fmt.Errorf("line %d: hooks.%s.secret_env: %w", c.hookSecretLines[name], name, err)
		}
	}
	return nil
}
