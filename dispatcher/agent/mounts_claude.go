package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"andon/dispatcher/sandbox"
)

// mountClaudeState gives Claude Code a copy of .claude.json, which has the user's account. The copy lacks what the file
// says about each project, which includes past prompts, and about MCP servers, which includes their keys.
func mountClaudeState(o Options, layout *sandbox.Layout) error {
	path := filepath.Join(cmp.Or(o.getenv("CLAUDE_CONFIG_DIR"), o.getenv("HOME")), ".claude.json")
	original, err := os.ReadFile(path)
	if err != nil {
		return nil //nolint:nilerr // Claude Code runs without the file.
	}
	state := map[string]json.RawMessage{}
	_ = json.Unmarshal(original, &state) // If the file is damaged, the copy is empty.
	delete(state, "projects")
	delete(state, "mcpServers")

	copied := filepath.Join(o.Folder, "claude.json")
	layout.Binds = append(layout.Binds, sandbox.Bind{Source: copied, Target: path})
	_ = os.Remove(copied) // An earlier start may have taken away the permission to write it.
	return os.WriteFile(copied, []byte(toJSON(state)), 0o600)
}
