package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/cli/folder"
	"andon/dispatcher/worktree"
	"andon/internal/config"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// initJSON is what `andon init --json` prints.
type initJSON struct {
	Home          string  `json:"home"`
	ConfigFile    string  `json:"config_file"`
	Created       bool    `json:"created"`
	Profile       *string `json:"profile"`
	ProfileAdded  bool    `json:"profile_added"`
	ServerRunning bool    `json:"server_running"`
}

func (a *app) initCommand() *cobra.Command {
	var profile config.NewProfile
	run := func(ctx context.Context, _ []string) error {
		return a.runInit(ctx, profile)
	}
	cmd := newCommand("init", "Create the data folder, and add a coding agent for a repository", run)
	cmd.Example = "  andon init --repo . --agent claude --check 'go test ./...'"
	flags := cmd.Flags()
	flags.Func("repo", "add a profile whose cards land in the git repository at this `path`",
		parseInto(&profile.Repository, parseRepositoryPath))
	flags.Func("agent", "the profile's coding `agent`: "+text.JoinOr(task.Agents),
		parseInto(&profile.Agent, func(s string) (task.Agent, error) { return limit.OneOf("agent", s, task.Agents) }))
	flags.Func("check", "a shell `command` that must pass before a card's work is reviewed, and before it lands",
		parseInto(&profile.Check, parseCommand))
	flags.Func("setup", "a shell `command` that prepares each card's new worktree, such as 'npm ci'",
		parseInto(&profile.Setup, parseCommand))
	flags.Func("base", "the `branch` that cards start from and land in (default: the repository's default branch)",
		parseInto(&profile.Base, func(s string) (string, error) { return s, task.CheckBase("base", s) }))
	flags.Func("name", "the profile's `name` (default "+defaultProfileName+")",
		parseInto(&profile.Name, func(s string) (string, error) { return limit.CleanName("name", s) }))
	return cmd
}

const defaultProfileName = "coder"

// An empty value is more likely to come from a variable that is not set than to be meant.
var errEmptyFlag = errors.New("it is empty")

func parseRepositoryPath(s string) (string, error) {
	if s == "" {
		return "", errEmptyFlag
	}
	return filepath.Abs(s)
}

func parseCommand(s string) ([]string, error) {
	if strings.TrimSpace(s) == "" {
		return nil, errEmptyFlag
	}
	return config.CommandOf(s), nil
}

func (a *app) runInit(ctx context.Context, profile config.NewProfile) error {
	home, err := config.FindHome(a.home)
	if err != nil {
		return err
	}
	if profile.Repository != "" && profile.Agent != "" {
		return a.initWithProfile(ctx, home, profile)
	}
	if !reflect.ValueOf(profile).IsZero() {
		return usageError{fmt.Errorf("a profile needs both --repo PATH and --agent %s", text.JoinOr(task.Agents))}
	}

	created, err := folder.Init(home)
	if err != nil {
		return err
	}
	loaded, err := home.Load()
	if err != nil {
		return err
	}
	running, err := folder.InUse(home)
	if err != nil {
		return err
	}
	result := initJSON{Home: string(home), ConfigFile: home.ConfigFile(), Created: created, ServerRunning: running}
	return a.printResult(result, func() {
		a.printFolder(result)
		a.printFirstSteps(result, loaded.Policy)
	})
}

func (a *app) initWithProfile(ctx context.Context, home config.Home, profile config.NewProfile) error {
	// The repository comes first, so that a mistake in it leaves nothing behind.
	root, err := worktree.Git{Env: os.Environ()}.FindRoot(ctx, profile.Repository, profile.Base)
	if err != nil {
		return err
	}
	profile.Name, profile.Repository = cmp.Or(profile.Name, defaultProfileName), root.Path

	result := initJSON{Home: string(home), ConfigFile: home.ConfigFile(), Profile: &profile.Name}
	if result.Created, err = folder.Init(home); err != nil {
		return err
	}
	if result.ProfileAdded, err = folder.AddProfile(home, profile); err != nil {
		return err
	}
	// A server that starts after this question reads the new file by itself.
	if result.ServerRunning, err = folder.InUse(home); err != nil {
		return err
	}
	// A repeat reloads too, in case the first command was interrupted before it could.
	if result.ServerRunning {
		if err := reloadServerOf(ctx, home); err != nil {
			return fmt.Errorf("the profile %s is in %s, but the server has not applied it: %w",
				profile.Name, home.ConfigFile(), err)
		}
	}
	a.warnIfNotInstalled(home, profile.Agent)
	return a.printResult(result, func() {
		a.printFolder(result)
		a.printNewProfile(result, profile, root.Base)
		a.printAgentSteps(result, profile.Name)
	})
}

// reloadServerOf ignores ANDON_URL and ANDON_TOKEN, which may name a server that reads another folder's file.
func reloadServerOf(ctx context.Context, home config.Home) error {
	own := &client.Client{
		RetryFor: serverRetryTimeout,
		Find:     func() (client.Server, error) { return client.FindIn(home) },
	}
	_, err := client.Post[wire.Reloaded](ctx, own, "/dispatcher/reload", nil)
	return err
}
