package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"andon/dispatcher/sandbox"
	"andon/internal/remove"
	"andon/internal/task"
)

// agentHome describes the folder in which an agent keeps its settings, its sign-in and its conversations.
// In the sandbox, a private folder takes its place: the agent must write there to run at all, and a file that it added
// to the real one could run in the user's next session.
type agentHome struct {
	path string
	// settings are patterns for the entries that the agent may read. The others are the user's history, or unknown.
	settings []string
	// signIn is the file that the agent rewrites when it renews its sign-in.
	signIn string
	// conversations is the folder for which the card's own stands in.
	conversations string
}

var claudeSettings = []string{
	"settings.json", "remote-settings.json", "policy-limits.json", "*.md", "*.sh", "*.py", "*.js",
	"agents", "commands", "hooks", "local", "output-styles", "plugins", "rules", "scripts", "skills",
}

var codexSettings = []string{
	"*.toml", "*.md", "*.sh", "*.py", ".env", "hooks.json",
	"agents", "hooks", "packages", "plugins", "prompts", "rules", "scripts", "skills",
}

// installations are where the agents' own installers put them in HOME, even for a user whose settings are elsewhere.
var installations = []string{".claude/local", ".codex/packages"}

// Homes returns the folders and files of every agent, for a user with these variables. A sandbox hides them all.
func Homes(env []string) []string {
	o := Options{Env: env}
	paths := []string{o.claudeHome(), o.codexHome()}
	for _, name := range []string{".claude", ".claude.json", ".claude.json.backup", ".codex", ".gemini"} {
		paths = append(paths, filepath.Join(o.getenv("HOME"), name))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// WorkspaceSettings names the entries of a workspace from which the agents take programs to run.
var WorkspaceSettings = []string{".claude", ".codex", ".gemini", ".mcp.json"}

// Mount adds what an agent needs to the layout of its sandbox. It returns the mirror of its sign-in, if it has one.
func Mount(o Options, layout *sandbox.Layout) ([]*sandbox.Mirror, error) {
	if err := os.MkdirAll(o.Store(), 0o700); err != nil {
		return nil, err
	}
	layout.Writable = append(layout.Writable, o.Store())
	for _, name := range installations {
		layout.ReadOnly = append(layout.ReadOnly, filepath.Join(o.getenv("HOME"), name))
	}
	switch o.Agent {
	case task.Claude:
		if err := mountClaudeState(o, layout); err != nil {
			return nil, err
		}
		return agentHome{o.claudeHome(), claudeSettings, ".credentials.json", "projects"}.mount(o, layout)
	case task.Codex:
		return agentHome{o.codexHome(), codexSettings, "auth.json", "sessions"}.mount(o, layout)
	default:
		// Gemini's home is the run's own, and is deleted with it.
		layout.Writable = append(layout.Writable, o.Folder)
		return nil, nil
	}
}

func (h agentHome) mount(o Options, layout *sandbox.Layout) ([]*sandbox.Mirror, error) {
	if !filepath.IsAbs(h.path) {
		return nil, errors.New("the agent has no folder for its settings: set HOME to an absolute path")
	}
	// Nothing can be mounted on a folder that does not exist. The agent would have created it too.
	if err := os.MkdirAll(h.path, 0o700); err != nil {
		return nil, err
	}
	// The folder is new for each start, so that nothing is mounted on what an earlier one has left there.
	standIn := filepath.Join(o.Folder, "home")
	if err := remove.All(standIn); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(standIn, 0o700); err != nil {
		return nil, err
	}
	layout.ReadOnly = append(layout.ReadOnly, o.Folder)
	layout.Binds = append(layout.Binds,
		sandbox.Bind{Source: standIn, Target: h.path},
		sandbox.Bind{Source: o.Store(), Target: filepath.Join(h.path, h.conversations)})
	for _, pattern := range h.settings {
		names, _ := fs.Glob(os.DirFS(h.path), pattern) // The patterns are valid.
		for _, name := range names {
			layout.ReadOnly = append(layout.ReadOnly, filepath.Join(h.path, name))
		}
	}
	original, copied := filepath.Join(h.path, h.signIn), filepath.Join(standIn, h.signIn)
	return []*sandbox.Mirror{{Original: original, Copy: copied, WriteBack: true}}, nil
}
