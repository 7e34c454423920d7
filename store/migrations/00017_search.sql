-- +goose Up
-- search_text now decides what a word is, so the index of cards gets a tokenizer that leaves all but ASCII alone.
ALTER TABLE task_search RENAME TO old_task_search;
CREATE VIRTUAL TABLE task_search USING fts4 (words, tokenize=simple, order=desc);
INSERT INTO task_search (docid, words) SELECT docid, search_text(words) FROM old_task_search ORDER BY docid;
DROP TABLE old_task_search;

-- These two indexes are filled after the writes that they cover, so that those do not wait for them.
CREATE VIRTUAL TABLE event_search USING fts4 (words, tokenize=simple, order=desc, matchinfo=fts3);
CREATE VIRTUAL TABLE run_search USING fts4 (words, tokenize=simple, order=desc, matchinfo=fts3);

-- An index is merged a little at a time, so that no write waits for all of it.
INSERT INTO event_search (event_search) VALUES ('automerge=8');
INSERT INTO run_search (run_search) VALUES ('automerge=8');

-- An index has every row with an id up to its cursor, apart from those in search_backlog.
CREATE TABLE search_cursors (
    name   TEXT PRIMARY KEY,
    cursor INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

INSERT INTO search_cursors VALUES ('event_search', 0), ('run_search', 0);

CREATE TABLE search_backlog (
    name TEXT NOT NULL,
    id   INTEGER NOT NULL,
    PRIMARY KEY (name, id)
) STRICT, WITHOUT ROWID;

-- Old words leave an index in the transaction that changes their row, because that may be a removal.

-- +goose StatementBegin
CREATE TRIGGER unindex_changed_event AFTER UPDATE OF payload ON events BEGIN
    DELETE FROM event_search WHERE docid = old.id;
    INSERT OR IGNORE INTO search_backlog
    SELECT name, old.id FROM search_cursors WHERE name = 'event_search' AND cursor >= old.id;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER unindex_deleted_event AFTER DELETE ON events BEGIN
    DELETE FROM event_search WHERE docid = old.id;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER unindex_changed_run AFTER UPDATE OF error, summary ON runs
WHEN old.id <= (SELECT cursor FROM search_cursors WHERE name = 'run_search') BEGIN
    DELETE FROM run_search WHERE docid = old.id;
    INSERT OR IGNORE INTO search_backlog VALUES ('run_search', old.id);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER unindex_deleted_run AFTER DELETE ON runs BEGIN
    DELETE FROM run_search WHERE docid = old.id;
END;
-- +goose StatementEnd

-- Events and runs are also found by their card's title.

-- +goose StatementBegin
CREATE TRIGGER unindex_renamed_task AFTER UPDATE OF title ON tasks WHEN old.title != new.title BEGIN
    DELETE FROM event_search WHERE docid IN (SELECT id FROM events WHERE task_id = old.id AND task_id != '');
    DELETE FROM run_search WHERE docid IN (SELECT id FROM runs WHERE task_id = old.id);
    INSERT OR IGNORE INTO search_backlog
    SELECT name, id FROM events, search_cursors
    WHERE task_id = old.id AND task_id != '' AND name = 'event_search' AND id <= cursor
    UNION ALL
    SELECT name, id FROM runs, search_cursors WHERE task_id = old.id AND name = 'run_search' AND id <= cursor;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER unindex_deleted_task AFTER DELETE ON tasks BEGIN
    DELETE FROM event_search WHERE docid IN (SELECT id FROM events WHERE task_id = old.id AND task_id != '');
    INSERT OR IGNORE INTO search_backlog
    SELECT name, id FROM events, search_cursors
    WHERE task_id = old.id AND task_id != '' AND name = 'event_search' AND id <= cursor;
END;
-- +goose StatementEnd
