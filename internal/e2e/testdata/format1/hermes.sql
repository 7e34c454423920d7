-- The Hermes board that was imported. A repeated import opens its file before it looks for a receipt.
CREATE TABLE tasks (id TEXT, title TEXT, body TEXT, assignee TEXT, status TEXT, created_by TEXT, created_at INTEGER,
    completed_at INTEGER, skills TEXT);
CREATE TABLE task_links (parent_id TEXT, child_id TEXT);
CREATE TABLE task_comments (id INTEGER PRIMARY KEY, task_id TEXT, author TEXT, body TEXT, created_at INTEGER);
CREATE TABLE task_runs (id INTEGER PRIMARY KEY, task_id TEXT, profile TEXT, status TEXT, outcome TEXT,
    started_at INTEGER, ended_at INTEGER, summary TEXT);
CREATE TABLE task_events (id INTEGER PRIMARY KEY, task_id TEXT, run_id INTEGER, kind TEXT, payload TEXT,
    created_at INTEGER);

INSERT INTO tasks VALUES
    ('t_0000aaaa', 'Imported parent', 'Count the stock.', 'shell', 'done', 'ops', 1700000000, 1700000090, '["sql"]'),
    ('t_0000bbbb', 'Imported child', 'Order more.', 'Night Shift', 'blocked', 'ops', 1700000001, NULL, NULL);
INSERT INTO task_links VALUES ('t_0000aaaa', 't_0000bbbb'), ('t_0000aaaa', 't_missing');
INSERT INTO task_comments VALUES
    (1, 't_0000aaaa', 'ops', 'First note', 1700000010),
    (2, 't_0000aaaa', 'ops', 'Second note', 1700000011),
    (3, 't_0000bbbb', 'ops', 'Third note', 1700000012);
INSERT INTO task_runs VALUES (1, 't_0000aaaa', 'shell', 'done', 'completed', 1700000020, 1700000090, 'Counted');
INSERT INTO task_events VALUES (1, 't_0000aaaa', 1, 'completed', '{"summary":"Counted"}', 1700000090);
