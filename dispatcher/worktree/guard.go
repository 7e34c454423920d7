package worktree

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// programKey matches the settings that name a program which one of Andon's commands could run.
var programKey = regexp.MustCompile(`^(filter\..*\.(clean|smudge|process|required)|merge\..*\.driver` +
	`|diff\.(external|.*\.(command|textconv))|hook\..*\.command|credential\.(.*\.)?helper` +
	`|core\.(sshcommand|askpass|alternaterefscommand)|remote\..*\.(uploadpack|receivepack)` +
	`|protocol\.(ext\.)?allow|gpg\.(.*\.)?program` +
	`|lfs\.(customtransfer\..*\.(path|args)|extension\..*\.(clean|smudge)))$`)

// lfsSettings are what `git lfs install` writes. They are safe whoever ran it.
var lfsSettings = []setting{
	{"filter.lfs.clean", "git-lfs clean -- %f"},
	{"filter.lfs.smudge", "git-lfs smudge -- %f"},
	{"filter.lfs.process", "git-lfs filter-process"},
	{"filter.lfs.required", "true"},
}

// programs returns the settings that name programs, in the order in which git reads them.
func (r runner) programs(ctx context.Context) ([]setting, error) {
	r.git.overrides = nil
	entries, err := r.fields(ctx, "config", "--list", "-z")
	if err != nil {
		return nil, err
	}
	var found []setting
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		if programKey.MatchString(key) {
			found = append(found, setting{key, value})
		}
	}
	return found, nil
}

// guard returns a Git that runs only the trusted programs. A worker shares the repository's configuration with its
// owner, so whatever has been added to it since the trusted settings were read may be the worker's.
func (g Git) guard(ctx context.Context, repository string, trusted []setting) (Git, error) {
	current, err := g.in(repository).programs(ctx)
	if err != nil {
		return g, err
	}
	g.overrides = nil
	for _, s := range current {
		if slices.Contains(trusted, s) || slices.Contains(lfsSettings, s) {
			continue
		}
		g.overrides = append(g.overrides, setting{s.Key, harmlessValue(s.Key)})
		for _, original := range trusted {
			if original.Key == s.Key {
				g.overrides = append(g.overrides, original)
			}
		}
	}
	return g, nil
}

// harmlessValue returns a value with which git acts as if a setting were absent, as far as that is possible.
func harmlessValue(key string) string {
	switch key[strings.LastIndexByte(key, '.')+1:] {
	case "driver":
		return "git merge-file --marker-size=%L -L " + cardLabel + " -L ancestor -L " + otherLabel + " %A %O %B"
	case "sshcommand":
		return "ssh"
	case "uploadpack":
		return "git-upload-pack"
	case "receivepack":
		return "git-receive-pack"
	case "allow":
		if key == "protocol.ext.allow" {
			return "never"
		}
		return "user"
	case "command", "alternaterefscommand":
		return "true"
	default:
		return ""
	}
}

// The labels of the two sides of a conflict, where git cannot give their commits.
const (
	cardLabel  = "andon-ours"
	otherLabel = "andon-theirs"
)
