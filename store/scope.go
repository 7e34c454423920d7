package store

import "time"

// Scope selects what has happened in a period. A zero time leaves that end of the period open.
type Scope struct {
	// Since is part of the period and Until is not, so periods that meet count everything once.
	Since, Until time.Time
	Profile      string
}

// within returns the conditions under which a column of times is in the period.
func (s Scope) within(column string) *conditions {
	var c conditions
	c.addIf(!s.Since.IsZero(), column+` >= ?`, timeArg(s.Since))
	c.addIf(!s.Until.IsZero(), column+` < ?`, timeArg(s.Until))
	return &c
}

// ofRuns selects the runs that started in the period.
func (s Scope) ofRuns() *conditions {
	c := s.within(`started_at`)
	c.addIf(s.Profile != "", `profile = lower(?)`, s.Profile)
	return c
}

// inWholeHours reports whether the counts that are stored for each hour add up to exactly the period.
func (s Scope) inWholeHours() bool {
	return s.Since.Truncate(time.Hour).Equal(s.Since) && s.Until.Truncate(time.Hour).Equal(s.Until)
}
