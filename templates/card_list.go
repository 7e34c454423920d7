package templates

import (
	"andon/internal/task"
	"andon/internal/text"
)

// CardList names one of a card's lists. The card's page shows a part of each, and each has pages of its own.
type CardList string

// The lists, as they are spelled in a URL.
const (
	AttemptList    CardList = "attempts"
	CommentList    CardList = "comments"
	EventList      CardList = "events"
	AttachmentList CardList = "attachments"
	ParentList     CardList = "parents"
	ChildList      CardList = "children"
)

func (l CardList) title() string {
	return text.Capitalize(string(l))
}

// link returns the link between a card and an entry of its parents or its children.
func (l CardList) link(card, other task.Ref) link {
	if l == ParentList {
		return link{parent: other, child: card}
	}
	return link{parent: card, child: other}
}
