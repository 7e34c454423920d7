-- +goose Up

ALTER TABLE runs ADD COLUMN stopped_by TEXT NOT NULL DEFAULT '';

-- A run was stopped by whoever first moved its card out of running. The run's own last event does not count, and
-- nothing can be told once the event of its start has been pruned.
UPDATE runs SET stopped_by = ifnull((
    SELECT iif(run_id = 0, actor, '') FROM events INDEXED BY events_by_task
    WHERE task_id = runs.task_id AND task_id != '' AND stream = 'board' AND payload ->> 'status' != 'running'
        AND events.id > (SELECT events.id FROM events INDEXED BY events_by_task
            WHERE task_id = runs.task_id AND task_id != '' AND stream = 'board' AND kind = 'claimed'
                AND run_id = runs.id)
    ORDER BY events.id LIMIT 1), '')
WHERE stop = 'reclaimed' AND outcome IN ('', 'reclaimed');

UPDATE runs SET stopped_by = ifnull((
    SELECT actor FROM events INDEXED BY events_by_task
    WHERE task_id = runs.task_id AND task_id != '' AND stream = 'board' AND kind = 'killed' AND run_id = runs.id
    ORDER BY events.id LIMIT 1), '')
WHERE stop = 'interrupted' AND outcome IN ('', 'interrupted');

-- The causes of a period are counted from this index alone.
CREATE INDEX runs_with_causes ON runs (started_at, cause, profile, outcome) WHERE cause != '';

-- A card keeps its completed_at when it is archived, and loses it when it is reopened. A step is not a delivery.
CREATE INDEX tasks_done ON tasks (completed_at, assignee, landing_landed)
WHERE completed_at > 0 AND part_of = '';

-- The cards of that index, counted for each hour.
CREATE TABLE done_counts (
    completed_at   INTEGER NOT NULL,
    assignee       TEXT NOT NULL,
    landing_landed INTEGER NOT NULL,
    n              INTEGER NOT NULL,
    PRIMARY KEY (completed_at, assignee, landing_landed)
) STRICT, WITHOUT ROWID;

INSERT INTO done_counts
SELECT completed_at / 3600000 * 3600000, assignee, landing_landed, count(*) FROM tasks
WHERE completed_at > 0 AND part_of = '' GROUP BY 1, 2, 3;

-- +goose StatementBegin
CREATE TRIGGER count_imported_done_task AFTER INSERT ON tasks WHEN new.completed_at > 0 AND new.part_of = '' BEGIN
    INSERT INTO done_counts VALUES (new.completed_at / 3600000 * 3600000, new.assignee, new.landing_landed, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_done_task AFTER UPDATE OF completed_at, assignee, landing_landed ON tasks
WHEN new.completed_at > 0 AND new.part_of = '' BEGIN
    INSERT INTO done_counts VALUES (new.completed_at / 3600000 * 3600000, new.assignee, new.landing_landed, 1)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER uncount_done_task AFTER UPDATE OF completed_at, assignee, landing_landed ON tasks
WHEN old.completed_at > 0 AND old.part_of = '' BEGIN
    UPDATE done_counts SET n = n - 1
    WHERE completed_at = old.completed_at / 3600000 * 3600000 AND assignee = old.assignee
        AND landing_landed = old.landing_landed;
    DELETE FROM done_counts WHERE completed_at = old.completed_at / 3600000 * 3600000 AND n = 0;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER uncount_removed_done_task AFTER DELETE ON tasks WHEN old.completed_at > 0 AND old.part_of = '' BEGIN
    UPDATE done_counts SET n = n - 1
    WHERE completed_at = old.completed_at / 3600000 * 3600000 AND assignee = old.assignee
        AND landing_landed = old.landing_landed;
    DELETE FROM done_counts WHERE completed_at = old.completed_at / 3600000 * 3600000 AND n = 0;
END;
-- +goose StatementEnd
