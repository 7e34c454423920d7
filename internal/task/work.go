package task

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

// Usage is what an agent says of its own run.
type Usage struct {
	Conversation string   `json:"conversation,omitempty"`
	CostUSD      *float64 `json:"cost_usd,omitempty"` // nil: not known
	InputTokens  *int     `json:"input_tokens,omitempty"`
	OutputTokens *int     `json:"output_tokens,omitempty"`
}

// Cost writes the cost, which not every agent names.
func (u Usage) Cost() string {
	if u.CostUSD == nil {
		return "unknown"
	}
	return text.Dollars(*u.CostUSD)
}

// Changes is how a worktree stood when a run ended, against the commit that the card started from.
type Changes struct {
	Worktree    string `json:"worktree"`
	Base        string `json:"base"`
	Commit      string `json:"commit"` // "" if the worktree could not be read
	Files       int    `json:"files"`
	Insertions  int    `json:"insertions"`
	Deletions   int    `json:"deletions"`
	Uncommitted bool   `json:"uncommitted"`
}

// Known reports whether the worktree could be compared with its base.
func (c Changes) Known() bool { return c.Commit != "" }

// Describe sums the changes up: "4 files, +120 −8".
func (c Changes) Describe() string {
	if !c.Known() {
		return "changes unknown"
	}
	if c.Files == 0 {
		return "no changes"
	}
	return fmt.Sprintf("%s, +%s −%s", text.Count(c.Files, "file"), text.Number(c.Insertions), text.Number(c.Deletions))
}

// Check is the result of a profile's check.
type Check struct {
	Passed bool   `json:"passed"`
	Error  string `json:"error,omitempty"`  // its exit status, with its most telling line
	Output string `json:"output,omitempty"` // the end of it, for the next attempt
}

// Attachment is a file on a card.
type Attachment struct {
	ID         int64
	TaskID     ID
	Filename   string
	Size       int64
	UploadedBy string
	CreatedAt  time.Time
}

// CleanFilename keeps the last part of a path, and only what is safe on a disk and in a header.
func CleanFilename(name string) (string, error) {
	name = text.Line(name[strings.LastIndexAny(name, `/\`)+1:])
	if strings.Trim(name, ".") == "" || len(name) > 200 {
		return "", fault.Field("file", "a file needs a name of 1 to 200 bytes, not %s", text.Quote(name))
	}
	return name, nil
}

// CopyName is the name of the copy that a worker gets.
func (a Attachment) CopyName() string {
	return fmt.Sprint(a.ID, "-", a.Filename)
}

// Attach records a new file on the card.
func Attach(filenames ...string) Action {
	return func(c *Change) error {
		for _, name := range filenames {
			c.record(EventAttached, Detail{Filename: name})
		}
		return nil
	}
}

// LastChanges returns the latest run that has recorded changes, if any has.
func (h History) LastChanges() (Run, bool) {
	for _, run := range slices.Backward(h.Runs) {
		if run.Changes != nil {
			return run, true
		}
	}
	return Run{}, false
}

// Cost adds up the card's runs by agents, or is "" if it has had none.
func (h History) Cost() string {
	var total float64
	var known, unknown int
	for _, run := range h.Runs {
		if run.CostUSD != nil {
			total, known = total+*run.CostUSD, known+1
		} else if run.Agent != "" && !run.Open() && run.Outcome != SpawnFailed {
			unknown++
		}
	}
	switch {
	case known == 0 && unknown == 0:
		return ""
	case known == 0:
		return Usage{}.Cost()
	case unknown == 0:
		return text.Dollars(total)
	default:
		return fmt.Sprintf("%s, and unknown for %s", text.Dollars(total), text.Count(unknown, "attempt"))
	}
}
