-- +goose Up

-- These are the attention/raised events whose items have not cleared yet: the latest one for each item.
CREATE TABLE open_notices (
    event    INTEGER PRIMARY KEY REFERENCES events ON DELETE CASCADE,
    type     TEXT NOT NULL,
    subject  TEXT NOT NULL,
    schedule TEXT NOT NULL DEFAULT '', -- the failing schedule that has taken the item's place, if one has
    UNIQUE (type, subject)
) STRICT;

CREATE INDEX open_notices_by_schedule ON open_notices (schedule) WHERE schedule != '';

-- The items that are open now get their all-clear too. A notice counts only if it is no older than its item, because
-- the item may have come back since without one. Dead letters and watchdogs keep no such time, so their latest counts.
WITH items (type, subject, since) AS (
    SELECT iif(status = 'blocked', 'cause', 'triage'), cause, since FROM incidents
    UNION ALL SELECT status, id, since FROM tasks WHERE status = 'review' OR (status = 'triage' AND cause = '')
    UNION ALL SELECT 'archived_parent', id, since FROM abandoned_parents CROSS JOIN tasks ON seq = task
    UNION ALL SELECT 'stuck_run', task_id, stuck_at FROM runs WHERE outcome = '' AND problem != ''
    UNION ALL SELECT 'profile', profile, since FROM guards WHERE halt != ''
    UNION ALL SELECT 'base', id, since FROM bases
    UNION ALL SELECT type, 'server', since FROM server_problems
    UNION ALL SELECT 'schedule', name, coalesce(halted_at, no_profile_since, stalled_at) FROM schedules
        WHERE timing != '' AND paused_by = '' AND (coalesce(halted_at, no_profile_since) IS NOT NULL
            OR EXISTS (SELECT 1 FROM tasks WHERE id = last_card AND status NOT IN ('done', 'archived')))
    UNION ALL SELECT 'subscription', name, halted_at FROM subscriptions WHERE halt != ''
    UNION ALL SELECT 'dead_letters', name, created_at FROM subscriptions
        WHERE id IN (SELECT subscription FROM dead_letters)
    UNION ALL SELECT 'watchdog', name, 0 FROM watchdogs WHERE id IN (SELECT watchdog FROM timers WHERE missed = 1)
), notices (event, raised_at, anchor) AS MATERIALIZED (
    SELECT max(id), created_at, substr(payload ->> 'link', instr(payload ->> 'link', '/attention#') + 11) AS anchor
    FROM events WHERE stream = 'system' AND kind = 'attention/raised' GROUP BY anchor
)
INSERT INTO open_notices (event, type, subject)
SELECT event, type, subject FROM items JOIN notices ON anchor = type || '-' || subject WHERE raised_at >= since;
