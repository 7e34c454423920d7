package stream

// CanSkip reports whether to offer a person to skip what halted the subscription. That is so only if an event may be
// at fault: skipping one cures no receiver that is down, gone or refuses the credentials.
func (s Status) CanSkip() bool {
	// A seek resets the failures, and the event that is next after it has done nothing wrong.
	switch s.Halt {
	case HaltFailingEvent, HaltTriggerLoop, HaltCardRefused:
		return s.Lag > 0 && s.hasFailures()
	case HaltSkipFuse:
		return len(s.SkipStreak) > 0
	default:
		return false
	}
}
