package dispatcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"andon/dispatcher/agent"
	"andon/dispatcher/sandbox"
	"andon/internal/proc"
	"andon/internal/realpath"
	"andon/internal/rundir"
	"andon/internal/task"
	"andon/store"
)

// sandboxFor returns how a run is to be confined, or nil if it is not.
func (d *Dispatcher) sandboxFor(claim store.Claim, profile task.Profile, env []string) *rundir.Sandbox {
	if !claim.Run.Sandboxed {
		return nil
	}
	s := &rundir.Sandbox{
		SandboxSettings: profile.Sandbox,
		DataFolder:      string(d.home),
		Bubblewrap:      sandbox.Find(),
		Inputs:          claim.Policy.InputsFolderOf(claim.Task.ID),
		Cache:           d.home.Cache(claim.Task.ID),
		InPersonsFolder: claim.Policy.WorkspaceOf(claim.Task).Kind == task.Dir,
	}
	if claim.Policy.NeedsSandbox(claim.Task, profile) {
		s.Mode = task.SandboxRequired
	}
	// The profile may have a HOME of its own, and the keys in the server's are no less secret for that.
	var keys []string
	for _, variables := range [][]string{os.Environ(), env} {
		keys = slices.Concat(keys, sandbox.KeyStores(variables), agent.Homes(variables))
	}
	keys = slices.DeleteFunc(keys, func(path string) bool {
		return slices.ContainsFunc(s.Writable, func(w string) bool { return realpath.Of(w) == realpath.Of(path) })
	})
	s.Hidden = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Hidden, keys, d.home.OwnPaths()))))

	agentCommand := append([]string{string(profile.Agent)}, profile.Args...)
	for _, command := range [][]string{profile.Command, agentCommand, profile.Setup, profile.Check} {
		addPathsOf(s, command, env)
	}
	addPathsOf(s, profile.StopCommand, env) // It runs outside, which is all the more reason to protect it.
	return s
}

// addPathsOf adds the files that a command names. It is given the command as the profile has it, because a card's
// text must not decide what the sandbox shows.
func addPathsOf(s *rundir.Sandbox, command, env []string) {
	if len(command) == 0 {
		return
	}
	if program, err := proc.LookPath(command[0], env); err == nil {
		s.Programs = append(s.Programs, program)
	}
	// An interpreter's first operand is its script.
	first := slices.IndexFunc(command[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	for i, arg := range command[1:] {
		info, err := os.Stat(arg)
		switch {
		case err != nil || !filepath.IsAbs(arg):
		case i == first && info.Mode().IsRegular():
			s.Programs = append(s.Programs, arg)
		default:
			s.Arguments = append(s.Arguments, arg)
		}
	}
}

// whyUnconfined returns the reason why a run does without the sandbox that its profile asks for, or "".
func whyUnconfined(claim store.Claim, profile task.Profile) string {
	if claim.Run.Sandboxed || profile.Sandbox.Mode != task.SandboxAuto {
		return ""
	}
	return claim.Policy.SandboxProblem
}
