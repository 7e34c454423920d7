package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Store returns the folder that stands for the one in which the agent itself keeps its conversations.
func (o Options) Store() string {
	return filepath.Join(o.Conversations, "store")
}

// claudeHome returns the folder with Claude Code's settings, sign-in and conversations.
func (o Options) claudeHome() string {
	return cmp.Or(o.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(o.getenv("HOME"), ".claude"))
}

// codexHome returns the folder with Codex's settings, sign-in and conversations.
func (o Options) codexHome() string {
	return cmp.Or(o.getenv("CODEX_HOME"), filepath.Join(o.getenv("HOME"), ".codex"))
}

// getenv returns the value of one of the run's variables, or "" if it is not set.
func (o Options) getenv(name string) string {
	for _, pair := range slices.Backward(o.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
