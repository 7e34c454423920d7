package templates

import "github.com/a-h/templ"

// keyboardItem marks an element as one that the j and k keys move the focus to.
var keyboardItem = templ.Attributes{"data-item": true, "tabindex": "-1"}

// shortcuts are the keyboard shortcuts of keys.js, as the help dialog lists them.
var shortcuts = []struct {
	keys         string
	description  string
	operatorOnly bool
}{
	{"j k", "Move down and up", false},
	{"h l", "Move between columns", false},
	{"n p", "Go to the next and the previous file of a diff", false},
	{"Enter", "Open, or comment on a line of a diff", false},
	{"x", "Select a card", true},
	{"b", "Go to the action bar of the selected cards; Esc leaves it", true},
	{"r", "Type a note or a reply; Esc leaves it", true},
	{"Shift Enter", "Start a new line in a note", true},
	{"u", "Unblock or resume", true},
	{"c", "Create a card", true},
	{"/", "Search", false},
	{"?", "Show these keys", false},
}
