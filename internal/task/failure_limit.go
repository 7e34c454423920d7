package task

// FailureLimit is the number of charged runs at which a card is blocked, together with where that number was set.
type FailureLimit struct {
	Attempts int
	Source   LimitSource
}

// LimitSource says where a failure limit was set.
type LimitSource string

// The sources of a failure limit, in order of precedence.
const (
	FromTask       LimitSource = "task"
	FromDispatcher LimitSource = "dispatcher"
	FromConfig     LimitSource = "config"
	FromDefault    LimitSource = "default"
)

// Phrase returns the source as a phrase for people to read.
func (s LimitSource) Phrase() string {
	switch s {
	case FromTask:
		return "set on the card"
	case FromDispatcher:
		return "set by --failure-limit"
	case FromConfig:
		return "set in config.yaml"
	default:
		return "the default"
	}
}

// FailureLimitOf returns the card's own failure limit, or else the board's.
func (p *Policy) FailureLimitOf(t Task) FailureLimit {
	if t.MaxRetries > 0 {
		return FailureLimit{Attempts: t.MaxRetries, Source: FromTask}
	}
	return p.FailureLimit
}
