package cardspec

import (
	"encoding/json"
	"slices"

	"andon/internal/task"
)

// workspaceValue is typed as one text, such as dir:/srv/shop, but has a JSON key for each of its two parts.
type workspaceValue struct{}

func (workspaceValue) parse(into *task.Settings, typed Typed) error {
	workspace, err := task.ParseWorkspace(typed.Text, typed.Folder)
	if err != nil {
		return err
	}
	into.Workspace = workspace
	return nil
}

func (workspaceValue) format(from task.Settings) string {
	return from.Workspace.String()
}

func (workspaceValue) clear(in *task.Settings) {
	in.Workspace = task.Workspace{}
}

func (w workspaceValue) properties(Setting) []Property {
	kind := textValue(func(s *task.Settings) *string { return (*string)(&s.Workspace.Kind) }).
		properties(Setting{Name: "workspace_kind", Help: "scratch, dir or worktree."})
	path := textValue(func(s *task.Settings) *string { return &s.Workspace.Path }).
		properties(Setting{Name: "workspace_path", Help: "The folder, or the repository of a worktree."})

	// A new kind drops the old path. The kind comes first, so that a path in the same request stays.
	decodeKind := kind[0].Decode
	kind[0].Decode = func(into *task.Settings, data json.RawMessage) error {
		w.clear(into)
		return decodeKind(into, data)
	}
	return slices.Concat(kind, path)
}
