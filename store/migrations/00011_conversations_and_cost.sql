-- +goose Up

-- An amount of money is in billionths of a dollar.
ALTER TABLE tasks ADD COLUMN max_cost INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN spent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN unpriced_runs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN fresh_after INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN keeps_slot INTEGER NOT NULL DEFAULT 0;

ALTER TABLE runs ADD COLUMN allowance INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN sandboxed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN latest_action TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN last_comment INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN has_unread_comments INTEGER NOT NULL DEFAULT 0;

ALTER TABLE comments ADD COLUMN written_by INTEGER NOT NULL DEFAULT 0;
ALTER TABLE comments ADD COLUMN received_by INTEGER NOT NULL DEFAULT 0;

CREATE INDEX tasks_keeping_slots ON tasks (seq) WHERE keeps_slot;

UPDATE tasks SET spent = totals.spent, unpriced_runs = totals.unpriced
FROM (
    SELECT task_id,
        CAST(total(round(min(max(usage ->> 'cost_usd', 0), 1e6) * 1e9)) AS INTEGER) AS spent,
        sum(usage ->> 'cost_usd' ISNULL AND worker_pid != 0) AS unpriced
    FROM runs WHERE agent != '' AND outcome != '' GROUP BY task_id
) AS totals
WHERE id = totals.task_id;

-- A worker's comment has the name of its profile, and was written while its run was open.
UPDATE comments SET written_by = ifnull((
    SELECT min(attempt) FROM runs JOIN tasks ON tasks.id = task_id
    WHERE tasks.seq = comments.task AND profile = author
        AND comments.created_at BETWEEN runs.started_at AND ifnull(ended_at, comments.created_at)), 0);

-- A worker was given the comments that had been written when it started.
UPDATE comments SET received_by = ifnull((
    SELECT min(attempt) FROM runs JOIN tasks ON tasks.id = task_id
    WHERE tasks.seq = comments.task AND attempt > written_by AND runs.stage != 'land' AND worker_pid != 0
        AND runs.started_at >= comments.created_at), 0);

UPDATE runs SET last_comment = ifnull((
    SELECT max(comments.id) FROM comments JOIN tasks ON seq = task
    WHERE tasks.id = runs.task_id AND comments.created_at <= runs.started_at), 0)
WHERE outcome = '';
