-- +goose Up

-- Every secret that a rotation replaced signs for its own day, so a subscription has a list of them.
ALTER TABLE subscriptions ADD COLUMN old_secrets TEXT NOT NULL DEFAULT 'null';
UPDATE subscriptions SET old_secrets = json_array(json_object('secret', old_secret, 'rotated_at', rotated_at))
WHERE old_secret != '';
ALTER TABLE subscriptions DROP COLUMN old_secret;
ALTER TABLE subscriptions DROP COLUMN rotated_at;

-- The kinds "all" now mean every kind. A subscription that was stored with them has matched nothing, unless a user's
-- events really have that kind. As after any change of its kinds, it starts with the next event, not with the history.
UPDATE subscriptions
SET kinds = 'null', cursor = (SELECT ifnull(max(seq), 0) FROM sqlite_sequence WHERE name = 'events')
WHERE lower(kinds) = '["all"]' AND calls = 0
    AND NOT EXISTS (SELECT 1 FROM events WHERE kind = subscriptions.kinds ->> 0);

-- The miss of a timer that another miss started must not start a further timer.
ALTER TABLE timers ADD COLUMN follows_miss INTEGER NOT NULL DEFAULT 0;
UPDATE timers SET follows_miss = 1 WHERE EXISTS (
    SELECT 1 FROM events WHERE id = event_id AND stream = 'system'
        AND (kind = 'watchdog/expired' OR (kind = 'attention/raised' AND payload ->> 'type' = 'watchdog'))
);

-- A page says up to which dead letter or miss it has shown, so that its buttons leave later ones alone.
-- Those that are already stored come before all others.
ALTER TABLE subscriptions ADD COLUMN skip_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dead_letters ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE timers ADD COLUMN report_id INTEGER NOT NULL DEFAULT 0;
