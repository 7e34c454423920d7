// Package redact removes from what the store returns everything that only an operator may see.
//
// A receiver's URL and its replies may hold secrets. Viewers and responders therefore get only the scheme and host of
// a URL, and in place of a delivery error get the summary that was stored beside it.
// The same goes for an error in config.yaml.
package redact

import (
	"context"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

// Subscription returns what the caller of ctx may see of a subscription.
func Subscription(ctx context.Context, s stream.Status) stream.Status {
	if !access.May(ctx, access.Operate) {
		redactSubscription(&s)
	}
	return s
}

// Subscriptions returns what the caller of ctx may see of some subscriptions.
func Subscriptions(ctx context.Context, list []stream.Status) []stream.Status {
	return each(ctx, list, redactSubscription)
}

// Calls returns what the caller of ctx may see of some calls.
func Calls(ctx context.Context, calls []store.NumberedCall) []store.NumberedCall {
	return each(ctx, calls, func(c *store.NumberedCall) {
		c.Error = c.ErrorSummary
		c.Excerpt = ""
	})
}

// DeadLetters returns what the caller of ctx may see of some dead letters.
func DeadLetters(ctx context.Context, letters []stream.DeadLetter) []stream.DeadLetter {
	return each(ctx, letters, func(l *stream.DeadLetter) {
		l.Error = l.ErrorSummary
		redactEvent(&l.Event)
	})
}

// Deliveries returns what the caller of ctx may see of what the subscriptions did with an event.
func Deliveries(ctx context.Context, deliveries []stream.Delivery) []stream.Delivery {
	return each(ctx, deliveries, func(d *stream.Delivery) {
		redactSubscription(&d.Sub)
		d.Letter.Error = d.Letter.ErrorSummary
	})
}

// Events returns what the caller of ctx may see of some events.
func Events(ctx context.Context, events []stream.Event) []stream.Event {
	return each(ctx, events, redactEvent)
}

// TriggerEvent returns what the caller of ctx may see of the event that a card comes from. It may be nil.
func TriggerEvent(ctx context.Context, event *task.TriggerEvent) *task.TriggerEvent {
	if event == nil || access.May(ctx, access.Operate) {
		return event
	}
	redacted := *event
	redacted.Payload = event.PayloadForViewer
	return &redacted
}

// Items returns what the caller of ctx may see of the things that need a person.
func Items(ctx context.Context, items []health.Item) []health.Item {
	return each(ctx, items, func(i *health.Item) { *i = i.ForViewer() })
}

// Snapshot returns what the caller of ctx may see of the state that diagnostics are worked out from.
func Snapshot(ctx context.Context, s health.Snapshot) health.Snapshot {
	s.Subscriptions = Subscriptions(ctx, s.Subscriptions)
	s.UnhaltedSubscriptions = Subscriptions(ctx, s.UnhaltedSubscriptions)
	s.Server = each(ctx, s.Server, func(p *health.ServerProblem) { *p = p.ForViewer() })
	return s
}

// ReloadError returns what the caller of ctx may see of the reason why config.yaml was not applied.
func ReloadError(ctx context.Context, err error) error {
	if access.May(ctx, access.Operate) {
		return err
	}
	return fault.New(fault.CodeOf(err),
		"config.yaml was refused, and only an operator can see the error; the old configuration stays in force")
}

// each redacts a list in place unless the caller of ctx is an operator.
func each[T any](ctx context.Context, list []T, redact func(*T)) []T {
	if !access.May(ctx, access.Operate) {
		for i := range list {
			redact(&list[i])
		}
	}
	return list
}

func redactSubscription(s *stream.Status) {
	s.URL = stream.SchemeAndHost(s.URL)
	s.ReadyURL = stream.SchemeAndHost(s.ReadyURL)
	s.Keys = stream.Keys{}
	s.LastError = s.LastErrorSummary
	s.DeadLetterError = s.DeadLetterErrorSummary
}

func redactEvent(e *stream.Event) {
	*e = e.ForViewer()
}
