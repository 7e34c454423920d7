package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"andon/internal/proc"
	"andon/internal/realpath"
)

// codexPermissions returns the flags that say what Codex may read, write and run.
func codexPermissions(o Options) []string {
	// Codex has no tool that reads a file, so it always gets its shell. What that can reach differs.
	flags := codexFlags([]string{"features.shell_tool=true", `web_search="disabled"`})
	switch {
	case !o.AllowShell:
		// A rule of the user's that allows a command would run it outside Codex's sandbox.
		return slices.Concat(flags, []string{"--ignore-rules"}, codexFlags(codexInWorkspace(o)))
	case o.Sandboxed:
		// Andon's sandbox is the limit, as for the other agents. Codex's own would close the caches and the network.
		return append(flags, "--sandbox", "danger-full-access")
	}
	flags = append(flags, "--sandbox", "workspace-write")
	// A commit in a worktree writes to folders outside it.
	for _, folder := range o.Git.Folders {
		flags = append(flags, "--add-dir", folder)
	}
	return flags
}

// codexInWorkspace returns the settings that keep Codex to its workspace and attachments. Its own sandbox enforces
// them, with or without Andon's: a command sees those folders and the system's programs, and has no network.
func codexInWorkspace(o Options) []string {
	access := "write"
	if o.ReadOnly {
		access = "read"
	}
	rules := []string{`":minimal"="read"`, toJSON(o.Workspace) + "=" + toJSON(access)}
	for _, path := range append(codexInstallation(o.Env), o.Inputs) {
		if !realpath.Contains(o.Workspace, path) {
			rules = append(rules, toJSON(path)+`="read"`)
		}
	}
	return []string{
		`default_permissions="andon"`,
		"permissions.andon={filesystem={" + strings.Join(rules, ",") + "}}",
		// The other variables include the run's token and the agent's key.
		`shell_environment_policy.inherit="core"`,
		"allow_login_shell=false",
		// This tool reads any image on the machine.
		"features.view_image=false",
		// The user's own hooks may run files that the agent can edit.
		"features.hooks=false",
		// The settings of a repository that the user trusts can name programs to run and files to read.
		// With no markers, Codex looks for settings in the workspace alone, and not in the folders above it.
		fmt.Sprintf(`projects={%s={trust_level="untrusted"}}`, toJSON(o.Workspace)),
		"project_root_markers=[]",
	}
}

// codexInstallation returns where Codex's own programs are. It starts each command through one of them,
// which its sandbox does not show unless it is told to.
func codexInstallation(env []string) []string {
	program, err := proc.LookPath("codex", env)
	if err != nil {
		return nil // The start reports this.
	}
	// A version manager keeps what it installs beside its shims.
	if folder := filepath.Dir(program); filepath.Base(folder) == "shims" || strings.HasSuffix(folder, ".volta/bin") {
		return []string{filepath.Dir(folder)}
	}
	program = realpath.Of(program)
	if prefix, _, isPackage := strings.Cut(program, "/node_modules/"); isPackage {
		return []string{prefix + "/node_modules"}
	}
	return []string{program}
}
