package cli

import (
	"os"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

func wantsColour(out *os.File) bool {
	return term.IsTerminal(int(out.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// colourState colours a word that names a status, an outcome or a severity. It returns any other text unchanged.
func (a *app) colourState(word string) string {
	colour := stateColour(word)
	if !a.colour || colour == nil {
		return word
	}
	return ansi.Style{}.ForegroundColor(colour).Styled(word)
}

// stateColour is red for failures and for what needs a person, and yellow for what recovers by itself.
func stateColour(word string) ansi.Color {
	switch word {
	case "blocked", "triage", "gave_up", "crashed", "timed_out", "spawn_failed", "protocol_violation", "check_failed",
		"land_failed", "over_budget", "unauthorized", "halted", "missed", "failing_event", "gone", "critical", "error",
		"problem":
		return ansi.Red
	case "stale", "interrupted", "rate_limited", "held", "retrying", "unavailable", "warning", "conflict", "deferred":
		return ansi.Yellow
	case "done", "completed", "approved", "landed", "active", "success", "ok":
		return ansi.Green
	case "running", "review", "review_requested", "reviewing", "changes_requested", "landing", "pushed":
		return ansi.Blue
	default:
		return nil
	}
}
