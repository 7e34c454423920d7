package dispatcher

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"andon/dispatcher/agent"
	"andon/dispatcher/keeper"
	"andon/internal/proc"
	"andon/internal/prompt"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/internal/wire"
	"andon/store"
)

const defaultPath = "/usr/local/bin:/usr/bin:/bin"

// profileVariables returns the part of a run's environment that its profile decides.
func profileVariables(profile task.Profile) map[string]string {
	profile.PassEnv = slices.Concat(profile.PassEnv, agent.AuthVariables(profile.Agent))
	return profile.Environment(os.Environ())
}

// environment returns the variables of a run's processes, except those that depend on the workspace.
func (d *Dispatcher) environment(claim store.Claim, profile task.Profile) map[string]string {
	run := claim.Run
	variables := profileVariables(profile)
	maps.Copy(variables, map[string]string{
		"PATH":                filepath.Dir(d.home.Binary()) + ":" + cmp.Or(variables["PATH"], defaultPath),
		"ANDON_URL":           d.workerURL(),
		"ANDON_RUN_TOKEN":     claim.Token,
		"ANDON_TASK":          string(run.TaskID),
		"ANDON_RUN":           strconv.FormatInt(int64(run.ID), 10),
		keeper.MarkerVariable: run.Marker,
		"ANDON_ATTEMPT":       strconv.Itoa(run.Attempt),
		"ANDON_STAGE":         string(run.Stage),
		"ANDON_COMPLETION":    string(run.Completion),
		"ANDON_CONTEXT_FILE":  d.home.RunDir(run).ContextFile(),
		"ANDON_INPUTS":        claim.Policy.InputsFolderOf(run.TaskID),
		"ANDON_WAIT_LOCK":     d.home.RunDir(run).WaitLock(),
		"ANDON_BIN":           d.home.Binary(),
	})
	if card := claim.Task; card.IsStep() {
		variables["ANDON_STEP"], variables["ANDON_PART_OF"] = card.Step, string(card.PartOf)
	}
	if due := claim.Task.ScheduledFor; !due.IsZero() {
		zone := cmp.Or(claim.Policy.Schedules[claim.Task.Schedule].Zone, time.Local)
		variables["ANDON_SCHEDULED_FOR"] = due.In(zone).Format(time.RFC3339)
	}
	return variables
}

// writeRunFolder writes the files that the run's keeper and its worker read.
func (d *Dispatcher) writeRunFolder(
	claim store.Claim, profile task.Profile, history task.History, variables map[string]string, ws workspace,
) error {
	run := claim.Run
	dir := d.home.RunDir(run)
	variables["ANDON_WORKSPACE"] = ws.path
	env := proc.Environ(variables)
	mcpPath, mcpConfig := agent.Options{Binary: d.home.Binary(), Folder: dir.ToolsFolder()}.MCPConfig()
	placeholders := strings.NewReplacer(
		"{task_id}", string(run.TaskID),
		"{run_marker}", run.Marker,
		"{workspace}", ws.path,
		"{context_file}", dir.ContextFile(),
		task.BodyFile, dir.BodyFile(),
		"{mcp_config}", mcpPath,
	)
	script := task.NewScript(claim.Task.Body)
	expand := func(command []string) []string {
		return wire.ConvertAll(script.Expand(command), placeholders.Replace)
	}
	spec := rundir.Spec{
		NoWorker:    run.Stage == task.StageWork && !run.HasWorker(),
		Completion:  run.Completion,
		Env:         env,
		Secrets:     profile.Secrets.FromEnv(env),
		SecretRules: profile.Secrets,
		Workspace:   ws.path,
		Sandbox:     d.sandboxFor(claim, profile, env),
		Git:         ws.git,
		Stdin:       dir.ContextFile(),
		MaxRuntime:  run.MaxRuntime,
		ExitGrace:   claim.Policy.ExitGrace,
		KillGrace:   claim.Policy.KillGrace,
	}
	spec.WhyUnconfined = whyUnconfined(claim, profile)
	if run.Purpose != task.ToBranch { // Each step has a worktree of its own to set up.
		spec.Setup = expand(profile.Setup)
	}
	if run.HasCheck || run.Stage == task.StageLand {
		spec.Check = expand(profile.Check)
	}
	if run.HasWorker() {
		spec.Command = expand(profile.Command)
		spec.StopCommand = expand(profile.StopCommand)
	}
	if run.Completion == task.CompleteByExit {
		spec.Stdin = os.DevNull
	}
	var brief briefing
	if run.Agent != "" {
		brief = d.brief(history, claim.Policy)
		spec.Agent = run.Agent
		spec.AgentLaunch = &rundir.AgentLaunch{
			AgentSettings: profile.AgentSettings,
			Binary:        d.home.Binary(),
			Inputs:        claim.Policy.InputsFolderOf(run.TaskID),
			Conversations: d.home.Conversations(run),
			ToResume:      brief.conversation,
			Reminder:      prompt.Reminder(run),
			Allowance:     run.Allowance,
		}
		spec.AgentLaunch.Args = expand(slices.Concat([]string{string(run.Agent)}, profile.Args))[1:]
		if err := os.MkdirAll(spec.AgentLaunch.Inputs, 0o700); err != nil {
			return err
		}
	}
	if !profile.Uses(task.BodyFile) && !profile.Uses(task.BodyCommand) {
		script = ""
	}
	context := prompt.ForStage(run.Stage, history, claim.Policy, d.home.WorkOf(history))
	if err := dir.Create(spec, context, script); err != nil {
		return err
	}
	if run.Agent != "" {
		if err := dir.WriteBriefing(brief.told, brief.resumePrompt); err != nil {
			return err
		}
	}
	if !profile.Uses("{mcp_config}") {
		return nil
	}
	return agent.Launch{Files: map[string]string{mcpPath: mcpConfig}}.WriteFiles()
}
