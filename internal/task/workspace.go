package task

import (
	"path/filepath"
	"regexp"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Workspace is the folder that a worker runs in.
type Workspace struct {
	Kind WorkspaceKind
	Path string
}

// WorkspaceKind says whose folder a workspace is.
type WorkspaceKind string

// The kinds of workspace.
const (
	Scratch  WorkspaceKind = "scratch"  // the card's own folder, kept between attempts
	Dir      WorkspaceKind = "dir"      // an existing folder, which Andon never changes
	Worktree WorkspaceKind = "worktree" // a git worktree of the repository at the path
)

// ParseWorkspace reads "scratch", "dir:PATH" or "worktree:REPO". A relative path starts from base, if there is one.
func ParseWorkspace(s, base string) (Workspace, error) {
	kind, path, _ := strings.Cut(strings.TrimSpace(s), ":")
	if strings.HasPrefix(path, "~") {
		return Workspace{}, fault.Field("workspace", "no shell expands the ~ in %s: write the whole path", text.Quote(s))
	}
	if path != "" && base != "" && !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return Workspace{Kind: WorkspaceKind(kind), Path: path}.clean()
}

func (w Workspace) clean() (Workspace, error) {
	if w == (Workspace{}) {
		return w, nil
	}
	w.Kind = WorkspaceKind(strings.ToLower(string(w.Kind)))
	switch {
	case w.Kind != Scratch && w.Kind != Dir && w.Kind != Worktree:
		return w, fault.Field("workspace", "workspace kind %s is not known: use scratch, dir:PATH or worktree:REPO", text.Quote(string(w.Kind)))
	case w.Kind == Scratch && w.Path != "":
		return w, fault.Field("workspace", "a scratch workspace takes no path: use dir:PATH for a folder of your own")
	case w.Kind != Scratch && !filepath.IsAbs(w.Path):
		return w, fault.Field("workspace", "a %s workspace needs an absolute path, such as %[1]s:/srv/shop", w.Kind)
	}
	return w, limit.Note.Check("workspace", w.Path)
}

func (w Workspace) String() string {
	if w.Path == "" {
		return string(w.Kind)
	}
	return string(w.Kind) + ":" + w.Path
}

// BranchOf names the branch of a card that runs in a workspace, or is "" if it has none.
func BranchOf(id ID, chosen string, w Workspace) string {
	if chosen == "" && w.Kind == Worktree {
		return "andon/" + string(id)
	}
	return chosen
}

// badBranch matches what git-check-ref-format refuses, and what git would read as an option.
var badBranch = regexp.MustCompile(`^(?:[-./]|@$|HEAD$)|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|\.lock(?:/|$)|[./]$`)

func checkBranch(name string) error {
	if len(name) > 200 || badBranch.MatchString(name) {
		return fault.Field("branch_name", "branch_name %s is not a name that git takes: use one such as fix/login", text.Quote(name))
	}
	return nil
}
