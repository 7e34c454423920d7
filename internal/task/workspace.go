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

// WorkspaceKind says where a workspace's folder comes from.
type WorkspaceKind string

// The kinds of workspace.
const (
	Scratch  WorkspaceKind = "scratch"  // Andon creates a folder for the card, and keeps it between runs.
	Dir      WorkspaceKind = "dir"      // The path is an existing folder, which Andon itself never changes.
	Worktree WorkspaceKind = "worktree" // Andon creates a git worktree of the repository at the path.
)

// ParseWorkspace parses "scratch", "dir:PATH" or "worktree:REPO".
// It resolves a relative path against base. If base is empty, a relative path is an error.
func ParseWorkspace(s, base string) (Workspace, error) {
	kind, path, _ := strings.Cut(strings.TrimSpace(s), ":")
	if strings.HasPrefix(path, "~") {
		return Workspace{}, fault.Field("workspace",
			"no shell expands the ~ in %s: write the whole path", text.Quote(s))
	}
	if path != "" && base != "" && !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return Workspace{Kind: WorkspaceKind(kind), Path: path}.clean()
}

// clean returns the workspace as it is stored, or an error if it is invalid. The zero value is valid.
func (w Workspace) clean() (Workspace, error) {
	if w == (Workspace{}) {
		return w, nil
	}
	w.Kind = WorkspaceKind(strings.ToLower(string(w.Kind)))
	switch {
	case w.Kind != Scratch && w.Kind != Dir && w.Kind != Worktree:
		return Workspace{}, fault.Field("workspace",
			"workspace kind %s is not known: use scratch, dir:PATH or worktree:REPO", text.Quote(string(w.Kind)))
	case w.Kind == Scratch && w.Path != "":
		return Workspace{}, fault.Field("workspace",
			"a scratch workspace takes no path: use dir:PATH for a folder of your own")
	case w.Kind != Scratch && !filepath.IsAbs(w.Path):
		return Workspace{}, fault.Field("workspace",
			"a %s workspace needs an absolute path, such as %[1]s:/srv/shop", w.Kind)
	}
	if err := limit.Note.Check("workspace", w.Path); err != nil {
		return Workspace{}, err
	}
	return w, nil
}

// String returns the workspace in the form that [ParseWorkspace] accepts.
func (w Workspace) String() string {
	if w.Path == "" {
		return string(w.Kind)
	}
	return string(w.Kind) + ":" + w.Path
}

// BranchOf returns the branch that was chosen for a card. If none was, a card in a worktree gets andon/ID.
func BranchOf(id ID, chosen string, w Workspace) string {
	if chosen == "" && w.Kind == Worktree {
		return defaultBranchPrefix + string(id)
	}
	return chosen
}

const defaultBranchPrefix = "andon/"

// OwnerOfBranch returns the card that has this branch by default, or "" if it is not named like one.
func OwnerOfBranch(branch string) ID {
	if id, isDefault := strings.CutPrefix(branch, defaultBranchPrefix); isDefault {
		return ID(id)
	}
	return ""
}

const maxBranchBytes = 200

// invalidBranch matches the names that git-check-ref-format refuses, and those that git would read as an option.
var invalidBranch = regexp.MustCompile(
	`^(?:[-./]|@$|HEAD$)|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|/\.|\.lock(?:/|$)|[./]$`)

func checkBranch(field, name string) error {
	if len(name) > maxBranchBytes || invalidBranch.MatchString(name) {
		return fault.Field(field,
			"%s %s is not a name that git takes: use one such as fix/login", field, text.Quote(name))
	}
	return nil
}

// CheckBase refuses a base that is neither a branch's name nor [CheckedOutBranch].
func CheckBase(field, name string) error {
	if name == CheckedOutBranch {
		return nil
	}
	return checkBranch(field, name)
}
