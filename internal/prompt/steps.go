package prompt

import (
	"fmt"
	"slices"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// This file tells a step about its card, and a planner how to plan.

const aboutStep = `
## The card that this is a step of

This is the step %s, one of %s of the card %s. Do this step's part and no more, because other
workers do the rest. The card is given here so that you know what your part is for.

### %s
`

const aboutFix = `
## Why this step was added

The card's other steps are done, and your folder has their work. That work was sent back: by a review that requested
changes, by a conflict or by a failed check. The card's latest comments and attempts, below, say which. Deal with all
that they ask, or say in your summary why you did not.
`

// maxNamedSteps is how many of the later steps a step is told of.
const maxNamedSteps = 20

// wholePart returns "" for a card that is no step.
func wholePart(h task.History) string {
	card := h.Whole
	if card == nil {
		return ""
	}
	var b strings.Builder
	if h.IsFix {
		b.WriteString(aboutFix)
	}
	fmt.Fprintf(&b, aboutStep, h.Step, text.Count(card.Steps.Total, "step"), card.ID, text.SingleLine(card.Title))
	if body := strings.TrimRight(card.Body, "\n"); body != "" {
		b.WriteString("\n" + body + "\n")
	}
	b.WriteString(labelled("The plan", card.Steps.PlanSummary))
	next := text.JoinFirst(h.Children, maxNamedSteps, func(r task.Ref) string { return text.Quote(r.Title) })
	b.WriteString(labelled("What comes after this step", next))
	return b.String()
}

// wholeSections returns the lists of a step's card that concern the step. Only a fix needs the card's attempts.
func wholeSections(h task.History) []section {
	card := h.Whole
	if card == nil {
		return nil
	}
	own := ownSections(*card)
	attempts, comments, parents := own[0], own[1], own[2]
	attempts.title, comments.title = "The card's attempts", "Comments on the card"
	parents.title = "Results of the card's parents"
	if h.IsFix {
		return []section{parents, attempts, comments}
	}
	return []section{parents, comments}
}

const planByAgent = `You are planning one card of an Andon board, unattended. Read what you need, and change no files.
Nobody reads your replies, so end by calling exactly one of these tools of the andon server, and then stop:

- kanban_plan, with the steps that will do the card's work. A person reads them before any starts.
- kanban_block, when you cannot plan without a person. Their answer reaches the next attempt.

Ending without one of them counts as a failure.`

const planByCommand = `This card asks for a plan, and for no edits. Before you exit, give the steps that will do its
work with ` + "`andon worker plan --file STEPS.yaml --summary TEXT`" + `, or ask for a person with
` + "`andon worker block --reason TEXT`" + `. Exiting without one of these counts as a failure.`

const aboutPlanning = `
Each step has a new worker, who knows only the card, your summary, the step's body and the results of the steps before
it. So write each body to stand alone, and say how to tell that the step is done. Use as few steps as the work allows.
Steps that do not come after one another run at the same time, so they should not change the same lines.
`

const mayPlanInstead = `
If the work is too large for one attempt, you may end with kanban_plan instead, which hands it to steps.
`

// planInstructions replaces the usual instructions for a run that must give a plan.
func planInstructions(h task.History, p *task.Policy) string {
	profile := p.ProfileOf(h.Task)
	howToPlan := planByCommand
	if profile.Agent != "" {
		howToPlan = planByAgent
	}
	var b strings.Builder
	fmt.Fprintf(&b, "\n## How to finish\n\n%s\n%s", howToPlan, aboutPlanning)
	if len(profile.Check) > 0 {
		b.WriteString("A check runs after each step, so each must leave the work in a state that passes it.\n")
	}
	b.WriteString("\nA step may have one of these assignees:\n\n")
	own := p.ProfileFor(h.Assignee)
	for _, name := range p.AssignableBy(own) {
		fmt.Fprintf(&b, "- %s: %s\n", name, describeAssignee(p.Profiles[name], name == own))
	}
	return b.String()
}

func describeAssignee(profile task.Profile, isDefault bool) string {
	kind := "a program that reads the step as you read this card"
	switch {
	case profile.Agent != "":
		kind = "a coding agent"
	case profile.RunsBody():
		kind = "it runs the step's body as a shell script"
	}
	if isDefault {
		return kind + " (the default)"
	}
	return kind
}

const afterPlanReview = `
## Why this card is back

A person has read its plan, and has requested changes. The latest comments, below, say which. The earlier steps have
been dropped, so give the whole plan again.
`

// wasPlanRejected reports whether the card's latest plan has been sent back.
func wasPlanRejected(h task.History) bool {
	for _, run := range slices.Backward(h.Runs) {
		if run.Outcome == task.Planned || run.Outcome.ClaimsSuccess() {
			return run.Outcome == task.Planned && !h.HasSteps()
		}
	}
	return false
}

// planPart lists a card's steps for its reviewer. It returns "" if the card has none.
func planPart(h task.History) string {
	var b strings.Builder
	list := section{title: "The steps that did the work", entries: entries(h.StepList, func(s task.Step) string {
		return fmt.Sprintf("- %s: %s\n", s.Step, text.SingleLine(s.Title))
	})}
	list.write(&b, "the card's page has all of them")
	return b.String()
}
