package diff

import (
	"fmt"
	"strings"
	"unicode"
)

// maxVisibleChars is how much of a line a page shows.
const maxVisibleChars = 5000

// Visible returns the start of a line's text, with the code of each character that cannot be seen. They are not just
// removed, because an escape code or a change of direction could then hide code from its reviewer.
func Visible(text string) string {
	chars := 0
	for offset := range text {
		if chars == maxVisibleChars {
			return fmt.Sprintf("%s… [%d more bytes]", withCodes(text[:offset], isInvisible), len(text)-offset)
		}
		chars++
	}
	return withCodes(text, isInvisible)
}

func isInvisible(char rune) bool {
	const emojiStyle = '\uFE0F' // It follows many ordinary emoji.
	return char != '\t' && char != emojiStyle && unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// ForTerminal returns a patch with the code of each character that a terminal would obey.
// It leaves all others as they are, so that an ordinary patch can still be applied.
func ForTerminal(patch string) string {
	return withCodes(strings.ReplaceAll(patch, "\r\n", "\n"), func(char rune) bool {
		return char != '\t' && char != '\n' && unicode.In(char, unicode.Cc, unicode.Bidi_Control)
	})
}

func withCodes(text string, needsCode func(rune) bool) string {
	var shown strings.Builder
	for _, char := range text {
		if needsCode(char) {
			fmt.Fprintf(&shown, "<%U>", char)
		} else {
			shown.WriteRune(char)
		}
	}
	return shown.String()
}
