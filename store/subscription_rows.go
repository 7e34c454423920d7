package store

import (
	"database/sql"
	"errors"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/text"
)

func bindSubscription(s *stream.Subscription) []column {
	return []column{
		rowIDColumn("id", &s.ID),
		stringColumn("name", &s.Name),
		stringColumn("marker", &s.Marker),
		timeColumn("created_at", &s.CreatedAt),
		boolColumn("is_trigger", &s.IsTrigger),

		// These are the fields of stream.Settings.
		jsonColumn("streams", &s.Streams, equalSlices),
		jsonColumn("kinds", &s.Kinds, equalSlices),
		stringColumn("url", &s.URL),
		stringColumn("receiver", &s.Receiver),
		stringColumn("on_failing_event", &s.OnFailingEvent),
		intColumn("batch_size", &s.BatchSize),
		stringColumn("format", &s.Format),
		stringColumn("ready_url", &s.ReadyURL),
		stringColumn("resume_on", &s.ResumeOn),
		jsonColumn("unavailable_errors", &s.UnavailableErrors, equalSlices),
		jsonColumn("headers", &s.Headers, equalMaps),
		intColumn("max_attempts", &s.MaxAttempts),
		durationColumn("backoff_base", &s.BackoffBase),
		durationColumn("backoff_cap", &s.BackoffCap),
		durationColumn("timeout", &s.Timeout),

		// These are the fields of stream.Keys.
		stringColumn("secret", &s.Secret),
		jsonColumn("old_secrets", &s.OldSecrets, equalSlices),

		// These are the fields of stream.Progress.
		intColumn("cursor", &s.Cursor),
		jsonColumn("retaken", &s.Requeued, equalSlices),
		intColumn("generation", &s.Generation),
		intColumn("calls", &s.CallCount),
		intColumn("skip_count", &s.SkipCount),
		intColumn("attempts", &s.Attempts),
		intColumn("strikes", &s.Strikes),
		jsonColumn("streak", &s.SkipStreak, equalSlices),
		intColumn("pinned_through", &s.UnbatchedThrough),
		timeColumn("next_attempt_at", &s.NextAttemptAt),
		timeColumn("retry_after", &s.RetryAfter),
		boolColumn("not_ready", &s.NotReady),
		stringColumn("last_error", &s.LastError),
		stringColumn("last_error_summary", &s.LastErrorSummary),
		timeColumn("delivered_at", &s.DeliveredAt),
		stringColumn("halt", &s.Halt),
		timeColumn("halted_at", &s.HaltedAt),
		stringColumn("paused_by", &s.PausedBy),
		timeColumn("paused_at", &s.PausedAt),

		intColumn("tally_after_id", &s.Tally.AfterID),
		intColumn("tally_last_id", &s.Tally.LastID),
		intColumn("tally_events", &s.Tally.Events),
		timeColumn("tally_first_at", &s.Tally.FirstAt),
		timeColumn("tally_last_at", &s.Tally.LastAt),
	}
}

func (v *view) subscription(name string) (stream.Subscription, error) {
	sub, err := selectRow(v, bindSubscription, `FROM subscriptions WHERE name = lower(?)`, name)
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.New(fault.NotFound,
			"there is no subscription %s: `andon subscription list` shows the names", text.Quote(name))
	}
	return sub, err
}

var errSubscriptionRemoved = fault.New(fault.NotFound, "the subscription has been removed")

func (v *view) subscriptionByID(id int64) (stream.Subscription, error) {
	sub, err := selectRow(v, bindSubscription, `FROM subscriptions WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = errSubscriptionRemoved
	}
	return sub, err
}

// saveSubscription stores a new subscription and sets its ID, or stores the changed fields of an existing one.
func (t *tx) saveSubscription(old, sub *stream.Subscription) error {
	if sub.ID != 0 {
		return t.updateRows("subscriptions", changedColumns(bindSubscription, old, sub), `WHERE id = ?`, old.ID)
	}
	id, err := t.insertRowForID("subscriptions", bindSubscription(sub))
	if err != nil {
		return err
	}
	sub.ID = id
	return nil
}
