package task

import (
	"path/filepath"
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
	Scratch WorkspaceKind = "scratch" // the card's own folder, kept between attempts
	Dir     WorkspaceKind = "dir"     // an existing folder, which Andon never changes
)

// ParseWorkspace reads "scratch" or "dir:PATH". A relative path starts from base, if there is one.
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
	case w.Kind != Scratch && w.Kind != Dir:
		return w, fault.Field("workspace", "workspace kind %s is not known: use scratch or dir:PATH", text.Quote(string(w.Kind)))
	case w.Kind == Scratch && w.Path != "":
		return w, fault.Field("workspace", "a scratch workspace takes no path: use dir:PATH for a folder of your own")
	case w.Kind == Dir && !filepath.IsAbs(w.Path):
		return w, fault.Field("workspace", "a dir workspace needs an absolute path, such as dir:/srv/reports")
	}
	return w, limit.Note.Check("workspace", w.Path)
}

func (w Workspace) String() string {
	if w.Path == "" {
		return string(w.Kind)
	}
	return string(w.Kind) + ":" + w.Path
}
