package templates

import (
	"github.com/a-h/templ"

	"andon/internal/access"
)

// keyboardItem marks an element as one that the j and k keys move the focus to.
var keyboardItem = templ.Attributes{"data-item": true, "tabindex": "-1"}

// shortcuts are the keyboard shortcuts of keys.js, as the help dialog lists them.
var shortcuts = []struct {
	keys        string
	description string
	needs       access.Permission
}{
	{"j k", "Move down and up", access.Read},
	{"h l", "Move between columns", access.Read},
	{"n p", "Go to the next and the previous file of a diff", access.Read},
	{"Enter", "Open, or comment on a line of a diff", access.Read},
	{"x", "Select a card", access.Operate},
	{"b", "Go to the action bar of the selected cards; Esc leaves it", access.Operate},
	{"r", "Type a note or a reply; Esc leaves it", access.Respond},
	{"Shift Enter", "Start a new line in a note", access.Respond},
	{"u", "Unblock or resume", access.Respond},
	{"c", "Create a card", access.Operate},
	{"/", "Search", access.Read},
	{"?", "Show these keys", access.Read},
}
