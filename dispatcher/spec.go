package dispatcher

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"andon/dispatcher/agent"
	"andon/dispatcher/keeper"
	"andon/internal/proc"
	"andon/internal/prompt"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// environment returns the variables of a run's processes, except those that depend on the workspace.
func (d *Dispatcher) environment(claim store.Claim, profile task.Profile) map[string]string {
	run := claim.Run
	profile.PassEnv = slices.Concat(profile.PassEnv, agent.AuthVariables(profile.Agent))
	variables := profile.Environment(os.Environ())
	maps.Copy(variables, map[string]string{
		"PATH":                filepath.Dir(d.home.Binary()) + ":" + cmp.Or(variables["PATH"], defaultPath),
		"ANDON_URL":           d.workerURL(),
		"ANDON_RUN_TOKEN":     claim.Token,
		"ANDON_TASK":          string(run.TaskID),
		"ANDON_RUN":           strconv.FormatInt(int64(run.ID), 10),
		keeper.MarkerVariable: run.Marker,
		"ANDON_ATTEMPT":       strconv.Itoa(run.Attempt),
		"ANDON_CONTEXT_FILE":  d.home.RunDir(run).ContextFile(),
		"ANDON_INPUTS":        claim.Policy.InputsFolderOf(run.TaskID),
		"ANDON_WAIT_LOCK":     d.home.RunDir(run).WaitLock(),
		"ANDON_BIN":           d.home.Binary(),
	})
	return variables
}

// workerLaunch returns how to start a profile's worker. The command still has its placeholders.
func workerLaunch(profile task.Profile, options agent.Options) agent.Launch {
	if profile.Agent != "" {
		return agent.Prepare(options)
	}
	launch := agent.Launch{Command: profile.Command}
	if profile.Uses("{mcp_config}") {
		path, content := options.MCPConfig()
		launch.Files = map[string]string{path: content}
	}
	return launch
}

// writeRunFolder writes the files that the run's keeper and its worker read.
func (d *Dispatcher) writeRunFolder(
	claim store.Claim, profile task.Profile, history task.History, variables map[string]string, ws workspace,
) error {
	run := claim.Run
	dir := d.home.RunDir(run)
	realPath, err := agent.CheckWorkspace(profile.AgentSettings, ws.path)
	if err != nil {
		return err
	}
	options := agent.Options{
		AgentSettings: profile.AgentSettings,
		Binary:        d.home.Binary(),
		Folder:        dir.ToolsFolder(),
		Workspace:     realPath,
		Inputs:        claim.Policy.InputsFolderOf(claim.Task.ID),
		Git:           ws.git,
	}
	launch := workerLaunch(profile, options)
	for name, value := range launch.Env {
		// The agent's variables override the profile's, except that a profile may set its own git author.
		if _, set := variables[name]; !set || !strings.HasPrefix(name, "GIT_") {
			variables[name] = value
		}
	}
	variables["ANDON_WORKSPACE"] = ws.path
	env := proc.Environ(variables)

	mcpConfig, _ := options.MCPConfig()
	placeholders := strings.NewReplacer(
		"{task_id}", string(run.TaskID),
		"{run_marker}", run.Marker,
		"{workspace}", ws.path,
		"{context_file}", dir.ContextFile(),
		task.BodyFile, dir.BodyFile(),
		"{mcp_config}", mcpConfig,
	)
	script := task.NewScript(claim.Task.Body)
	spec := rundir.Spec{
		Command:     expand(placeholders, script.Expand(launch.Command)),
		Check:       expand(placeholders, script.Expand(profile.Check)),
		StopCommand: expand(placeholders, script.Expand(profile.StopCommand)),
		Agent:       profile.Agent,
		Completion:  profile.Completion,
		Env:         env,
		Secrets:     profile.Secrets.FromEnv(env),
		SecretRules: profile.Secrets,
		Workspace:   ws.path,
		Base:        ws.base,
		Stdin:       dir.ContextFile(),
		MaxRuntime:  run.MaxRuntime,
		ExitGrace:   claim.Policy.ExitGrace,
		KillGrace:   claim.Policy.KillGrace,
	}
	if profile.Completion == task.CompleteByExit {
		spec.Stdin = os.DevNull
	}
	if !profile.Uses(task.BodyFile) && !profile.Uses(task.BodyCommand) {
		script = ""
	}
	if err := dir.Create(spec, prompt.Build(history, claim.Policy), script); err != nil {
		return err
	}
	if profile.Agent != "" {
		if err := os.MkdirAll(options.Inputs, 0o700); err != nil {
			return err
		}
	}
	return writeFiles(launch.Files)
}

func expand(placeholders *strings.Replacer, command []string) []string {
	var expanded []string
	for _, arg := range command {
		expanded = append(expanded, placeholders.Replace(arg))
	}
	return expanded
}

func writeFiles(contentByPath map[string]string) error {
	for path, content := range contentByPath {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
