package health

import (
	"path/filepath"
	"strconv"
	"strings"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// TroubledBase is a base branch that has trouble, with the cards that are waiting for it.
type TroubledBase struct {
	task.Base
	// Waiting is the number of those cards.
	Waiting int
	// Cards lists the first few of them.
	Cards []task.Ref
}

// troubleEnds says how each kind of trouble ends.
var troubleEnds = map[task.TroubleKind]string{
	task.BaseFailsCheck:   "until the branch moves, or you retry. A card that fixes the check can still land",
	task.CheckoutInTheWay: "until that has changed. Nothing in the checkout was touched",
	task.ForgeRefuses:     "until you have fixed that, and retry",
	task.ForgeIsDown:      "while Andon keeps trying",
}

// Item returns the attention item for the base.
func (b TroubledBase) Item() Item {
	// People know a repository by its checkout, and not by the git folder in it.
	repository := strings.TrimSuffix(b.Trouble.Repository, string(filepath.Separator)+".git")
	name := b.Trouble.Branch + " in " + repository
	waiting := text.Count(b.Waiting, "card") + text.Plural(b.Waiting, " waits ", " wait ")
	return Item{
		Type:        Base,
		Key:         string(b.ID),
		Name:        name,
		Title:       "Cards cannot land in " + b.Trouble.Branch + " of " + repository,
		Explanation: b.Trouble.Describe() + ", and " + waiting + troubleEnds[b.Trouble.Kind],
		Evidence:    b.Trouble.Evidence,
		Since:       b.Since,
		Fix:         "andon bases retry " + string(b.ID),
		Count:       b.Waiting,
		Cards:       b.Cards,
		Seen:        b.seen(),
	}
}

func (b TroubledBase) seen() string {
	return strconv.FormatInt(b.Since.UnixMilli(), 10)
}

// CheckSeen refuses a press on a row that showed earlier trouble. An empty value, as a script sends, passes.
func (b TroubledBase) CheckSeen(seen string) error {
	if seen != "" && seen != b.seen() {
		return fault.New(fault.Conflict,
			"nothing was done, because %s has had new trouble since the page showed it: look at it again",
			b.Trouble.Branch)
	}
	return nil
}
