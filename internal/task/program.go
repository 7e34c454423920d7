package task

import (
	"maps"
	"slices"
	"strings"

	"andon/internal/secret"
	"andon/internal/text"
)

// Program is a command from config.yaml, with the environment that it may see.
type Program struct {
	Command []string
	// Env holds variables to set. They override the variables that are passed on from the server.
	Env map[string]string
	// PassEnv lists the server's variables to pass on, as names or as prefixes that end in *.
	PassEnv []string
	// Withheld lists the variables that are never passed on, whatever PassEnv matches.
	Withheld []string
	// Secrets says which variables are masked in output, where their names do not.
	Secrets secret.Rules
}

var alwaysPassed = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_*", "TZ", "TMPDIR"}

// Environment returns the program's environment, given the server's as NAME=VALUE pairs.
// Apart from a few basic variables, it passes on only those that PassEnv lists.
func (p Program) Environment(server []string) map[string]string {
	env := map[string]string{}
	passed := slices.Concat(alwaysPassed, p.PassEnv)
	for _, pair := range server {
		name, value, _ := strings.Cut(pair, "=")
		if text.MatchesAny(passed, name) && !slices.Contains(p.Withheld, name) {
			env[name] = value
		}
	}
	maps.Copy(env, p.Env)
	return env
}
