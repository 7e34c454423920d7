package templates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"andon/internal/cardspec"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
)

// BoardView is what the board shows.
type BoardView struct {
	store.Board
	Filter store.TaskFilter
	// URL is the address of the page, and AskedColumn the column that it names for a phone, if any.
	URL         string
	AskedColumn task.Status
	Profiles    []string
	Attention   []health.Item
	// Whole is the card whose steps the filter selects, if it does.
	Whole task.Card
	Guide store.Guide
	// OtherHome is the data folder, unless that is the one which a command finds by default.
	OtherHome string
	// ShowMoreURL returns the address of the board with more cards in one column than it shows now.
	ShowMoreURL func(status task.Status, shown int) string
}

func (v BoardView) hasCards() bool {
	return slices.ContainsFunc(v.Columns, func(c store.Column) bool { return c.Count > 0 })
}

func (v BoardView) firstCard() (task.Card, bool) {
	for _, column := range v.Columns {
		if len(column.Cards) > 0 {
			return column.Cards[0], true
		}
	}
	return task.Card{}, false
}

// move describes the action that dropping a card on a column performs. board.js reads it.
type move struct {
	Verb  task.Verb `json:"verb"`
	Label string    `json:"label"`
	// Prompt asks for the note that the action needs, and is empty if it needs none.
	Prompt string `json:"prompt,omitempty"`
	// Stops says which workers the action stops, and is empty if there are none.
	Stops string `json:"stops,omitempty"`
	// CanStartOver is true if the action can have the card's agent start a new conversation.
	CanStartOver bool `json:"fresh,omitempty"`
}

// movesJSON returns a card's possible moves as a JSON object, keyed by the status of the target column.
func movesJSON(c task.Card, whole store.Whole) (string, error) {
	t := c.Task
	moves := map[task.Status]move{}
	for _, target := range task.Statuses {
		action, possible := cardspec.FindMove(t.Status, target)
		if !possible || !t.Allows(action.Verb) || SkipsLanding(action.Verb, c.LandMode) {
			continue
		}
		m := move{
			Verb:         action.Verb,
			Label:        action.Button.Label,
			Stops:        describeStoppedWorkers(t, whole.RunningSteps, action),
			CanStartOver: offersStartOver(c, action.Verb),
		}
		// A card that needs a higher cost limit is refused at once, so that nobody types a note in vain.
		willBeRefused := c.RaisedCostLimit != 0 && action.MovesTo == task.Ready
		if action.NeedsNote(t) && !willBeRefused {
			m.Prompt = action.Button.Prompt
		}
		moves[target] = m
	}
	return templ.JSONString(moves)
}

// selectionValue is how the bulk bar and the move dialog name a card: by its id and the version that the page shows.
func selectionValue(t task.Task) string {
	return fmt.Sprint(t.ID, "@", t.Version)
}

// QuestionFitsOnBoard reports whether a card's question is short enough to be shown whole, and so to be answered,
// on the board.
func QuestionFitsOnBoard(t task.Task) bool {
	return shortLine(t.Block.Reason) == text.SingleLine(t.Block.Reason)
}

// statusesAllowing lists the statuses that allow a verb. The stylesheet shows the verb's button in the bulk bar
// only while a selected card has one of them.
func statusesAllowing(verb task.Verb) string {
	var statuses []string
	for _, status := range task.Statuses {
		if status.Allows(verb) {
			statuses = append(statuses, string(status))
		}
	}
	return strings.Join(statuses, " ")
}

// CardResult is the result of a bulk action for one card.
type CardResult struct {
	task.Ref
	Failure string // Failure says why the action failed, and is empty if it succeeded.
}

// parentIsStuck reports whether a card's unfinished parent cannot finish without a person.
func parentIsStuck(c task.Card) bool {
	return c.OpenParent.Status.NeedsPerson() || c.OpenParent.Status == task.Archived
}

// stageLabel says what a running card is doing, if that is not its own work.
func stageLabel(c task.Card) string {
	if c.Stage.PastWork() || c.Run.Purpose != "" {
		return openRunLabel(*c.Run)
	}
	return ""
}

// doneText is what the board says of a card that is done.
func doneText(t task.Task) string {
	if t.Result == "" && t.Attempts > 1 && !t.Stage.PastWork() && !t.HasSteps() {
		return fmt.Sprint("On attempt ", t.Attempts)
	}
	return cmp.Or(t.Result, "Done")
}
