package store

import (
	"context"
	"slices"
	"time"

	"andon/internal/stream"
)

// backlogSample is a subscription's backlog now, and when it was last stored.
type backlogSample struct {
	stream.Subscription
	stored, current int
	countedSince    time.Time
}

func bindBacklogSample(s *backlogSample) []column {
	return append(bindSubscription(&s.Subscription),
		intColumn("sampled_backlog", &s.stored),
		timeColumn("counted_since", &s.countedSince),
	)
}

// SampleBacklogs stores each backlog that has changed since the last sample. It counts in a read, so that appending
// an event costs nothing more, and a subscription that makes no calls is sampled like any other.
func (ss Subscriptions) SampleBacklogs(ctx context.Context) error {
	changed, err := read(ctx, ss.s, (*view).changedBacklogs)
	if err != nil || len(changed) == 0 {
		return err
	}
	return update(ctx, ss.s, func(t *tx) error {
		for _, sample := range changed {
			if err := t.saveBacklog(sample); err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *view) changedBacklogs() ([]backlogSample, error) {
	samples, err := selectRows(v, bindBacklogSample, `FROM subscriptions`)
	if err != nil {
		return nil, err
	}
	for i, sample := range samples {
		samples[i].current, err = v.countPendingEvents(sample.Subscription)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(samples, func(s backlogSample) bool { return s.current == s.stored }), nil
}

// saveBacklog does nothing for a subscription that has been removed since it was sampled.
func (t *tx) saveBacklog(s backlogSample) error {
	exists, err := queryBool(&t.view, `SELECT EXISTS (SELECT 1 FROM subscriptions WHERE id = ?)`, s.ID)
	if err != nil || !exists {
		return err
	}
	if err := t.exec(`UPDATE subscriptions SET sampled_backlog = ? WHERE id = ?`, s.current, s.ID); err != nil {
		return err
	}
	peak := stream.Interval{From: t.now, Backlog: max(s.stored, s.current)}
	return t.addCounts(s.ID, countRow{Interval: peak, backlogBefore: &s.stored})
}
