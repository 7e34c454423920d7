package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var codex = adapter{
	npmPackage: "@openai/codex",
	// Codex reads OPENAI_API_KEY only if its settings name that variable.
	authVariables: []string{"CODEX_API_KEY", "CODEX_HOME", "OPENAI_API_KEY"},
	prepare:       prepareCodex,
	read:          readCodex,
	store:         codexStore,
}

func prepareCodex(o Options) Launch {
	// JSON strings and lists are valid TOML. Without the approval mode, every tool call fails and Codex still exits 0.
	// Without the output limit, a model that Codex does not know would get less than a page of kanban_show.
	mcpServer := fmt.Sprintf(
		`{command=%s,args=["mcp"],env_vars=%s,`+
			`default_tools_approval_mode="approve",required=true,tool_timeout_sec=%.0f,`+
			`tools.kanban_show.output_token_limit=25000}`,
		toJSON(o.Binary), toJSON(toolVariables), toolTimeout.Seconds())
	launch, databases := codexDatabases(o)
	settings := []string{
		"mcp_servers.andon=" + mcpServer,
		`approval_policy="never"`, // Nobody is there to approve anything.
		"sqlite_home=" + toJSON(databases),
		"features.shell_snapshot=false", // A snapshot is a file in the user's home with the run's variables.
	}
	launch.Command = slices.Concat(
		[]string{"codex", "exec", "--skip-git-repo-check"},
		codexFlags(append(settings, codexRetrySettings...)),
		codexPermissions(o),
		optionalFlag("--model", o.Model),
		codexArguments(o),
		// A flag must follow those, or one that takes a list, such as --image, would take the rest of the line too.
		[]string{"--json"},
		codexFolder(o),
		optionalFlag("resume", o.ToResume),
		[]string{"-"},
	)
	return launch
}

// codexArguments returns the profile's arguments. A cost limit overrides --ephemeral, because only the stored
// conversation shows what a running Codex has spent.
func codexArguments(o Options) []string {
	return slices.DeleteFunc(slices.Clone(o.Args), func(arg string) bool {
		return arg == "--ephemeral" && o.Allowance != 0
	})
}

// codexFolder returns the flag that moves a resumed conversation out of its first run's folder, which may be gone.
// Codex refuses to start if the profile's arguments have that flag too.
func codexFolder(o Options) []string {
	namesFolder := func(arg string) bool { return strings.HasPrefix(arg, "--cd") || strings.HasPrefix(arg, "-C") }
	if slices.ContainsFunc(o.Args, namesFolder) {
		return nil
	}
	return []string{"--cd", o.Workspace}
}

// codexDatabases returns a folder for Codex's databases that lasts no longer than the run, and a launch that creates
// it. They hold a second copy of the conversation, which Codex can rebuild from the first.
func codexDatabases(o Options) (launch Launch, folder string) {
	if o.Sandboxed {
		return Launch{}, filepath.Join(o.codexHome(), "db")
	}
	// Codex fills new databases from all of the user's conversations, which can take minutes. A command that does
	// nothing, in a home that has none, leaves databases that it takes to be complete.
	folder = filepath.Join(o.Folder, "codex")
	return Launch{
		Files:  map[string]string{filepath.Join(folder, "config.toml"): "sqlite_home=" + toJSON(folder)},
		WarmUp: []string{"env", "CODEX_HOME=" + folder, "codex", "archive", "00000000-0000-0000-0000-000000000000"},
	}, folder
}

// codexFlags returns the flags that override some of Codex's settings.
func codexFlags(settings []string) []string {
	var flags []string
	for _, setting := range settings {
		flags = append(flags, "-c", setting)
	}
	return flags
}
