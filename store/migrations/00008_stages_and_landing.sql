-- +goose Up

ALTER TABLE tasks ADD COLUMN base TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN stage TEXT NOT NULL DEFAULT 'work';
ALTER TABLE tasks ADD COLUMN queue TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN changes TEXT NOT NULL DEFAULT 'null';
ALTER TABLE tasks ADD COLUMN conflicts TEXT NOT NULL DEFAULT 'null';

ALTER TABLE tasks ADD COLUMN review_approved TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN review_approved_by TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN review_approved_at INTEGER;
ALTER TABLE tasks ADD COLUMN review_seen TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN review_needs_person INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN review_reviewer TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN review_verdict TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN review_rounds INTEGER NOT NULL DEFAULT 0;

ALTER TABLE tasks ADD COLUMN landing_mode TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN landing_wait TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN landing_returns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN landing_passed TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN landing_landed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN landing_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN landing_pull_request_pushed TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN landing_pull_request_number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN landing_pull_request_url TEXT NOT NULL DEFAULT '';

ALTER TABLE runs ADD COLUMN stage TEXT NOT NULL DEFAULT 'work';
ALTER TABLE runs ADD COLUMN base TEXT NOT NULL DEFAULT '';

ALTER TABLE comments ADD COLUMN line TEXT NOT NULL DEFAULT '{}';

UPDATE tasks SET stage = 'review' WHERE status = 'review';

UPDATE tasks SET changes = (
    SELECT changes FROM runs WHERE task_id = tasks.id AND changes ->> 'commit' != '' ORDER BY attempt DESC LIMIT 1)
WHERE id IN (SELECT task_id FROM runs WHERE changes ->> 'commit' != '');

-- A card that waits for a reviewer or a base is in that one's queue, and not in its assignee's.
DROP INDEX tasks_to_claim;
CREATE INDEX tasks_to_claim ON tasks (assignee, priority DESC)
WHERE status = 'ready' AND wake_at IS NULL AND open_run = 0 AND queue = '';
CREATE INDEX tasks_in_queues ON tasks (queue, landing_wait, priority DESC) WHERE status = 'ready' AND queue != '';
CREATE INDEX tasks_in_pull_requests ON tasks (seq) WHERE landing_wait = 'pull_request';
CREATE INDEX tasks_by_branch ON tasks (branch, since) WHERE branch != '';

-- Only a base that has trouble has a row.
CREATE TABLE bases (
    id                 TEXT PRIMARY KEY,
    trouble_kind       TEXT NOT NULL,
    trouble_repository TEXT NOT NULL,
    trouble_branch     TEXT NOT NULL,
    trouble_evidence   TEXT NOT NULL,
    trouble_files      TEXT NOT NULL,
    trouble_state      TEXT NOT NULL,
    since              INTEGER NOT NULL,
    holds              INTEGER NOT NULL,
    held_until         INTEGER
) STRICT, WITHOUT ROWID;
