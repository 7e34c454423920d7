package text

import (
	"fmt"
	"strings"
	"unicode"
)

// maxLineChars is how much of a line of code a page shows.
const maxLineChars = 5000

// Verbatim shows all of a text that a person must be able to check, such as a script. Where [Plain] would remove
// a character, or a screen would not show it, this writes its code instead, as in <U+001B>.
func Verbatim(s string) string {
	return withCodes(s, func(char rune) bool {
		return !strings.ContainsRune("\n\t"+Joiners, char) && (isInvisible(char) || !unicode.IsGraphic(char))
	})
}

// CodeLine returns the start of a line of code, with the code of each character that cannot be seen. They are not
// just removed, because an escape code or a change of direction could then hide code from its reviewer.
func CodeLine(line string) string {
	chars := 0
	for offset := range line {
		if chars == maxLineChars {
			return fmt.Sprintf("%s… [%d more bytes]", withCodes(line[:offset], isInvisible), len(line)-offset)
		}
		chars++
	}
	return withCodes(line, isInvisible)
}

func isInvisible(char rune) bool {
	const emojiStyle = '\uFE0F' // It follows many ordinary emoji.
	return char != '\t' && char != emojiStyle && unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// PatchForTerminal returns a patch with the code of each character that a terminal would obey.
// It leaves all others as they are, so that an ordinary patch can still be applied.
func PatchForTerminal(patch string) string {
	return withCodes(NormalizeNewlines(patch), func(char rune) bool {
		return char != '\t' && char != '\n' && unicode.In(char, unicode.Cc, unicode.Bidi_Control)
	})
}

func withCodes(s string, needsCode func(rune) bool) string {
	var shown strings.Builder
	for _, char := range s {
		if needsCode(char) {
			fmt.Fprintf(&shown, "<%U>", char)
		} else {
			shown.WriteRune(char)
		}
	}
	return shown.String()
}
