package agent

import (
	"fmt"
	"path/filepath"
	"slices"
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
		// Without --cd, a resumed conversation would stay in the folder of its first run, which may be gone.
		[]string{"codex", "exec", "--json", "--skip-git-repo-check", "--cd", o.Workspace},
		codexFlags(append(settings, codexRetrySettings...)),
		codexPermissions(o),
		optionalFlag("--model", o.Model),
		o.Args,
		optionalFlag("resume", o.ToResume),
		[]string{"-"},
	)
	return launch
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
