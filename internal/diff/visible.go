package diff

import (
	"fmt"
	"strings"
	"unicode"
)

// maxVisibleChars is how much of a line a reader is shown.
const maxVisibleChars = 5000

// Visible returns a line's text with the code of each character that cannot be seen. They are not just removed,
// because an escape code or a change of direction could then hide code from its reviewer.
func Visible(text string) string {
	var visible strings.Builder
	chars := 0
	for offset, char := range text {
		switch {
		case chars == maxVisibleChars:
			return fmt.Sprintf("%s… [%d more bytes]", &visible, len(text)-offset)
		case char != '\t' && unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&visible, "<%U>", char)
		default:
			visible.WriteRune(char)
		}
		chars++
	}
	return visible.String()
}
