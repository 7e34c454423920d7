-- +goose Up

-- A subscription that `andon notify` created for people to read now also says when the trouble is over.
-- One in the json format does not, because its receiver is a program, which may take every event for new trouble.
UPDATE subscriptions SET kinds = '["attention/raised","attention/cleared"]'
WHERE url != '' AND format != 'json' AND json(streams) = '["system"]' AND json(kinds) = '["attention/raised"]'
  AND (max_attempts = 2000 OR name = 'notify' OR name GLOB 'notify-[0-9]*');
