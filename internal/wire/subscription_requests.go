package wire

import (
	"time"

	"andon/internal/stream"
)

// SubscriptionPatch changes the fields that it has. Null resets a field to its default.
type SubscriptionPatch struct {
	Streams           Clearable[[]string]          `json:"streams,omitzero" doc:"Each is exact or ends in *. system must be named exactly."`
	Kinds             Clearable[[]string]          `json:"kinds,omitzero" doc:"Each is exact or ends in *. By default, all."`
	URL               Clearable[string]            `json:"url,omitzero" doc:"A webhook, or a mailto: address."`
	Receiver          Clearable[string]            `json:"receiver,omitzero" doc:"A command from config.yaml, in place of a url."`
	OnFailingEvent    Clearable[stream.OnFailure]  `json:"on_failing_event,omitzero" doc:"halt or skip."`
	BatchSize         Clearable[int]               `json:"batch_size,omitzero"`
	Format            Clearable[stream.Format]     `json:"format,omitzero" doc:"json, slack, discord, ntfy or text."`
	ReadyURL          Clearable[string]            `json:"ready_url,omitzero"`
	ResumeOn          Clearable[string]            `json:"resume_on,omitzero"`
	UnavailableErrors Clearable[[]string]          `json:"unavailable_errors,omitzero"`
	Headers           Clearable[map[string]string] `json:"headers,omitzero"`
	MaxAttempts       Clearable[int]               `json:"max_attempts,omitzero"`
	BackoffBaseMS     Clearable[int64]             `json:"backoff_base_ms,omitzero"`
	BackoffCapMS      Clearable[int64]             `json:"backoff_cap_ms,omitzero"`
	TimeoutMS         Clearable[int64]             `json:"timeout_ms,omitzero"`
}

// Apply writes the patch into a subscription's settings. It never fails, because the settings are validated when
// they are saved. It returns an error only so that it can be passed to [stream.Edit].
func (p SubscriptionPatch) Apply(s *stream.Settings) error {
	if OrZero(p.URL.Value) != "" || OrZero(p.Receiver.Value) != "" {
		// A subscription has either a URL or a receiver, so setting one replaces the other.
		s.URL = ""
		s.Receiver = ""
	}
	defaults := stream.DefaultSettings()
	p.Streams.applyTo(&s.Streams, nil)
	p.Kinds.applyTo(&s.Kinds, nil)
	p.URL.applyTo(&s.URL, "")
	p.Receiver.applyTo(&s.Receiver, "")
	p.ReadyURL.applyTo(&s.ReadyURL, "")
	p.ResumeOn.applyTo(&s.ResumeOn, "")
	p.OnFailingEvent.applyTo(&s.OnFailingEvent, defaults.OnFailingEvent)
	p.BatchSize.applyTo(&s.BatchSize, defaults.BatchSize)
	p.Format.applyTo(&s.Format, defaults.Format)
	p.UnavailableErrors.applyTo(&s.UnavailableErrors, defaults.UnavailableErrors)
	p.Headers.applyTo(&s.Headers, map[string]string{})
	p.MaxAttempts.applyTo(&s.MaxAttempts, defaults.MaxAttempts)
	applyMilliseconds(p.BackoffBaseMS, &s.BackoffBase, defaults.BackoffBase)
	applyMilliseconds(p.BackoffCapMS, &s.BackoffCap, defaults.BackoffCap)
	applyMilliseconds(p.TimeoutMS, &s.Timeout, defaults.Timeout)
	return nil
}

// applyMilliseconds writes a field that is in milliseconds to a setting that is a duration.
func applyMilliseconds(field Clearable[int64], setting *time.Duration, defaultValue time.Duration) {
	ms := setting.Milliseconds()
	field.applyTo(&ms, defaultValue.Milliseconds())
	*setting = stream.Milliseconds(ms)
}

// SubscriptionEdit is the body of a request to edit a subscription.
type SubscriptionEdit struct {
	SubscriptionPatch
	KeepHeaders bool `json:"keep_headers,omitempty" doc:"Send the stored headers to a url on another host or port."`
}

// NewSubscription is the body of a request to create a subscription.
// It needs a name, streams, and a url or a receiver.
type NewSubscription struct {
	Name  string       `json:"name"`
	Start stream.Start `json:"start,omitempty" doc:"now, or beginning for all history."`
	SubscriptionPatch
}

// Settings returns the requested settings, with defaults for those that were left out.
func (n NewSubscription) Settings() stream.Settings {
	settings := stream.DefaultSettings()
	_ = n.Apply(&settings) // Apply never fails.
	return settings
}

// Resume is the body of a request to resume a subscription.
type Resume struct {
	Skip bool `json:"skip,omitempty" doc:"Skip the events that caused the halt, and keep them as dead letters."`
}

// Seek is the body of a request to move a subscription's cursor.
type Seek struct {
	After  int64 `json:"after" doc:"The id of the last event that is not to be sent; 0 sends all history."`
	DryRun bool  `json:"dry_run,omitempty" doc:"Only count the events, and leave the cursor where it is."`
}
