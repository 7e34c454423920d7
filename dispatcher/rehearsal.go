package dispatcher

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"andon/dispatcher/keeper"
	"andon/internal/config"
	"andon/internal/proc"
	"andon/internal/remove"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

const rehearsalPrefix = "rehearsal-"

// rehearsalName matches only a name from [NewRehearsal], because a person may keep folders in the data folder too.
var rehearsalName = regexp.MustCompile(`^` + rehearsalPrefix + `[A-Z2-7]{26,}$`)

// RemoveOldRehearsals removes the folders of rehearsals that SIGKILL or a power cut has kept from cleaning up.
// The next call tries again whatever fails.
func RemoveOldRehearsals(home config.Home) {
	const surelyOver = 10 * time.Minute // Another process may be rehearsing now.
	entries, _ := os.ReadDir(string(home))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && rehearsalName.MatchString(entry.Name()) && time.Since(info.ModTime()) > surelyOver {
			_ = remove.All(filepath.Join(string(home), entry.Name()))
		}
	}
}

// NewRehearsal returns what a launch would give the keeper of a profile's card, for a card that does not exist.
// The card works in a folder of the rehearsal's own, or else in the dir: workspace that is given.
func NewRehearsal(home config.Home, policy *task.Policy, name string, workspace task.Workspace) keeper.Rehearsal {
	folder := filepath.Join(string(home), rehearsalPrefix+rand.Text())
	if workspace.Kind != task.Dir {
		workspace = task.Workspace{Kind: task.Scratch, Path: filepath.Join(folder, "workspace")}
	}
	profile := policy.Profiles[name]
	claim := store.Claim{Policy: policy}
	claim.Task.Workspace = workspace
	claim.Run = task.Run{Profile: name, Stage: task.StageWork, Sandboxed: policy.Confines(profile)}

	d := New(nil, home, func() string { return "" })
	env := proc.Environ(d.environment(claim, profile))
	spec := rundir.Spec{
		Env:       env,
		Secrets:   profile.Secrets.FromEnv(env),
		Workspace: workspace.Path,
		Sandbox:   d.sandboxFor(claim, profile, env),
	}
	inputs := filepath.Join(folder, "inputs")
	if spec.Sandbox != nil {
		spec.Sandbox.Inputs, spec.Sandbox.Cache = inputs, filepath.Join(folder, "cache")
	}
	if profile.Agent != "" {
		spec.AgentLaunch = &rundir.AgentLaunch{
			AgentSettings: profile.AgentSettings,
			Binary:        home.Binary(),
			Inputs:        inputs,
			Conversations: filepath.Join(folder, "conversations"),
		}
	}
	return keeper.Rehearsal{Folder: folder, Spec: spec}
}
