-- +goose Up

-- A span says what a subscription did with the events after one id, up to another, that a filter selects.
CREATE TABLE delivery_spans (
    subscription INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    last_id      INTEGER NOT NULL,
    after_id     INTEGER NOT NULL,
    outcome      TEXT NOT NULL,
    streams      TEXT NOT NULL, -- null in JSON if the span covers every event between its ids
    kinds        TEXT NOT NULL,
    actor        TEXT NOT NULL,
    first_at     INTEGER NOT NULL,
    last_at      INTEGER NOT NULL,
    PRIMARY KEY (subscription, last_id, after_id, outcome, streams, kinds)
) STRICT, WITHOUT ROWID;

-- A cursor does not say what became of the events behind it. A stored call does, if its ids have no gap.
INSERT INTO delivery_spans
SELECT id, cursor, 0, 'unrecorded', 'null', 'null', '', unixepoch() * 1000, unixepoch() * 1000
FROM subscriptions WHERE cursor > 0;

INSERT OR IGNORE INTO delivery_spans
SELECT subscription, last_id, first_id - 1, 'delivered', 'null', 'null', '', at + duration, at + duration
FROM calls WHERE class = 'success' AND events = last_id - first_id + 1;

-- Each grain is a ring, so that a new interval takes the place of the oldest.
CREATE TABLE delivery_counts (
    subscription   INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    grain          INTEGER NOT NULL,
    slot           INTEGER NOT NULL,
    started_at     INTEGER NOT NULL,
    delivered      INTEGER NOT NULL,
    failed         INTEGER NOT NULL,
    backlog_before INTEGER, -- the backlog when the interval began, or NULL if it did not change in it
    backlog_peak   INTEGER NOT NULL,
    PRIMARY KEY (subscription, grain, slot)
) STRICT, WITHOUT ROWID;

ALTER TABLE subscriptions ADD COLUMN sampled_backlog INTEGER NOT NULL DEFAULT 0;
-- This is set only for a subscription that is older than its counts.
ALTER TABLE subscriptions ADD COLUMN counted_since INTEGER;
UPDATE subscriptions SET counted_since = unixepoch() * 1000;

-- A trigger that halts at an event now counts that as a failed attempt, which a seek resets.
UPDATE subscriptions SET attempts = 1 WHERE halt IN ('trigger_loop', 'card_refused');
