package store

import (
	"context"

	"andon/internal/stream"
	"andon/internal/task"
)

// Deliveries returns what each subscription and trigger has done with an event, in the order of their names.
// It leaves out those that do not select the event, and never did anything with it.
func (ss Subscriptions) Deliveries(ctx context.Context, e stream.Event) ([]stream.Delivery, error) {
	return read(ctx, ss.s, func(v *view) ([]stream.Delivery, error) {
		subs, err := selectRows(v, bindSubscription, `FROM subscriptions ORDER BY name`)
		if err != nil {
			return nil, err
		}
		var deliveries []stream.Delivery
		for _, sub := range subs {
			delivery, concerned, err := v.delivery(sub, e)
			if err != nil {
				return nil, err
			}
			if concerned {
				deliveries = append(deliveries, delivery)
			}
		}
		return deliveries, nil
	})
}

func (v *view) delivery(sub stream.Subscription, e stream.Event) (d stream.Delivery, concerned bool, err error) {
	record, err := v.deliveryRecord(sub, e)
	if err != nil {
		return stream.Delivery{}, false, err
	}
	d.Sub.Subscription = sub
	d.Outcome, d.Span, concerned = sub.OutcomeOf(e, record)
	switch d.Outcome {
	case stream.OutcomeWaiting:
		d.Sub, err = v.subscriptionStatus(sub)
		if d.Sub.IsFailingOn(e) {
			d.Outcome = stream.OutcomeFailing
		}
	case stream.OutcomeDeadLetter:
		d.Letter = *record.Letter
	case stream.OutcomeCardCreated:
		d.Card, err = v.firedCard(sub.Name, e)
	case stream.OutcomeDelivered:
		err = v.narrowToCall(sub, e, &d.Span)
	}
	return d, concerned, err
}

func (v *view) deliveryRecord(sub stream.Subscription, e stream.Event) (record stream.DeliveryRecord, err error) {
	record.Spans, err = selectRows(v, bindSpan,
		`FROM delivery_spans WHERE subscription = ?1 AND last_id >= ?2 AND after_id < ?2`, sub.ID, e.ID)
	if err != nil {
		return stream.DeliveryRecord{}, err
	}
	letters, err := selectRows(v, bindDeadLetter,
		`FROM dead_letters WHERE subscription = ? AND event = ?`, sub.ID, e.ID)
	if err != nil {
		return stream.DeliveryRecord{}, err
	}
	if len(letters) > 0 {
		record.Letter = &letters[0]
	}
	if sub.IsTrigger {
		record.Fired, err = queryBool(v,
			`SELECT EXISTS (SELECT 1 FROM firings WHERE event = ? AND trigger_name = ?)`, e.ID, sub.Name)
	}
	return record, err
}

// firedCard returns the card that a trigger created for an event, or nil if that has been removed.
func (v *view) firedCard(trigger string, e stream.Event) (*task.Card, error) {
	tasks, err := selectRows(v, bindTaskWithoutBody, `FROM tasks INDEXED BY tasks_by_event
		WHERE event_id = ? AND event_id != 0 AND trigger_name = ? AND `+isTriggersOwn+` LIMIT 1`, e.ID, trigger)
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	cards, err := v.cards(tasks)
	if err != nil {
		return nil, err
	}
	return &cards[0], nil
}

// narrowToCall gives a span the exact time at which it delivered an event, if that call is still stored.
func (v *view) narrowToCall(sub stream.Subscription, e stream.Event, span *stream.Span) error {
	endedAt, err := queryTime(v, `SELECT max(at + duration) FROM calls
		WHERE subscription = ? AND class = ? AND ? BETWEEN first_id AND last_id AND at <= ?`,
		sub.ID, stream.ClassSuccess, e.ID, timeArg(span.LastAt))
	if !endedAt.IsZero() {
		span.FirstAt, span.LastAt = endedAt, endedAt
	}
	return err
}
