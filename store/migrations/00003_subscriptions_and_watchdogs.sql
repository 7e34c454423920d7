-- +goose Up

-- Every secret that a rotation replaced signs for its own day, so a subscription has a list of them.
ALTER TABLE subscriptions ADD COLUMN old_secrets TEXT NOT NULL DEFAULT 'null';
UPDATE subscriptions SET old_secrets = json_array(json_object('secret', old_secret, 'rotated_at', rotated_at))
WHERE old_secret != '';
ALTER TABLE subscriptions DROP COLUMN old_secret;
ALTER TABLE subscriptions DROP COLUMN rotated_at;
