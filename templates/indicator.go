package templates

import (
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/text"
)

// These are the colours of indicators. Each is a class in the stylesheet.
const (
	red   = "red"   // Something needs a person.
	amber = "amber" // Something went wrong, and should recover by itself.
	green = "green"
	blue  = "blue"
	grey  = "grey"
)

// indicator is how a page shows a state. It has a symbol and a label, so that nobody has to rely on its colour.
type indicator struct {
	colour string
	symbol string
	label  string
}

// highlightClass returns the class that highlights a table row or a box whose indicator is red.
func (ind indicator) highlightClass() string {
	if ind.colour == red {
		return "stopped"
	}
	return ""
}

func statusIndicator(s task.Status) indicator {
	label := text.Capitalize(string(s))
	switch s {
	case task.Blocked:
		return indicator{red, "■", label}
	case task.Triage:
		return indicator{red, "◆", label}
	case task.Running:
		return indicator{blue, "▶", label}
	case task.Review:
		return indicator{blue, "◆", label}
	case task.Done:
		return indicator{green, "✓", label}
	default:
		return indicator{grey, "○", label}
	}
}

// cardIndicator shows a card's status or its stage, unless a stuck run or its steps say more.
func cardIndicator(c task.Card) indicator {
	switch {
	case c.Run.Stuck():
		return runIndicator(*c.Run)
	case c.Status == task.Review && c.Steps.Proposed:
		return indicator{blue, "◆", "Plan to approve"}
	case c.Status == task.Todo && c.Steps.Stopped > 0:
		return indicator{red, "■", describeStoppedSteps(c)}
	case c.Status == task.Todo && c.Steps.Running > 0:
		return indicator{blue, "▶", text.Count(c.Steps.Running, "step") + " running"}
	}
	ind := statusIndicator(c.Status)
	ind.label = c.Label()
	return ind
}

func describeStoppedSteps(c task.Card) string {
	switch {
	case c.Steps.Stopped > 1:
		return text.Count(c.Steps.Stopped, "step") + " need you"
	case awaitsSteps(c):
		return "A step is " + c.OpenParent.Status.Phrase()
	default:
		return "A step needs you"
	}
}

// warningIndicator shows work that a run left unfinished.
func warningIndicator(warning string) indicator {
	return indicator{amber, "▲", text.Capitalize(warning) + "."}
}

// outcomeLabel names an outcome on a page. A provider's outage has the same outcome as its rate limit.
func outcomeLabel(outcome task.Outcome) string {
	switch outcome {
	case task.RateLimited:
		return "rate limit or outage"
	case task.Prepared:
		return "branch prepared"
	default:
		return outcome.Label()
	}
}

// openRunLabel says what a run is doing.
func openRunLabel(r task.Run) string {
	switch r.Purpose {
	case task.ToPlan:
		return "Planning"
	case task.ToBranch:
		return "Preparing the branch"
	case task.ToGather:
		return "Gathering the steps"
	default:
		return task.Task{State: task.State{Status: task.Running, Stage: r.Stage}}.Label()
	}
}

func runIndicator(r task.Run) indicator {
	label := text.Capitalize(outcomeLabel(r.Outcome))
	switch {
	case r.Stuck():
		return indicator{red, "■", "Stuck"}
	case r.Open() && r.StopReason != "":
		return indicator{amber, "▶", "Stopping"}
	case r.Open():
		return indicator{blue, "▶", openRunLabel(r)}
	default:
		ind := groupIndicators[r.Outcome.Group()]
		ind.label = label
		return ind
	}
}

// waitIndicator says why a card waits. A detail that starts with a profile's name is not capitalised.
func waitIndicator(w task.Waiting) indicator {
	label := text.Capitalize(w.Detail)
	if w.NeedsPerson {
		return indicator{red, "■", label}
	}
	switch w.Reason {
	case task.WaitProfileHalted:
		return indicator{red, "■", w.Detail}
	case task.WaitProfileHeld:
		return indicator{amber, "◔", w.Detail}
	case task.WaitProfilePaused:
		return indicator{grey, "‖", w.Detail}
	case task.WaitBoardPaused:
		return indicator{grey, "‖", label}
	case task.WaitBackoff, task.WaitPreviousRun:
		return indicator{amber, "↻", label}
	default:
		return indicator{grey, "◔", label}
	}
}

// headlineIndicator says why a card has stopped.
func headlineIndicator(t task.Task) indicator {
	ind := statusIndicator(t.Status)
	ind.label = t.Headline()
	if t.Status == task.Blocked && t.Block.IsQuestion() {
		ind.symbol = "?"
	}
	return ind
}

func deliveryIndicator(s stream.State) indicator {
	label := text.Capitalize(string(s))
	switch s {
	case stream.Halted:
		return indicator{red, "■", label}
	case stream.Retrying:
		return indicator{amber, "↻", label}
	case stream.Paused:
		return indicator{grey, "‖", label}
	default:
		return indicator{green, "●", label}
	}
}

func callIndicator(c stream.Class) indicator {
	switch c {
	case stream.ClassSuccess:
		return indicator{green, "✓", "Delivered"}
	case stream.ClassUnavailable:
		return indicator{amber, "↻", "Unavailable"}
	case stream.ClassFailingEvent:
		return indicator{red, "■", "Refused"}
	default:
		return indicator{red, "■", "Gone"}
	}
}

func watchdogIndicator(w stream.WatchdogStatus) indicator {
	if w.Missed > 0 {
		return indicator{red, "■", "Missed"}
	}
	return indicator{green, "●", "On time"}
}

func profileIndicator(s task.ProfileState) indicator {
	if s == task.Held {
		return indicator{amber, "◔", "Held"}
	}
	// A profile's other states have the same names as a subscription's.
	return deliveryIndicator(stream.State(s))
}

func severityIndicator(s health.Severity) indicator {
	if s == health.Warning {
		return indicator{amber, "◔", "Warning"}
	}
	return indicator{red, "■", text.Capitalize(string(s))}
}
