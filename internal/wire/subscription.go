package wire

import (
	"maps"
	"slices"
	"time"

	"andon/internal/stream"
)

// Subscription sends events to one receiver.
type Subscription struct {
	Name              string           `json:"name"`
	Streams           []string         `json:"streams"`
	Kinds             []string         `json:"kinds" doc:"Empty means all."`
	URL               *string          `json:"url"`
	Receiver          *string          `json:"receiver"`
	OnFailingEvent    stream.OnFailure `json:"on_failing_event"`
	BatchSize         int              `json:"batch_size"`
	Format            stream.Format    `json:"format"`
	ReadyURL          *string          `json:"ready_url"`
	ResumeOn          *string          `json:"resume_on"`
	UnavailableErrors []string         `json:"unavailable_errors"`
	HeaderNames       []string         `json:"header_names" doc:"Their values are never shown."`
	MaxAttempts       int              `json:"max_attempts"`
	BackoffBaseMS     int64            `json:"backoff_base_ms"`
	BackoffCapMS      int64            `json:"backoff_cap_ms"`
	TimeoutMS         int64            `json:"timeout_ms"`
	CreatedAt         Unix             `json:"created_at"`

	State         stream.State       `json:"state" enum:"active,retrying,halted,paused"`
	Cursor        int64              `json:"cursor"`
	Lag           int                `json:"lag" doc:"Matching events that wait, counted up to 10,000."`
	Attempts      int                `json:"attempts"`
	Strikes       int                `json:"strikes"`
	NextAttemptAt *Unix              `json:"next_attempt_at"`
	LastError     *string            `json:"last_error"`
	DeliveredAt   *Unix              `json:"delivered_at"`
	HaltReason    *stream.HaltReason `json:"halt_reason"`
	HaltedAt      *Unix              `json:"halted_at"`
	DeadLetters   int                `json:"dead_letters"`

	Secret string `json:"secret,omitempty" doc:"Only in the answer to a create or a rotation."`
}

// FromSubscription converts a subscription, without its secret.
func FromSubscription(s stream.Status) Subscription {
	return Subscription{
		Name: s.Name, Streams: s.Streams, Kinds: orEmpty(s.Kinds), URL: OrNull(s.URL), Receiver: OrNull(s.Receiver),
		OnFailingEvent: s.OnFailingEvent, BatchSize: s.BatchSize, Format: s.Format, ReadyURL: OrNull(s.ReadyURL), ResumeOn: OrNull(s.ResumeOn),
		UnavailableErrors: orEmpty(s.UnavailableErrors), HeaderNames: orEmpty(slices.Sorted(maps.Keys(s.Headers))), MaxAttempts: s.MaxAttempts,
		BackoffBaseMS: s.BackoffBase.Milliseconds(), BackoffCapMS: s.BackoffCap.Milliseconds(), TimeoutMS: s.Timeout.Milliseconds(),
		CreatedAt: unix(s.CreatedAt), State: s.State(), Cursor: s.Position, Lag: s.Lag, Attempts: s.Attempts, Strikes: s.Strikes,
		NextAttemptAt: unixOrNull(s.NextAttemptAt), LastError: OrNull(s.LastError), DeliveredAt: unixOrNull(s.DeliveredAt),
		HaltReason: OrNull(s.Halt), HaltedAt: unixOrNull(s.HaltedAt), DeadLetters: s.DeadLetters,
	}
}

// WithSecret converts a subscription whose secret is new.
func WithSecret(s stream.Status) Subscription {
	out := FromSubscription(s)
	out.Secret = s.Secret
	return out
}

func orEmpty[T any](list []T) []T {
	return append([]T{}, list...)
}

// SubscriptionPatch changes the fields that it has. Null puts one back to its default.
type SubscriptionPatch struct {
	Streams           Clearable[[]string]          `json:"streams,omitzero" doc:"Each is exact or ends in *. system must be named exactly."`
	Kinds             Clearable[[]string]          `json:"kinds,omitzero" doc:"Each is exact or ends in *. By default, all."`
	URL               Clearable[string]            `json:"url,omitzero"`
	Receiver          Clearable[string]            `json:"receiver,omitzero" doc:"A command from config.yaml, in place of a url."`
	OnFailingEvent    Clearable[stream.OnFailure]  `json:"on_failing_event,omitzero" doc:"halt or skip."`
	BatchSize         Clearable[int]               `json:"batch_size,omitzero"`
	Format            Clearable[stream.Format]     `json:"format,omitzero" doc:"json, slack or text."`
	ReadyURL          Clearable[string]            `json:"ready_url,omitzero"`
	ResumeOn          Clearable[string]            `json:"resume_on,omitzero"`
	UnavailableErrors Clearable[[]string]          `json:"unavailable_errors,omitzero"`
	Headers           Clearable[map[string]string] `json:"headers,omitzero"`
	MaxAttempts       Clearable[int]               `json:"max_attempts,omitzero"`
	BackoffBaseMS     Clearable[int64]             `json:"backoff_base_ms,omitzero"`
	BackoffCapMS      Clearable[int64]             `json:"backoff_cap_ms,omitzero"`
	TimeoutMS         Clearable[int64]             `json:"timeout_ms,omitzero"`
}

// Apply writes the patch into a subscription's settings.
func (p SubscriptionPatch) Apply(s *stream.Settings) error {
	defaults := stream.DefaultSettings()
	if OrZero(p.URL.Value) != "" || OrZero(p.Receiver.Value) != "" {
		s.URL, s.Receiver = "", "" // one target takes the place of the other
	}
	patch(&s.Streams, p.Streams)
	patch(&s.Kinds, p.Kinds)
	patch(&s.URL, p.URL)
	patch(&s.Receiver, p.Receiver)
	patch(&s.ReadyURL, p.ReadyURL)
	patch(&s.ResumeOn, p.ResumeOn)
	patchOr(&s.OnFailingEvent, p.OnFailingEvent, defaults.OnFailingEvent)
	patchOr(&s.BatchSize, p.BatchSize, defaults.BatchSize)
	patchOr(&s.Format, p.Format, defaults.Format)
	patchOr(&s.UnavailableErrors, p.UnavailableErrors, defaults.UnavailableErrors)
	patchOr(&s.Headers, p.Headers, map[string]string{})
	patchOr(&s.MaxAttempts, p.MaxAttempts, defaults.MaxAttempts)
	patchMilliseconds(&s.BackoffBase, p.BackoffBaseMS, defaults.BackoffBase)
	patchMilliseconds(&s.BackoffCap, p.BackoffCapMS, defaults.BackoffCap)
	patchMilliseconds(&s.Timeout, p.TimeoutMS, defaults.Timeout)
	return nil
}

func patch[T any](into *T, field Clearable[T]) {
	if field.Sent {
		*into = OrZero(field.Value)
	}
}

func patchOr[T any](into *T, field Clearable[T], fallback T) {
	if field.Value != nil {
		*into = *field.Value
	} else if field.Sent {
		*into = fallback
	}
}

func patchMilliseconds(into *time.Duration, field Clearable[int64], fallback time.Duration) {
	ms := into.Milliseconds()
	patchOr(&ms, field, fallback.Milliseconds())
	*into = stream.Milliseconds(ms)
}

// NewSubscription asks for a subscription. It needs a name, streams, and a url or a receiver.
type NewSubscription struct {
	Name  string       `json:"name"`
	Start stream.Start `json:"start,omitempty" doc:"now, or beginning for all history."`
	SubscriptionPatch
}

// Settings fills in the defaults.
func (n NewSubscription) Settings() stream.Settings {
	settings := stream.DefaultSettings()
	_ = n.Apply(&settings) // it never fails: the rule checks the result
	return settings
}

// Resume is the body of a resume.
type Resume struct {
	Skip bool `json:"skip,omitempty" doc:"Leave what caused the halt as dead letters."`
}

// Seek is the body of a seek.
type Seek struct {
	After int64 `json:"after" doc:"The id of the last event that is not to be sent; 0 sends all history."`
}

// Call is one attempt to deliver.
type Call struct {
	CreatedAt    Unix         `json:"created_at"`
	DurationMS   int64        `json:"duration_ms"`
	FirstEventID int64        `json:"first_event_id"`
	LastEventID  int64        `json:"last_event_id"`
	Events       int          `json:"events"`
	Redrive      bool         `json:"redrive"`
	Class        stream.Class `json:"class" enum:"success,unavailable,failing_event,gone"`
	Status       *int         `json:"status" doc:"The HTTP status or the exit code; null if there was none."`
	Error        *string      `json:"error"`
	Reply        *string      `json:"reply" doc:"Its first 1,000 characters."`
}

// FromCall converts a call.
func FromCall(c stream.Call) Call {
	return Call{
		CreatedAt: unix(c.At), DurationMS: c.Duration.Milliseconds(), FirstEventID: c.FirstID, LastEventID: c.LastID, Events: c.Events,
		Redrive: c.Redrive, Class: c.Class, Status: c.Code, Error: OrNull(c.Error), Reply: OrNull(c.Excerpt),
	}
}

// DeadLetter is an event that was set aside.
type DeadLetter struct {
	Event     Event  `json:"event"`
	Error     string `json:"error"`
	Redriving bool   `json:"redriving" doc:"It waits to be sent once more."`
	CreatedAt Unix   `json:"created_at"`
}

// FromDeadLetter converts a dead letter.
func FromDeadLetter(l stream.DeadLetter) DeadLetter {
	return DeadLetter{Event: FromEvent(l.Event), Error: l.Error, Redriving: l.Redrive, CreatedAt: unix(l.CreatedAt)}
}

// DeadLetterSelection picks dead letters: some, or all.
type DeadLetterSelection struct {
	EventIDs []int64 `json:"event_ids,omitempty"`
	All      bool    `json:"all,omitempty"`
}

// Count says how many things an action took.
type Count struct {
	Count int `json:"count"`
}
