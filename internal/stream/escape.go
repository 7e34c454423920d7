package stream

import (
	"strings"
	"unicode"
)

// This file keeps an event's text from becoming a link or a mention in a message. Chat apps and mail readers link
// anything that looks like an address, and have no way to turn that off. A zero-width space hides an address from
// them, and leaves it readable.

const zeroWidthSpace = '\u200b'

// breakLinks hides every URL, host name, mail address, mention and Markdown link in a line of text.
func breakLinks(line string) string {
	var out strings.Builder
	characters := []rune(line)
	for i, c := range characters {
		joinsNext := i+1 < len(characters) && !unicode.IsSpace(characters[i+1])
		switch {
		case !joinsNext:
			out.WriteRune(c)
		case strings.ContainsRune(".:。．｡", c):
			// Some readers take the space for a letter of a host's name, so that one on a single side is not enough.
			out.WriteString(string([]rune{zeroWidthSpace, c, zeroWidthSpace}))
		case c == '@' || startsMarkup(c, characters[i+1]):
			out.WriteString(string([]rune{c, zeroWidthSpace}))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// startsMarkup reports whether two characters start a URL with no scheme, a Windows share, the target of a Markdown
// link, or an encoded word, which a mail reader would decode in a subject.
func startsMarkup(first, second rune) bool {
	switch string([]rune{first, second}) {
	case "//", `\\`, "](", "=?":
		return true
	default:
		return false
	}
}

// escapeSlack also escapes <...>, which Slack reads as a link or a mention.
func escapeSlack(line string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(breakLinks(line))
}

// escapeDiscord also escapes Discord's Markdown, in which an open code span or spoiler would swallow Andon's link.
func escapeDiscord(line string) string {
	var out strings.Builder
	for i, c := range breakLinks(line) {
		if strings.ContainsRune("\\*_~`|[]<>#", c) || (i == 0 && c == '-') {
			out.WriteByte('\\')
		}
		out.WriteRune(c)
	}
	return out.String()
}

// verbatim is for text that a program reads.
func verbatim(line string) string {
	return line
}
