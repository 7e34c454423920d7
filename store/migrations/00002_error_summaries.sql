-- A delivery error may quote the receiver's reply, which a viewer must not see. So each one is stored
-- beside a summary that has only Andon's own words, such as "HTTP 500".

-- +goose Up
ALTER TABLE subscriptions ADD COLUMN last_error_summary TEXT NOT NULL DEFAULT '';
ALTER TABLE dead_letters ADD COLUMN error_summary TEXT NOT NULL DEFAULT '';
ALTER TABLE calls ADD COLUMN error_summary TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN error_summary TEXT NOT NULL DEFAULT '';

-- The errors that are already stored have only their text, so their summaries are worked out from that.
CREATE TEMP TABLE event_errors AS
SELECT id, coalesce(payload ->> 'error', payload ->> 'evidence') AS error
FROM events WHERE stream = 'system' AND about != '';

CREATE TEMP TABLE summaries (error TEXT PRIMARY KEY, summary TEXT NOT NULL) WITHOUT ROWID;

WITH
    errors (error) AS (
        SELECT last_error FROM subscriptions
        UNION SELECT error FROM dead_letters
        UNION SELECT error FROM calls
        UNION SELECT error FROM event_errors WHERE error NOT NULL
    ),
    split (error, before_colon) AS (SELECT error, substr(error, 1, instr(error, ': ') - 1) FROM errors)
INSERT INTO summaries
SELECT error, CASE
    WHEN rtrim(replace(before_colon, ', and ready_url says no', ''), '0123456789') IN ('HTTP ', 'exit ')
        THEN before_colon
    WHEN instr(error, 'malformed') OR instr(error, 'transport connection broken')
        THEN 'the reply was not HTTP'
    ELSE error
END FROM split;

UPDATE subscriptions SET last_error_summary = summary FROM summaries WHERE summaries.error = last_error;
UPDATE dead_letters SET error_summary = summary FROM summaries WHERE summaries.error = dead_letters.error;
UPDATE calls SET error_summary = summary FROM summaries WHERE summaries.error = calls.error;
UPDATE events SET error_summary = summary FROM event_errors JOIN summaries USING (error) WHERE event_errors.id = events.id;

DROP TABLE event_errors;
DROP TABLE summaries;
