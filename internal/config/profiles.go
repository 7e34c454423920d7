package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/input"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// shellProfile is the one profile of a file that has no profiles section.
var shellProfile = task.Profile{
	Program:    task.Program{Command: []string{"sh", "-e", "{body_file}"}},
	Completion: task.ByExit,
}

func profilesSection(p *task.Policy, home Home) decoder {
	return named(&p.Profiles, func(key string, n *yaml.Node) (task.Profile, error) {
		profile := task.Profile{Completion: task.ByTools, SharedBreaker: true}
		err := programSection(&profile.Program, home, fields{
			"agent":            parsed(&profile.Agent, func(key, s string) (task.Agent, error) { return limit.OneOf(key, s, task.Agents) }),
			"model":            parsed(&profile.Model, verbatim),
			"allow_shell":      boolean(&profile.AllowShell),
			"args":             words(&profile.Args),
			"check":            command(&profile.Check, home),
			"can_assign":       names(&profile.CanAssign),
			"daily_budget_usd": parsed(&profile.DailyBudget, dollars),
			"stop_command":     command(&profile.StopCommand, home),
			"completion": parsed(&profile.Completion, func(_, s string) (task.Completion, error) {
				return task.ParseCompletion(s)
			}),
			"workspace":       workspace(&profile.Workspace, home),
			"shared_breaker":  boolean(&profile.SharedBreaker),
			"max_in_progress": atLeast(0, &profile.MaxInProgress),
			"max_runtime":     parsed(&profile.MaxRuntime, input.Duration),
		})(key, n)
		return profile, cmp.Or(err, checkProfile(key, n, profile))
	})
}

func checkProfile(key string, n *yaml.Node, p task.Profile) error {
	switch {
	case p.Agent == "" && (p.Model != "" || p.AllowShell || p.Args != nil):
		return at(n, "%s has model, allow_shell or args, which go only with agent: %s", key, text.Or(task.Agents))
	case p.Agent == "" && p.Completion == task.ByExit && p.Check == nil && len(p.Command) > 0 && filepath.Base(p.Command[0]) == "srun":
		return at(n, "%s cannot have completion: exit without a check, as srun exits 0 when its node fails: "+
			"have the job run `andon worker complete`, as docs/clusters.md shows", key)
	case p.Agent == "":
		return needsCommand(key, n, p.Program)
	case p.Command != nil:
		return at(n, "%s has an agent or a command, not both: use args to add to the agent's command line", key)
	case p.Completion == task.ByExit:
		return at(n, "%s cannot have completion: exit, as an agent exits 0 whether or not it has done the work", key)
	default:
		return nil
	}
}

func needsCommand(key string, n *yaml.Node, p task.Program) error {
	if p.Command == nil {
		return at(n, "%s needs a command, such as command: [./my-script, --verbose]", key)
	}
	return nil
}

// named reads a mapping from names that the user chooses.
func named[T any](into *map[string]T, read func(key string, n *yaml.Node) (T, error)) decoder {
	return func(key string, n *yaml.Node) error {
		*into = map[string]T{}
		return eachPair(key, n, strings.ToLower, func(k, value *yaml.Node) error {
			name, err := limit.Name(key+":", k.Value)
			if err != nil {
				return at(k, "%v", err)
			}
			(*into)[name], err = read(key+"."+name, value)
			return err
		})
	}
}

// programSection reads a section that names a program, and has more keys of its own.
func programSection(p *task.Program, home Home, more fields) decoder {
	known := fields{
		"command":  command(&p.Command, home),
		"env":      environment(&p.Env),
		"pass_env": words(&p.PassEnv),
		"secrets":  words(&p.Secrets),
	}
	maps.Copy(known, more)
	return section(known)
}

func command(into *[]string, home Home) decoder {
	return func(key string, n *yaml.Node) error {
		if err := words(into)(key, n); err != nil {
			return err
		}
		if len(*into) == 0 || (*into)[0] == "" {
			return at(n, "%s must start with a program", key)
		}
		// A bare name is looked up on PATH, and a placeholder is filled in at launch.
		if program := (*into)[0]; strings.Contains(program, "/") && !filepath.IsAbs(program) && program[0] != '{' {
			(*into)[0] = home.path(program)
		}
		return nil
	}
}

func environment(into *map[string]string) decoder {
	return func(key string, n *yaml.Node) error {
		*into = map[string]string{}
		return eachPair(key, n, strings.Clone, func(k, value *yaml.Node) error {
			if k.Value == "" || strings.ContainsAny(k.Value, "=\x00") {
				return at(k, "%s: %q cannot be the name of a variable", key, k.Value)
			}
			var err error
			(*into)[k.Value], err = scalar(key+"."+k.Value, value)
			return err
		})
	}
}
