package templates

import (
	"cmp"
	"fmt"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// look is how a state is shown: always by a shape and a word as well as a colour.
type look struct {
	colour, shape, word string
}

func statusLook(s task.Status) look {
	word := text.Sentence(string(s))
	switch s {
	case task.Blocked:
		return look{"red", "■", word}
	case task.Triage:
		return look{"red", "◆", word}
	case task.Running:
		return look{"blue", "▶", word}
	case task.Review:
		return look{"blue", "◆", word}
	case task.Done:
		return look{"green", "✓", word}
	default:
		return look{"grey", "○", word}
	}
}

func runLook(r task.Run) look {
	word := text.Sentence(r.Outcome.Label())
	switch {
	case r.Open() && r.Stop != "":
		return look{"amber", "▶", "Stopping"}
	case r.Open():
		return statusLook(task.Running)
	case r.Outcome == task.Completed:
		return look{"green", "✓", word}
	case r.Outcome == task.ReviewRequested:
		return look{"blue", "◆", word}
	case r.Outcome.Charged() || r.Outcome == task.Unauthorized || r.Outcome == task.RunGaveUp:
		return look{"red", "■", word}
	case r.Outcome.Failed():
		return look{"amber", "↻", word}
	default:
		return look{"grey", "○", word}
	}
}

// waitLook is amber for a wait that a failure caused.
func waitLook(w task.Waiting) look {
	word := text.Sentence(w.Detail)
	switch w.Reason {
	case task.WaitProfileHalted:
		return look{"red", "■", w.Detail}
	case task.WaitProfileHeld:
		return look{"amber", "◔", w.Detail}
	case task.WaitProfilePaused:
		return look{"grey", "‖", w.Detail}
	case task.WaitBoardPaused:
		return look{"grey", "‖", word}
	case task.WaitBackoff, task.WaitPreviousRun:
		return look{"amber", "↻", word}
	default:
		return look{"grey", "◔", word}
	}
}

// TaskURL is the path of a card's page.
func TaskURL(id task.ID) string {
	return "/tasks/" + string(id)
}

func actionURL[V ~string](id task.ID, verb V) string {
	return TaskURL(id) + "/" + string(verb)
}

func runURL(id task.RunID) string {
	return fmt.Sprint("/runs/", id)
}

// brief makes someone's text fit a small space.
func brief(s string) string {
	return text.Line(text.Truncate(s, 300))
}

func stopLook(t task.Task) look {
	l := statusLook(t.Status)
	if l.word = t.Headline(); t.Status == task.Blocked && t.Block.Kind == task.NeedsInput {
		l.shape = "?"
	}
	return l
}

func doneWords(t task.Task) string {
	if t.Result == "" && t.Attempts > 1 {
		return fmt.Sprint("On attempt ", t.Attempts)
	}
	return cmp.Or(t.Result, "Done")
}

func deliveryLook(s stream.State) look {
	word := text.Sentence(string(s))
	switch s {
	case stream.Halted:
		return look{"red", "■", word}
	case stream.Retrying:
		return look{"amber", "↻", word}
	case stream.Paused:
		return look{"grey", "‖", word}
	default:
		return look{"green", "●", word}
	}
}

func callLook(c stream.Class) look {
	switch c {
	case stream.Success:
		return look{"green", "✓", "Delivered"}
	case stream.Unavailable:
		return look{"amber", "↻", "Unavailable"}
	case stream.Refused:
		return look{"red", "■", "Refused"}
	default:
		return look{"red", "■", "Gone"}
	}
}

func watchdogLook(w stream.WatchdogStatus) look {
	if w.Missed > 0 {
		return look{"red", "■", "Missed"}
	}
	return look{"green", "●", "On time"}
}

// row is the class of a row or a box in this state.
func (l look) row() string {
	if l.colour == "red" {
		return "stopped"
	}
	return ""
}

func profileLook(s task.ProfileState) look {
	if s == task.Held {
		return look{"amber", "◔", "Held"}
	}
	return deliveryLook(stream.State(s)) // its other states are a subscription's too
}
