package wire

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"andon/internal/access"
	"andon/internal/input"
)

// NewToken asks for a token.
type NewToken struct {
	Name string `json:"name" doc:"The actor of all that it does."`
	Role string `json:"role" doc:"viewer, emitter or operator."`
}

// Token lets its holder in, with a role.
type Token struct {
	Name      string      `json:"name"`
	Role      access.Role `json:"role"`
	CreatedAt Unix        `json:"created_at"`
	Token     string      `json:"token,omitempty" doc:"Only in the answer to a create."`
}

// Backup names a file on the server's machine.
type Backup struct {
	File string `json:"file" doc:"An absolute path, at which there is no file yet."`
	Size int64  `json:"size,omitempty" readOnly:"true"`
}

// Collect asks for a clean-up.
type Collect struct {
	OlderThan json.RawMessage `json:"older_than,omitempty" doc:"Seconds, or a text such as \"30d\", which is the default."`
	DryRun    bool            `json:"dry_run,omitempty"`
}

// Age reads how old a thing must be to go.
func (c Collect) Age() (time.Duration, error) {
	return input.Age("older_than", cmp.Or(strings.Trim(string(c.OlderThan), `"`), "30d"))
}

// Collected is what a clean-up has removed, or would.
type Collected struct {
	DryRun     bool   `json:"dry_run"`
	Logs       int    `json:"logs" doc:"Runs whose log, context and diff go."`
	Workspaces int    `json:"workspaces"`
	Worktrees  int    `json:"worktrees"`
	Events     int    `json:"events"`
	Bytes      int64  `json:"bytes" doc:"Of the files."`
	Kept       []Kept `json:"kept"`
}

// Kept is a folder that is old enough to go, and stays.
type Kept struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}
