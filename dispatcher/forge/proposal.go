package forge

import (
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// Proposal is a pull request that is to be opened.
type Proposal struct {
	Card         task.ID
	Branch, Base string
	Title        string
	// Summary is plain text.
	Summary string
}

const (
	// These are within the limits of every forge.
	maxTitleLength   = 250
	maxSummaryLength = 16000
	// lineWidth is about what a forge shows of a code block without scrolling.
	lineWidth = 100
)

func (p Proposal) body() map[string]string {
	description := "Andon-Card: " + string(p.Card)
	if summary := strings.TrimSpace(text.Plain(p.Summary)); summary != "" {
		description = codeBlock(wrap(text.Truncate(summary, maxSummaryLength))) + "\n\n" + description
	}
	return map[string]string{
		"head":  p.Branch,
		"base":  p.Base,
		"title": text.Truncate(text.SingleLine(p.Title), maxTitleLength),
		"body":  description,
	}
}

// codeBlock quotes text in Markdown, so that it mentions nobody, links to nothing and loads no image.
func codeBlock(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + "text\n" + s + "\n" + fence
}

// wrap breaks long lines at their spaces.
func wrap(s string) string {
	var wrapped strings.Builder
	for line := range strings.Lines(s) {
		for len(line) > lineWidth {
			space := strings.LastIndexByte(line[:lineWidth], ' ')
			if space <= 0 {
				break
			}
			wrapped.WriteString(line[:space] + "\n")
			line = line[space+1:]
		}
		wrapped.WriteString(line)
	}
	return wrapped.String()
}
