package templates

import (
	"net/url"

	"andon/internal/stream"
	"andon/internal/text"
)

// WatchdogView is one watchdog, with one page of either its missed deadlines or those still to come.
type WatchdogView struct {
	stream.WatchdogStatus
	ShowsMissed bool
	Timers      []stream.Timer
	// NextKey is where the next page starts, or empty if this is the last.
	NextKey string
	// IsLaterPage is true if the list does not start with its earliest deadline.
	IsLaterPage bool
}

func watchdogPath(name string) string {
	return "/watchdogs/" + name
}

// listURL returns the address of the first page of one of the watchdog's two lists.
func (v WatchdogView) listURL(missed bool) string {
	if missed {
		return watchdogPath(v.Name) + "?show=missed"
	}
	return watchdogPath(v.Name) + "?show=waiting"
}

func (v WatchdogView) nextURL() string {
	if v.NextKey == "" {
		return ""
	}
	return v.listURL(v.ShowsMissed) + "&after=" + url.QueryEscape(v.NextKey)
}

func (v WatchdogView) dismissLabel() string {
	if v.Missed == 1 {
		return "Dismiss"
	}
	return "Dismiss all " + text.Number(v.Missed)
}

// timerName says what a deadline is for.
func (v WatchdogView) timerName(t stream.Timer) string {
	if t.Key == "" {
		return text.JoinOr(v.Expect)
	}
	return text.SingleLine(v.Key + " " + t.Key)
}
