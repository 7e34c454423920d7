package prompt

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// Briefing is all that there is to tell the coding agent of a card's open run.
type Briefing struct {
	history task.History
	policy  *task.Policy
	// parts are what an agent is told again only if they change.
	parts []string
}

// NewBriefing returns the briefing for a card that has an open run. Only a reviewer's has the work.
func NewBriefing(h task.History, p *task.Policy, work Patch) Briefing {
	parts := []string{
		"\nThe card's title is now: " + text.SingleLine(h.Title) + "\n",
		cmp.Or(bodyPart(h), "\nThe card no longer has a body.\n"),
		wholePart(h),
		eventPart(h, p),
	}
	if h.Run.Stage == task.StageReview {
		parts = append(parts, reviewerInstructions(h, p), planPart(h), summaryPart(h), changesPart(h, FitDiff(work)))
	} else {
		moved := fmt.Sprintf("\nThe card's workspace is now %s, which may lack your files.\n", h.EffectiveWorkspace)
		parts = append(parts, moved, workerInstructions(h, p))
	}
	return Briefing{history: h, policy: p, parts: parts}
}

// Told returns the record of what an agent knows once it has had this briefing, whole or as [Briefing.Since] gives it.
func (b Briefing) Told() task.Told {
	h := b.history
	all := slices.Concat(b.parts, entries(h.Parents, parentEntry), attachmentEntries(h, b.policy))
	for _, s := range wholeSections(h) {
		all = append(all, s.entries...)
	}
	return task.Told{LastComment: h.Run.LastComment, Digests: entries(all, digest)}
}

func digest(part string) string {
	hash := sha256.Sum256([]byte(part))
	return fmt.Sprintf("%x", hash[:12])
}

// Since returns the prompt that continues the conversation of an earlier run. It holds only what is new to the agent.
func (b Briefing) Since(earlier task.Run, told task.Told) string {
	known := map[string]bool{}
	for _, part := range told.Digests {
		known[part] = true
	}
	isKnown := func(part string) bool { return known[digest(part)] }
	news := b.newHistory(earlier, told, isKnown)

	var out strings.Builder
	fmt.Fprintf(&out, "# Card %s, attempt %d\n\n%s\n", news.ID, news.Run.Attempt, whyResumed(earlier))
	for _, part := range b.parts {
		if !isKnown(part) {
			out.WriteString(part)
		}
	}
	writeReturn(&out, news)
	writeConflicts(&out, news)
	writeHistory(&out, news, b.policy, b.policy.Profiles[news.Run.Profile])
	fmt.Fprintf(&out, "\n## How to go on\n\n%s\n", howToGoOn(*news.Run))
	return out.String()
}

// newHistory returns the card's history without what the conversation already has.
func (b Briefing) newHistory(earlier task.Run, told task.Told, isKnown func(string) bool) task.History {
	h := b.history
	h.Omitted = task.Omitted{}

	h.Runs = slices.Clone(h.Runs[slices.IndexFunc(h.Runs, func(r task.Run) bool { return r.ID == earlier.ID }):])
	h.Runs[0].Summary = "" // The agent wrote it.

	// A comment in the reply to a tool is sure to have reached the model only if that went on to give a verdict.
	lastRead := told.LastComment
	if earlier.Verdict != "" {
		lastRead = earlier.LastComment
	}
	if len(h.Comments) > 0 && h.Comments[0].ID > lastRead {
		h.Omitted.Comments = b.history.Omitted.Comments
	}
	h.Comments = without(h.Comments, func(c task.Comment) bool {
		return c.ID <= lastRead || c.WrittenBy == earlier.Attempt
	})

	h.Parents = without(h.Parents, func(p task.Parent) bool { return isKnown(parentEntry(p)) })
	if h.Whole != nil {
		card := *h.Whole
		card.Omitted = task.Omitted{}
		card.Runs = without(card.Runs, func(r task.Run) bool { return isKnown(runEntry(r)) })
		isKnownComment := func(c task.Comment) bool { return isKnown(commentEntry(c, card.Changes)) }
		card.Comments = without(card.Comments, isKnownComment)
		card.Parents = without(card.Parents, func(p task.Parent) bool { return isKnown(parentEntry(p)) })
		h.Whole = &card
	}
	isAttached := func(a task.Attachment) bool { return isKnown(attachmentEntry(a, b.policy.InputsFolderOf(h.ID))) }
	h.Attachments = without(h.Attachments, isAttached)
	h.ParentAttachments = without(h.ParentAttachments, isAttached)
	return h
}

func without[T any](items []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}

func whyResumed(earlier task.Run) string {
	switch outcome := earlier.Outcome; {
	case outcome == task.RunBlocked:
		return "You blocked this card, and a person has released it. Any answer is in the comments below."
	case outcome == task.Reclaimed:
		return "A person stopped you, perhaps in the middle of a command. " +
			"If there are comments below, they take precedence over what you were doing."
	case outcome == task.CheckFailed:
		return "You reported this card as done, but the check failed. Make it pass."
	case outcome == task.Planned:
		return "You gave a plan for this card, and it has come back to you. What is new is below."
	case outcome.ClaimsSuccess():
		return "You reported this card as done, and it has come back to you. What is new is below."
	case outcome == task.Approved || outcome == task.ChangesRequested:
		return "This card is back for another review. What has changed since your last is below, " +
			"and anything that is not shown is as it was."
	default:
		return "Your last attempt ended before you had given a verdict. Continue from where you were."
	}
}

func howToGoOn(run task.Run) string {
	folder := "Files may have changed since your last turn, so read one again before you rely on it."
	if run.Stage == task.StageReview {
		folder = "Your working folder is a new copy of the work, at a new path."
	}
	return folder + "\nThis attempt needs a verdict of its own: " + endWithVerdict(run)
}

// Reminder returns the prompt for an agent that has ended its turn without a verdict.
func Reminder(run task.Run) string {
	return "You have not given a verdict, and nobody reads your replies. If work is left, do it now. Then " +
		endWithVerdict(run) + " Otherwise this attempt fails.\n"
}

func endWithVerdict(run task.Run) string {
	switch {
	case run.Stage == task.StageReview:
		return "end with one call of kanban_approve, kanban_request_changes or kanban_block."
	case run.Purpose == task.ToPlan:
		return "end with one call of kanban_plan or kanban_block."
	default:
		return "end with one call of kanban_complete, kanban_request_review or kanban_block."
	}
}
