-- +goose Up

-- On the board, a step that neither runs nor needs a person is folded into its card. The indexes of the board's
-- columns keep such steps apart, and they have counts of their own, so that no number of them slows a column down.
-- SQLite builds a temporary table each time that it evaluates a long IN, so this expression has none.
ALTER TABLE tasks ADD COLUMN folded INTEGER AS (CASE WHEN part_of = '' THEN 0
    WHEN status = 'todo' OR status = 'ready' OR status = 'done' OR status = 'archived' THEN 1 ELSE 0 END);

DROP INDEX tasks_by_status;
DROP INDEX tasks_by_assignee;
DROP INDEX tasks_by_tenant;
CREATE INDEX tasks_by_status ON tasks (status, folded, place);
CREATE INDEX tasks_by_assignee ON tasks (assignee, status, folded, place);
CREATE INDEX tasks_by_tenant ON tasks (tenant, status, folded, place) WHERE tenant != '';
CREATE INDEX tasks_by_schedule_and_status ON tasks (schedule, status, place) WHERE schedule != '' AND part_of = '';

-- A card says in their place why its steps do not start.
CREATE INDEX tasks_ready_steps ON tasks (part_of) WHERE part_of != '' AND status = 'ready';

-- A card keeps its branch from other cards while its steps land there, although it does not have it checked out.
CREATE INDEX tasks_keeping_branches ON tasks (branch)
WHERE steps_has_branch AND branch != '' AND status NOT IN ('done', 'archived');

-- This is how many of the n cards are folded.
ALTER TABLE task_counts ADD COLUMN folded INTEGER NOT NULL DEFAULT 0;

UPDATE task_counts SET folded = (SELECT count(*) FROM tasks
    WHERE assignee = task_counts.assignee AND status = task_counts.status AND tasks.folded = 1);

DROP TRIGGER count_new_task;
DROP TRIGGER count_moved_task;
DROP TRIGGER count_removed_task;

-- +goose StatementBegin
CREATE TRIGGER count_new_task AFTER INSERT ON tasks BEGIN
    INSERT INTO task_counts VALUES (new.status, new.assignee, 1, new.folded)
    ON CONFLICT DO UPDATE SET n = n + 1, folded = folded + new.folded;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_moved_task AFTER UPDATE OF status, assignee ON tasks
WHEN old.status != new.status OR old.assignee != new.assignee BEGIN
    UPDATE task_counts SET n = n - 1, folded = folded - old.folded
    WHERE status = old.status AND assignee = old.assignee;
    INSERT INTO task_counts VALUES (new.status, new.assignee, 1, new.folded)
    ON CONFLICT DO UPDATE SET n = n + 1, folded = folded + new.folded;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_removed_task AFTER DELETE ON tasks BEGIN
    UPDATE task_counts SET n = n - 1, folded = folded - old.folded
    WHERE status = old.status AND assignee = old.assignee;
END;
-- +goose StatementEnd
