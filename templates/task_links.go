package templates

import (
	"andon/internal/task"
	"andon/store"
)

// FromPickerField marks a link's form as one of the picker's, which leads back to the card.
const FromPickerField = "from_picker"

// LinkPickerView is what the page shows on which a person picks a parent or a child for a card.
type LinkPickerView struct {
	store.LinkChoices
	Card   task.Ref
	List   CardList // List is [ParentList] or [ChildList].
	Search string
}

func linkPickerURL(card task.ID, list CardList) string {
	return actionURL(card, "add/"+string(list))
}

func (v LinkPickerView) title() string {
	if v.List == ParentList {
		return "Add a parent"
	}
	return "Add a child"
}

// button returns the label of a choice's button, and the field that names the choice.
func (v LinkPickerView) button() (label, field string) {
	if v.List == ParentList {
		return "Wait for it", "parent_id"
	}
	return "Make it wait", "child_id"
}
