package templates

import (
	"fmt"

	"andon/internal/task"
)

// A draft key says what the text in a field is about. An update can reuse a field for something else, and the answer
// to one question must not end up under the next. So when a field's key changes, live.js moves its text
// to the field that now has the old key, or else to a notice.

// statusDraftKey is for a note about the card's present stay in its status, such as one review.
func statusDraftKey(t task.Task) string {
	return fmt.Sprint(t.ID, "-", t.Status, "-", t.Since.UnixMilli())
}

// decisionDraftKey is for the main form of a card that needs a person.
// A card that has a cause uses that, so that the draft follows the card when it becomes part of an incident.
func decisionDraftKey(t task.Task) string {
	if t.Block.Cause != "" {
		return fmt.Sprint(t.Block.Cause, "-", t.Status)
	}
	return statusDraftKey(t)
}

// cardDraftKey is for a note that holds whatever the card's status is, such as a comment.
// While the card asks a question, any note would count as the answer, so the key is that question's.
func cardDraftKey(t task.Task, verb task.Verb) string {
	if t.Block.IsQuestion() {
		return fmt.Sprint(verb, "-", t.Block.Cause)
	}
	return fmt.Sprint(verb, "-", t.ID)
}
