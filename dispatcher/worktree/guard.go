package worktree

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"andon/internal/proc"
	"andon/internal/text"
)

// lfsSettings are what `git lfs install` writes. They are safe whoever ran it.
var lfsSettings = []setting{
	{"filter.lfs.clean", "git-lfs clean -- %f"},
	{"filter.lfs.smudge", "git-lfs smudge -- %f"},
	{"filter.lfs.process", "git-lfs filter-process"},
	{"filter.lfs.required", "true"},
}

// trust says which programs are the owner's. A worker shares the repository's configuration with its owner,
// so whatever has been added since a worktree was created may be the worker's.
type trust struct {
	repository string
	programs   []setting
}

// guard returns a Git that runs only the trusted programs, of those that a repository configures.
func (g Git) guard(ctx context.Context, repository string, trusted []setting) (Git, error) {
	g.trust = trust{repository, trusted}
	return g.guardFolder(ctx, repository)
}

// guardFolder guards a Git, with the trust that it has, for the git folder of a worktree or a submodule.
func (g Git) guardFolder(ctx context.Context, gitDir string) (Git, error) {
	config, err := g.configuration(ctx, gitDir)
	if err != nil {
		return g, err
	}
	return g.guardWith(config), nil
}

func (g Git) guardWith(config configuration) Git {
	repository, trusted := g.trust.repository, g.trust.programs
	g.overrides = g.missingIdentity(config)
	g.hook = ""
	programs := g.programs(config, repository)
	g.untrusted = slices.DeleteFunc(slices.Clone(programs), func(s setting) bool {
		return slices.Contains(trusted, s) || slices.Contains(lfsSettings, s)
	})
	for _, s := range programs {
		isTrusted := !slices.Contains(g.untrusted, s)
		switch {
		case s.Key == hookKey && isTrusted:
			_, g.hook, _ = strings.Cut(s.Value, " ")
		case s.Key == hookKey:
		case isTrusted:
			if pinned := withOwnersScripts(s, repository); pinned != s {
				g.overrides = append(g.overrides, pinned)
			}
		default:
			g.overrides = append(g.overrides, disarm(s.Key))
			for _, original := range trusted {
				if original.Key == s.Key {
					g.overrides = append(g.overrides, withOwnersScripts(original, repository))
				}
			}
		}
	}
	return g
}

// relativeProgram matches the first word of a command that the shell finds neither on PATH nor by expanding it.
var relativeProgram = regexp.MustCompile(`^[\w.-]+/[\w./-]+$`)

// withOwnersScripts makes a filter or a merge driver such as "sh tools/clean.sh" run the script in the owner's
// checkout. Git would run the copy in the card's worktree, which the worker can edit.
func withOwnersScripts(s setting, repository string) setting {
	if !strings.HasPrefix(s.Key, "filter.") && !strings.HasPrefix(s.Key, "merge.") {
		return s
	}
	words := strings.Split(s.Value, " ")
	for i, word := range words {
		script := filepath.Join(ownersCheckout(repository), word)
		isScript := isFile(script)
		if i == 0 {
			isScript = relativeProgram.MatchString(word)
		}
		if isScript && filepath.IsLocal(word) {
			words[i] = text.QuoteForShell(script)
		}
	}
	command := strings.Join(words, " ")
	if slices.Contains(words, "-m") {
		// `python -m nbstripout` would look for its module in the worktree first.
		command = "export PYTHONSAFEPATH=1; " + command
	}
	return setting{s.Key, command}
}

// disarm returns an override with which git acts as if a setting were absent, as far as that is possible.
func disarm(key string) setting {
	switch key[strings.LastIndexByte(key, '.')+1:] {
	case "driver":
		labels := "-L " + oursLabel + " -L ancestor -L " + theirsLabel
		return setting{key, "git merge-file --marker-size=%L " + labels + " %A %O %B"}
	case "sshcommand":
		return setting{key, "ssh"}
	case "allow":
		if key == "protocol.ext.allow" {
			return setting{key, "never"}
		}
		return setting{key, "user"}
	case "command", "alternaterefscommand":
		return setting{key, "true"}
	// Any command may fetch a missing object with one of these two programs. Git uses the first value that it reads,
	// so only the protocol that would run the program can be turned off.
	case "uploadpack":
		return setting{"protocol.file.allow", "never"}
	case "gitproxy":
		return setting{"protocol.git.allow", "never"}
	default:
		return setting{key, ""}
	}
}

// The labels of a conflict's sides, where a merge driver cannot be told their commits.
const (
	oursLabel   = "andon-ours"
	theirsLabel = "andon-theirs"
)

// missingIdentity returns the settings that let git commit where no name or address is configured.
// Git still prefers its own variables, such as GIT_AUTHOR_NAME.
func (g Git) missingIdentity(config configuration) []setting {
	var missing []setting
	if config.value("user.name") == "" {
		missing = append(missing, setting{"user.name", "Andon"})
	}
	if config.value("user.email") == "" && proc.Getenv(g.Env, "EMAIL") == "" {
		missing = append(missing, setting{"user.email", "andon@localhost"})
	}
	return missing
}
