package prompt

import (
	"regexp"
	"strings"
)

var backquotes = regexp.MustCompile("`+")

// fenced returns a code block. Its fence is longer than any row of backquotes in the content, which cannot close it.
func fenced(language, content string) string {
	fence := "```"
	for _, row := range backquotes.FindAllString(content, -1) {
		if len(row) >= len(fence) {
			fence = row + "`"
		}
	}
	return fence + language + "\n" + strings.TrimSuffix(content, "\n") + "\n" + fence + "\n"
}
