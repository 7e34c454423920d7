-- +goose Up

-- What has been removed or revoked, so that no restore brings it back. No row holds any content or secret.
CREATE TABLE removals (
    kind       TEXT NOT NULL,
    key        TEXT NOT NULL,
    number     INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    journaled  INTEGER NOT NULL DEFAULT 0, -- 1 once the journal beside the database has it too
    PRIMARY KEY (kind, key, number, created_at)
) STRICT, WITHOUT ROWID;

CREATE INDEX removals_to_journal ON removals (kind) WHERE NOT journaled;

-- The work that a removal still has to do, so that a server which is killed half way can finish it.
CREATE TABLE pending_erasures (
    step TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE pending_files (
    task_id TEXT NOT NULL,
    run_id  INTEGER NOT NULL, -- the run whose context must go, or 0 for all of the card's folders
    PRIMARY KEY (task_id, run_id)
) STRICT, WITHOUT ROWID;

-- These tell a value from the one that replaced it, and a watchdog from a later one with its name.
ALTER TABLE subscriptions ADD COLUMN address_revision TEXT NOT NULL DEFAULT '';
ALTER TABLE subscriptions ADD COLUMN secret_revision TEXT NOT NULL DEFAULT '';
ALTER TABLE watchdogs ADD COLUMN marker TEXT NOT NULL DEFAULT '';

-- A comment's id is never used again, so that a repeated removal cannot hit another comment.
ALTER TABLE comments RENAME TO old_comments;

CREATE TABLE comments (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    task       INTEGER NOT NULL REFERENCES tasks,
    author     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT NOT NULL
) STRICT;

INSERT INTO comments SELECT id, task, author, created_at, body FROM old_comments;
DROP TABLE old_comments;
CREATE INDEX comments_by_task ON comments (task);

-- +goose StatementBegin
CREATE TRIGGER count_removed_task AFTER DELETE ON tasks BEGIN
    UPDATE task_counts SET n = n - 1 WHERE status = old.status AND assignee = old.assignee;
END;
-- +goose StatementEnd

-- A subscription's receipt no longer holds its secrets. It has a time instead, at which its signing secret was current.
UPDATE receipts SET result = json_set(
    json_remove(result, '$.URL', '$.ReadyURL', '$.Headers', '$.Secret', '$.OldSecret', '$.OldSecrets'),
    '$.WrittenAt', coalesce(
        (SELECT (old.value ->> 'rotated_at') - 1 FROM subscriptions, json_each(old_secrets) AS old
            WHERE old.value ->> 'secret' = result ->> 'Secret'),
        (SELECT old_secrets ->> '$[0].rotated_at' FROM subscriptions WHERE id = result ->> 'ID'),
        0))
WHERE json_type(result, '$.Secret') NOT NULL AND json_type(result, '$.Marker') NOT NULL;

-- Earlier versions left the secrets of removed and edited subscriptions in unused parts of the file.
INSERT INTO pending_erasures SELECT 'pages' FROM sqlite_sequence WHERE name = 'subscriptions' AND seq > 0;
