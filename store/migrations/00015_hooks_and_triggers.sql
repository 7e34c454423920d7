-- +goose Up
ALTER TABLE subscriptions ADD COLUMN is_trigger INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN trigger_depth INTEGER NOT NULL DEFAULT 0;

CREATE TABLE hooks (
    name           TEXT PRIMARY KEY,
    received       INTEGER NOT NULL DEFAULT 0,
    received_at    INTEGER,
    refused        INTEGER NOT NULL DEFAULT 0,
    refusal_reason TEXT NOT NULL DEFAULT '',
    refused_at     INTEGER
) STRICT;

-- A row says that a trigger has created its card for an event. It outlives both the card and the trigger's
-- subscription, so that no replay of the event creates another.
CREATE TABLE firings (
    event        INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    trigger_name TEXT NOT NULL,
    PRIMARY KEY (event, trigger_name)
) STRICT, WITHOUT ROWID;

CREATE INDEX tasks_by_trigger ON tasks (trigger_name) WHERE trigger_name != '' AND part_of = '' AND root = '';
CREATE INDEX tasks_unfinished_by_trigger ON tasks (trigger_name)
WHERE trigger_name != '' AND part_of = '' AND root = '' AND status NOT IN ('done', 'archived');
CREATE INDEX tasks_by_event ON tasks (event_id) WHERE event_id != 0;
