package prompt

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"andon/internal/diff"
	"andon/internal/task"
	"andon/internal/text"
)

func runEntry(r task.Run) string {
	var kind string
	switch {
	case r.Stage == task.StageReview:
		kind = ", a review by " + r.Profile
	case r.Stage == task.StageLand:
		kind = ", a landing"
	case !r.HasWorker():
		kind = ", on the card's branch"
	}
	entry := fmt.Sprintf("### Attempt %d%s: %s\n", r.Attempt, kind, r.Outcome)
	entry += labelled("Error", r.Error)
	entry += labelled("Summary", r.Summary)
	entry += labelled("Warning", r.Warning) // It names the files that could not be committed.
	if r.Outcome == task.CheckFailed && r.Check != nil && r.Check.Output != "" {
		entry += "\nThe check's output ended:\n\n    " + strings.ReplaceAll(r.Check.Output, "\n", "\n    ") + "\n"
	}
	return entry
}

// commentEntry takes the card's work as it stands, which may be nil.
func commentEntry(c task.Comment, work *task.WorktreeChanges) string {
	entry := fmt.Sprintf("### %s, %s\n\n", c.Author, c.CreatedAt.UTC().Format(time.RFC3339))
	if line := c.Line; line.Path != "" {
		var when string
		switch {
		case line.Old:
			when = ", as it was before one of this card's changes"
		case work == nil || line.Commit != work.Commit:
			when = ", in an earlier version of the work"
		}
		entry += fmt.Sprintf("On line %d of %s%s:\n\n", line.Number, diff.DisplayPath(line.Path), when)
		entry += fenced("", line.Quote) + "\n"
	}
	return entry + c.Body + "\n"
}

// parentEntry puts the branch first, so that it remains if the entry is shortened.
func parentEntry(p task.Parent) string {
	entry := fmt.Sprintf("### %s (%s, %s)\n", text.SingleLine(p.Title), p.ID, p.Status)
	entry += labelled("Branch", p.Branch) + labelled("Summary", p.Summary)
	if p.Result != p.Summary {
		entry += labelled("Result", p.Result)
	}
	return entry + labelled("Metadata", string(p.Metadata))
}

func attachmentEntry(a task.Attachment, inputsFolder string) string {
	path := filepath.Join(inputsFolder, a.CopyName())
	return fmt.Sprintf("- %s (%s, on %s): %s\n", a.Filename, text.Bytes(a.Size), a.TaskID, path)
}

// labelled formats a value as a paragraph with a label. It returns "" for an empty value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return "\n" + label + ": " + value + "\n"
}
