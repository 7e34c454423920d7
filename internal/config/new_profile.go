package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"andon/internal/realpath"
	"andon/internal/task"
	"andon/internal/text"
)

// NewProfile is the profile of a coding agent whose work lands in a repository.
type NewProfile struct {
	Name  string
	Agent task.Agent
	// Repository is an absolute path.
	Repository string
	// These three are left out of the file if they are empty.
	Base         string
	Setup, Check []string
}

// AddTo returns the text of a config.yaml with the profile added, and with every other byte as it was. If the file has
// the profile already, it returns the text unchanged. It refuses a different profile of the same name.
func (p NewProfile) AddTo(data []byte, home Home) ([]byte, error) {
	before, err := Parse(data, home)
	if err != nil {
		return nil, err
	}
	root, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	if existing, exists := before.Policy.Profiles[p.Name]; exists {
		if keys := p.differences(existing); len(keys) > 0 {
			return nil, fmt.Errorf("there is already a profile %s, with another %s. Nothing was changed: "+
				"edit that profile, or add a second one with --name", p.Name, text.JoinAnd(keys))
		}
		return data, nil
	}

	edited := insertProfile(data, root, p.entry())
	if after, err := Parse(edited, home); err != nil || !p.isAllThatChanged(before.Policy, after.Policy) {
		return nil, errors.New("the profile cannot be added to this file as it is written. Nothing was changed: " +
			"add these lines under profiles yourself:\n" + strings.Join(p.entry().block(2, 2), "\n"))
	}
	return edited, nil
}

// differences lists the keys to which a profile gives another value than this one asks for.
func (p NewProfile) differences(existing task.Profile) []string {
	workspace := existing.Workspace
	same := map[string]bool{
		"agent":     existing.Agent == p.Agent,
		"workspace": workspace.Kind == task.Worktree && realpath.Of(workspace.Path) == realpath.Of(p.Repository),
		"base":      p.Base == "" || existing.Base == p.Base,
		"setup":     p.Setup == nil || slices.Equal(existing.Setup, p.Setup),
		"check":     p.Check == nil || slices.Equal(existing.Check, p.Check),
		"land":      existing.Land == task.LandMerge,
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(same)), func(key string) bool { return same[key] })
}

// isAllThatChanged guards against a layout that [insertProfile] does not expect, such as profiles behind an alias.
func (p NewProfile) isAllThatChanged(before, after *task.Policy) bool {
	others := maps.Clone(after.Profiles)
	delete(others, p.Name)
	return len(p.differences(after.Profiles[p.Name])) == 0 && reflect.DeepEqual(others, before.Profiles)
}

func (p NewProfile) entry() entry {
	keys := []entry{
		{key: "agent", value: string(p.Agent)},
		{key: "workspace", value: formatScalar(task.Workspace{Kind: task.Worktree, Path: p.Repository}.String())},
	}
	if p.Base != "" {
		keys = append(keys, entry{key: "base", value: formatScalar(p.Base)})
	}
	if p.Setup != nil {
		keys = append(keys, entry{key: "setup", value: formatList(p.Setup)})
	}
	if p.Check != nil {
		keys = append(keys, entry{key: "check", value: formatList(p.Check)})
	}
	return entry{key: formatScalar(p.Name), children: append(keys, entry{key: "land", value: string(task.LandMerge)})}
}

// shellEntry is how a file says what [shellProfile] is.
var shellEntry = entry{key: "shell", children: []entry{
	{key: "command", value: `["` + task.BodyFile + `"]`},
	{key: "completion", value: string(task.CompleteByExit)},
	{key: "shared_breaker", value: "false"},
}}

// plainCommand matches a program's name and arguments in which a shell would only split the words. A path to the
// program needs a shell too, because in a list it would start at the data folder, and not at the card's worktree.
var plainCommand = regexp.MustCompile(`^\w[\w.+-]*(?: +[\w./:=@,+-]+)*$`)

// CommandOf returns the program and arguments that do what a line typed in a shell does. The options are those of a
// card's script, so that a failure anywhere in the line counts.
func CommandOf(line string) []string {
	if line = strings.TrimSpace(line); plainCommand.MatchString(line) && !isShellWord(strings.Fields(line)[0]) {
		return strings.Fields(line)
	}
	return []string{"bash", "-eo", "pipefail", "-c", line}
}

// isShellWord reports whether a word that can start a useful command is part of the shell, and not a program.
func isShellWord(word string) bool {
	return slices.Contains([]string{"command", "eval", "exec", "exit", "source", "time"}, word)
}
