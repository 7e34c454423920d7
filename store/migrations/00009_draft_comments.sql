-- +goose Up

-- A comment on a line waits here until its author requests changes. Ids are never reused, because a page that is
-- out of date may still name one.
CREATE TABLE draft_comments (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    author  TEXT NOT NULL,
    line    TEXT NOT NULL, -- JSON
    body    TEXT NOT NULL
) STRICT;

CREATE INDEX draft_comments_by_task ON draft_comments (task_id, author);
