package wire

import (
	"maps"

	"andon/internal/stream"
	"andon/internal/task"
)

// Subscription sends events to one receiver.
type Subscription struct {
	Name              string           `json:"name"`
	Streams           []string         `json:"streams"`
	Kinds             []string         `json:"kinds" doc:"An empty list matches every kind."`
	URL               *string          `json:"url"`
	Receiver          *string          `json:"receiver"`
	Trigger           *Trigger         `json:"trigger,omitempty" doc:"Present only if the receiver is the board."`
	OnFailingEvent    stream.OnFailure `json:"on_failing_event"`
	BatchSize         int              `json:"batch_size"`
	Format            stream.Format    `json:"format"`
	ReadyURL          *string          `json:"ready_url"`
	ResumeOn          *string          `json:"resume_on"`
	UnavailableErrors []string         `json:"unavailable_errors"`
	HeaderNames       []string         `json:"header_names" doc:"The values of the headers are never shown."`
	MaxAttempts       int              `json:"max_attempts"`
	BackoffBaseMS     int64            `json:"backoff_base_ms"`
	BackoffCapMS      int64            `json:"backoff_cap_ms"`
	TimeoutMS         int64            `json:"timeout_ms"`
	CreatedAt         Unix             `json:"created_at"`

	State         stream.State       `json:"state" enum:"active,retrying,halted,paused"`
	Cursor        int64              `json:"cursor"`
	Lag           int                `json:"lag" doc:"The number of matching events that are waiting, counted up to 10,000."`
	Attempts      int                `json:"attempts"`
	Strikes       int                `json:"strikes"`
	NextAttemptAt *Unix              `json:"next_attempt_at"`
	LastError     *string            `json:"last_error"`
	DeliveredAt   *Unix              `json:"delivered_at"`
	HaltReason    *stream.HaltReason `json:"halt_reason"`
	HaltedAt      *Unix              `json:"halted_at"`
	CanSkip       bool               `json:"can_skip" doc:"True if it is halted, and an event may be at fault."`
	DeadLetters   int                `json:"dead_letters"`

	Secret string `json:"secret,omitempty" doc:"Present only in the response that creates the subscription or rotates its secret."`
}

// FromSubscription converts a subscription, without its secret.
func FromSubscription(s stream.Status) Subscription {
	return Subscription{
		Name:              s.Name,
		Streams:           s.Streams,
		Kinds:             OrEmpty(s.Kinds),
		URL:               OrNull(s.URL),
		Receiver:          OrNull(s.Receiver),
		Trigger:           triggerOf(s),
		OnFailingEvent:    s.OnFailingEvent,
		BatchSize:         s.BatchSize,
		Format:            s.Format,
		ReadyURL:          OrNull(s.ReadyURL),
		ResumeOn:          OrNull(s.ResumeOn),
		UnavailableErrors: OrEmpty(s.UnavailableErrors),
		HeaderNames:       OrEmpty(s.HeaderNames()),
		MaxAttempts:       s.MaxAttempts,
		BackoffBaseMS:     s.BackoffBase.Milliseconds(),
		BackoffCapMS:      s.BackoffCap.Milliseconds(),
		TimeoutMS:         s.Timeout.Milliseconds(),
		CreatedAt:         unix(s.CreatedAt),
		State:             s.State(),
		Cursor:            s.Position,
		Lag:               s.Lag,
		Attempts:          s.Attempts,
		Strikes:           s.Strikes,
		NextAttemptAt:     unixOrNull(s.NextAttemptAt),
		LastError:         OrNull(s.LastError),
		DeliveredAt:       unixOrNull(s.DeliveredAt),
		HaltReason:        OrNull(s.Halt),
		HaltedAt:          unixOrNull(s.HaltedAt),
		CanSkip:           s.CanSkip(),
		DeadLetters:       s.DeadLetters,
	}
}

// Trigger is what a trigger has besides the settings of any subscription.
type Trigger struct {
	Where           task.Where `json:"where" doc:"The values of which a payload must have one, at each path."`
	Title           string     `json:"title" doc:"The title of its cards, with any {event.PATH} as it is written."`
	Assignee        *string    `json:"assignee"`
	UnfinishedCards int        `json:"unfinished_cards" doc:"Counted up to 100."`
	Full            bool       `json:"full" doc:"It creates no card until one of those is done or archived."`
}

func triggerOf(s stream.Status) *Trigger {
	if !s.IsTrigger {
		return nil
	}
	trigger := &Trigger{
		Where:           task.Where{},
		Title:           s.Trigger.Card.Title,
		Assignee:        OrNull(s.Trigger.Card.Assignee),
		UnfinishedCards: s.UnfinishedCards,
		Full:            s.IsFull(),
	}
	maps.Copy(trigger.Where, s.Trigger.Where)
	return trigger
}

// FromSubscriptionWithSecret also includes the signing secret, which is shown only when it is new.
func FromSubscriptionWithSecret(s stream.Status) Subscription {
	out := FromSubscription(s)
	out.Secret = s.Secret
	return out
}

// SeekResult is a subscription after a seek, or as it is after a dry run, with the number of events concerned.
type SeekResult struct {
	Subscription
	Replayed   int  `json:"replayed" doc:"The number of matching events behind the cursor that the seek queues."`
	PassedOver int  `json:"passed_over" doc:"The number of waiting events that the seek gives up."`
	DryRun     bool `json:"dry_run"`
}

// FromSeek converts the result of a seek.
func FromSeek(s stream.Status, effect stream.SeekEffect, dryRun bool) SeekResult {
	return SeekResult{
		Subscription: FromSubscription(s),
		Replayed:     effect.Replayed,
		PassedOver:   effect.PassedOver,
		DryRun:       dryRun,
	}
}

// Call is one attempt to deliver events to a receiver.
type Call struct {
	CreatedAt    Unix         `json:"created_at"`
	DurationMS   int64        `json:"duration_ms"`
	FirstEventID int64        `json:"first_event_id"`
	LastEventID  int64        `json:"last_event_id"`
	Events       int          `json:"events"`
	Redrive      bool         `json:"redrive"`
	Class        stream.Class `json:"class" enum:"success,unavailable,failing_event,gone"`
	Status       *int         `json:"status" doc:"The HTTP or SMTP status, or the exit code; null if there was none."`
	Error        *string      `json:"error"`
	Reply        *string      `json:"reply" doc:"The first 1,000 characters of the reply."`
}

// FromCall converts a call.
func FromCall(c stream.Call) Call {
	return Call{
		CreatedAt:    unix(c.At),
		DurationMS:   c.Duration.Milliseconds(),
		FirstEventID: c.FirstID,
		LastEventID:  c.LastID,
		Events:       c.Events,
		Redrive:      c.Redrive,
		Class:        c.Class,
		Status:       c.Code,
		Error:        OrNull(c.Error),
		Reply:        OrNull(c.Excerpt),
	}
}
