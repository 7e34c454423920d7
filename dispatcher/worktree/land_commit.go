package worktree

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"andon/internal/task"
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
func (j Job) findLanding(ctx context.Context, base, work string) (commit string, isIn bool, err error) {
	isIn, err = j.repo().contains(ctx, base, work)
	if !isIn || err != nil {
		return "", false, err
	}
	later, err := j.landingsAfter(ctx, base, work)
	if i := slices.IndexFunc(later, func(l cardLanding) bool { return l.card == j.Card }); i >= 0 {
		commit = later[i].commit
	}
	return commit, true, err
}

// cardLanding is the commit by which a card has landed.
type cardLanding struct {
	commit string
	card   task.ID
}

// landingsAfter lists the landings in a base that descend from a commit, the oldest first.
func (j Job) landingsAfter(ctx context.Context, base, ancestor string) ([]cardLanding, error) {
	out, err := j.repo().output(ctx, "rev-list", "--merges", "--ancestry-path", "--topo-order", "--reverse",
		"--no-commit-header", "--format=%H "+cardOfCommit, ancestor+".."+base, "--")
	var landings []cardLanding
	for line := range strings.SplitSeq(out, "\n") {
		if commit, card, _ := strings.Cut(line, " "); card != "" {
			landings = append(landings, cardLanding{commit, task.ID(card)})
		}
	}
	return landings, err
}
