// Package prompt builds a worker's context: the Markdown document that describes its card, says how to finish it,
// and tells what has happened so far. A coding agent gets it as its prompt.
package prompt

import (
	"fmt"
	"slices"
	"strings"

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

const aboutSandbox = `
You work in a sandbox. Outside your working folder most files are read-only, and keys are hidden. Git can read the
repository, but cannot commit, stage or stash. If the card needs more than this, block it and say what is missing.
`

// ForStage returns the context for a run in a stage. Only a reviewer's has the work, so only then is that read.
func ForStage(stage task.Stage, h task.History, p *task.Policy, work Patch) string {
	if stage == task.StageReview {
		return BuildReview(h, p, FitDiff(work))
	}
	return Build(h, p)
}

// Next returns the context that is the next to be given: a reviewer's if the card waits for one, or else a worker's.
func Next(h task.History, p *task.Policy, work Patch) string {
	if h.Queue == "" || h.Finished() {
		return Build(h, p)
	}
	return ForStage(h.Stage, h, p, work)
}

// Build returns the worker's context for the card's current run, or for its next run if it is not running.
func Build(h task.History, p *task.Policy) string {
	attempt := h.Attempts
	if h.Status != task.Running {
		attempt++
	}

	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nCard %s, attempt %d.\n", text.SingleLine(h.Title), h.ID, attempt)
	b.WriteString(workerInstructions(h, p))
	b.WriteString(bodyPart(h))
	b.WriteString(wholePart(h))
	b.WriteString(eventPart(h, p))
	writeReturn(&b, h)
	writeConflicts(&b, h)
	writeHistory(&b, h, p, p.ProfileOf(h.Task))
	return b.String()
}

func workerInstructions(h task.History, p *task.Policy) string {
	profile := p.ProfileOf(h.Task)
	if h.NextPurpose() == task.ToPlan {
		return planInstructions(h, p)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n## How to finish\n\n%s\n", howToFinish(profile))
	if profile.Agent != "" && !h.IsStep() && len(p.AssignableBy(p.ProfileFor(h.Assignee))) > 0 {
		b.WriteString(mayPlanInstead)
	}
	if h.EffectiveMaxRuntime > 0 {
		fmt.Fprintf(&b, "\nThe attempt is stopped after %s.\n", text.ExactDuration(h.EffectiveMaxRuntime))
	}
	if len(profile.Check) > 0 {
		b.WriteString("\nA check then runs in your working folder. If it fails, the attempt does too.\n")
	}
	if p.Confines(profile) || p.NeedsSandbox(h.Task, profile) {
		b.WriteString(aboutSandbox)
	}
	if h.EffectiveWorkspace.Kind == task.Worktree {
		writeWorktree(&b, h)
	}
	return b.String()
}

func bodyPart(h task.History) string {
	body := strings.TrimRight(h.Body, "\n")
	if body == "" {
		return ""
	}
	return "\n## The card\n\n" + body + "\n"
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
	attachments := section{"Attachments", attachmentEntries(h, p), h.Omitted.Attachments}
	attachments.write(b, "all of the files are in "+p.InputsFolderOf(h.ID))
}

func attachmentEntries(h task.History, p *task.Policy) []string {
	return entries(slices.Concat(h.ParentAttachments, h.Attachments), func(a task.Attachment) string {
		return attachmentEntry(a, p.InputsFolderOf(h.ID))
	})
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
	return append(wholeSections(h), ownSections(h)...)
}

// ownSections returns a card's attempts, its comments and its parents, in that order.
func ownSections(h task.History) []section {
	closedRuns := slices.DeleteFunc(slices.Clone(h.Runs), task.Run.Open)
	comments := entries(h.Comments, func(c task.Comment) string { return commentEntry(c, h.Changes) })
	return []section{
		{"Earlier attempts", entries(closedRuns, runEntry), h.Omitted.Runs},
		{"Comments", comments, h.Omitted.Comments},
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
