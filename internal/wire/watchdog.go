package wire

import "andon/internal/stream"

// NewWatchdog is the body of a request to create a watchdog.
// After each event of the kind After, the watchdog expects an event of one of the kinds in Expect within the limit.
type NewWatchdog struct {
	Name     string   `json:"name"`
	Stream   string   `json:"stream"`
	After    string   `json:"after"`
	Expect   []string `json:"expect" doc:"If the only kind here is the one in after, the watchdog is a dead man's switch."`
	Key      *string  `json:"key" required:"false" doc:"task_id, or a top-level field of the payload, which both events must share."`
	WithinMS int64    `json:"within_ms"`
}

// Watchdog converts the request.
func (n NewWatchdog) Watchdog() stream.Watchdog {
	return stream.Watchdog{
		Name:   n.Name,
		Stream: n.Stream,
		After:  n.After,
		Expect: n.Expect,
		Key:    OrZero(n.Key),
		Within: stream.Milliseconds(n.WithinMS),
	}
}

// Watchdog is a watchdog with a summary of its deadlines.
type Watchdog struct {
	NewWatchdog
	Armed     int   `json:"armed" doc:"The number of deadlines that have not passed yet."`
	NextDueAt *Unix `json:"next_due_at"`
	Missed    int   `json:"missed" doc:"The number of deadlines that have passed, with no event or dismissal since."`
}

// FromWatchdog converts a watchdog.
func FromWatchdog(w stream.WatchdogStatus) Watchdog {
	return Watchdog{
		NewWatchdog: NewWatchdog{
			Name:     w.Name,
			Stream:   w.Stream,
			After:    w.After,
			Expect:   w.Expect,
			Key:      OrNull(w.Key),
			WithinMS: w.Within.Milliseconds(),
		},
		Armed:     w.Armed,
		NextDueAt: unixOrNull(w.NextDue),
		Missed:    w.Missed,
	}
}
