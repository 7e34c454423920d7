package templates

import (
	"slices"

	"andon/internal/task"
	"andon/store"
)

// People and agents write Markdown. A script does not, so what it prints is shown as it is: its * and _ are data.

// handoffIsMarkdown reports whether a person or an agent wrote a card's summary and result.
func (v CardView) handoffIsMarkdown() bool {
	if v.HasSteps() {
		// The summary quotes the steps, and one that has another profile may be a script.
		return v.RunsAgent && !slices.ContainsFunc(v.StepList, func(step task.Step) bool {
			return step.Assignee != v.Assignee
		})
	}
	for _, run := range slices.Backward(v.Runs) {
		if run.Summary == v.Summary {
			return run.Agent != ""
		}
	}
	return true
}

// maxMarkdownComments is how many bytes of comments a page renders as Markdown. A page can have 500 long comments,
// and their HTML can be many times their size.
const maxMarkdownComments = 512 << 10

// bytesSince adds up the sizes of a comment and of those that came after it.
func bytesSince(first task.Comment, comments []task.Comment) int {
	size := 0
	for _, comment := range comments {
		if comment.ID >= first.ID {
			size += len(comment.Body)
		}
	}
	return size
}

// commentIsMarkdown reports whether a person or an agent wrote a comment, and it is among the latest that a page
// renders. If the page has not read the run that wrote it, the card's profile decides.
func commentIsMarkdown(card store.CardDetails, comment task.Comment) bool {
	if bytesSince(comment, card.Comments) > maxMarkdownComments {
		return false
	}
	if comment.WrittenBy == 0 {
		return true
	}
	for _, run := range card.Runs {
		if run.Attempt == comment.WrittenBy {
			return run.Agent != ""
		}
	}
	return card.RunsAgent
}

// previewOf returns the start of a card's summary or result as one line, without the marks of any Markdown.
func previewOf(c task.Card, summary string) string {
	return summaryLine(summary, (c.RunsAgent || c.Attempts == 0) && !c.StepsAreDone())
}

func summaryLine(summary string, isMarkdown bool) string {
	if isMarkdown {
		summary = markdownPreview(summary)
	}
	return shortLine(summary)
}
