-- +goose Up

ALTER TABLE tasks ADD COLUMN root TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN schedule TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN scheduled_for INTEGER;
ALTER TABLE tasks ADD COLUMN trigger_name TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN event_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN trigger_depth INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN untrusted INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN plan INTEGER NOT NULL DEFAULT 0;

ALTER TABLE tasks ADD COLUMN part_of TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN step TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN is_fix INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN card_assignee TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN card_branch TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN card_workspace_kind TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN card_workspace_path TEXT NOT NULL DEFAULT '';

ALTER TABLE tasks ADD COLUMN steps_total INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN steps_done INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN steps_running INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN steps_stopped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN steps_plan_summary TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN steps_proposed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN steps_has_branch INTEGER NOT NULL DEFAULT 0;

-- A card in todo may now also wait for its steps, and a step for its card. ALTER TABLE cannot change a CHECK, so this
-- follows SQLite's procedure for changes that leave the rows as they are. The statements after it raise the schema's
-- version, by which other connections notice.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema SET sql = replace(sql,
    'CHECK (status != ''todo'' OR open_parents > 0)',
    'CHECK (status != ''todo'' OR open_parents > 0 OR steps_total > 0 OR part_of != '''')')
WHERE type = 'table' AND name = 'tasks';
PRAGMA writable_schema = RESET;

ALTER TABLE runs ADD COLUMN purpose TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN schedule TEXT NOT NULL DEFAULT '';

UPDATE tasks SET schedule = substr(created_by, length('schedule:') + 1), scheduled_for = created_at
WHERE created_by GLOB 'schedule:*';
UPDATE runs SET schedule = tasks.schedule FROM tasks WHERE tasks.id = runs.task_id AND tasks.schedule != '';

WITH RECURSIVE ancestors (card, ancestor, depth) AS (
    SELECT id, made_by, 1 FROM tasks WHERE made_by != ''
    UNION ALL
    SELECT card, made_by, depth + 1 FROM ancestors JOIN tasks ON id = ancestor WHERE made_by != '' AND depth < 100)
UPDATE tasks SET root = farthest.ancestor
FROM (SELECT card, ancestor, max(depth) FROM ancestors GROUP BY card) AS farthest WHERE id = farthest.card;

CREATE INDEX tasks_by_card ON tasks (part_of) WHERE part_of != '';
CREATE INDEX tasks_stopped_steps ON tasks (part_of)
WHERE part_of != '' AND NOT dropped AND completed_at IS NULL AND status IN ('blocked', 'triage', 'review', 'archived');
CREATE INDEX tasks_awaiting_steps ON tasks (seq) WHERE status = 'todo' AND steps_total > 0;
CREATE INDEX tasks_by_root ON tasks (root) WHERE root != '';
CREATE INDEX tasks_by_schedule ON tasks (schedule) WHERE schedule != '' AND part_of = '';
CREATE INDEX runs_by_schedule ON runs (schedule) WHERE schedule != '';

-- A plan is kept from its worker's verdict until that run closes, which creates its steps.
CREATE TABLE plans (
    run   INTEGER PRIMARY KEY REFERENCES runs,
    root  TEXT NOT NULL,
    n     INTEGER NOT NULL,
    steps TEXT NOT NULL
) STRICT;
