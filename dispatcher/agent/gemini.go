package agent

import (
	"fmt"
	"path/filepath"
	"slices"
)

var gemini = adapter{
	npmPackage:    "@google/gemini-cli",
	authVariables: []string{"GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"},
	instructions:  []string{"GEMINI.md"},
	prepare:       prepareGemini,
	read:          readGemini,
	readExit:      readGeminiExit,
	store:         geminiStore,
}

// prepareGemini gives the run a settings folder of its own, because Gemini takes its tools only from there.
// The user's own settings are therefore not read.
func prepareGemini(o Options) Launch {
	env := map[string]string{"GEMINI_CLI_HOME": o.Folder, "GEMINI_CLI_NO_RELAUNCH": "true"}
	// Gemini's shell does not read ~/.gitconfig, so the author is passed in the environment.
	if o.Git.Name != "" && o.Git.Email != "" {
		for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
			env[role+"_NAME"] = o.Git.Name
			env[role+"_EMAIL"] = o.Git.Email
		}
	}
	policyFile := filepath.Join(o.Folder, "policy.toml")
	home := filepath.Join(o.Folder, ".gemini")
	// Gemini resumes only the conversations of its workspace's project, so every workspace is given the same project.
	const project = "card"
	command := slices.Concat(
		[]string{"gemini", "--policy", policyFile},
		[]string{"--allowed-mcp-server-names", "andon", "--include-directories", o.Inputs},
		optionalFlag("--model", o.Model),
		[]string{"--output-format", "stream-json", "--approval-mode", "auto_edit", "--skip-trust"},
		optionalFlag("--resume", o.ToResume),
		o.Args,
	)
	return Launch{
		Command: command,
		Env:     env,
		Files: map[string]string{
			policyFile:                           geminiPolicy(o),
			filepath.Join(home, "settings.json"): geminiSettings(o),
			filepath.Join(home, "projects.json"): toJSON(jsonObject{"projects": jsonObject{o.Workspace: project}}),
		},
		Links: map[string]string{filepath.Join(home, "tmp", project, "chats"): o.Store()},
	}
}

func geminiSettings(o Options) string {
	env := jsonObject{}
	for _, name := range toolVariables {
		env[name] = "${" + name + "}"
	}
	server := o.mcpServer()
	server["env"] = env
	settings := jsonObject{
		"mcpServers": jsonObject{"andon": server},
		// To check a sign-in, Gemini loads the workspace's .env files, whose variables can name programs to run and
		// files to read. useExternal skips that check. With no type of sign-in selected, it still exits without a key.
		"security": jsonObject{"auth": jsonObject{"useExternal": true}},
		"advanced": jsonObject{"ignoreLocalEnv": true},
		"general": jsonObject{
			// After a few attempts it is better to end the run, because a hold waits without a running worker.
			"maxAttempts":      3,
			"enableAutoUpdate": false,
			"sessionRetention": jsonObject{"enabled": false},
		},
		"privacy": jsonObject{"usageStatisticsEnabled": false},
		"ui":      jsonObject{"showCompatibilityWarnings": false},
	}
	if !o.AllowShell {
		// GEMINI.md may import any file below the nearest marker, which can be above the workspace.
		settings["context"] = jsonObject{"memoryBoundaryMarkers": []string{}}
	}
	return toJSON(settings)
}

func geminiPolicy(o Options) string {
	rule := func(tool, decision string) string {
		return fmt.Sprintf("[[rule]]\ntoolName = %q\ndecision = %q\npriority = 100\n", tool, decision)
	}
	shell := "deny"
	if o.AllowShell {
		shell = "allow"
	}
	// Plan mode is denied because, in an unattended run, leaving it would approve every tool from then on.
	policy := rule("run_shell_command", shell) +
		rule("enter_plan_mode", "deny") +
		rule("web_fetch", "deny") +
		rule("google_web_search", "deny")
	if o.ReadOnly {
		policy += rule("write_file", "deny") + rule("replace", "deny")
	}
	return policy
}
