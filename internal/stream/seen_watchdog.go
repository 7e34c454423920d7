package stream

import (
	"crypto/sha256"
	"fmt"
)

// SeenWatchdog is what a page showed of a watchdog, as [Seen] is for a subscription.
type SeenWatchdog struct {
	Missed int
	// LastReportID is the highest [Timer.ReportID] among the misses that were seen. A later miss has a higher one.
	LastReportID int64
	// Rule is a hash that tells the watchdog from a later one with the same name, which may also get the same id.
	Rule string
}

// Seen returns what a page shows of the watchdog.
func (w WatchdogStatus) Seen() SeenWatchdog {
	rule := fmt.Sprintf("%.8x", sha256.Sum256([]byte(w.Describe())))
	return SeenWatchdog{Missed: w.Missed, LastReportID: w.LastReportID, Rule: rule}
}

const seenWatchdogFormat = "%d:%d:%s"

// String returns the text that [ParseSeenWatchdog] reads.
func (s SeenWatchdog) String() string {
	return fmt.Sprintf(seenWatchdogFormat, s.Missed, s.LastReportID, s.Rule)
}

// ParseSeenWatchdog reads the value of a form's [SeenField].
func ParseSeenWatchdog(value string) (SeenWatchdog, error) {
	var s SeenWatchdog
	if _, err := fmt.Sscanf(value, seenWatchdogFormat, &s.Missed, &s.LastReportID, &s.Rule); err != nil {
		return SeenWatchdog{}, errNotSeen
	}
	return s, nil
}

// CheckDismiss returns an error if none of the misses that were seen is left to dismiss.
func (s SeenWatchdog) CheckDismiss(w WatchdogStatus) error {
	if w.Missed == 0 || w.FirstReportID > s.LastReportID {
		return ChangedSinceSeen(w.Name, "had those misses dismissed or resolved")
	}
	return nil
}

// CheckRemove returns an error if the watchdog is not the one that was seen, or was on time then and is not now.
func (s SeenWatchdog) CheckRemove(w WatchdogStatus) error {
	switch {
	case w.Seen().Rule != s.Rule:
		return ChangedSinceSeen(w.Name, "was removed and created again")
	case s.Missed == 0 && w.Missed > 0:
		return ChangedSinceSeen(w.Name, "has missed a deadline")
	default:
		return nil
	}
}
