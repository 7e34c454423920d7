package agent

import "fmt"

// codexPermissions returns the flags that say what Codex may read, write and run.
func codexPermissions(o Options) []string {
	sandbox := "workspace-write"
	if o.ReadOnly {
		sandbox = "read-only"
	}
	settings := []string{
		// Codex has no tool that reads a file, so a reviewer needs the shell. The sandbox keeps it from writing.
		fmt.Sprint("features.shell_tool=", o.AllowShell || o.ReadOnly),
		// An agent with a shell may write to the temporary folders, because compilers need them.
		fmt.Sprint("sandbox_workspace_write.exclude_slash_tmp=", !o.AllowShell),
		fmt.Sprint("sandbox_workspace_write.exclude_tmpdir_env_var=", !o.AllowShell),
		`web_search="disabled"`,
	}
	if !o.AllowShell {
		settings = append(settings, codexWithoutShell(o.Workspace)...)
	}
	flags := append([]string{"--sandbox", sandbox}, codexFlags(settings)...)
	// A commit in a worktree writes to folders outside it.
	for _, folder := range o.Git.Folders {
		flags = append(flags, "--add-dir", folder)
	}
	return flags
}

// codexWithoutShell returns the settings that keep Codex from running a program or reading a file in another way.
func codexWithoutShell(workspace string) []string {
	return []string{
		// This tool reads any image on the machine.
		"features.view_image=false",
		// The user's own hooks may run files that the agent can edit.
		"features.hooks=false",
		// The settings of a repository that the user trusts can name programs to run and files to read.
		// With no markers, Codex looks for settings in the workspace alone, and not in the folders above it.
		fmt.Sprintf(`projects={%s={trust_level="untrusted"}}`, toJSON(workspace)),
		"project_root_markers=[]",
	}
}
