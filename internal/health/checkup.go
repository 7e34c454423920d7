package health

import (
	"slices"
	"strings"
	"time"

	"andon/internal/text"
)

// Checkup is the result of checking what a card will need, before any card runs.
type Checkup struct {
	At       time.Time
	Findings []Finding
}

// Finding is the result of one check.
type Finding struct {
	// Profile is empty for a finding about the server as a whole.
	Profile string
	// Subject names what was checked, such as "program" or "hook forge".
	Subject string
	Status  FindingStatus
	Summary string
	// Fix is a sentence or a command. Only a finding that is ok has none.
	Fix string
	// Detail quotes config.yaml or a program's output, either of which may hold a secret.
	Detail string
}

// FindingStatus says what a finding means for a card.
type FindingStatus string

// The statuses of a finding.
const (
	FoundOK      FindingStatus = "ok"
	FoundWarning FindingStatus = "warning" // A card may well run, but something is unwise or could not be checked.
	FoundProblem FindingStatus = "problem"
)

// Count counts the findings that have a status.
func (c Checkup) Count(status FindingStatus) int {
	count := 0
	for _, f := range c.Findings {
		if f.Status == status {
			count++
		}
	}
	return count
}

// Describe sums up the findings, as in "1 problem and 2 warnings".
func (c Checkup) Describe() string {
	var counts []string
	for _, status := range []FindingStatus{FoundProblem, FoundWarning} {
		if count := c.Count(status); count > 0 {
			counts = append(counts, text.Count(count, string(status)))
		}
	}
	if len(counts) == 0 {
		return "No problem found"
	}
	return strings.Join(counts, " and ")
}

// Only returns the findings about some profiles. The empty name stands for the server.
func (c Checkup) Only(profiles ...string) Checkup {
	isOther := func(f Finding) bool { return !slices.Contains(profiles, f.Profile) }
	c.Findings = slices.DeleteFunc(slices.Clone(c.Findings), isOther)
	return c
}

// ForViewer returns the checkup without its details.
func (c Checkup) ForViewer() Checkup {
	c.Findings = slices.Clone(c.Findings)
	for i := range c.Findings {
		c.Findings[i].Detail = ""
	}
	return c
}

// LatestCheckup is what is known of a profile without checking it again.
type LatestCheckup struct {
	// Checkup is zero if the profile has not been checked since the server started.
	Checkup
	// Outdated is true if config.yaml has been reloaded since.
	Outdated bool
	// Checking is true while a newer checkup is under way.
	Checking bool
}

// IsCurrent reports whether there is a checkup of the settings in force.
func (l LatestCheckup) IsCurrent() bool {
	return !l.At.IsZero() && !l.Outdated
}
