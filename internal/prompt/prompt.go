// Package prompt builds a worker's context: the Markdown document that describes its card, says how to finish it,
// and tells what has happened so far. A coding agent gets it as its prompt.
package prompt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/text"
)

// These are the instructions for a command that must give a verdict, for a coding agent, and for a plain script.

const finishByTools = `You are working on one card of an Andon board. Before you exit, report how it ended:

- Done: ` + "`andon worker complete --summary TEXT [--metadata JSON]`" + `.
  Say what changed, how you verified it and what risk is left.
- Stuck: ` + "`andon worker block --reason TEXT [--kind needs_input|capability|transient]`" + `.
  A person reads the reason, and their answer reaches the next attempt.

Exiting without one of these counts as a failure. During long work, run
` + "`andon worker heartbeat --note TEXT`" + ` now and then. ` + "`andon worker comment --body TEXT`" + `
leaves a note for people and for later attempts.`

const finishByAgent = `You are working unattended on one card of an Andon board. Nobody reads your replies, so
end by calling exactly one of these tools of the andon server, and then stop:

- kanban_complete, when the work is done. Say what changed, how you verified it and what risk is left.
- kanban_request_review, when it is done but the card asks for a person's approval, or you are unsure of it.
- kanban_block, when you cannot go on without a person. Their answer reaches the next attempt.

Ending without one of them counts as a failure.`

const finishByExit = `Exit 0 completes the card, and the last line of output becomes its summary.
Any other exit counts as a failure. To ask for a person, run ` + "`andon worker block --reason TEXT`" + `.`

// Build returns the context for the card's current run, or for its next run if it is not running.
func Build(h task.History, p *task.Policy) string {
	profile := p.Profiles[p.ProfileFor(h.Assignee)]
	attempt := h.Attempts
	if h.Status != task.Running {
		attempt++
	}

	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nCard %s, attempt %d.\n", text.SingleLine(h.Title), h.ID, attempt)
	fmt.Fprintf(&b, "\n## How to finish\n\n%s\n", howToFinish(profile))
	if h.EffectiveMaxRuntime > 0 {
		fmt.Fprintf(&b, "\nThe attempt is stopped after %s.\n", text.ExactDuration(h.EffectiveMaxRuntime))
	}
	if len(profile.Check) > 0 {
		b.WriteString("\nA check then runs in your working folder. If it fails, the attempt does too.\n")
	}
	if h.EffectiveWorkspace.Kind == task.Worktree {
		fmt.Fprintf(&b,
			"\nYour working folder is a git worktree on the branch %s, with the work of any earlier attempts.\n"+
				"Commit there if you can. Do not merge, push or switch branches.\n", h.BranchName())
	}
	writeBody(&b, h)
	writeHistory(&b, h, p, profile)
	return b.String()
}

func writeBody(b *strings.Builder, h task.History) {
	if body := strings.TrimRight(h.Body, "\n"); body != "" {
		fmt.Fprintf(b, "\n## The card\n\n%s\n", body)
	}
}

// writeHistory writes what has happened to the card, and its attachments, for a run of the given profile.
func writeHistory(b *strings.Builder, h task.History, p *task.Policy, reader task.Profile) {
	whereElse := "`andon worker show --json` has all of them"
	if reader.Agent != "" {
		whereElse = "kanban_show has all of them"
	}
	for _, s := range historySections(h) {
		s.write(b, whereElse)
	}
	inputs := p.InputsFolderOf(h.ID)
	attachments := entries(slices.Concat(h.ParentAttachments, h.Attachments), func(a task.Attachment) string {
		return attachmentEntry(a, inputs)
	})
	section{"Attachments", attachments, h.Omitted.Attachments}.write(b, "all of the files are in "+inputs)
}

// CutEntries returns, in full, each attempt, comment and parent that [Build] shortens or leaves out.
func CutEntries(h task.History) string {
	var b strings.Builder
	for _, s := range historySections(h) {
		s.writeCut(&b)
	}
	return b.String()
}

func historySections(h task.History) []section {
	closedRuns := slices.DeleteFunc(slices.Clone(h.Runs), task.Run.Open)
	return []section{
		{"Earlier attempts", entries(closedRuns, runEntry), h.Omitted.Runs},
		{"Comments", entries(h.Comments, commentEntry), h.Omitted.Comments},
		{"Results of parent cards", entries(h.Parents, parentEntry), 0},
	}
}

func howToFinish(profile task.Profile) string {
	switch {
	case profile.Completion == task.CompleteByExit:
		return finishByExit
	case profile.Agent != "":
		return finishByAgent
	default:
		return finishByTools
	}
}

func runEntry(r task.Run) string {
	entry := fmt.Sprintf("### Attempt %d: %s\n", r.Attempt, r.Outcome)
	entry += labelled("Error", r.Error)
	entry += labelled("Summary", r.Summary)
	if r.Outcome == task.CheckFailed && r.Check.Output != "" {
		entry += "\nThe check's output ended:\n\n    " + strings.ReplaceAll(r.Check.Output, "\n", "\n    ") + "\n"
	}
	return entry
}

func commentEntry(c task.Comment) string {
	return fmt.Sprintf("### %s, %s\n\n%s\n", c.Author, c.CreatedAt.UTC().Format(time.RFC3339), c.Body)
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
