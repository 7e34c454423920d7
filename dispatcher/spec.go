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
	"andon/internal/secret"
	"andon/internal/task"
	"andon/store"
)

// environment is all that a run's processes get, but for what names their workspace.
func (d *Dispatcher) environment(claim store.Claim, profile task.Profile) map[string]string {
	run := claim.Run
	profile.PassEnv = slices.Concat(profile.PassEnv, agent.SignIn(profile.Agent))
	variables := profile.Environment(os.Environ())
	maps.Copy(variables, map[string]string{
		"PATH":                filepath.Dir(d.home.Binary()) + ":" + cmp.Or(variables["PATH"], "/usr/local/bin:/usr/bin:/bin"),
		"ANDON_URL":           d.workerURL(),
		"ANDON_RUN_TOKEN":     claim.Token,
		"ANDON_TASK":          string(run.TaskID),
		"ANDON_RUN":           strconv.FormatInt(int64(run.ID), 10),
		keeper.MarkerVariable: run.Marker,
		"ANDON_ATTEMPT":       strconv.Itoa(run.Attempt),
		"ANDON_CONTEXT_FILE":  d.home.RunDir(run).ContextFile(),
		"ANDON_BIN":           d.home.Binary(),
	})
	return variables
}

// commandFor returns a profile's command, with the settings files that it reads.
func (d *Dispatcher) commandFor(claim store.Claim, profile task.Profile, at place) (launch agent.Launch, mcpConfig string) {
	setting := agent.Setting{
		AgentSettings: profile.AgentSettings, Binary: d.home.Binary(), Git: at.git,
		Folder: d.home.RunDir(claim.Run).ToolsFolder(), Inputs: claim.Policy.InputsFolderOf(claim.Task.ID),
	}
	mcpConfig, content := setting.MCPConfig()
	if profile.Agent != "" {
		return agent.Prepare(setting), mcpConfig
	}
	if launch.Command = profile.Command; profile.Uses("{mcp_config}") {
		launch.Files = map[string]string{mcpConfig: content}
	}
	return launch, mcpConfig
}

// writeSpec fills the run's folder with what its keeper and its worker read.
func (d *Dispatcher) writeSpec(claim store.Claim, profile task.Profile, history task.History, variables map[string]string, at place) error {
	run, dir := claim.Run, d.home.RunDir(claim.Run)
	launch, mcpConfig := d.commandFor(claim, profile, at)
	for name, value := range launch.Env {
		if _, set := variables[name]; !set || !strings.HasPrefix(name, "GIT_") { // a profile may name its own author
			variables[name] = value
		}
	}
	variables["ANDON_WORKSPACE"] = at.path
	env := proc.Environ(variables)

	placeholders := strings.NewReplacer(
		"{task_id}", string(run.TaskID),
		"{run_marker}", run.Marker,
		"{workspace}", at.path,
		"{context_file}", dir.ContextFile(),
		"{body_file}", dir.BodyFile(),
		"{mcp_config}", mcpConfig,
	)
	fill := func(command []string) (filled []string) {
		for _, arg := range command {
			filled = append(filled, placeholders.Replace(arg))
		}
		return filled
	}
	spec := rundir.Spec{
		Command: fill(launch.Command), Check: fill(profile.Check), StopCommand: fill(profile.StopCommand),
		Agent: profile.Agent, Completion: profile.Completion, Env: env, Secrets: secret.In(env, profile.Secrets),
		Workspace: at.path, Base: at.base, Stdin: dir.ContextFile(),
		MaxRuntime: run.MaxRuntime, ExitGrace: claim.Policy.ExitGrace, KillGrace: claim.Policy.KillGrace,
	}
	if profile.Completion == task.ByExit {
		spec.Stdin = os.DevNull
	}
	var body string
	if profile.Uses("{body_file}") {
		body = claim.Task.Body
	}
	err := dir.Create(spec, prompt.Build(history, claim.Policy), body)
	if profile.Agent != "" {
		err = cmp.Or(err, os.MkdirAll(claim.Policy.InputsFolderOf(run.TaskID), 0o700))
	}
	for path, content := range launch.Files {
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	return err
}
