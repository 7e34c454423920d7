-- +goose Up

-- The latest minute's deliveries are kept in the row that each call updates anyway, so that a call writes no other.
ALTER TABLE subscriptions ADD COLUMN tally_after_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN tally_last_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN tally_events INTEGER NOT NULL DEFAULT 0;
ALTER TABLE subscriptions ADD COLUMN tally_first_at INTEGER;
ALTER TABLE subscriptions ADD COLUMN tally_last_at INTEGER;
