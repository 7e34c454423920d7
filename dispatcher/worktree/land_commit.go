package worktree

import (
	"context"
	"regexp"
	"strings"

	"andon/internal/text"
)

const (
	cardTrailer = "Andon-Card"
	// cardOfCommit is the format in which git prints the card that a commit has landed.
	cardOfCommit = "%(trailers:key=" + cardTrailer + ",valueonly,separator=%x2C)"
)

// misleadingLine matches the lines that would pass for the trailer, or at which git would stop looking for it.
var misleadingLine = regexp.MustCompile(`(?im)^(` + cardTrailer + `|---|. -+ >8)`)

// landingMessage returns the message of the commit by which the card lands.
func (j Job) landingMessage() string {
	message := strings.TrimSpace(text.SingleLine(j.Title) + "\n\n" + strings.TrimSpace(text.Plain(j.Summary)))
	message = misleadingLine.ReplaceAllString(j.Secrets.Mask(message), " $1")
	return message + "\n\n" + cardTrailer + ": " + string(j.Card) + "\n"
}

// findLanding reports whether a base has a commit of the card's. It also returns the commit by which that landed,
// which is "" if the card had no changes or a person merged it.
func (j Job) findLanding(ctx context.Context, base, work string) (commit string, landed bool, err error) {
	landed, err = j.repo().contains(ctx, base, work)
	if !landed || err != nil {
		return "", false, err
	}
	out, err := j.repo().output(ctx, "rev-list", "--merges", "--ancestry-path", "--topo-order", "--reverse",
		"--no-commit-header", "--format=%H "+cardOfCommit, work+".."+base, "--")
	if err != nil {
		return "", false, err
	}
	for line := range strings.SplitSeq(out, "\n") {
		if commit, card, _ := strings.Cut(line, " "); card == string(j.Card) {
			return commit, true, nil
		}
	}
	return "", true, nil
}
