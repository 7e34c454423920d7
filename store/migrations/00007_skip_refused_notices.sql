-- +goose Up

-- A subscription that `andon notify` created now skips a notice that the service refuses, so that it holds back no other.
UPDATE subscriptions SET on_failing_event = 'skip'
WHERE url != '' AND json(kinds) = '["attention/raised"]'
  AND (max_attempts = 2000 OR name = 'notify' OR name GLOB 'notify-[0-9]*');
