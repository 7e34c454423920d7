-- +goose Up

ALTER TABLE schedules ADD COLUMN last_due_at INTEGER;
ALTER TABLE schedules ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN paused_by TEXT NOT NULL DEFAULT '';
ALTER TABLE schedules ADD COLUMN skipped_by TEXT NOT NULL DEFAULT '';
ALTER TABLE schedules ADD COLUMN halted_at INTEGER;
ALTER TABLE schedules ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN failing_since INTEGER;
ALTER TABLE schedules ADD COLUMN last_failed TEXT NOT NULL DEFAULT '';
ALTER TABLE schedules ADD COLUMN has_skipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE schedules ADD COLUMN stalled_at INTEGER;
ALTER TABLE schedules ADD COLUMN no_profile_since INTEGER;

-- An occurrence has either a card, or the reason why it has none.
CREATE TABLE occurrences (
    id          INTEGER PRIMARY KEY,
    schedule    TEXT NOT NULL,
    due_at      INTEGER,
    actor       TEXT NOT NULL DEFAULT '',
    card_id     TEXT NOT NULL DEFAULT '',
    superseded  INTEGER NOT NULL DEFAULT 0,
    skip        TEXT NOT NULL DEFAULT '',
    times       INTEGER NOT NULL DEFAULT 1,
    last_due_at INTEGER
) STRICT;

INSERT INTO occurrences (schedule, due_at, card_id)
SELECT schedule, scheduled_for / 1000 * 1000, id FROM tasks WHERE schedule != '' AND part_of = '' ORDER BY seq;

CREATE INDEX occurrences_by_schedule ON occurrences (schedule);
CREATE INDEX occurrences_by_due_time ON occurrences (schedule, due_at);
CREATE INDEX occurrences_by_card ON occurrences (card_id) WHERE card_id != '';
