// Package prompt writes the context that a worker is given: its card, how to finish it, and what has happened so far.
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

// A context must fit a model's window, so each part has a budget in bytes.
// The card's body is the task itself, and is never cut.
const (
	sectionBudget = 96 << 10
	olderEntry    = 4000 // characters of any entry but a section's newest
)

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

// Build writes what a worker needs to know about its card, as Markdown.
func Build(h task.History, p *task.Policy) string {
	profile, finish, attempt := p.Profiles[p.ProfileFor(h.Assignee)], finishByTools, h.Attempts+1
	if profile.Completion == task.ByExit {
		finish = finishByExit
	} else if profile.Agent != "" {
		finish = finishByAgent
	}
	if h.Status == task.Running {
		attempt = h.Attempts
	}

	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nCard %s, attempt %d.\n\n## How to finish\n\n%s\n", text.Line(h.Title), h.ID, attempt, finish)
	if h.EffectiveMaxRuntime > 0 {
		fmt.Fprintf(&b, "\nThe attempt is stopped after %s.\n", text.ExactDuration(h.EffectiveMaxRuntime))
	}
	if len(profile.Check) > 0 {
		b.WriteString("\nA check then runs in your working folder. If it fails, the attempt does too.\n")
	}
	if h.EffectiveWorkspace.Kind == task.Worktree {
		fmt.Fprintf(&b, "\nYour working folder is a git worktree on the branch %s, with the work of any earlier attempts.\n"+
			"Commit there if you can. Do not merge, push or switch branches.\n", h.BranchName())
	}
	if body := strings.TrimRight(h.Body, "\n"); body != "" {
		fmt.Fprintf(&b, "\n## The card\n\n%s\n", body)
	}
	earlier := slices.DeleteFunc(slices.Clone(h.Runs), task.Run.Open)
	writeSection(&b, "Earlier attempts", earlier, runEntry)
	writeSection(&b, "Comments", h.Comments, commentEntry)
	writeSection(&b, "Results of parent cards", h.Parents, parentEntry)
	writeSection(&b, "Attachments", slices.Concat(h.Inherited, h.Attachments), func(a task.Attachment) string {
		return fmt.Sprintf("- %s (%s, on %s): %s\n", a.Filename, text.Bytes(a.Size), a.TaskID, filepath.Join(p.InputsFolderOf(h.ID), a.CopyName()))
	})
	return b.String()
}

// writeSection writes entries oldest first. Past its budget it shortens the older ones, and then drops them.
func writeSection[T any](b *strings.Builder, title string, items []T, write func(T) string) {
	if len(items) == 0 {
		return
	}
	entries, size := make([]string, len(items)), 0
	for i, item := range items {
		entries[i] = write(item)
		size += len(entries[i])
	}
	for i := 0; size > sectionBudget && i < len(entries)-1; i++ {
		if short := text.Truncate(entries[i], olderEntry); short != entries[i] {
			short += " [cut]\n"
			size, entries[i] = size-len(entries[i])+len(short), short
		}
	}
	dropped := 0
	for ; size > sectionBudget && dropped < len(entries)-1; dropped++ {
		size -= len(entries[dropped])
	}
	fmt.Fprintf(b, "\n## %s\n", title)
	if dropped > 0 {
		fmt.Fprintf(b, "\n[%d older cut; `andon worker show` has more]\n", dropped)
	}
	for _, entry := range entries[dropped:] {
		b.WriteString("\n" + entry)
	}
}

func runEntry(r task.Run) string {
	entry := fmt.Sprintf("### Attempt %d: %s\n", r.Attempt, r.Outcome) + labelled("Error", r.Error) + labelled("Summary", r.Summary)
	if r.Outcome == task.CheckFailed && r.Check.Output != "" {
		entry += "\nThe check's output ended:\n\n    " + strings.ReplaceAll(r.Check.Output, "\n", "\n    ") + "\n"
	}
	return entry
}

func commentEntry(c task.Comment) string {
	return fmt.Sprintf("### %s, %s\n\n%s\n", c.Author, c.CreatedAt.UTC().Format(time.RFC3339), c.Body)
}

func parentEntry(p task.Parent) string {
	entry := fmt.Sprintf("### %s (%s, %s)\n", text.Line(p.Title), p.ID, p.Status) + labelled("Summary", p.Summary)
	if p.Result != p.Summary {
		entry += labelled("Result", p.Result)
	}
	return entry + labelled("Branch", p.Branch) + labelled("Metadata", string(p.Metadata))
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return "\n" + label + ": " + value + "\n"
}
