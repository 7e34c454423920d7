package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/hook"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/task"
)

func hookSection(h *task.Hook, _ Home) decoder {
	return section(fields{
		"stream": scalar(&h.Stream, limit.CleanName).
			doc("The stream that gets the hook's events. By default, the hook's name."),
		"verify": oneOf(&h.Verify, task.Verifications...).
			doc("How a caller proves that it has the secret. Use github for Gitea and Forgejo too."),
		"secret_env": scalar(&h.SecretEnv, secretVariable("secret", "FORGE_HOOK_SECRET")).
			doc("The name of the variable in the server's environment that holds the secret."),
	}).requires("verify", "secret_env").then(func(key string, node *yaml.Node) error {
		if h.Verify == "" || h.SecretEnv == "" {
			return errorAt(node, "%s needs verify and secret_env, because anyone who reaches the server can call a "+
				"hook: write {verify: github, secret_env: FORGE_HOOK_SECRET}, or verify: standard or token", key)
		}
		h.Stream = cmp.Or(h.Stream, strings.TrimPrefix(key, "hooks."))
		if _, err := stream.CleanWritable("stream", h.Stream); err != nil {
			return errorAt(nodeAt(node, "stream"), "%s.stream: %v", key, err)
		}
		return nil
	})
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
