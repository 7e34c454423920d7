-- +goose Up
ALTER TABLE tasks ADD COLUMN version INTEGER NOT NULL DEFAULT 1;
ALTER TABLE tasks ADD COLUMN block_by_person INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN block_answered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN block_trial_card TEXT NOT NULL DEFAULT '';

DROP TRIGGER count_task_made_blocked;
DROP TRIGGER count_blocked_task;
DROP TRIGGER count_released_task;

UPDATE tasks SET block_by_person = 1
WHERE cause != '' AND block_kind != 'gave_up' AND (
    NOT EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND attempt = attempts AND runs.cause = tasks.cause)
    OR (SELECT run_id FROM events INDEXED BY events_by_task
        WHERE task_id = tasks.id AND task_id != '' AND stream = 'board' AND kind = 'blocked'
        ORDER BY events.id DESC LIMIT 1) = 0
);

-- A question stands alone, and so does a card that was created blocked or that a person blocked. Such a card gets
-- a cause of its own, for which its number serves. Only Andon giving up, or a worker's block, is still shared.
UPDATE tasks SET cause = printf('%012x', seq) WHERE block_kind = 'needs_input' OR block_by_person;

-- No worker can comment on a card that has stopped, so any later comment is a person's. The note of a retry by cause
-- is no answer, because it was written for another card's question. Its copies were stored one after the other.
UPDATE tasks SET block_answered = 1
WHERE block_kind = 'needs_input' AND EXISTS (
    SELECT 1 FROM comments AS c WHERE c.task = seq AND c.created_at > since AND NOT EXISTS (
        SELECT 1 FROM comments AS copy
        WHERE copy.id IN (c.id - 1, c.id + 1) AND copy.created_at = c.created_at AND copy.body = c.body
    )
);

-- A trial in progress includes the cards that had stopped by the time when its own card was unblocked.
UPDATE tasks SET block_trial_card = incidents.trial_card FROM incidents
WHERE status = 'blocked' AND incidents.cause = tasks.cause AND incidents.trial_card != '' AND trial_result = ''
    AND tasks.since <= (SELECT max(created_at) FROM events INDEXED BY events_by_task
        WHERE task_id = incidents.trial_card AND task_id != '' AND kind = 'unblocked');

-- Cards in triage are grouped by their cause too. Only a card that is blocked or in triage has a cause.
DROP INDEX tasks_by_cause;
CREATE INDEX tasks_by_cause ON tasks (cause, status) WHERE cause != '';
CREATE INDEX tasks_created_in_triage ON tasks (since) WHERE status = 'triage' AND cause = '';

ALTER TABLE incidents RENAME TO old_incidents;

CREATE TABLE incidents (
    cause          TEXT NOT NULL,
    status         TEXT NOT NULL,
    n              INTEGER NOT NULL,
    asks           INTEGER NOT NULL, -- 1 if it is a question
    by_person      INTEGER NOT NULL, -- 1 if a person blocked its card
    since          INTEGER NOT NULL,
    last_joined_at INTEGER NOT NULL,
    trial_card     TEXT NOT NULL DEFAULT '',
    trial_result   TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (cause, status)
) STRICT, WITHOUT ROWID;

INSERT INTO incidents (cause, status, n, asks, by_person, since, last_joined_at)
SELECT cause, status, count(*), max(block_kind = 'needs_input'), max(block_by_person), min(since), max(since)
FROM tasks WHERE cause != '' GROUP BY cause, status;

UPDATE incidents SET since = old.since, trial_card = old.trial_card, trial_result = old.trial_result
FROM old_incidents AS old WHERE old.cause = incidents.cause AND status = 'blocked';

DROP TABLE old_incidents;

CREATE INDEX incidents_worst_first ON incidents (status, asks, by_person, n DESC, since);
CREATE INDEX incidents_in_triage ON incidents (since) WHERE status = 'triage';

-- +goose StatementBegin
CREATE TRIGGER count_task_created_stopped AFTER INSERT ON tasks WHEN new.cause != '' BEGIN
    INSERT INTO incidents (cause, status, n, asks, by_person, since, last_joined_at)
    VALUES (new.cause, new.status, 1, new.block_kind = 'needs_input', new.block_by_person, new.since, new.since)
    ON CONFLICT DO UPDATE SET n = n + 1, last_joined_at = max(last_joined_at, new.since);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_stopped_task AFTER UPDATE OF status ON tasks WHEN new.cause != '' AND old.status != new.status BEGIN
    INSERT INTO incidents (cause, status, n, asks, by_person, since, last_joined_at)
    VALUES (new.cause, new.status, 1, new.block_kind = 'needs_input', new.block_by_person, new.since, new.since)
    ON CONFLICT DO UPDATE SET n = n + 1, last_joined_at = max(last_joined_at, new.since);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_released_task AFTER UPDATE OF status ON tasks WHEN old.cause != '' AND old.status != new.status BEGIN
    UPDATE incidents SET n = n - 1 WHERE cause = old.cause AND status = old.status;
    DELETE FROM incidents WHERE cause = old.cause AND status = old.status AND n = 0;
END;
-- +goose StatementEnd

-- These are the cards that were archived unfinished, and that a queued card waits for.
CREATE TABLE abandoned_parents (
    task INTEGER PRIMARY KEY REFERENCES tasks
) STRICT;

INSERT INTO abandoned_parents
SELECT DISTINCT p.seq FROM tasks AS p CROSS JOIN links ON parent = p.seq CROSS JOIN tasks AS c ON c.seq = child
WHERE p.status = 'archived' AND p.completed_at IS NULL AND c.status = 'todo';

DROP INDEX tasks_abandoned;

-- The server's own problems are stored, so that a restart does not send their notices again.
CREATE TABLE server_problems (
    type     TEXT PRIMARY KEY,
    evidence TEXT NOT NULL,
    since    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
