package task

// Limit is the number of charged runs at which a card is blocked, together with where that number was set.
type Limit struct {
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

// LimitOf returns the card's own failure limit, or else the board's.
func (p *Policy) LimitOf(t Task) Limit {
	if t.MaxRetries > 0 {
		return Limit{Attempts: t.MaxRetries, Source: FromTask}
	}
	return p.FailureLimit
}
