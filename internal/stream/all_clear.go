package stream

import (
	"cmp"
	"strings"

	"andon/internal/task"
)

// removedNotice stands for the title of a notice that a removal has blanked.
const removedNotice = "a notice about something that has been removed"

// Cleared returns the attention/cleared event that follows a notice. It leaves out the notice's evidence, so it quotes
// no receiver, and it is as blank as the notice is. A subscription gets neither event about itself.
func (e Event) Cleared(actor, how string, needsPerson bool) Event {
	notice := decodeSystemEvent(e)
	cleared := SystemEvent{
		Kind:         AttentionCleared,
		Subscription: notice.Subscription,
		Type:         notice.Type,
		Key:          notice.Key,
		EventID:      e.ID,
		Reason:       how,
		Title:        notice.Title,
		Link:         notice.Link,
		Removed:      notice.Removed,
		NeedsPerson:  needsPerson,
	}.Event(actor)
	cleared.TriggerDepth = e.TriggerDepth // Otherwise a trigger that watches this kind could loop unnoticed.
	return cleared
}

// IsAboutCardTitled reports whether a notice is about one card, which has the title.
func (e Event) IsAboutCardTitled(title string) bool {
	return strings.HasPrefix(decodeSystemEvent(e).Title, quotedStart(title))
}

// ClearedNotice returns the id of the notice that an attention/cleared event follows, or zero for any other event.
func (e Event) ClearedNotice() int64 {
	if e.Stream != System || e.Kind != string(AttentionCleared) {
		return 0
	}
	return decodeSystemEvent(e).EventID
}

// IsAllClear reports whether the event says that an item has ended, and that nothing of it still needs a person.
func (e Event) IsAllClear() bool {
	return e.Stream == System && e.Kind == string(AttentionCleared) && !decodeSystemEvent(e).NeedsPerson
}

// describeCleared puts the outcome before the notice's title, because a phone may show only the first few words.
func (e SystemEvent) describeCleared(actor string) string {
	if actor == task.Dispatcher {
		actor = "Andon"
	}
	byWhom := "by " + actor
	if e.Reason != "" {
		byWhom += " (" + e.Reason + ")"
	}
	title := cmp.Or(e.Title, removedNotice)
	if e.NeedsPerson {
		return "Still needs a person, for another reason. Changed " + byWhom + ": " + title
	}
	return "Cleared " + byWhom + ": " + title
}
