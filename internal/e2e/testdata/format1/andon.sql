PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
CREATE TABLE tasks (
    seq             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    idempotency_key TEXT NOT NULL,
    created_by      TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    made_by         TEXT NOT NULL,
    generation      INTEGER NOT NULL,

    status          TEXT NOT NULL,
    since           INTEGER NOT NULL,
    started_at      INTEGER,
    completed_at    INTEGER,
    open_parents    INTEGER NOT NULL CHECK (open_parents >= 0),
    open_run        INTEGER NOT NULL,
    attempts        INTEGER NOT NULL,
    failures        INTEGER NOT NULL,
    lost_runs       INTEGER NOT NULL,
    rate_limits     INTEGER NOT NULL,
    last_outcome    TEXT NOT NULL,
    retry_at        INTEGER,
    wake_at         INTEGER, -- set while a time keeps the card out of the claim index
    block_kind      TEXT NOT NULL,
    cause           TEXT NOT NULL,
    block_history   TEXT NOT NULL,
    on_trial        TEXT NOT NULL,

    assignee        TEXT NOT NULL,
    priority        INTEGER NOT NULL,
    tenant          TEXT NOT NULL,
    workspace_kind  TEXT NOT NULL,
    workspace_path  TEXT NOT NULL,
    branch          TEXT NOT NULL,
    max_retries     INTEGER NOT NULL,
    max_runtime     INTEGER NOT NULL,
    scheduled_at    INTEGER,
    at_most_once    INTEGER NOT NULL,
    title           TEXT NOT NULL,

    -- Long text comes last, so that reading the columns above skips it.
    last_error      TEXT NOT NULL,
    block_reason    TEXT NOT NULL,
    summary         TEXT NOT NULL,
    result          TEXT NOT NULL,
    metadata        TEXT,
    body            TEXT NOT NULL,

    -- Where it stands in its column: queued cards in the order in which they run, and the others newest first.
    place INTEGER AS (iif(status IN ('todo', 'ready'), ~priority, -since)),

    CHECK (status != 'ready' OR open_parents = 0),
    CHECK (status != 'todo' OR open_parents > 0),
    CHECK (status != 'running' OR open_run != 0)
) STRICT;
CREATE VIRTUAL TABLE task_search USING fts4 (words, tokenize=unicode61, order=desc);
CREATE TABLE task_counts (
    status   TEXT NOT NULL,
    assignee TEXT NOT NULL,
    n        INTEGER NOT NULL,
    PRIMARY KEY (status, assignee)
) STRICT, WITHOUT ROWID;
CREATE TABLE incidents (
    cause        TEXT PRIMARY KEY,
    n            INTEGER NOT NULL,
    asks         INTEGER NOT NULL, -- it is a question
    since        INTEGER NOT NULL,
    trial_card   TEXT NOT NULL DEFAULT '',
    trial_result TEXT NOT NULL DEFAULT ''
) STRICT, WITHOUT ROWID;
CREATE TABLE guards (
    profile    TEXT PRIMARY KEY, -- '*' is the whole board
    halt       TEXT NOT NULL,
    held_until INTEGER,
    evidence   TEXT NOT NULL,
    since      INTEGER,
    paused_by  TEXT NOT NULL,
    paused_at  INTEGER,
    round      INTEGER NOT NULL,
    probation  INTEGER NOT NULL,
    holds      INTEGER NOT NULL,
    suspects   TEXT NOT NULL,
    fuse_cause TEXT NOT NULL,
    fuse_cards TEXT NOT NULL,
    spent      REAL NOT NULL,
    spent_until INTEGER,
    over_budget INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE links (
    parent INTEGER NOT NULL REFERENCES tasks,
    child  INTEGER NOT NULL REFERENCES tasks,
    PRIMARY KEY (parent, child),
    CHECK (parent != child)
) STRICT, WITHOUT ROWID;
CREATE TABLE comments (
    id         INTEGER PRIMARY KEY,
    task       INTEGER NOT NULL REFERENCES tasks,
    author     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT NOT NULL
) STRICT;
CREATE TABLE attachments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id     TEXT REFERENCES tasks (id), -- NULL while its chunks arrive
    filename    TEXT NOT NULL,
    size        INTEGER NOT NULL,
    uploaded_by TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE TABLE chunks (
    attachment INTEGER NOT NULL REFERENCES attachments ON DELETE CASCADE,
    start      INTEGER NOT NULL,
    data       BLOB NOT NULL,
    PRIMARY KEY (attachment, start)
) STRICT;
CREATE TABLE runs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id        TEXT NOT NULL REFERENCES tasks (id),
    attempt        INTEGER NOT NULL,
    profile        TEXT NOT NULL,
    agent          TEXT NOT NULL,
    completion     TEXT NOT NULL,
    checked        INTEGER NOT NULL,
    max_runtime    INTEGER NOT NULL,
    marker         TEXT NOT NULL,
    round          INTEGER NOT NULL,
    started_at     INTEGER NOT NULL,
    token_hash     BLOB,

    worker_pid     INTEGER NOT NULL,
    heartbeat_at   INTEGER,
    verdict        TEXT NOT NULL,
    block_kind     TEXT NOT NULL,
    made           INTEGER NOT NULL,
    stop           TEXT NOT NULL,
    outcome        TEXT NOT NULL, -- '' while the run is open
    gave_up        INTEGER NOT NULL,
    ended_at       INTEGER,
    exit_code      INTEGER,
    cause          TEXT NOT NULL,
    error          TEXT NOT NULL,
    heartbeat_note TEXT NOT NULL,
    summary        TEXT NOT NULL,
    metadata       TEXT,
    usage          TEXT NOT NULL,
    changes        TEXT NOT NULL,
    check_result   TEXT NOT NULL,

    UNIQUE (task_id, attempt)
) STRICT;
CREATE TABLE run_counts (
    grain      INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    profile    TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    n          INTEGER NOT NULL,
    first_run  INTEGER NOT NULL, -- the lowest of their ids
    PRIMARY KEY (grain, started_at, profile, outcome)
) STRICT, WITHOUT ROWID;
CREATE TABLE events (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    stream     TEXT NOT NULL,
    kind       TEXT NOT NULL,
    actor      TEXT NOT NULL,
    task_id    TEXT NOT NULL,
    run_id     INTEGER NOT NULL,
    about      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    idempotency_key TEXT,
    payload    TEXT NOT NULL
) STRICT;
CREATE TABLE subscriptions (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    name               TEXT NOT NULL UNIQUE,
    marker             TEXT NOT NULL,
    created_at         INTEGER NOT NULL,

    streams            TEXT NOT NULL,
    kinds              TEXT NOT NULL,
    url                TEXT NOT NULL,
    receiver           TEXT NOT NULL,
    on_failing_event   TEXT NOT NULL,
    batch_size         INTEGER NOT NULL,
    format             TEXT NOT NULL,
    ready_url          TEXT NOT NULL,
    resume_on          TEXT NOT NULL,
    unavailable_errors TEXT NOT NULL,
    headers            TEXT NOT NULL,
    max_attempts       INTEGER NOT NULL,
    backoff_base       INTEGER NOT NULL,
    backoff_cap        INTEGER NOT NULL,
    timeout            INTEGER NOT NULL,
    secret             TEXT NOT NULL,
    old_secret         TEXT NOT NULL,
    rotated_at         INTEGER,

    cursor             INTEGER NOT NULL,
    retaken            TEXT NOT NULL,
    generation         INTEGER NOT NULL,
    calls              INTEGER NOT NULL,
    attempts           INTEGER NOT NULL,
    strikes            INTEGER NOT NULL,
    streak             TEXT NOT NULL,
    pinned_through     INTEGER NOT NULL,
    next_attempt_at    INTEGER,
    retry_after        INTEGER,
    not_ready          INTEGER NOT NULL,
    last_error         TEXT NOT NULL,
    delivered_at       INTEGER,
    halt               TEXT NOT NULL,
    halted_at          INTEGER,
    paused_by          TEXT NOT NULL,
    paused_at          INTEGER
) STRICT;
CREATE TABLE dead_letters (
    subscription INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    event        INTEGER NOT NULL REFERENCES events,
    redrive      INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    error        TEXT NOT NULL,
    PRIMARY KEY (subscription, event)
) STRICT, WITHOUT ROWID;
CREATE TABLE calls (
    subscription INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    slot         INTEGER NOT NULL, -- of a ring, so that a new call takes the place of the oldest
    n            INTEGER NOT NULL,
    at           INTEGER NOT NULL,
    duration     INTEGER NOT NULL,
    first_id     INTEGER NOT NULL,
    last_id      INTEGER NOT NULL,
    events       INTEGER NOT NULL,
    redrive      INTEGER NOT NULL,
    class        TEXT NOT NULL,
    code         INTEGER,
    error        TEXT NOT NULL,
    excerpt      TEXT NOT NULL,
    PRIMARY KEY (subscription, slot)
) STRICT, WITHOUT ROWID;
CREATE TABLE watchdogs (
    id     INTEGER PRIMARY KEY,
    name   TEXT NOT NULL UNIQUE,
    stream TEXT NOT NULL,
    after  TEXT NOT NULL,
    expect TEXT NOT NULL,
    key    TEXT NOT NULL,
    within INTEGER NOT NULL
) STRICT;
CREATE TABLE timers (
    watchdog INTEGER NOT NULL REFERENCES watchdogs ON DELETE CASCADE,
    key      TEXT NOT NULL,
    event_id INTEGER NOT NULL,
    deadline INTEGER NOT NULL,
    missed   INTEGER NOT NULL,
    PRIMARY KEY (watchdog, key)
) STRICT, WITHOUT ROWID;
CREATE TABLE schedules (
    name      TEXT PRIMARY KEY,
    timing    TEXT NOT NULL, -- the cron line and the zone that next_at was worked out from
    next_at   INTEGER,
    last_at   INTEGER,
    last_card TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE tokens (
    name       TEXT PRIMARY KEY,
    role       TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    created_at INTEGER NOT NULL
) STRICT;
CREATE TABLE sign_ins (
    hash       BLOB PRIMARY KEY,
    token      TEXT NOT NULL REFERENCES tokens ON DELETE CASCADE,
    is_link    INTEGER NOT NULL, -- a link that has yet to be exchanged for a sign-in
    expires_at INTEGER NOT NULL
) STRICT;
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
CREATE TABLE receipts (
    seq     INTEGER PRIMARY KEY,
    request BLOB NOT NULL UNIQUE,
    result  TEXT NOT NULL
) STRICT;
INSERT INTO attachments VALUES (1, 't_f495b0ed', 'report.csv', 8, 'worker', 1798781852226);
INSERT INTO attachments VALUES (2, 't_f495b0ed', 'two-chunks.bin', 524544, 'ops', 1798781853307);
INSERT INTO attachments VALUES (3, 't_f495b0ed', 'note.txt', 14, 'ops', 1798781853312);
INSERT INTO calls VALUES (1, 1, 1, 1798781859242, 22, 158, 160, 3, 0, 'success', 200, '', 'confidential reply: status 200
second line');
INSERT INTO calls VALUES (1, 2, 2, 1798781860350, 24, 160, 160, 1, 0, 'success', 200, '', 'confidential reply: status 200
second line');
INSERT INTO calls VALUES (2, 1, 1, 1798781861461, 23, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (2, 2, 2, 1798781863259, 26, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (3, 1, 1, 1798781861520, 25, 147, 147, 1, 0, 'gone', 410, 'HTTP 410: confidential reply: status 410 second line', 'confidential reply: status 410
second line');
INSERT INTO calls VALUES (3, 2, 2, 1798781863315, 27, 148, 148, 1, 0, 'gone', 410, 'HTTP 410: confidential reply: status 410 second line', 'confidential reply: status 410
second line');
INSERT INTO calls VALUES (4, 1, 1, 1798781861635, 1, 147, 147, 1, 0, 'failing_event', 3, 'exit 3: error: confidential table is locked', 'confidential output

error: confidential table is locked');
INSERT INTO calls VALUES (4, 2, 2, 1798781863379, 2, 148, 148, 1, 0, 'failing_event', 3, 'exit 3: error: confidential table is locked', 'confidential output

error: confidential table is locked');
INSERT INTO calls VALUES (5, 1, 1, 1798781861698, 0, 147, 147, 1, 0, 'unavailable', NULL, 'could not start: the program /srv/andon/no-such-program is missing, or is not executable', '');
INSERT INTO calls VALUES (5, 2, 2, 1798781863434, 0, 148, 148, 1, 0, 'unavailable', NULL, 'could not start: the program /srv/andon/no-such-program is missing, or is not executable', '');
INSERT INTO calls VALUES (6, 1, 1, 1798781861701, 0, 147, 147, 1, 0, 'unavailable', NULL, 'dial tcp 127.0.0.1:8082: connect: connection refused', '');
INSERT INTO calls VALUES (6, 2, 2, 1798781863440, 0, 148, 148, 1, 0, 'unavailable', NULL, 'dial tcp 127.0.0.1:8082: connect: connection refused', '');
INSERT INTO calls VALUES (7, 1, 1, 1798781861757, 3, 147, 147, 1, 0, 'unavailable', NULL, 'net/http: HTTP/1.x transport connection broken: malformed HTTP response "confidential-banner"', '');
INSERT INTO calls VALUES (7, 2, 2, 1798781863446, 1, 148, 148, 1, 0, 'unavailable', NULL, 'net/http: HTTP/1.x transport connection broken: malformed HTTP response "confidential-banner"', '');
INSERT INTO calls VALUES (8, 1, 1, 1798781861818, 4, 147, 147, 1, 0, 'unavailable', 500, 'HTTP 500, and then the connection was closed early', 'confidential start');
INSERT INTO calls VALUES (8, 2, 2, 1798781863451, 1, 148, 148, 1, 0, 'unavailable', 500, 'HTTP 500, and then the connection was closed early', 'confidential start');
INSERT INTO calls VALUES (9, 1, 1, 1798781861879, 204, 147, 147, 1, 0, 'unavailable', NULL, 'timed out after 200 ms', '');
INSERT INTO calls VALUES (9, 2, 2, 1798781863456, 200, 148, 148, 1, 0, 'unavailable', NULL, 'timed out after 200 ms', '');
INSERT INTO calls VALUES (10, 1, 1, 1798781862095, 67, 147, 147, 1, 0, 'unavailable', 500, 'HTTP 500, and ready_url says no: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (10, 2, 2, 1798781863676, 23, 148, 148, 1, 0, 'unavailable', NULL, 'ready_url says no: HTTP 503', '');
INSERT INTO calls VALUES (11, 1, 1, 1798781863735, 26, 147, 147, 1, 0, 'unavailable', 503, 'HTTP 503: confidential reply: status 503 second line', 'confidential reply: status 503
second line');
INSERT INTO calls VALUES (11, 2, 2, 1798781863797, 24, 147, 147, 1, 0, 'unavailable', 503, 'HTTP 503: confidential reply: status 503 second line', 'confidential reply: status 503
second line');
INSERT INTO calls VALUES (12, 1, 1, 1798781863856, 21, 147, 150, 4, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (12, 2, 2, 1798781863879, 21, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 1, 1, 1798781863914, 23, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 2, 2, 1798781863949, 25, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 3, 3, 1798781863995, 21, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 4, 4, 1798781864018, 21, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 5, 5, 1798781864049, 23, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 6, 6, 1798781864094, 26, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 7, 7, 1798781864120, 24, 149, 149, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 8, 8, 1798781864156, 21, 149, 149, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 9, 9, 1798781864199, 21, 149, 149, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 10, 10, 1798781864566, 23, 147, 147, 1, 1, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (13, 11, 11, 1798781864590, 21, 148, 148, 1, 1, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 1, 1, 1798781864244, 30, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 2, 2, 1798781864285, 21, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 3, 3, 1798781864327, 21, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 4, 4, 1798781864349, 26, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 5, 5, 1798781864385, 22, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 6, 6, 1798781864433, 24, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 7, 7, 1798781864458, 21, 149, 149, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 8, 8, 1798781864490, 23, 149, 149, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 9, 9, 1798781864535, 22, 149, 149, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (14, 10, 10, 1798781864630, 24, 147, 147, 1, 0, 'unavailable', 503, 'HTTP 503: confidential reply: status 503 second line', 'confidential reply: status 503
second line');
INSERT INTO calls VALUES (15, 1, 1, 1798781864689, 24, 147, 147, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO calls VALUES (15, 2, 2, 1798781864748, 26, 148, 148, 1, 0, 'failing_event', 500, 'HTTP 500: confidential reply: status 500 second line', 'confidential reply: status 500
second line');
INSERT INTO chunks VALUES (1, 0, X'746f74616c2c370a');
INSERT INTO chunks VALUES (2, 0, CAST(printf('%.524288c', 'a') AS BLOB));
INSERT INTO chunks VALUES (2, 524288, X'000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff');
INSERT INTO chunks VALUES (3, 0, X'412073686f7274206e6f74652e0a');
INSERT INTO comments VALUES (1, 1, 'ops', 1700000010000, 'First note');
INSERT INTO comments VALUES (2, 1, 'ops', 1700000011000, 'Second note');
INSERT INTO comments VALUES (3, 2, 'ops', 1700000012000, 'Third note');
INSERT INTO comments VALUES (4, 4, 'worker', 1798781852149, 'The export is large');
INSERT INTO comments VALUES (5, 4, 'ops', 1798781853322, 'Checked against the zeppelin ledger');
INSERT INTO comments VALUES (6, 15, 'ops', 1798781853632, 'Try again');
INSERT INTO comments VALUES (7, 15, 'ops', 1798781853762, 'Try again');
INSERT INTO comments VALUES (8, 21, 'ops', 1798781857521, 'The table is back');
INSERT INTO comments VALUES (9, 22, 'ops', 1798781857521, 'The table is back');
INSERT INTO comments VALUES (10, 37, 'worker', 1798781867411, 'Nearly there');
INSERT INTO comments VALUES (11, 23, 'ops', 1798781869011, 'The printer is on');
INSERT INTO comments VALUES (12, 24, 'ops', 1798781869011, 'The printer is on');
INSERT INTO comments VALUES (13, 25, 'ops', 1798781869011, 'The printer is on');
INSERT INTO dead_letters VALUES (2, 147, 0, 1798781863257, 'HTTP 500: confidential reply: status 500 second line');
INSERT INTO dead_letters VALUES (3, 147, 0, 1798781863314, 'HTTP 410: confidential reply: status 410 second line');
INSERT INTO dead_letters VALUES (4, 147, 0, 1798781863377, 'exit 3: error: confidential table is locked');
INSERT INTO dead_letters VALUES (5, 147, 0, 1798781863433, 'could not start: the program /srv/andon/no-such-program is missing, or is not executable');
INSERT INTO dead_letters VALUES (6, 147, 0, 1798781863440, 'dial tcp 127.0.0.1:8082: connect: connection refused');
INSERT INTO dead_letters VALUES (7, 147, 0, 1798781863445, 'net/http: HTTP/1.x transport connection broken: malformed HTTP response "confidential-banner"');
INSERT INTO dead_letters VALUES (8, 147, 0, 1798781863450, 'HTTP 500, and then the connection was closed early');
INSERT INTO dead_letters VALUES (9, 147, 0, 1798781863455, 'timed out after 200 ms');
INSERT INTO dead_letters VALUES (10, 147, 0, 1798781863674, 'HTTP 500, and ready_url says no: confidential reply: status 500 second line');
INSERT INTO dead_letters VALUES (13, 148, 0, 1798781864120, 'HTTP 500: confidential reply: status 500 second line');
INSERT INTO dead_letters VALUES (13, 149, 0, 1798781864221, 'HTTP 500: confidential reply: status 500 second line');
INSERT INTO dead_letters VALUES (15, 147, 1, 1798781864747, 'HTTP 500: confidential reply: status 500 second line');
INSERT INTO events VALUES (1, 'imported', 'completed', 'hermes', 't_0000aaaa', 1, '', 1700000090000, NULL, '{"summary":"Counted"}');
INSERT INTO events VALUES (2, 'imported', 'kept', 'hermes', 't_0000aaaa', 0, '', 1798781847000, NULL, '{"note":"skills","columns":{"skills":"[\"sql\"]"}}');
INSERT INTO events VALUES (3, 'imported', 'kept', 'hermes', 't_0000bbbb', 0, '', 1798781847000, NULL, '{"note":"assignee","columns":{"assignee":"Night Shift"}}');
INSERT INTO events VALUES (4, 'system', 'board/paused', 'ops', '', 0, '', 1798781847737, NULL, '{}');
INSERT INTO events VALUES (5, 'system', 'board/resumed', 'ops', '', 0, '', 1798781847789, NULL, '{}');
INSERT INTO events VALUES (6, 'system', 'profile/paused', 'ops', '', 0, '', 1798781847797, NULL, '{"profile":"nightly"}');
INSERT INTO events VALUES (7, 'board', 'created', 'schedule:export', 't_fe33b636', 0, '', 1798781849001, NULL, '{"status":"ready","title":"Scheduled export","assignee":"nightly"}');
INSERT INTO events VALUES (8, 'board', 'created', 'ops', 't_f495b0ed', 0, '', 1798781849056, NULL, '{"status":"ready","title":"Export the café''s orders ✓","assignee":"worker"}');
INSERT INTO events VALUES (9, 'board', 'claimed', 'dispatcher', 't_f495b0ed', 2, '', 1798781851001, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (10, 'board', 'spawned', 'dispatcher', 't_f495b0ed', 2, '', 1798781851057, NULL, '{"status":"running","attempt":1,"pid":61}');
INSERT INTO events VALUES (11, 'board', 'heartbeat', 'worker', 't_f495b0ed', 2, '', 1798781852098, NULL, '{"status":"running","attempt":1,"note":"Half way"}');
INSERT INTO events VALUES (12, 'board', 'commented', 'worker', 't_f495b0ed', 0, '', 1798781852149, NULL, '{"status":"running","note":"The export is large"}');
INSERT INTO events VALUES (13, 'board', 'created', 'worker', 't_bcd142d9', 0, '', 1798781852183, NULL, '{"status":"ready","title":"Made by a worker","assignee":"nightly"}');
INSERT INTO events VALUES (14, 'board', 'attached', 'worker', 't_f495b0ed', 0, '', 1798781852226, NULL, '{"status":"running","filename":"report.csv"}');
INSERT INTO events VALUES (15, 'board', 'completed', 'dispatcher', 't_f495b0ed', 2, '', 1798781853244, NULL, '{"status":"done","attempt":1,"summary":"Exported 7 orders"}');
INSERT INTO events VALUES (16, 'board', 'attached', 'ops', 't_f495b0ed', 0, '', 1798781853307, NULL, '{"status":"done","filename":"two-chunks.bin"}');
INSERT INTO events VALUES (17, 'board', 'attached', 'ops', 't_f495b0ed', 0, '', 1798781853312, NULL, '{"status":"done","filename":"note.txt"}');
INSERT INTO events VALUES (18, 'board', 'commented', 'ops', 't_f495b0ed', 0, '', 1798781853322, NULL, '{"status":"done","note":"Checked against the zeppelin ledger"}');
INSERT INTO events VALUES (19, 'board', 'created', 'ops', 't_3cbdfdcb', 0, '', 1798781853325, NULL, '{"status":"ready","title":"Done by a person"}');
INSERT INTO events VALUES (20, 'board', 'completed', 'ops', 't_3cbdfdcb', 0, '', 1798781853326, NULL, '{"status":"done","summary":"Counted"}');
INSERT INTO events VALUES (21, 'board', 'created', 'ops', 't_9c93864c', 0, '', 1798781853327, NULL, '{"status":"triage","title":"Made in triage","assignee":"shell"}');
INSERT INTO events VALUES (22, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853327, NULL, '{"type":"triage","key":"t_9c93864c","title":"“Made in triage” waits for a decision","link":"http://127.0.0.1:8080/attention#triage-t_9c93864c"}');
INSERT INTO events VALUES (23, 'board', 'created', 'ops', 't_51821a6d', 0, '', 1798781853329, NULL, '{"status":"blocked","title":"Made blocked","assignee":"shell"}');
INSERT INTO events VALUES (24, 'board', 'linked', 'ops', 't_51821a6d', 0, '', 1798781853329, NULL, '{"status":"blocked","parent_id":"t_f495b0ed"}');
INSERT INTO events VALUES (25, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853329, NULL, '{"type":"cause","key":"9c2818979c6c","title":"“Made blocked” is blocked","evidence":"created blocked, to wait for a person","link":"http://127.0.0.1:8080/attention#cause-9c2818979c6c"}');
INSERT INTO events VALUES (26, 'board', 'created', 'ops', 't_7d8751e9', 0, '', 1798781853335, NULL, '{"status":"todo","title":"Waits for parents","assignee":"shell"}');
INSERT INTO events VALUES (27, 'board', 'linked', 'ops', 't_7d8751e9', 0, '', 1798781853335, NULL, '{"status":"todo","parent_id":"t_3cbdfdcb"}');
INSERT INTO events VALUES (28, 'board', 'linked', 'ops', 't_7d8751e9', 0, '', 1798781853335, NULL, '{"status":"todo","parent_id":"t_9c93864c"}');
INSERT INTO events VALUES (29, 'board', 'linked', 'ops', 't_7d8751e9', 0, '', 1798781853335, NULL, '{"status":"todo","parent_id":"t_f495b0ed"}');
INSERT INTO events VALUES (30, 'board', 'linked', 'ops', 't_7d8751e9', 0, '', 1798781853338, NULL, '{"status":"todo","parent_id":"t_51821a6d"}');
INSERT INTO events VALUES (31, 'board', 'unlinked', 'ops', 't_7d8751e9', 0, '', 1798781853348, NULL, '{"status":"todo","parent_id":"t_3cbdfdcb"}');
INSERT INTO events VALUES (32, 'board', 'created', 'ops', 't_3d7a3563', 0, '', 1798781853359, NULL, '{"status":"ready","title":"Archived unfinished"}');
INSERT INTO events VALUES (33, 'board', 'created', 'ops', 't_b13876fd', 0, '', 1798781853362, NULL, '{"status":"todo","title":"Stranded","assignee":"shell"}');
INSERT INTO events VALUES (34, 'board', 'linked', 'ops', 't_b13876fd', 0, '', 1798781853362, NULL, '{"status":"todo","parent_id":"t_3d7a3563"}');
INSERT INTO events VALUES (35, 'board', 'archived', 'ops', 't_3d7a3563', 0, '', 1798781853379, NULL, '{"status":"archived"}');
INSERT INTO events VALUES (36, 'board', 'created', 'ops', 't_80f39fd0', 0, '', 1798781853381, NULL, '{"status":"ready","title":"Scheduled","assignee":"shell"}');
INSERT INTO events VALUES (37, 'board', 'edited', 'ops', 't_80f39fd0', 0, '', 1798781853387, NULL, '{"status":"ready","fields":["tenant","workspace"]}');
INSERT INTO events VALUES (38, 'board', 'created', 'ops', 't_09fed296', 0, '', 1798781853392, NULL, '{"status":"ready","title":"Unassigned"}');
INSERT INTO events VALUES (39, 'board', 'created', 'ops', 't_6a0fa2e8', 0, '', 1798781853395, NULL, '{"status":"ready","title":"Asks a question","assignee":"worker"}');
INSERT INTO events VALUES (40, 'board', 'claimed', 'dispatcher', 't_6a0fa2e8', 3, '', 1798781853401, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (41, 'board', 'spawned', 'dispatcher', 't_6a0fa2e8', 3, '', 1798781853448, NULL, '{"status":"running","attempt":1,"pid":102}');
INSERT INTO events VALUES (42, 'board', 'blocked', 'dispatcher', 't_6a0fa2e8', 3, '', 1798781853503, NULL, '{"status":"blocked","attempt":1,"reason":"Which currency?","kind":"needs_input","cause":"d832d04aa939"}');
INSERT INTO events VALUES (43, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853503, NULL, '{"type":"cause","key":"d832d04aa939","title":"“Asks a question” needs an answer","evidence":"Which currency?","link":"http://127.0.0.1:8080/attention#cause-d832d04aa939"}');
INSERT INTO events VALUES (44, 'board', 'created', 'ops', 't_a6b6dc07', 0, '', 1798781853549, NULL, '{"status":"ready","title":"Loops","assignee":"worker"}');
INSERT INTO events VALUES (45, 'board', 'claimed', 'dispatcher', 't_a6b6dc07', 4, '', 1798781853561, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (46, 'board', 'spawned', 'dispatcher', 't_a6b6dc07', 4, '', 1798781853585, NULL, '{"status":"running","attempt":1,"pid":117}');
INSERT INTO events VALUES (47, 'board', 'blocked', 'dispatcher', 't_a6b6dc07', 4, '', 1798781853598, NULL, '{"status":"blocked","attempt":1,"reason":"No access","kind":"capability","cause":"f0a121feb954"}');
INSERT INTO events VALUES (48, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853598, NULL, '{"type":"cause","key":"f0a121feb954","title":"“Loops” is blocked","evidence":"No access","link":"http://127.0.0.1:8080/attention#cause-f0a121feb954"}');
INSERT INTO events VALUES (49, 'board', 'commented', 'ops', 't_a6b6dc07', 0, '', 1798781853632, NULL, '{"status":"blocked","note":"Try again"}');
INSERT INTO events VALUES (50, 'board', 'unblocked', 'ops', 't_a6b6dc07', 0, '', 1798781853632, NULL, '{"status":"ready"}');
INSERT INTO events VALUES (51, 'board', 'claimed', 'dispatcher', 't_a6b6dc07', 5, '', 1798781853636, NULL, '{"status":"running","assignee":"worker","attempt":2}');
INSERT INTO events VALUES (52, 'board', 'spawned', 'dispatcher', 't_a6b6dc07', 5, '', 1798781853671, NULL, '{"status":"running","attempt":2,"pid":132}');
INSERT INTO events VALUES (53, 'board', 'blocked', 'dispatcher', 't_a6b6dc07', 5, '', 1798781853693, NULL, '{"status":"blocked","attempt":2,"reason":"No access","kind":"capability","cause":"f0a121feb954"}');
INSERT INTO events VALUES (54, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853693, NULL, '{"type":"cause","key":"f0a121feb954","title":"“Loops” is blocked","evidence":"No access","link":"http://127.0.0.1:8080/attention#cause-f0a121feb954"}');
INSERT INTO events VALUES (55, 'board', 'commented', 'ops', 't_a6b6dc07', 0, '', 1798781853762, NULL, '{"status":"blocked","note":"Try again"}');
INSERT INTO events VALUES (56, 'board', 'unblocked', 'ops', 't_a6b6dc07', 0, '', 1798781853762, NULL, '{"status":"ready"}');
INSERT INTO events VALUES (57, 'board', 'claimed', 'dispatcher', 't_a6b6dc07', 6, '', 1798781853762, NULL, '{"status":"running","assignee":"worker","attempt":3}');
INSERT INTO events VALUES (58, 'board', 'spawned', 'dispatcher', 't_a6b6dc07', 6, '', 1798781853801, NULL, '{"status":"running","attempt":3,"pid":147}');
INSERT INTO events VALUES (59, 'board', 'blocked', 'dispatcher', 't_a6b6dc07', 6, '', 1798781853827, NULL, '{"status":"triage","attempt":3,"reason":"No access","kind":"capability","cause":"f0a121feb954"}');
INSERT INTO events VALUES (60, 'board', 'block_loop_detected', 'dispatcher', 't_a6b6dc07', 0, '', 1798781853827, NULL, '{"status":"triage","reason":"No access","blocks":3,"cause":"f0a121feb954"}');
INSERT INTO events VALUES (61, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853827, NULL, '{"type":"triage","key":"t_a6b6dc07","title":"“Loops” was blocked 3 times for the same reason","evidence":"No access","link":"http://127.0.0.1:8080/attention#triage-t_a6b6dc07"}');
INSERT INTO events VALUES (62, 'board', 'created', 'ops', 't_b3c97778', 0, '', 1798781853877, NULL, '{"status":"ready","title":"Gives no verdict","assignee":"worker"}');
INSERT INTO events VALUES (63, 'board', 'claimed', 'dispatcher', 't_b3c97778', 7, '', 1798781853878, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (64, 'board', 'spawned', 'dispatcher', 't_b3c97778', 7, '', 1798781853923, NULL, '{"status":"running","attempt":1,"pid":161}');
INSERT INTO events VALUES (65, 'board', 'protocol_violation', 'dispatcher', 't_b3c97778', 7, '', 1798781853928, NULL, '{"status":"blocked","attempt":1,"error":"exit 0 without completing or blocking the card: bye","cause":"395259d61e1f"}');
INSERT INTO events VALUES (66, 'board', 'gave_up', 'dispatcher', 't_b3c97778', 7, '', 1798781853928, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 0 without completing or blocking the card: bye","cause":"395259d61e1f"}');
INSERT INTO events VALUES (67, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853928, NULL, '{"type":"cause","key":"395259d61e1f","title":"“Gives no verdict” gave up after 1 attempt","evidence":"exit 0 without completing or blocking the card: bye","link":"http://127.0.0.1:8080/attention#cause-395259d61e1f"}');
INSERT INTO events VALUES (68, 'board', 'created', 'ops', 't_1e238d42', 0, '', 1798781853949, NULL, '{"status":"ready","title":"Has no profile","assignee":"nobody"}');
INSERT INTO events VALUES (69, 'board', 'claimed', 'dispatcher', 't_1e238d42', 8, '', 1798781853950, NULL, '{"status":"running","assignee":"nobody","attempt":1}');
INSERT INTO events VALUES (70, 'board', 'spawn_failed', 'dispatcher', 't_1e238d42', 8, '', 1798781853950, NULL, '{"status":"blocked","attempt":1,"error":"could not start: there is no profile \"nobody\" in config.yaml","cause":"8842870902a1"}');
INSERT INTO events VALUES (71, 'board', 'gave_up', 'dispatcher', 't_1e238d42', 8, '', 1798781853950, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"could not start: there is no profile \"nobody\" in config.yaml","cause":"8842870902a1"}');
INSERT INTO events VALUES (72, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781853950, NULL, '{"type":"cause","key":"8842870902a1","title":"“Has no profile” gave up after 1 attempt","evidence":"could not start: there is no profile \"nobody\" in config.yaml","link":"http://127.0.0.1:8080/attention#cause-8842870902a1"}');
INSERT INTO events VALUES (73, 'board', 'created', 'ops', 't_db725245', 0, '', 1798781854015, NULL, '{"status":"ready","title":"Times out","assignee":"shell"}');
INSERT INTO events VALUES (74, 'board', 'claimed', 'dispatcher', 't_db725245', 9, '', 1798781854016, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (75, 'board', 'spawned', 'dispatcher', 't_db725245', 9, '', 1798781854036, NULL, '{"status":"running","attempt":1,"pid":171}');
INSERT INTO events VALUES (76, 'board', 'timed_out', 'dispatcher', 't_db725245', 9, '', 1798781855042, NULL, '{"status":"blocked","attempt":1,"error":"timed out at its limit of 1 s: waiting","cause":"499625f9b8c4"}');
INSERT INTO events VALUES (77, 'board', 'gave_up', 'dispatcher', 't_db725245', 9, '', 1798781855042, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"timed out at its limit of 1 s: waiting","cause":"499625f9b8c4"}');
INSERT INTO events VALUES (78, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781855042, NULL, '{"type":"cause","key":"499625f9b8c4","title":"“Times out” gave up after 1 attempt","evidence":"timed out at its limit of 1 s: waiting","link":"http://127.0.0.1:8080/attention#cause-499625f9b8c4"}');
INSERT INTO events VALUES (79, 'board', 'created', 'ops', 't_e91838f9', 0, '', 1798781855054, NULL, '{"status":"ready","title":"Reclaimed","assignee":"shell"}');
INSERT INTO events VALUES (80, 'board', 'claimed', 'dispatcher', 't_e91838f9', 10, '', 1798781855054, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (81, 'board', 'spawned', 'dispatcher', 't_e91838f9', 10, '', 1798781855116, NULL, '{"status":"running","attempt":1,"pid":180}');
INSERT INTO events VALUES (82, 'board', 'reclaimed', 'ops', 't_e91838f9', 0, '', 1798781855123, NULL, '{"status":"ready"}');
INSERT INTO events VALUES (83, 'board', 'reclaimed', 'dispatcher', 't_e91838f9', 10, '', 1798781855130, NULL, '{"status":"ready","attempt":1}');
INSERT INTO events VALUES (84, 'board', 'claimed', 'dispatcher', 't_e91838f9', 11, '', 1798781855130, NULL, '{"status":"running","assignee":"shell","attempt":2}');
INSERT INTO events VALUES (85, 'board', 'spawned', 'dispatcher', 't_e91838f9', 11, '', 1798781855153, NULL, '{"status":"running","attempt":2,"pid":189}');
INSERT INTO events VALUES (86, 'board', 'completed', 'dispatcher', 't_e91838f9', 11, '', 1798781855154, NULL, '{"status":"done","attempt":2,"summary":"second try"}');
INSERT INTO events VALUES (87, 'board', 'archived', 'ops', 't_e91838f9', 0, '', 1798781856236, NULL, '{"status":"archived"}');
INSERT INTO events VALUES (88, 'board', 'created', 'ops', 't_ac6216e5', 0, '', 1798781856240, NULL, '{"status":"ready","title":"Goes stale","assignee":"worker"}');
INSERT INTO events VALUES (89, 'board', 'claimed', 'dispatcher', 't_ac6216e5', 12, '', 1798781856240, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (90, 'board', 'spawned', 'dispatcher', 't_ac6216e5', 12, '', 1798781856271, NULL, '{"status":"running","attempt":1,"pid":197}');
INSERT INTO events VALUES (91, 'board', 'stale', 'dispatcher', 't_ac6216e5', 12, '', 1798781857284, NULL, '{"status":"blocked","attempt":1,"error":"stopped as stale, with no heartbeat for 1 s","cause":"92553829c579"}');
INSERT INTO events VALUES (92, 'board', 'gave_up', 'dispatcher', 't_ac6216e5', 12, '', 1798781857284, NULL, '{"status":"blocked","attempt":1,"failures":0,"effective_limit":2,"limit_source":"default","error":"stopped as stale, with no heartbeat for 1 s","cause":"92553829c579"}');
INSERT INTO events VALUES (93, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781857284, NULL, '{"type":"cause","key":"92553829c579","title":"“Goes stale” gave up after 1 attempt","evidence":"stopped as stale, with no heartbeat for 1 s","link":"http://127.0.0.1:8080/attention#cause-92553829c579"}');
INSERT INTO events VALUES (94, 'board', 'created', 'ops', 't_69f79f27', 0, '', 1798781857334, NULL, '{"status":"ready","title":"Load invoices 1","assignee":"shell"}');
INSERT INTO events VALUES (95, 'board', 'claimed', 'dispatcher', 't_69f79f27', 13, '', 1798781857342, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (96, 'board', 'spawned', 'dispatcher', 't_69f79f27', 13, '', 1798781857384, NULL, '{"status":"running","attempt":1,"pid":208}');
INSERT INTO events VALUES (97, 'board', 'crashed', 'dispatcher', 't_69f79f27', 13, '', 1798781857384, NULL, '{"status":"blocked","attempt":1,"error":"exit 3: error: no such table: invoices","cause":"bb20166bf58c"}');
INSERT INTO events VALUES (98, 'board', 'gave_up', 'dispatcher', 't_69f79f27', 13, '', 1798781857384, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 3: error: no such table: invoices","cause":"bb20166bf58c"}');
INSERT INTO events VALUES (99, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781857384, NULL, '{"type":"cause","key":"bb20166bf58c","title":"“Load invoices 1” gave up after 1 attempt","evidence":"exit 3: error: no such table: invoices","link":"http://127.0.0.1:8080/attention#cause-bb20166bf58c"}');
INSERT INTO events VALUES (100, 'board', 'created', 'ops', 't_ea61ce1f', 0, '', 1798781857402, NULL, '{"status":"ready","title":"Load invoices 2","assignee":"shell"}');
INSERT INTO events VALUES (101, 'board', 'claimed', 'dispatcher', 't_ea61ce1f', 14, '', 1798781857403, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (102, 'board', 'spawned', 'dispatcher', 't_ea61ce1f', 14, '', 1798781857465, NULL, '{"status":"running","attempt":1,"pid":216}');
INSERT INTO events VALUES (103, 'board', 'crashed', 'dispatcher', 't_ea61ce1f', 14, '', 1798781857466, NULL, '{"status":"blocked","attempt":1,"error":"exit 3: error: no such table: invoices","cause":"bb20166bf58c"}');
INSERT INTO events VALUES (104, 'board', 'gave_up', 'dispatcher', 't_ea61ce1f', 14, '', 1798781857466, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 3: error: no such table: invoices","cause":"bb20166bf58c"}');
INSERT INTO events VALUES (105, 'board', 'commented', 'ops', 't_69f79f27', 0, '', 1798781857521, NULL, '{"status":"blocked","note":"The table is back"}');
INSERT INTO events VALUES (106, 'board', 'unblocked', 'ops', 't_69f79f27', 0, '', 1798781857521, NULL, '{"status":"ready"}');
INSERT INTO events VALUES (107, 'board', 'commented', 'ops', 't_ea61ce1f', 0, '', 1798781857521, NULL, '{"status":"blocked","note":"The table is back"}');
INSERT INTO events VALUES (108, 'board', 'claimed', 'dispatcher', 't_69f79f27', 15, '', 1798781857522, NULL, '{"status":"running","assignee":"shell","attempt":2}');
INSERT INTO events VALUES (109, 'board', 'spawned', 'dispatcher', 't_69f79f27', 15, '', 1798781857557, NULL, '{"status":"running","attempt":2,"pid":224}');
INSERT INTO events VALUES (110, 'board', 'crashed', 'dispatcher', 't_69f79f27', 15, '', 1798781857560, NULL, '{"status":"blocked","attempt":2,"error":"exit 3: error: no such table: invoices","cause":"bb20166bf58c"}');
INSERT INTO events VALUES (111, 'board', 'gave_up', 'dispatcher', 't_69f79f27', 15, '', 1798781857560, NULL, '{"status":"blocked","attempt":2,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 3: error: no such table: invoices","cause":"bb20166bf58c"}');
INSERT INTO events VALUES (112, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781857560, NULL, '{"type":"cause","key":"bb20166bf58c","title":"2 cards failed the same way","evidence":"exit 3: error: no such table: invoices; the trial of t_69f79f27 released nothing, as its attempt crashed","link":"http://127.0.0.1:8080/attention#cause-bb20166bf58c"}');
INSERT INTO events VALUES (113, 'board', 'created', 'ops', 't_4ee0d1ea', 0, '', 1798781857581, NULL, '{"status":"ready","title":"Print labels 1","assignee":"shell"}');
INSERT INTO events VALUES (114, 'board', 'claimed', 'dispatcher', 't_4ee0d1ea', 16, '', 1798781857583, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (115, 'board', 'spawned', 'dispatcher', 't_4ee0d1ea', 16, '', 1798781857613, NULL, '{"status":"running","attempt":1,"pid":233}');
INSERT INTO events VALUES (116, 'board', 'crashed', 'dispatcher', 't_4ee0d1ea', 16, '', 1798781857623, NULL, '{"status":"blocked","attempt":1,"error":"exit 2: error: the printer is offline","cause":"7fc3b79478fd"}');
INSERT INTO events VALUES (117, 'board', 'gave_up', 'dispatcher', 't_4ee0d1ea', 16, '', 1798781857623, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 2: error: the printer is offline","cause":"7fc3b79478fd"}');
INSERT INTO events VALUES (118, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781857623, NULL, '{"type":"cause","key":"7fc3b79478fd","title":"“Print labels 1” gave up after 1 attempt","evidence":"exit 2: error: the printer is offline","link":"http://127.0.0.1:8080/attention#cause-7fc3b79478fd"}');
INSERT INTO events VALUES (119, 'board', 'created', 'ops', 't_59b94e07', 0, '', 1798781857640, NULL, '{"status":"ready","title":"Print labels 2","assignee":"shell"}');
INSERT INTO events VALUES (120, 'board', 'claimed', 'dispatcher', 't_59b94e07', 17, '', 1798781857640, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (121, 'board', 'spawned', 'dispatcher', 't_59b94e07', 17, '', 1798781857680, NULL, '{"status":"running","attempt":1,"pid":241}');
INSERT INTO events VALUES (122, 'board', 'crashed', 'dispatcher', 't_59b94e07', 17, '', 1798781857681, NULL, '{"status":"blocked","attempt":1,"error":"exit 2: error: the printer is offline","cause":"7fc3b79478fd"}');
INSERT INTO events VALUES (123, 'board', 'gave_up', 'dispatcher', 't_59b94e07', 17, '', 1798781857681, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 2: error: the printer is offline","cause":"7fc3b79478fd"}');
INSERT INTO events VALUES (124, 'board', 'created', 'ops', 't_bb344cb6', 0, '', 1798781857701, NULL, '{"status":"ready","title":"Print labels 3","assignee":"shell"}');
INSERT INTO events VALUES (125, 'board', 'claimed', 'dispatcher', 't_bb344cb6', 18, '', 1798781857705, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (126, 'board', 'spawned', 'dispatcher', 't_bb344cb6', 18, '', 1798781857734, NULL, '{"status":"running","attempt":1,"pid":248}');
INSERT INTO events VALUES (127, 'board', 'crashed', 'dispatcher', 't_bb344cb6', 18, '', 1798781857738, NULL, '{"status":"blocked","attempt":1,"error":"exit 2: error: the printer is offline","cause":"7fc3b79478fd"}');
INSERT INTO events VALUES (128, 'board', 'gave_up', 'dispatcher', 't_bb344cb6', 18, '', 1798781857738, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"exit 2: error: the printer is offline","cause":"7fc3b79478fd"}');
INSERT INTO events VALUES (129, 'board', 'created', 'ops', 't_f1841d76', 0, '', 1798781857798, NULL, '{"status":"ready","title":"In review","assignee":"coder"}');
INSERT INTO events VALUES (130, 'board', 'claimed', 'dispatcher', 't_f1841d76', 19, '', 1798781857801, NULL, '{"status":"running","assignee":"coder","attempt":1}');
INSERT INTO events VALUES (131, 'board', 'spawned', 'dispatcher', 't_f1841d76', 19, '', 1798781857910, NULL, '{"status":"running","attempt":1,"pid":270}');
INSERT INTO events VALUES (132, 'board', 'review_requested', 'dispatcher', 't_f1841d76', 19, '', 1798781857979, NULL, '{"status":"review","attempt":1,"summary":"Raised the prices"}');
INSERT INTO events VALUES (133, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781857979, NULL, '{"type":"review","key":"t_f1841d76","title":"“In review” waits for approval","evidence":"Raised the prices","link":"http://127.0.0.1:8080/attention#review-t_f1841d76"}');
INSERT INTO events VALUES (134, 'board', 'created', 'ops', 't_b9c00304', 0, '', 1798781858032, NULL, '{"status":"ready","title":"Fails its check","assignee":"coder"}');
INSERT INTO events VALUES (135, 'board', 'claimed', 'dispatcher', 't_b9c00304', 20, '', 1798781858035, NULL, '{"status":"running","assignee":"coder","attempt":1}');
INSERT INTO events VALUES (136, 'board', 'spawned', 'dispatcher', 't_b9c00304', 20, '', 1798781858080, NULL, '{"status":"running","attempt":1,"pid":296}');
INSERT INTO events VALUES (137, 'board', 'check_failed', 'dispatcher', 't_b9c00304', 20, '', 1798781858122, NULL, '{"status":"blocked","attempt":1,"summary":"All good","error":"the check failed: exit 4: error: 2 tests failed","cause":"509b53b9cff2"}');
INSERT INTO events VALUES (138, 'board', 'gave_up', 'dispatcher', 't_b9c00304', 20, '', 1798781858122, NULL, '{"status":"blocked","attempt":1,"failures":1,"effective_limit":1,"limit_source":"task","error":"the check failed: exit 4: error: 2 tests failed","cause":"509b53b9cff2"}');
INSERT INTO events VALUES (139, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781858122, NULL, '{"type":"cause","key":"509b53b9cff2","title":"“Fails its check” gave up after 1 attempt","evidence":"the check failed: exit 4: error: 2 tests failed","link":"http://127.0.0.1:8080/attention#cause-509b53b9cff2"}');
INSERT INTO events VALUES (140, 'board', 'created', 'ops', 't_561a58bb', 0, '', 1798781858149, NULL, '{"status":"ready","title":"Spends the budget","assignee":"thrifty"}');
INSERT INTO events VALUES (141, 'board', 'claimed', 'dispatcher', 't_561a58bb', 21, '', 1798781858150, NULL, '{"status":"running","assignee":"thrifty","attempt":1}');
INSERT INTO events VALUES (142, 'board', 'spawned', 'dispatcher', 't_561a58bb', 21, '', 1798781858173, NULL, '{"status":"running","attempt":1,"pid":316}');
INSERT INTO events VALUES (143, 'board', 'completed', 'dispatcher', 't_561a58bb', 21, '', 1798781858204, NULL, '{"status":"done","attempt":1,"summary":"Spent"}');
INSERT INTO events VALUES (144, 'board', 'respawn_guarded', 'dispatcher', 't_561a58bb', 21, '', 1798781858204, NULL, '{"status":"done","assignee":"thrifty","attempt":1,"until":1798848000,"error":"$0.75 of $0.50 is spent"}');
INSERT INTO events VALUES (145, 'system', 'profile/held', 'dispatcher', '', 0, '', 1798781858204, NULL, '{"profile":"thrifty","until":1798848000,"error":"$0.75 of $0.50 is spent"}');
INSERT INTO events VALUES (146, 'board', 'created', 'ops', 't_77e9af51', 0, '', 1798781858211, NULL, '{"status":"ready","title":"Waits for the budget","assignee":"thrifty"}');
INSERT INTO events VALUES (147, 'orders', 'order/paid', 'emitter', '', 0, '', 1798781858226, 'order/paid-1041', '{"order":1041,"note":"<\u00e9>"}');
INSERT INTO events VALUES (148, 'orders', 'order/paid', 'emitter', '', 0, '', 1798781858226, 'order/paid-1042', '{"order":1042,"note":"<\u00e9>"}');
INSERT INTO events VALUES (149, 'orders', 'order/paid', 'emitter', '', 0, '', 1798781858226, 'order/paid-1043', '{"order":1043,"note":"<\u00e9>"}');
INSERT INTO events VALUES (150, 'orders', 'order/paid', 'emitter', '', 0, '', 1798781858226, 'order/paid-1044', '{"order":1044,"note":"<\u00e9>"}');
INSERT INTO events VALUES (151, 'orders', 'order/paid', 'emitter', '', 0, '', 1798781858226, 'order/paid-1045', '{"order":1045,"note":"<\u00e9>"}');
INSERT INTO events VALUES (152, 'system', 'watchdog/expired', 'dispatcher', '', 0, '', 1798781859227, NULL, '{"watchdog":"packing","key":"1041","event_id":147,"detail":"no order/packed came within 1 s for order 1041"}');
INSERT INTO events VALUES (153, 'system', 'watchdog/expired', 'dispatcher', '', 0, '', 1798781859227, NULL, '{"watchdog":"packing","key":"1042","event_id":148,"detail":"no order/packed came within 1 s for order 1042"}');
INSERT INTO events VALUES (154, 'system', 'watchdog/expired', 'dispatcher', '', 0, '', 1798781859227, NULL, '{"watchdog":"packing","key":"1043","event_id":149,"detail":"no order/packed came within 1 s for order 1043"}');
INSERT INTO events VALUES (155, 'system', 'watchdog/expired', 'dispatcher', '', 0, '', 1798781859227, NULL, '{"watchdog":"packing","key":"1044","event_id":150,"detail":"no order/packed came within 1 s for order 1044"}');
INSERT INTO events VALUES (156, 'system', 'watchdog/expired', 'dispatcher', '', 0, '', 1798781859227, NULL, '{"watchdog":"packing","key":"1045","event_id":151,"detail":"no order/packed came within 1 s for order 1045"}');
INSERT INTO events VALUES (157, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781859227, NULL, '{"type":"watchdog","key":"packing","title":"The watchdog packing has expired","evidence":"no order/packed came within 1 s for order 1041, nor for 4 more","link":"http://127.0.0.1:8080/attention#watchdog-packing"}');
INSERT INTO events VALUES (158, 'payments', 'payment/taken', 'emitter', '', 0, '', 1798781859240, 'payment/taken-1', '{"order":1,"note":"<\u00e9>"}');
INSERT INTO events VALUES (159, 'payments', 'payment/taken', 'emitter', '', 0, '', 1798781859240, 'payment/taken-2', '{"order":2,"note":"<\u00e9>"}');
INSERT INTO events VALUES (160, 'payments', 'payment/taken', 'emitter', '', 0, '', 1798781859240, 'payment/taken-3', '{"order":3,"note":"<\u00e9>"}');
INSERT INTO events VALUES (161, 'system', 'stream/subscription-cursor-moved', 'ops', '', 0, 'billing', 1798781860349, NULL, '{"subscription":"billing","from":160,"to":159}');
INSERT INTO events VALUES (162, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'http-error', 1798781861485, NULL, '{"subscription":"http-error","reason":"failing_event","cursor":146,"attempts":1,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (163, 'system', 'attention/raised', 'dispatcher', '', 0, 'http-error', 1798781861485, NULL, '{"subscription":"http-error","type":"subscription","key":"http-error","title":"The subscription http-error is halted","evidence":"HTTP 500: confidential reply: status 500 second line; the receiver still refused an event after 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-http-error"}');
INSERT INTO events VALUES (164, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'gone', 1798781861546, NULL, '{"subscription":"gone","reason":"gone","cursor":146,"attempts":0,"error":"HTTP 410: confidential reply: status 410 second line"}');
INSERT INTO events VALUES (165, 'system', 'attention/raised', 'dispatcher', '', 0, 'gone', 1798781861546, NULL, '{"subscription":"gone","type":"subscription","key":"gone","title":"The subscription gone is halted","evidence":"HTTP 410: confidential reply: status 410 second line; the receiver said that it is gone for good. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-gone"}');
INSERT INTO events VALUES (166, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'exit', 1798781861636, NULL, '{"subscription":"exit","reason":"failing_event","cursor":146,"attempts":1,"error":"exit 3: error: confidential table is locked"}');
INSERT INTO events VALUES (167, 'system', 'attention/raised', 'dispatcher', '', 0, 'exit', 1798781861636, NULL, '{"subscription":"exit","type":"subscription","key":"exit","title":"The subscription exit is halted","evidence":"exit 3: error: confidential table is locked; the receiver still refused an event after 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-exit"}');
INSERT INTO events VALUES (168, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'not-started', 1798781861698, NULL, '{"subscription":"not-started","reason":"receiver_unavailable","cursor":146,"attempts":1,"error":"could not start: the program /srv/andon/no-such-program is missing, or is not executable"}');
INSERT INTO events VALUES (169, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-started', 1798781861698, NULL, '{"subscription":"not-started","type":"subscription","key":"not-started","title":"The subscription not-started is halted","evidence":"could not start: the program /srv/andon/no-such-program is missing, or is not executable; the receiver was unavailable for 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-not-started"}');
INSERT INTO events VALUES (170, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'refused', 1798781861702, NULL, '{"subscription":"refused","reason":"receiver_unavailable","cursor":146,"attempts":1,"error":"dial tcp 127.0.0.1:8082: connect: connection refused"}');
INSERT INTO events VALUES (171, 'system', 'attention/raised', 'dispatcher', '', 0, 'refused', 1798781861702, NULL, '{"subscription":"refused","type":"subscription","key":"refused","title":"The subscription refused is halted","evidence":"dial tcp 127.0.0.1:8082: connect: connection refused; the receiver was unavailable for 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-refused"}');
INSERT INTO events VALUES (172, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'not-http', 1798781861761, NULL, '{"subscription":"not-http","reason":"receiver_unavailable","cursor":146,"attempts":1,"error":"net/http: HTTP/1.x transport connection broken: malformed HTTP response \"confidential-banner\""}');
INSERT INTO events VALUES (173, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-http', 1798781861761, NULL, '{"subscription":"not-http","type":"subscription","key":"not-http","title":"The subscription not-http is halted","evidence":"net/http: HTTP/1.x transport connection broken: malformed HTTP response \"confidential-banner\"; the receiver was unavailable for 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-not-http"}');
INSERT INTO events VALUES (174, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'cut-short', 1798781861822, NULL, '{"subscription":"cut-short","reason":"receiver_unavailable","cursor":146,"attempts":1,"error":"HTTP 500, and then the connection was closed early"}');
INSERT INTO events VALUES (175, 'system', 'attention/raised', 'dispatcher', '', 0, 'cut-short', 1798781861822, NULL, '{"subscription":"cut-short","type":"subscription","key":"cut-short","title":"The subscription cut-short is halted","evidence":"HTTP 500, and then the connection was closed early; the receiver was unavailable for 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-cut-short"}');
INSERT INTO events VALUES (176, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'timeout', 1798781862083, NULL, '{"subscription":"timeout","reason":"receiver_unavailable","cursor":146,"attempts":1,"error":"timed out after 200 ms"}');
INSERT INTO events VALUES (177, 'system', 'attention/raised', 'dispatcher', '', 0, 'timeout', 1798781862083, NULL, '{"subscription":"timeout","type":"subscription","key":"timeout","title":"The subscription timeout is halted","evidence":"timed out after 200 ms; the receiver was unavailable for 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-timeout"}');
INSERT INTO events VALUES (178, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'not-ready', 1798781862162, NULL, '{"subscription":"not-ready","reason":"receiver_unavailable","cursor":146,"attempts":1,"error":"HTTP 500, and ready_url says no: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (179, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-ready', 1798781862162, NULL, '{"subscription":"not-ready","type":"subscription","key":"not-ready","title":"The subscription not-ready is halted","evidence":"HTTP 500, and ready_url says no: confidential reply: status 500 second line; the receiver was unavailable for 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-not-ready"}');
INSERT INTO events VALUES (180, 'system', 'stream/error-occurred', 'ops', '', 0, 'http-error', 1798781863257, NULL, '{"subscription":"http-error","event_id":147,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (181, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'http-error', 1798781863257, NULL, '{"subscription":"http-error","reason":"failing_event","cursor":147,"skip":true}');
INSERT INTO events VALUES (182, 'system', 'attention/raised', 'dispatcher', '', 0, 'http-error', 1798781863257, NULL, '{"subscription":"http-error","type":"dead_letters","key":"http-error","title":"http-error has 1 dead letter","evidence":"HTTP 500: confidential reply: status 500 second line; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-http-error"}');
INSERT INTO events VALUES (183, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'http-error', 1798781863286, NULL, '{"subscription":"http-error","reason":"failing_event","cursor":147,"attempts":1,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (184, 'system', 'attention/raised', 'dispatcher', '', 0, 'http-error', 1798781863286, NULL, '{"subscription":"http-error","type":"subscription","key":"http-error","title":"The subscription http-error is halted","evidence":"HTTP 500: confidential reply: status 500 second line; the receiver still refused an event after 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-http-error"}');
INSERT INTO events VALUES (185, 'system', 'stream/error-occurred', 'ops', '', 0, 'gone', 1798781863314, NULL, '{"subscription":"gone","event_id":147,"error":"HTTP 410: confidential reply: status 410 second line"}');
INSERT INTO events VALUES (186, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'gone', 1798781863314, NULL, '{"subscription":"gone","reason":"gone","cursor":147,"skip":true}');
INSERT INTO events VALUES (187, 'system', 'attention/raised', 'dispatcher', '', 0, 'gone', 1798781863314, NULL, '{"subscription":"gone","type":"dead_letters","key":"gone","title":"gone has 1 dead letter","evidence":"HTTP 410: confidential reply: status 410 second line; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-gone"}');
INSERT INTO events VALUES (188, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'gone', 1798781863342, NULL, '{"subscription":"gone","reason":"gone","cursor":147,"attempts":0,"error":"HTTP 410: confidential reply: status 410 second line"}');
INSERT INTO events VALUES (189, 'system', 'attention/raised', 'dispatcher', '', 0, 'gone', 1798781863342, NULL, '{"subscription":"gone","type":"subscription","key":"gone","title":"The subscription gone is halted","evidence":"HTTP 410: confidential reply: status 410 second line; the receiver said that it is gone for good. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-gone"}');
INSERT INTO events VALUES (190, 'system', 'stream/error-occurred', 'ops', '', 0, 'exit', 1798781863377, NULL, '{"subscription":"exit","event_id":147,"error":"exit 3: error: confidential table is locked"}');
INSERT INTO events VALUES (191, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'exit', 1798781863377, NULL, '{"subscription":"exit","reason":"failing_event","cursor":147,"skip":true}');
INSERT INTO events VALUES (192, 'system', 'attention/raised', 'dispatcher', '', 0, 'exit', 1798781863377, NULL, '{"subscription":"exit","type":"dead_letters","key":"exit","title":"exit has 1 dead letter","evidence":"exit 3: error: confidential table is locked; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-exit"}');
INSERT INTO events VALUES (193, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'exit', 1798781863381, NULL, '{"subscription":"exit","reason":"failing_event","cursor":147,"attempts":1,"error":"exit 3: error: confidential table is locked"}');
INSERT INTO events VALUES (194, 'system', 'attention/raised', 'dispatcher', '', 0, 'exit', 1798781863381, NULL, '{"subscription":"exit","type":"subscription","key":"exit","title":"The subscription exit is halted","evidence":"exit 3: error: confidential table is locked; the receiver still refused an event after 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-exit"}');
INSERT INTO events VALUES (195, 'system', 'stream/error-occurred', 'ops', '', 0, 'not-started', 1798781863433, NULL, '{"subscription":"not-started","event_id":147,"error":"could not start: the program /srv/andon/no-such-program is missing, or is not executable"}');
INSERT INTO events VALUES (196, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'not-started', 1798781863433, NULL, '{"subscription":"not-started","reason":"receiver_unavailable","cursor":147,"skip":true}');
INSERT INTO events VALUES (197, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-started', 1798781863433, NULL, '{"subscription":"not-started","type":"dead_letters","key":"not-started","title":"not-started has 1 dead letter","evidence":"could not start: the program /srv/andon/no-such-program is missing, or is not executable; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-not-started"}');
INSERT INTO events VALUES (198, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'not-started', 1798781863434, NULL, '{"subscription":"not-started","reason":"receiver_unavailable","cursor":147,"attempts":1,"error":"could not start: the program /srv/andon/no-such-program is missing, or is not executable"}');
INSERT INTO events VALUES (199, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-started', 1798781863434, NULL, '{"subscription":"not-started","type":"subscription","key":"not-started","title":"The subscription not-started is halted","evidence":"could not start: the program /srv/andon/no-such-program is missing, or is not executable; the receiver was unavailable for 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-not-started"}');
INSERT INTO events VALUES (200, 'system', 'stream/error-occurred', 'ops', '', 0, 'refused', 1798781863440, NULL, '{"subscription":"refused","event_id":147,"error":"dial tcp 127.0.0.1:8082: connect: connection refused"}');
INSERT INTO events VALUES (201, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'refused', 1798781863440, NULL, '{"subscription":"refused","reason":"receiver_unavailable","cursor":147,"skip":true}');
INSERT INTO events VALUES (202, 'system', 'attention/raised', 'dispatcher', '', 0, 'refused', 1798781863440, NULL, '{"subscription":"refused","type":"dead_letters","key":"refused","title":"refused has 1 dead letter","evidence":"dial tcp 127.0.0.1:8082: connect: connection refused; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-refused"}');
INSERT INTO events VALUES (203, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'refused', 1798781863441, NULL, '{"subscription":"refused","reason":"receiver_unavailable","cursor":147,"attempts":1,"error":"dial tcp 127.0.0.1:8082: connect: connection refused"}');
INSERT INTO events VALUES (204, 'system', 'attention/raised', 'dispatcher', '', 0, 'refused', 1798781863441, NULL, '{"subscription":"refused","type":"subscription","key":"refused","title":"The subscription refused is halted","evidence":"dial tcp 127.0.0.1:8082: connect: connection refused; the receiver was unavailable for 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-refused"}');
INSERT INTO events VALUES (205, 'system', 'stream/error-occurred', 'ops', '', 0, 'not-http', 1798781863445, NULL, '{"subscription":"not-http","event_id":147,"error":"net/http: HTTP/1.x transport connection broken: malformed HTTP response \"confidential-banner\""}');
INSERT INTO events VALUES (206, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'not-http', 1798781863445, NULL, '{"subscription":"not-http","reason":"receiver_unavailable","cursor":147,"skip":true}');
INSERT INTO events VALUES (207, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-http', 1798781863445, NULL, '{"subscription":"not-http","type":"dead_letters","key":"not-http","title":"not-http has 1 dead letter","evidence":"net/http: HTTP/1.x transport connection broken: malformed HTTP response \"confidential-banner\"; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-not-http"}');
INSERT INTO events VALUES (208, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'not-http', 1798781863447, NULL, '{"subscription":"not-http","reason":"receiver_unavailable","cursor":147,"attempts":1,"error":"net/http: HTTP/1.x transport connection broken: malformed HTTP response \"confidential-banner\""}');
INSERT INTO events VALUES (209, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-http', 1798781863447, NULL, '{"subscription":"not-http","type":"subscription","key":"not-http","title":"The subscription not-http is halted","evidence":"net/http: HTTP/1.x transport connection broken: malformed HTTP response \"confidential-banner\"; the receiver was unavailable for 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-not-http"}');
INSERT INTO events VALUES (210, 'system', 'stream/error-occurred', 'ops', '', 0, 'cut-short', 1798781863450, NULL, '{"subscription":"cut-short","event_id":147,"error":"HTTP 500, and then the connection was closed early"}');
INSERT INTO events VALUES (211, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'cut-short', 1798781863450, NULL, '{"subscription":"cut-short","reason":"receiver_unavailable","cursor":147,"skip":true}');
INSERT INTO events VALUES (212, 'system', 'attention/raised', 'dispatcher', '', 0, 'cut-short', 1798781863450, NULL, '{"subscription":"cut-short","type":"dead_letters","key":"cut-short","title":"cut-short has 1 dead letter","evidence":"HTTP 500, and then the connection was closed early; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-cut-short"}');
INSERT INTO events VALUES (213, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'cut-short', 1798781863453, NULL, '{"subscription":"cut-short","reason":"receiver_unavailable","cursor":147,"attempts":1,"error":"HTTP 500, and then the connection was closed early"}');
INSERT INTO events VALUES (214, 'system', 'attention/raised', 'dispatcher', '', 0, 'cut-short', 1798781863453, NULL, '{"subscription":"cut-short","type":"subscription","key":"cut-short","title":"The subscription cut-short is halted","evidence":"HTTP 500, and then the connection was closed early; the receiver was unavailable for 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-cut-short"}');
INSERT INTO events VALUES (215, 'system', 'stream/error-occurred', 'ops', '', 0, 'timeout', 1798781863455, NULL, '{"subscription":"timeout","event_id":147,"error":"timed out after 200 ms"}');
INSERT INTO events VALUES (216, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'timeout', 1798781863455, NULL, '{"subscription":"timeout","reason":"receiver_unavailable","cursor":147,"skip":true}');
INSERT INTO events VALUES (217, 'system', 'attention/raised', 'dispatcher', '', 0, 'timeout', 1798781863455, NULL, '{"subscription":"timeout","type":"dead_letters","key":"timeout","title":"timeout has 1 dead letter","evidence":"timed out after 200 ms; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-timeout"}');
INSERT INTO events VALUES (218, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'timeout', 1798781863656, NULL, '{"subscription":"timeout","reason":"receiver_unavailable","cursor":147,"attempts":1,"error":"timed out after 200 ms"}');
INSERT INTO events VALUES (219, 'system', 'attention/raised', 'dispatcher', '', 0, 'timeout', 1798781863656, NULL, '{"subscription":"timeout","type":"subscription","key":"timeout","title":"The subscription timeout is halted","evidence":"timed out after 200 ms; the receiver was unavailable for 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-timeout"}');
INSERT INTO events VALUES (220, 'system', 'stream/error-occurred', 'ops', '', 0, 'not-ready', 1798781863674, NULL, '{"subscription":"not-ready","event_id":147,"error":"HTTP 500, and ready_url says no: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (221, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'not-ready', 1798781863674, NULL, '{"subscription":"not-ready","reason":"receiver_unavailable","cursor":147,"skip":true}');
INSERT INTO events VALUES (222, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-ready', 1798781863674, NULL, '{"subscription":"not-ready","type":"dead_letters","key":"not-ready","title":"not-ready has 1 dead letter","evidence":"HTTP 500, and ready_url says no: confidential reply: status 500 second line; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-not-ready"}');
INSERT INTO events VALUES (223, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'not-ready', 1798781863699, NULL, '{"subscription":"not-ready","reason":"receiver_unavailable","cursor":147,"attempts":1,"error":"ready_url says no: HTTP 503"}');
INSERT INTO events VALUES (224, 'system', 'attention/raised', 'dispatcher', '', 0, 'not-ready', 1798781863699, NULL, '{"subscription":"not-ready","type":"subscription","key":"not-ready","title":"The subscription not-ready is halted","evidence":"ready_url says no: HTTP 503; the receiver was unavailable for 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-not-ready"}');
INSERT INTO events VALUES (225, 'system', 'stream/error-occurred', 'dispatcher', '', 0, 'fused', 1798781864017, NULL, '{"subscription":"fused","event_id":147,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (226, 'system', 'attention/raised', 'dispatcher', '', 0, 'fused', 1798781864017, NULL, '{"subscription":"fused","type":"dead_letters","key":"fused","title":"fused has 1 dead letter","evidence":"HTTP 500: confidential reply: status 500 second line; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-fused"}');
INSERT INTO events VALUES (227, 'system', 'stream/error-occurred', 'dispatcher', '', 0, 'fused', 1798781864120, NULL, '{"subscription":"fused","event_id":148,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (228, 'system', 'stream/error-occurred', 'dispatcher', '', 0, 'fused', 1798781864221, NULL, '{"subscription":"fused","event_id":149,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (229, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'fused', 1798781864221, NULL, '{"subscription":"fused","reason":"skip_fuse","cursor":149,"attempts":0,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (230, 'system', 'attention/raised', 'dispatcher', '', 0, 'fused', 1798781864221, NULL, '{"subscription":"fused","type":"subscription","key":"fused","title":"The subscription fused is halted","evidence":"HTTP 500: confidential reply: status 500 second line; the receiver refused 3 events in a row, so it is taken to be broken. 2 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-fused"}');
INSERT INTO events VALUES (231, 'system', 'stream/error-occurred', 'dispatcher', '', 0, 'paused', 1798781864349, NULL, '{"subscription":"paused","event_id":147,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (232, 'system', 'attention/raised', 'dispatcher', '', 0, 'paused', 1798781864349, NULL, '{"subscription":"paused","type":"dead_letters","key":"paused","title":"paused has 1 dead letter","evidence":"HTTP 500: confidential reply: status 500 second line; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-paused"}');
INSERT INTO events VALUES (233, 'system', 'stream/error-occurred', 'dispatcher', '', 0, 'paused', 1798781864458, NULL, '{"subscription":"paused","event_id":148,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (234, 'system', 'stream/error-occurred', 'dispatcher', '', 0, 'paused', 1798781864557, NULL, '{"subscription":"paused","event_id":149,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (235, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'paused', 1798781864557, NULL, '{"subscription":"paused","reason":"skip_fuse","cursor":149,"attempts":0,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (236, 'system', 'attention/raised', 'dispatcher', '', 0, 'paused', 1798781864557, NULL, '{"subscription":"paused","type":"subscription","key":"paused","title":"The subscription paused is halted","evidence":"HTTP 500: confidential reply: status 500 second line; the receiver refused 3 events in a row, so it is taken to be broken. 2 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-paused"}');
INSERT INTO events VALUES (237, 'system', 'stream/dead-letters-discarded', 'ops', '', 0, 'fused', 1798781864627, NULL, '{"subscription":"fused","event_ids":[147]}');
INSERT INTO events VALUES (238, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'paused', 1798781864629, NULL, '{"subscription":"paused","reason":"skip_fuse","cursor":149}');
INSERT INTO events VALUES (239, 'system', 'stream/subscription-delivery-paused', 'ops', '', 0, 'paused', 1798781864684, NULL, '{"subscription":"paused"}');
INSERT INTO events VALUES (240, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'redriving', 1798781864713, NULL, '{"subscription":"redriving","reason":"failing_event","cursor":146,"attempts":1,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (241, 'system', 'attention/raised', 'dispatcher', '', 0, 'redriving', 1798781864713, NULL, '{"subscription":"redriving","type":"subscription","key":"redriving","title":"The subscription redriving is halted","evidence":"HTTP 500: confidential reply: status 500 second line; the receiver still refused an event after 1 attempt. 5 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-redriving"}');
INSERT INTO events VALUES (242, 'system', 'stream/error-occurred', 'ops', '', 0, 'redriving', 1798781864747, NULL, '{"subscription":"redriving","event_id":147,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (243, 'system', 'stream/subscription-delivery-resumed', 'ops', '', 0, 'redriving', 1798781864747, NULL, '{"subscription":"redriving","reason":"failing_event","cursor":147,"skip":true}');
INSERT INTO events VALUES (244, 'system', 'attention/raised', 'dispatcher', '', 0, 'redriving', 1798781864747, NULL, '{"subscription":"redriving","type":"dead_letters","key":"redriving","title":"redriving has 1 dead letter","evidence":"HTTP 500: confidential reply: status 500 second line; 1 event was set aside, and can be sent again","link":"http://127.0.0.1:8080/attention#dead_letters-redriving"}');
INSERT INTO events VALUES (245, 'system', 'stream/subscription-delivery-halted', 'dispatcher', '', 0, 'redriving', 1798781864774, NULL, '{"subscription":"redriving","reason":"failing_event","cursor":147,"attempts":1,"error":"HTTP 500: confidential reply: status 500 second line"}');
INSERT INTO events VALUES (246, 'system', 'attention/raised', 'dispatcher', '', 0, 'redriving', 1798781864774, NULL, '{"subscription":"redriving","type":"subscription","key":"redriving","title":"The subscription redriving is halted","evidence":"HTTP 500: confidential reply: status 500 second line; the receiver still refused an event after 1 attempt. 4 events are waiting, and none was lost","link":"http://127.0.0.1:8080/attention#subscription-redriving"}');
INSERT INTO events VALUES (247, 'system', 'stream/subscription-delivery-paused', 'ops', '', 0, 'redriving', 1798781865857, NULL, '{"subscription":"redriving"}');
INSERT INTO events VALUES (248, 'system', 'stream/subscription-removed', 'ops', '', 0, 'removed', 1798781865861, NULL, '{"subscription":"removed","cursor":0}');
INSERT INTO events VALUES (249, 'board', 'created', 'ops', 't_242ba288', 0, '', 1798781865862, NULL, '{"status":"ready","title":"Ends rate limited","assignee":"shell"}');
INSERT INTO events VALUES (250, 'board', 'claimed', 'dispatcher', 't_242ba288', 22, '', 1798781865862, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (251, 'board', 'spawned', 'dispatcher', 't_242ba288', 22, '', 1798781865879, NULL, '{"status":"running","attempt":1,"pid":378}');
INSERT INTO events VALUES (252, 'board', 'crashed', 'dispatcher', 't_242ba288', 22, '', 1798781865883, NULL, '{"status":"ready","attempt":1,"error":"exit 1: error: first try","cause":"7bb42c1e48f8"}');
INSERT INTO events VALUES (253, 'board', 'claimed', 'dispatcher', 't_242ba288', 23, '', 1798781865892, NULL, '{"status":"running","assignee":"shell","attempt":2}');
INSERT INTO events VALUES (254, 'board', 'spawned', 'dispatcher', 't_242ba288', 23, '', 1798781865910, NULL, '{"status":"running","attempt":2,"pid":387}');
INSERT INTO events VALUES (255, 'board', 'interrupted', 'dispatcher', 't_242ba288', 23, '', 1798781865916, NULL, '{"status":"ready","attempt":2,"error":"interrupted, as its keeper was ended","cause":"94f117553076"}');
INSERT INTO events VALUES (256, 'board', 'claimed', 'dispatcher', 't_242ba288', 24, '', 1798781865917, NULL, '{"status":"running","assignee":"shell","attempt":3}');
INSERT INTO events VALUES (257, 'board', 'spawned', 'dispatcher', 't_242ba288', 24, '', 1798781865937, NULL, '{"status":"running","attempt":3,"pid":394}');
INSERT INTO events VALUES (258, 'board', 'interrupted', 'dispatcher', 't_242ba288', 24, '', 1798781866442, NULL, '{"status":"ready","attempt":3,"error":"interrupted, as its keeper was ended","cause":"94f117553076"}');
INSERT INTO events VALUES (259, 'board', 'claimed', 'dispatcher', 't_242ba288', 25, '', 1798781866443, NULL, '{"status":"running","assignee":"shell","attempt":4}');
INSERT INTO events VALUES (260, 'board', 'spawned', 'dispatcher', 't_242ba288', 25, '', 1798781866454, NULL, '{"status":"running","attempt":4,"pid":404}');
INSERT INTO events VALUES (261, 'board', 'rate_limited', 'dispatcher', 't_242ba288', 25, '', 1798781866457, NULL, '{"status":"ready","attempt":4,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (262, 'board', 'claimed', 'dispatcher', 't_242ba288', 26, '', 1798781866467, NULL, '{"status":"running","assignee":"shell","attempt":5}');
INSERT INTO events VALUES (263, 'board', 'spawned', 'dispatcher', 't_242ba288', 26, '', 1798781866487, NULL, '{"status":"running","attempt":5,"pid":413}');
INSERT INTO events VALUES (264, 'board', 'rate_limited', 'dispatcher', 't_242ba288', 26, '', 1798781866489, NULL, '{"status":"ready","attempt":5,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (265, 'board', 'claimed', 'dispatcher', 't_242ba288', 27, '', 1798781866510, NULL, '{"status":"running","assignee":"shell","attempt":6}');
INSERT INTO events VALUES (266, 'board', 'spawned', 'dispatcher', 't_242ba288', 27, '', 1798781866528, NULL, '{"status":"running","attempt":6,"pid":421}');
INSERT INTO events VALUES (267, 'board', 'rate_limited', 'dispatcher', 't_242ba288', 27, '', 1798781866532, NULL, '{"status":"ready","attempt":6,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (268, 'board', 'claimed', 'dispatcher', 't_242ba288', 28, '', 1798781866569, NULL, '{"status":"running","assignee":"shell","attempt":7}');
INSERT INTO events VALUES (269, 'board', 'spawned', 'dispatcher', 't_242ba288', 28, '', 1798781866590, NULL, '{"status":"running","attempt":7,"pid":429}');
INSERT INTO events VALUES (270, 'board', 'rate_limited', 'dispatcher', 't_242ba288', 28, '', 1798781866593, NULL, '{"status":"ready","attempt":7,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (271, 'board', 'claimed', 'dispatcher', 't_242ba288', 29, '', 1798781866669, NULL, '{"status":"running","assignee":"shell","attempt":8}');
INSERT INTO events VALUES (272, 'board', 'spawned', 'dispatcher', 't_242ba288', 29, '', 1798781866691, NULL, '{"status":"running","attempt":8,"pid":437}');
INSERT INTO events VALUES (273, 'board', 'created', 'ops', 't_d8493861', 0, '', 1798781866754, NULL, '{"status":"ready","title":"Ends well","assignee":"shell"}');
INSERT INTO events VALUES (274, 'board', 'claimed', 'dispatcher', 't_d8493861', 30, '', 1798781866754, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (275, 'board', 'spawned', 'dispatcher', 't_d8493861', 30, '', 1798781866782, NULL, '{"status":"running","attempt":1,"pid":446}');
INSERT INTO events VALUES (276, 'board', 'created', 'ops', 't_fedba552', 0, '', 1798781866824, NULL, '{"status":"ready","title":"Ends with an error","assignee":"shell"}');
INSERT INTO events VALUES (277, 'board', 'claimed', 'dispatcher', 't_fedba552', 31, '', 1798781866829, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (278, 'board', 'spawned', 'dispatcher', 't_fedba552', 31, '', 1798781866856, NULL, '{"status":"running","attempt":1,"pid":458}');
INSERT INTO events VALUES (279, 'board', 'created', 'ops', 't_36e3de33', 0, '', 1798781866909, NULL, '{"status":"ready","title":"Ends by a signal","assignee":"shell"}');
INSERT INTO events VALUES (280, 'board', 'claimed', 'dispatcher', 't_36e3de33', 32, '', 1798781866910, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (281, 'board', 'spawned', 'dispatcher', 't_36e3de33', 32, '', 1798781866942, NULL, '{"status":"running","attempt":1,"pid":473}');
INSERT INTO events VALUES (282, 'board', 'created', 'ops', 't_311dd4fe', 0, '', 1798781866979, NULL, '{"status":"ready","title":"Ends out of quota","assignee":"limited"}');
INSERT INTO events VALUES (283, 'board', 'claimed', 'dispatcher', 't_311dd4fe', 33, '', 1798781866981, NULL, '{"status":"running","assignee":"limited","attempt":1}');
INSERT INTO events VALUES (284, 'board', 'spawned', 'dispatcher', 't_311dd4fe', 33, '', 1798781867007, NULL, '{"status":"running","attempt":1,"pid":487}');
INSERT INTO events VALUES (285, 'board', 'created', 'ops', 't_0b44ed55', 0, '', 1798781867053, NULL, '{"status":"ready","title":"Ends with a failed check","assignee":"coder"}');
INSERT INTO events VALUES (286, 'board', 'claimed', 'dispatcher', 't_0b44ed55', 34, '', 1798781867057, NULL, '{"status":"running","assignee":"coder","attempt":1}');
INSERT INTO events VALUES (287, 'board', 'spawned', 'dispatcher', 't_0b44ed55', 34, '', 1798781867095, NULL, '{"status":"running","attempt":1,"pid":507}');
INSERT INTO events VALUES (288, 'board', 'created', 'ops', 't_795c8efc', 0, '', 1798781867141, NULL, '{"status":"ready","title":"Ends half closed","assignee":"coder"}');
INSERT INTO events VALUES (289, 'board', 'claimed', 'dispatcher', 't_795c8efc', 35, '', 1798781867142, NULL, '{"status":"running","assignee":"coder","attempt":1}');
INSERT INTO events VALUES (290, 'board', 'spawned', 'dispatcher', 't_795c8efc', 35, '', 1798781867232, NULL, '{"status":"running","attempt":1,"pid":555}');
INSERT INTO events VALUES (291, 'board', 'created', 'ops', 't_f0baf1a0', 0, '', 1798781867273, NULL, '{"status":"ready","title":"Still working","assignee":"worker"}');
INSERT INTO events VALUES (292, 'board', 'claimed', 'dispatcher', 't_f0baf1a0', 36, '', 1798781867274, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (293, 'board', 'spawned', 'dispatcher', 't_f0baf1a0', 36, '', 1798781867366, NULL, '{"status":"running","attempt":1,"pid":596}');
INSERT INTO events VALUES (294, 'board', 'heartbeat', 'worker', 't_f0baf1a0', 36, '', 1798781867406, NULL, '{"status":"running","attempt":1,"note":"Reading the orders"}');
INSERT INTO events VALUES (295, 'board', 'commented', 'worker', 't_f0baf1a0', 0, '', 1798781867411, NULL, '{"status":"running","note":"Nearly there"}');
INSERT INTO events VALUES (296, 'board', 'created', 'worker', 't_22dec6bb', 0, '', 1798781867412, NULL, '{"status":"ready","title":"Made by a live worker","assignee":"nightly"}');
INSERT INTO events VALUES (297, 'jobs', 'job/progress', 'worker', 't_f0baf1a0', 36, '', 1798781867417, NULL, '{"percent":60}');
INSERT INTO events VALUES (298, 'board', 'created', 'ops', 't_138b3fdc', 0, '', 1798781867419, NULL, '{"status":"ready","title":"Has given its verdict","assignee":"worker"}');
INSERT INTO events VALUES (299, 'board', 'claimed', 'dispatcher', 't_138b3fdc', 37, '', 1798781867419, NULL, '{"status":"running","assignee":"worker","attempt":1}');
INSERT INTO events VALUES (300, 'board', 'spawned', 'dispatcher', 't_138b3fdc', 37, '', 1798781867435, NULL, '{"status":"running","attempt":1,"pid":615}');
INSERT INTO events VALUES (301, 'board', 'created', 'ops', 't_4fc11552', 0, '', 1798781867490, NULL, '{"status":"ready","title":"Is refused","assignee":"reports"}');
INSERT INTO events VALUES (302, 'board', 'claimed', 'dispatcher', 't_4fc11552', 38, '', 1798781867496, NULL, '{"status":"running","assignee":"reports","attempt":1}');
INSERT INTO events VALUES (303, 'board', 'spawned', 'dispatcher', 't_4fc11552', 38, '', 1798781867528, NULL, '{"status":"running","attempt":1,"pid":638}');
INSERT INTO events VALUES (304, 'board', 'unauthorized', 'dispatcher', 't_4fc11552', 38, '', 1798781867529, NULL, '{"status":"ready","attempt":1,"error":"exit 78: the key was refused","cause":"ff1f814564fc"}');
INSERT INTO events VALUES (305, 'system', 'profile/halted', 'dispatcher', '', 0, '', 1798781867529, NULL, '{"profile":"reports","reason":"unauthorized","error":"exit 78: the key was refused"}');
INSERT INTO events VALUES (306, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781867529, NULL, '{"type":"profile","key":"reports","title":"The profile reports is halted","evidence":"exit 78: the key was refused; its credentials or its billing failed, and 1 card is waiting for it","link":"http://127.0.0.1:8080/attention#profile-reports"}');
INSERT INTO events VALUES (307, 'board', 'created', 'ops', 't_aeba9ecb', 0, '', 1798781867557, NULL, '{"status":"ready","title":"Halts its profile","assignee":"billing"}');
INSERT INTO events VALUES (308, 'board', 'claimed', 'dispatcher', 't_aeba9ecb', 39, '', 1798781867557, NULL, '{"status":"running","assignee":"billing","attempt":1}');
INSERT INTO events VALUES (309, 'board', 'spawned', 'dispatcher', 't_aeba9ecb', 39, '', 1798781867574, NULL, '{"status":"running","attempt":1,"pid":653}');
INSERT INTO events VALUES (310, 'board', 'unauthorized', 'dispatcher', 't_aeba9ecb', 39, '', 1798781867579, NULL, '{"status":"ready","attempt":1,"error":"exit 78: the account is closed","cause":"cfe57ee5720d"}');
INSERT INTO events VALUES (311, 'system', 'profile/halted', 'dispatcher', '', 0, '', 1798781867579, NULL, '{"profile":"billing","reason":"unauthorized","error":"exit 78: the account is closed"}');
INSERT INTO events VALUES (312, 'system', 'attention/raised', 'dispatcher', '', 0, '', 1798781867579, NULL, '{"type":"profile","key":"billing","title":"The profile billing is halted","evidence":"exit 78: the account is closed; its credentials or its billing failed, and 1 card is waiting for it","link":"http://127.0.0.1:8080/attention#profile-billing"}');
INSERT INTO events VALUES (313, 'board', 'created', 'ops', 't_be32b70f', 0, '', 1798781867628, NULL, '{"status":"ready","title":"Holds its profile","assignee":"quota"}');
INSERT INTO events VALUES (314, 'board', 'claimed', 'dispatcher', 't_be32b70f', 40, '', 1798781867628, NULL, '{"status":"running","assignee":"quota","attempt":1}');
INSERT INTO events VALUES (315, 'board', 'spawned', 'dispatcher', 't_be32b70f', 40, '', 1798781867650, NULL, '{"status":"running","attempt":1,"pid":672}');
INSERT INTO events VALUES (316, 'board', 'rate_limited', 'dispatcher', 't_be32b70f', 40, '', 1798781867657, NULL, '{"status":"ready","attempt":1,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (317, 'board', 'respawn_guarded', 'dispatcher', 't_be32b70f', 40, '', 1798781867657, NULL, '{"status":"ready","assignee":"quota","attempt":1,"until":1798781867,"error":"exit 75: over the quota"}');
INSERT INTO events VALUES (318, 'system', 'profile/held', 'dispatcher', '', 0, '', 1798781867657, NULL, '{"profile":"quota","until":1798781867,"error":"exit 75: over the quota"}');
INSERT INTO events VALUES (319, 'board', 'claimed', 'dispatcher', 't_be32b70f', 41, '', 1798781867665, NULL, '{"status":"running","assignee":"quota","attempt":2}');
INSERT INTO events VALUES (320, 'board', 'spawned', 'dispatcher', 't_be32b70f', 41, '', 1798781867681, NULL, '{"status":"running","attempt":2,"pid":684}');
INSERT INTO events VALUES (321, 'board', 'crashed', 'dispatcher', 't_be32b70f', 41, '', 1798781867739, NULL, '{"status":"ready","attempt":2,"error":"exit 1: error: bad row","cause":"a9d3bc5a0fd3"}');
INSERT INTO events VALUES (322, 'board', 'claimed', 'dispatcher', 't_be32b70f', 42, '', 1798781867748, NULL, '{"status":"running","assignee":"quota","attempt":3}');
INSERT INTO events VALUES (323, 'board', 'spawned', 'dispatcher', 't_be32b70f', 42, '', 1798781867768, NULL, '{"status":"running","attempt":3,"pid":706}');
INSERT INTO events VALUES (324, 'board', 'rate_limited', 'dispatcher', 't_be32b70f', 42, '', 1798781867772, NULL, '{"status":"ready","attempt":3,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (325, 'board', 'respawn_guarded', 'dispatcher', 't_be32b70f', 42, '', 1798781867772, NULL, '{"status":"ready","assignee":"quota","attempt":3,"until":1798781867,"error":"exit 75: over the quota"}');
INSERT INTO events VALUES (326, 'system', 'profile/held', 'dispatcher', '', 0, '', 1798781867772, NULL, '{"profile":"quota","until":1798781867,"error":"exit 75: over the quota"}');
INSERT INTO events VALUES (327, 'board', 'claimed', 'dispatcher', 't_be32b70f', 43, '', 1798781867782, NULL, '{"status":"running","assignee":"quota","attempt":4}');
INSERT INTO events VALUES (328, 'board', 'spawned', 'dispatcher', 't_be32b70f', 43, '', 1798781867808, NULL, '{"status":"running","attempt":4,"pid":721}');
INSERT INTO events VALUES (329, 'board', 'rate_limited', 'dispatcher', 't_be32b70f', 43, '', 1798781867864, NULL, '{"status":"ready","attempt":4,"error":"exit 75: over the quota","cause":"e42db35505c4"}');
INSERT INTO events VALUES (330, 'board', 'respawn_guarded', 'dispatcher', 't_be32b70f', 43, '', 1798781867864, NULL, '{"status":"ready","assignee":"quota","attempt":4,"until":1798782470,"error":"exit 75: over the quota"}');
INSERT INTO events VALUES (331, 'system', 'profile/held', 'dispatcher', '', 0, '', 1798781867864, NULL, '{"profile":"quota","until":1798782470,"error":"exit 75: over the quota"}');
INSERT INTO events VALUES (332, 'board', 'created', 'ops', 't_acab6933', 0, '', 1798781867886, NULL, '{"status":"ready","title":"Backs off","assignee":"shell"}');
INSERT INTO events VALUES (333, 'board', 'claimed', 'dispatcher', 't_acab6933', 44, '', 1798781867889, NULL, '{"status":"running","assignee":"shell","attempt":1}');
INSERT INTO events VALUES (334, 'board', 'spawned', 'dispatcher', 't_acab6933', 44, '', 1798781867922, NULL, '{"status":"running","attempt":1,"pid":746}');
INSERT INTO events VALUES (335, 'board', 'crashed', 'dispatcher', 't_acab6933', 44, '', 1798781867925, NULL, '{"status":"ready","attempt":1,"error":"exit 1: error: try later","cause":"7478d790add8"}');
INSERT INTO events VALUES (336, 'system', 'profile/paused', 'ops', '', 0, '', 1798781869004, NULL, '{"profile":"reports"}');
INSERT INTO events VALUES (337, 'system', 'board/paused', 'ops', '', 0, '', 1798781869006, NULL, '{}');
INSERT INTO events VALUES (338, 'board', 'commented', 'ops', 't_4ee0d1ea', 0, '', 1798781869011, NULL, '{"status":"blocked","note":"The printer is on"}');
INSERT INTO events VALUES (339, 'board', 'unblocked', 'ops', 't_4ee0d1ea', 0, '', 1798781869011, NULL, '{"status":"ready"}');
INSERT INTO events VALUES (340, 'board', 'commented', 'ops', 't_59b94e07', 0, '', 1798781869011, NULL, '{"status":"blocked","note":"The printer is on"}');
INSERT INTO events VALUES (341, 'board', 'commented', 'ops', 't_bb344cb6', 0, '', 1798781869011, NULL, '{"status":"blocked","note":"The printer is on"}');
INSERT INTO goose_db_version VALUES (1, 0, 1, '2027-01-01 05:37:27');
INSERT INTO goose_db_version VALUES (2, 1, 1, '2027-01-01 05:37:27');
INSERT INTO guards VALUES ('*', '', NULL, '', NULL, 'ops', 1798781869006, 0, 0, 0, 'null', '', 'null', 0.0, NULL, 0);
INSERT INTO guards VALUES ('billing', 'unauthorized', NULL, 'exit 78: the account is closed', 1798781867579, '', NULL, 1, 1, 0, 'null', '', 'null', 0.0, NULL, 0);
INSERT INTO guards VALUES ('coder', '', NULL, '', NULL, '', NULL, 0, 0, 0, 'null', '509b53b9cff2', '["t_b9c00304"]', 1.5, 1798848000000, 0);
INSERT INTO guards VALUES ('nightly', '', NULL, '', NULL, 'ops', 1798781847797, 0, 0, 0, 'null', '', 'null', 0.0, NULL, 0);
INSERT INTO guards VALUES ('quota', '', 1798782470731, 'exit 75: over the quota', 1798781867864, '', NULL, 3, 1, 2, '["t_be32b70f"]', 'a9d3bc5a0fd3', '["t_be32b70f"]', 0.0, NULL, 0);
INSERT INTO guards VALUES ('reports', 'unauthorized', NULL, 'exit 78: the key was refused', 1798781867529, 'ops', 1798781869004, 1, 1, 0, 'null', '', 'null', 0.0, NULL, 0);
INSERT INTO guards VALUES ('thrifty', '', 1798848000000, '$0.75 of $0.50 is spent', 1798781858204, '', NULL, 1, 1, 0, 'null', '', 'null', 0.75, 1798848000000, 1);
INSERT INTO guards VALUES ('worker', '', NULL, '', NULL, '', NULL, 0, 0, 0, 'null', '395259d61e1f', '["t_b3c97778"]', 0.0, NULL, 0);
INSERT INTO incidents VALUES ('395259d61e1f', 1, 0, 1798781853928, '', '');
INSERT INTO incidents VALUES ('499625f9b8c4', 1, 0, 1798781855042, '', '');
INSERT INTO incidents VALUES ('509b53b9cff2', 1, 0, 1798781858122, '', '');
INSERT INTO incidents VALUES ('7fc3b79478fd', 2, 0, 1798781857623, 't_4ee0d1ea', '');
INSERT INTO incidents VALUES ('8842870902a1', 1, 0, 1798781853950, '', '');
INSERT INTO incidents VALUES ('92553829c579', 1, 0, 1798781857284, '', '');
INSERT INTO incidents VALUES ('9c2818979c6c', 1, 0, 1798781853329, '', '');
INSERT INTO incidents VALUES ('bb20166bf58c', 2, 0, 1798781857384, 't_69f79f27', 'its attempt crashed');
INSERT INTO incidents VALUES ('d832d04aa939', 1, 1, 1798781853503, '', '');
INSERT INTO incidents VALUES ('fa35373635fc', 1, 0, 1700000001000, '', '');
INSERT INTO links VALUES (1, 2);
INSERT INTO links VALUES (4, 8);
INSERT INTO links VALUES (4, 9);
INSERT INTO links VALUES (7, 9);
INSERT INTO links VALUES (8, 9);
INSERT INTO links VALUES (10, 11);
INSERT INTO receipts VALUES (1, X'47b35e3a2420227ce0c958fecae508845fe468fd8715129bf37a471cf473db98', '{}');
INSERT INTO receipts VALUES (2, X'e8c3e580b7a8fa7f70aaa3497edec2c2bc2acc43dfbbbc400c09bf43caa5dc43', '{"LeftOut":[{"What":"links to a card that is missing","Count":1,"Examples":["t_0000aaaa → t_missing"]}],"Changed":[{"What":"settings that mean nothing to Andon, now in the card''s `kept` event","Count":1,"Examples":["t_0000aaaa skills"]},{"What":"names that were respelled","Count":1,"Examples":["t_0000bbbb assignee"]}],"Cards":2,"Links":1,"Comments":3,"Runs":1,"Events":3,"Attachments":0,"Known":0,"Paused":true,"MissingProfiles":["night-shift"]}');
INSERT INTO receipts VALUES (3, X'e893aa32d73bec6e53ed4c880ec2bcce3ce3f85132dd8a463978e10d04d0e0ec', '{"Profile":"*","Halt":"","HeldUntil":"0001-01-01T00:00:00Z","Evidence":"","Since":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z","Round":0,"Probation":false,"Holds":0,"Suspects":null,"FuseCause":"","FuseCards":null,"Spent":0,"SpentUntil":"0001-01-01T00:00:00Z","OverBudget":false,"State":"active","Reason":"","Running":0,"Most":20,"Ready":0,"Agent":"","Today":null,"Budget":0,"Recent":null,"Changed":true}');
INSERT INTO receipts VALUES (4, X'd214f4ab5db774c37b8f26cb4b57a033bbecad6e9c3bb33ae397a539cb2f0f2b', '{"Profile":"nightly","Halt":"","HeldUntil":"0001-01-01T00:00:00Z","Evidence":"","Since":"0001-01-01T00:00:00Z","PausedBy":"ops","PausedAt":"2027-01-01T05:37:27.797Z","Round":0,"Probation":false,"Holds":0,"Suspects":null,"FuseCause":"","FuseCards":null,"Spent":0,"SpentUntil":"0001-01-01T00:00:00Z","OverBudget":false,"State":"paused","Reason":"paused by ops","Running":0,"Most":20,"Ready":0,"Agent":"","Today":null,"Budget":0,"Recent":null,"Changed":true}');
INSERT INTO receipts VALUES (5, X'afb12df151dec5e406a3da894491c9c5b2d5d57e4649c677302bb69966e7c84a', '{"ID":"t_f495b0ed","Existed":false}');
INSERT INTO receipts VALUES (6, X'c5e6d1333cc54933537ae354688813862438ccde78242efa8ebe2327312498cf', '{"ID":2,"TaskID":"t_f495b0ed","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":900000000000,"Marker":"andon-raklxbate6kczongix2hrsqe7i","TokenHash":"2o/TuoH+KoXuVQjx++/EulvH8A2AXQbKAfOfjmg1Iwo=","Round":0,"StartedAt":"2027-01-01T05:37:31.001Z","WorkerPID":61,"HeartbeatAt":"2027-01-01T05:37:32.098Z","HeartbeatNote":"Half way","Verdict":"","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (7, X'2364134f9305e4bc83c829ebfc1631b436b199d0146115639bd8e44dca1759c9', '{"ID":2,"TaskID":"t_f495b0ed","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":900000000000,"Marker":"andon-raklxbate6kczongix2hrsqe7i","TokenHash":"2o/TuoH+KoXuVQjx++/EulvH8A2AXQbKAfOfjmg1Iwo=","Round":0,"StartedAt":"2027-01-01T05:37:31.001Z","WorkerPID":61,"HeartbeatAt":"2027-01-01T05:37:32.149Z","HeartbeatNote":"Half way","Verdict":"","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (8, X'f5831879967f76a9d87bf3e6b0c1e63c479f1e5f4e75007c34fb1de3f428426e', '{"ID":"t_bcd142d9","Existed":false}');
INSERT INTO receipts VALUES (9, X'd36b80a652cda30a20ea8724e8230fb3d1324cd8c6e0ce6c7dca7b1832452f8d', '{"ID":2,"TaskID":"t_f495b0ed","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":900000000000,"Marker":"andon-raklxbate6kczongix2hrsqe7i","TokenHash":"2o/TuoH+KoXuVQjx++/EulvH8A2AXQbKAfOfjmg1Iwo=","Round":0,"StartedAt":"2027-01-01T05:37:31.001Z","WorkerPID":61,"HeartbeatAt":"2027-01-01T05:37:32.226Z","HeartbeatNote":"Half way","Verdict":"completed","BlockKind":"","Made":1,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Exported 7 orders","Metadata":{"rows":7,"rate":1.5},"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (10, X'd01f84db29bae02a01b75232f9fbe3d4839a74cd0aa2575d54564c2e2d90f41c', '{"ID":"t_f495b0ed","Existed":true}');
INSERT INTO receipts VALUES (11, X'd72c7d6c5e36853834b28cad21ab7101d790bdd0b29d07dfe7393d6518e938b0', '{"ID":3,"TaskID":"t_f495b0ed","Filename":"note.txt","Size":14,"UploadedBy":"ops","CreatedAt":"2027-01-01T05:37:33.312Z"}');
INSERT INTO receipts VALUES (12, X'13cc66ff985acab98253ce166a6794e4c7fe8570348a9f4998b7da502e6cb187', '{"ID":"t_f495b0ed","Existed":true}');
INSERT INTO receipts VALUES (13, X'6e795c513e7474678629c59da80785736ffdc938c835b98b587233c392b1beab', '{"ID":"t_3cbdfdcb","Existed":true}');
INSERT INTO receipts VALUES (14, X'33f2736edc76bcb05615874a15a8ba9b0c4aaeafc33b9f535b51498df8c261dd', '{"ID":"t_7d8751e9","Existed":true}');
INSERT INTO receipts VALUES (15, X'0d27d4dea3a053ae50fb9c8629816c640c32dc0e5f08379f87b64b1bc8c4ab57', '{"ID":"t_7d8751e9","Existed":true}');
INSERT INTO receipts VALUES (16, X'0378ff942efc54bb296455c01ebe9ea05ae2ae1a62a63a08fc8479acc367bd3e', '{"ID":"t_3d7a3563","Existed":true}');
INSERT INTO receipts VALUES (17, X'9291f49b70294a853772728585131d39f633d0d7dcb5fd164a5a2fa9267197c9', '{"ID":"t_80f39fd0","Existed":true}');
INSERT INTO receipts VALUES (18, X'13922ee05f54198441d04bcd91ee0741c98d29beaadb0f1ef0f950654f0c2c30', '{"ID":3,"TaskID":"t_6a0fa2e8","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":0,"Marker":"andon-w7rw3ergbekfbyyf5ti4g4deup","TokenHash":"4XMpuWD1rBoFA/Q/x7c9BS46caSwVMqPfin8xTAZbUg=","Round":0,"StartedAt":"2027-01-01T05:37:33.401Z","WorkerPID":102,"HeartbeatAt":"2027-01-01T05:37:33.496Z","HeartbeatNote":"","Verdict":"blocked","BlockKind":"needs_input","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Which currency?","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (19, X'a3c0fede5b3b09d57940612969b63915ac85757d119be99991945af904f7df7e', '{"ID":4,"TaskID":"t_a6b6dc07","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":0,"Marker":"andon-p3cdzs6ytbokbxcot5b3wvzopc","TokenHash":"yEY9PNHj88hwoYHOh6v2vXmchkHuU3DuW6Hzj8JPgoI=","Round":0,"StartedAt":"2027-01-01T05:37:33.561Z","WorkerPID":117,"HeartbeatAt":"2027-01-01T05:37:33.593Z","HeartbeatNote":"","Verdict":"blocked","BlockKind":"capability","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"No access","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (20, X'b09b88449f986206e556032243c6d479234b381671666389ea0caf3746e0a064', '{"ID":"t_a6b6dc07","Existed":true}');
INSERT INTO receipts VALUES (21, X'2cad804d8b4e71934175892863600251e64ec31cdc38ee9cdc2c02de58d81dc9', '{"ID":5,"TaskID":"t_a6b6dc07","Attempt":2,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":0,"Marker":"andon-v46kfussbfuyepxigjhzrxzuzu","TokenHash":"QUe8NzBoWSMPRyQfbimrmBOEN3YqiLx4UpXVj8sCa0Q=","Round":0,"StartedAt":"2027-01-01T05:37:33.636Z","WorkerPID":132,"HeartbeatAt":"2027-01-01T05:37:33.69Z","HeartbeatNote":"","Verdict":"blocked","BlockKind":"capability","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"No access","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (22, X'361ef35f8cbcd91c309c25d4b58b6458a8dd514bee883a8fd03c4e16a6f331e9', '{"ID":6,"TaskID":"t_a6b6dc07","Attempt":3,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":0,"Marker":"andon-vttnv2t5bwgwgzcmz2jxd4k5tc","TokenHash":"AXLLcKHTzdXf9RNMl1Eo6vtxehmljRWSzWgTEPJZAxw=","Round":0,"StartedAt":"2027-01-01T05:37:33.762Z","WorkerPID":147,"HeartbeatAt":"2027-01-01T05:37:33.816Z","HeartbeatNote":"","Verdict":"blocked","BlockKind":"capability","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"No access","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (23, X'b7672f431a59c510465f66817197587275fab7e2d4be6aa60b3b6615201f05a0', '{"ID":"t_e91838f9","Existed":true}');
INSERT INTO receipts VALUES (24, X'1a14b13ea388308515048d4ad3d8673b2967b5a84fe9e04b05c2759eb49f52eb', '{"Cards":2,"Trial":"t_69f79f27"}');
INSERT INTO receipts VALUES (25, X'40d0c0259bdb7d71374028d610906c56b6299344dab5be1b4019b2782502cb30', '{"ID":19,"TaskID":"t_f1841d76","Attempt":1,"Profile":"coder","Agent":"claude","Completion":"tools","Checked":true,"MaxRuntime":0,"Marker":"andon-4s4e52qkd52ichebo3tkzr7gk4","TokenHash":"g6XjSZjOd+UgSc0jn8OYptRzaDRL2Evp6seHU+1z8Jc=","Round":0,"StartedAt":"2027-01-01T05:37:37.801Z","WorkerPID":270,"HeartbeatAt":"2027-01-01T05:37:37.946Z","HeartbeatNote":"","Verdict":"review_requested","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Raised the prices","Metadata":{"risk":"low"},"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (26, X'cfb0522a0d2935a16d9fbf2cf9eb2ff83bf8a1835b1987f2ef704f3518f6890d', '{"ID":20,"TaskID":"t_b9c00304","Attempt":1,"Profile":"coder","Agent":"claude","Completion":"tools","Checked":true,"MaxRuntime":0,"Marker":"andon-nhamndxuvawgezhgpyriwiu3zq","TokenHash":"8FgS3Kj5R7TflRyawyz+iJf/cA8OUB3jNcg4+iTHU/E=","Round":0,"StartedAt":"2027-01-01T05:37:38.035Z","WorkerPID":296,"HeartbeatAt":"2027-01-01T05:37:38.108Z","HeartbeatNote":"","Verdict":"completed","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"All good","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (27, X'2d959bd6480dd98d6fbea05272ce0aab70f488088070cdb54e18b5b02ad6a4fb', '{"ID":21,"TaskID":"t_561a58bb","Attempt":1,"Profile":"thrifty","Agent":"claude","Completion":"tools","Checked":false,"MaxRuntime":0,"Marker":"andon-fh6q3wvntqihj2v4jgmjd73hgw","TokenHash":"P4EBsZsL11dBl2v+CbUW2rPSHBNOpgQRvUEoTRDOM40=","Round":0,"StartedAt":"2027-01-01T05:37:38.15Z","WorkerPID":316,"HeartbeatAt":"2027-01-01T05:37:38.195Z","HeartbeatNote":"","Verdict":"completed","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Spent","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (28, X'ff5738ee272299688a80bec22f8c4d82cdbc08c33db7eb233b2843597ab822f0', '{"ID":1,"Name":"shipping","Stream":"orders","After":"order/paid","Expect":["order/shipped","order/refunded"],"Key":"order","Within":172800000000000,"Armed":0,"NextDue":"0001-01-01T00:00:00Z","Missed":0,"Oldest":{"Key":"","EventID":0,"Deadline":"0001-01-01T00:00:00Z","Missed":false}}');
INSERT INTO receipts VALUES (29, X'2c8b531c457bb861c61a0de58fe9fd7fd95a849ffeddd01b902eb01b361b863f', '{"ID":2,"Name":"packing","Stream":"orders","After":"order/paid","Expect":["order/packed"],"Key":"order","Within":1000000000,"Armed":0,"NextDue":"0001-01-01T00:00:00Z","Missed":0,"Oldest":{"Key":"","EventID":0,"Deadline":"0001-01-01T00:00:00Z","Missed":false}}');
INSERT INTO receipts VALUES (30, X'6c68e2233b034e9604f8b9b787d15b03660cdadd51b7597282fac94a329c0ece', '{"ID":3,"Name":"backups","Stream":"orders","After":"backup/done","Expect":["backup/done"],"Key":"","Within":90000000000000,"Armed":1,"NextDue":"2027-01-02T06:37:38.222Z","Missed":0,"Oldest":{"Key":"","EventID":0,"Deadline":"0001-01-01T00:00:00Z","Missed":false}}');
INSERT INTO receipts VALUES (31, X'e4e7149b87d56e9bba1d666912577eb484f903d9ff95d7af212e39a922f629ce', '{"ID":4,"Name":"removed","Stream":"orders","After":"a","Expect":["b"],"Key":"","Within":60000000000,"Armed":0,"NextDue":"0001-01-01T00:00:00Z","Missed":0,"Oldest":{"Key":"","EventID":0,"Deadline":"0001-01-01T00:00:00Z","Missed":false}}');
INSERT INTO receipts VALUES (32, X'85508945f64f6d537709fbf2f1e60f3283c6aa8e136af3f2072ce702389a98af', '{}');
INSERT INTO receipts VALUES (33, X'3e78f47eb70e7ced2417f3dbd61989381be3dc8a1d2c5ebeb7fbf94c6602079f', '[147,148,149,150,151]');
INSERT INTO receipts VALUES (34, X'ebf30bac878e96745e19e57c2f22eea5e11c1db768188a04b2162328ab3658f4', '{"ID":1,"Name":"shipping","Stream":"orders","After":"order/paid","Expect":["order/shipped","order/refunded"],"Key":"order","Within":172800000000000,"Armed":5,"NextDue":"2027-01-03T05:37:38.226Z","Missed":0,"Oldest":{"Key":"","EventID":0,"Deadline":"0001-01-01T00:00:00Z","Missed":false}}');
INSERT INTO receipts VALUES (35, X'311fcf1e53dde0a66485943d1740aed2118e544cf53ca45262d5a7ffe121be01', '{"ID":1,"Name":"billing","Marker":"XXWBQEVM6CC5FMI33VGUTBN5H6","CreatedAt":"2027-01-01T05:37:39.238Z","Streams":["payments","refunds*"],"Kinds":["payment/*"],"URL":"http://127.0.0.1:8081/ok/confidential-path","Receiver":"","OnFailingEvent":"skip","BatchSize":7,"Format":"json","ReadyURL":"","ResumeOn":"deploy/done","UnavailableErrors":["Warming"],"Headers":{"X-Shop-Key":"confidential-header"},"MaxAttempts":9,"BackoffBase":1500000000,"BackoffCap":70000000000,"Timeout":31000000000,"Secret":"whsec_mCC0rhNXCub2llMT6gKBACRZSD0cNwZjYY4EzWgSZGk=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":157,"Retaken":null,"Generation":0,"Calls":0,"Attempts":0,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"0001-01-01T00:00:00Z","RetryAfter":"0001-01-01T00:00:00Z","NotReady":false,"LastError":"","DeliveredAt":"0001-01-01T00:00:00Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z"}');
INSERT INTO receipts VALUES (36, X'ba0aae73882c767c8286ebc1dd621ac9e7639b3ebb5b6ed44fb1a29e32a37ee6', '[158,159,160]');
INSERT INTO receipts VALUES (37, X'c5a21a990361b5675b009cfc6f4273a25fa7c4ae04ba71497e90473cd731b549', '{"ID":1,"Name":"billing","Marker":"XXWBQEVM6CC5FMI33VGUTBN5H6","CreatedAt":"2027-01-01T05:37:39.238Z","Streams":["payments","refunds*"],"Kinds":["payment/*"],"URL":"http://127.0.0.1:8081/ok/confidential-path","Receiver":"","OnFailingEvent":"skip","BatchSize":7,"Format":"json","ReadyURL":"","ResumeOn":"deploy/done","UnavailableErrors":["Warming"],"Headers":{"X-Shop-Key":"confidential-header"},"MaxAttempts":9,"BackoffBase":1500000000,"BackoffCap":70000000000,"Timeout":31000000000,"Secret":"whsec_mCC0rhNXCub2llMT6gKBACRZSD0cNwZjYY4EzWgSZGk=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":159,"Retaken":null,"Generation":1,"Calls":1,"Attempts":0,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"0001-01-01T00:00:00Z","RetryAfter":"0001-01-01T00:00:00Z","NotReady":false,"LastError":"","DeliveredAt":"2027-01-01T05:37:39.264Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z"}');
INSERT INTO receipts VALUES (38, X'23a712991a1a352bd7d445c4db4cb8460c99c4d0c46b4e3f86d7d5a7d7b85170', '{"ID":1,"Name":"billing","Marker":"XXWBQEVM6CC5FMI33VGUTBN5H6","CreatedAt":"2027-01-01T05:37:39.238Z","Streams":["payments","refunds*"],"Kinds":["payment/*"],"URL":"http://127.0.0.1:8081/ok/confidential-path","Receiver":"","OnFailingEvent":"skip","BatchSize":7,"Format":"json","ReadyURL":"","ResumeOn":"deploy/done","UnavailableErrors":["Warming"],"Headers":{"X-Shop-Key":"confidential-header"},"MaxAttempts":9,"BackoffBase":1500000000,"BackoffCap":70000000000,"Timeout":31000000000,"Secret":"whsec_F/oUBBQAq6BbA5UHIj5yJMtbk6FKltEuJ4w+tu1Vvs8=","OldSecret":"whsec_mCC0rhNXCub2llMT6gKBACRZSD0cNwZjYY4EzWgSZGk=","RotatedAt":"2027-01-01T05:37:41.458Z","Cursor":160,"Retaken":null,"Generation":1,"Calls":2,"Attempts":0,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"0001-01-01T00:00:00Z","RetryAfter":"0001-01-01T00:00:00Z","NotReady":false,"LastError":"","DeliveredAt":"2027-01-01T05:37:40.375Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z"}');
INSERT INTO receipts VALUES (39, X'6910741504982063dba14a7289e4ca9a982154fb587bc4a8182dca872015153f', '{"ID":2,"Name":"http-error","Marker":"YQYNHPW2FMNQBEAGBADK365KXH","CreatedAt":"2027-01-01T05:37:41.461Z","Streams":["orders"],"Kinds":null,"URL":"http://127.0.0.1:8081/broken/confidential-path","Receiver":"","OnFailingEvent":"halt","BatchSize":1,"Format":"slack","ReadyURL":"","ResumeOn":"","UnavailableErrors":["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"],"Headers":{},"MaxAttempts":1,"BackoffBase":1000000000,"BackoffCap":1800000000000,"Timeout":20000000000,"Secret":"whsec_UCChCQLoKJmdKelTDyeOnHPVEf1/aZ7vL1CPvQmJ8yY=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":147,"Retaken":null,"Generation":1,"Calls":1,"Attempts":0,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"0001-01-01T00:00:00Z","RetryAfter":"0001-01-01T00:00:00Z","NotReady":false,"LastError":"HTTP 500: confidential reply: status 500 second line","DeliveredAt":"0001-01-01T00:00:00Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z"}');
INSERT INTO receipts VALUES (40, X'2bab3dd50cf3097184e37d32e08222675a357c5989332fb51e056423ebb1a480', '{"ID":11,"Name":"retrying","Marker":"TNELFXHADCOYJUCRCSAILC2RFF","CreatedAt":"2027-01-01T05:37:43.735Z","Streams":["orders"],"Kinds":null,"URL":"http://127.0.0.1:8081/busy/confidential-path","Receiver":"","OnFailingEvent":"halt","BatchSize":1,"Format":"json","ReadyURL":"","ResumeOn":"","UnavailableErrors":["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"],"Headers":{},"MaxAttempts":15,"BackoffBase":600000000000,"BackoffCap":900000000000,"Timeout":20000000000,"Secret":"whsec_MOtOehUserZDJR4hIri3ZNyFri3+VTvPR6Dlcu+ERVM=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":146,"Retaken":null,"Generation":0,"Calls":1,"Attempts":1,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"0001-01-01T00:00:00Z","RetryAfter":"0001-01-01T00:00:00Z","NotReady":false,"LastError":"HTTP 503: confidential reply: status 503 second line","DeliveredAt":"0001-01-01T00:00:00Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z"}');
INSERT INTO receipts VALUES (41, X'826b6bb08d25f0f73554e5f1bf6c67895bff9b9f3cecab2cc4234a2bd7468938', '{"ID":11,"Name":"retrying","Marker":"TNELFXHADCOYJUCRCSAILC2RFF","CreatedAt":"2027-01-01T05:37:43.735Z","Streams":["orders"],"Kinds":null,"URL":"http://127.0.0.1:8081/busy/confidential-path","Receiver":"","OnFailingEvent":"halt","BatchSize":1,"Format":"json","ReadyURL":"","ResumeOn":"","UnavailableErrors":["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"],"Headers":{},"MaxAttempts":12,"BackoffBase":600000000000,"BackoffCap":900000000000,"Timeout":20000000000,"Secret":"whsec_MOtOehUserZDJR4hIri3ZNyFri3+VTvPR6Dlcu+ERVM=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":146,"Retaken":null,"Generation":0,"Calls":2,"Attempts":2,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"2027-01-01T06:27:43.822Z","RetryAfter":"2027-01-01T06:27:43.822Z","NotReady":false,"LastError":"HTTP 503: confidential reply: status 503 second line","DeliveredAt":"0001-01-01T00:00:00Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z"}');
INSERT INTO receipts VALUES (42, X'dacae2aa22286be20dcfcee6aebe7fcf781b02fcba8df7ac925f320ef658dee5', '2');
INSERT INTO receipts VALUES (43, X'1a36639acf2a9c7b04fb597e9f947b48d857f049df450652ddedfd82839c892b', '1');
INSERT INTO receipts VALUES (44, X'dadbe8df768ad7ecc166f0b796b6217e90fdf6ae962cc21fafd0c84405ede7dc', '{"ID":14,"Name":"paused","Marker":"PQXJY6WCWEW4TF63YCISSWXQ7F","CreatedAt":"2027-01-01T05:37:44.235Z","Streams":["orders"],"Kinds":null,"URL":"http://127.0.0.1:8081/audit/confidential-path","Receiver":"","OnFailingEvent":"skip","BatchSize":1,"Format":"json","ReadyURL":"","ResumeOn":"","UnavailableErrors":["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"],"Headers":{},"MaxAttempts":15,"BackoffBase":10000000,"BackoffCap":1800000000000,"Timeout":20000000000,"Secret":"whsec_BDXyt/b8ASpE76WO62UEcF741N2hLWKJdiFc/v4wJhs=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":149,"Retaken":[147,148,149],"Generation":1,"Calls":10,"Attempts":1,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"2027-01-01T06:27:44.655Z","RetryAfter":"2027-01-01T06:27:44.655Z","NotReady":false,"LastError":"HTTP 503: confidential reply: status 503 second line","DeliveredAt":"0001-01-01T00:00:00Z","Halt":"","HaltedAt":"0001-01-01T00:00:00Z","PausedBy":"ops","PausedAt":"2027-01-01T05:37:44.684Z"}');
INSERT INTO receipts VALUES (45, X'c959d3d9759fc104ed0a5b623ad1643e9fbea0f0a90cf20e9c739da81d28d41f', '{"ID":15,"Name":"redriving","Marker":"2AXMESRNMMIWMOUPAQEKBYJFN5","CreatedAt":"2027-01-01T05:37:44.688Z","Streams":["orders"],"Kinds":null,"URL":"http://127.0.0.1:8081/broken/confidential-path","Receiver":"","OnFailingEvent":"halt","BatchSize":1,"Format":"json","ReadyURL":"","ResumeOn":"","UnavailableErrors":["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"],"Headers":{},"MaxAttempts":1,"BackoffBase":1000000000,"BackoffCap":1800000000000,"Timeout":20000000000,"Secret":"whsec_TWFSkBP7at+jz1vxKky9twyv0ARmGznrOg9pYz4+wr4=","OldSecret":"","RotatedAt":"0001-01-01T00:00:00Z","Cursor":147,"Retaken":null,"Generation":1,"Calls":2,"Attempts":1,"Strikes":0,"Streak":null,"PinnedThrough":0,"NextAttemptAt":"0001-01-01T00:00:00Z","RetryAfter":"0001-01-01T00:00:00Z","NotReady":false,"LastError":"HTTP 500: confidential reply: status 500 second line","DeliveredAt":"0001-01-01T00:00:00Z","Halt":"failing_event","HaltedAt":"2027-01-01T05:37:44.774Z","PausedBy":"ops","PausedAt":"2027-01-01T05:37:45.857Z"}');
INSERT INTO receipts VALUES (46, X'9bab9fe91a8f255922563c7469afa203f1455bf2a22d422508a5ddec46bb26b4', '1');
INSERT INTO receipts VALUES (47, X'8dcf2159523f0fd9ad29f7e28a460a1cb2df48f220fac67531119630d61ef69b', '{}');
INSERT INTO receipts VALUES (48, X'b941798a975bb0e2723005c90e8835a41faa689c597c9d4c73a428cc9b2b0c56', '{"ID":34,"TaskID":"t_0b44ed55","Attempt":1,"Profile":"coder","Agent":"claude","Completion":"tools","Checked":true,"MaxRuntime":0,"Marker":"andon-kyclq3yxknabh6twknqs3mskf3","TokenHash":"4f0joU+nqBZh/RGV2pbs/K2tuwZUIqjk5cm6yJw7giQ=","Round":0,"StartedAt":"2027-01-01T05:37:47.057Z","WorkerPID":507,"HeartbeatAt":"2027-01-01T05:37:47.12Z","HeartbeatNote":"","Verdict":"completed","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Looks fine","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (49, X'd7ec50a4aaefa4c504bc281e4e0fd77f80263ea674ca32ec9cd03001d81094c9', '{"ID":35,"TaskID":"t_795c8efc","Attempt":1,"Profile":"coder","Agent":"claude","Completion":"tools","Checked":true,"MaxRuntime":0,"Marker":"andon-h6ivdk4wul7rtjjlluzg6ykaf6","TokenHash":"uEsVh8Ws5X0B4zNEt4ya748UKaHxNM5WD3WXgF33jFk=","Round":0,"StartedAt":"2027-01-01T05:37:47.142Z","WorkerPID":555,"HeartbeatAt":"2027-01-01T05:37:47.262Z","HeartbeatNote":"","Verdict":"completed","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Edited","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (50, X'f4eed7d42cff85ca0ee02fdc58c222e35855520166ac330427249bac1b139253', '{"ID":36,"TaskID":"t_f0baf1a0","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":7200000000000,"Marker":"andon-jt4x25wexsrcvogeknbwafsvrv","TokenHash":"xHKGPMSNS0t5I5VhXO6jdhp5MAFUEh5ms8tNinAl53Q=","Round":0,"StartedAt":"2027-01-01T05:37:47.274Z","WorkerPID":596,"HeartbeatAt":"2027-01-01T05:37:47.406Z","HeartbeatNote":"Reading the orders","Verdict":"","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (51, X'1d8ea9e7ace2f380b6a7f20e74994887916d8054848c19a359e5315cf85277b5', '{"ID":36,"TaskID":"t_f0baf1a0","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":7200000000000,"Marker":"andon-jt4x25wexsrcvogeknbwafsvrv","TokenHash":"xHKGPMSNS0t5I5VhXO6jdhp5MAFUEh5ms8tNinAl53Q=","Round":0,"StartedAt":"2027-01-01T05:37:47.274Z","WorkerPID":596,"HeartbeatAt":"2027-01-01T05:37:47.411Z","HeartbeatNote":"Reading the orders","Verdict":"","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"","Metadata":null,"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (52, X'5f02dc033120ac87e529d75e1079be6278409681feaeba998466f11c1e49b269', '{"ID":"t_22dec6bb","Existed":false}');
INSERT INTO receipts VALUES (53, X'4a59852d29b502b6a0c3d8f96c0ff5a211257da82ac951398497b3a2a1992f95', '297');
INSERT INTO receipts VALUES (54, X'7bbf0fe5cee2e57e145f21a6a9b5caa8cc3d67be1a2b684d37e87bca7044f543', '{"ID":37,"TaskID":"t_138b3fdc","Attempt":1,"Profile":"worker","Agent":"","Completion":"tools","Checked":false,"MaxRuntime":0,"Marker":"andon-v2wyxdabb4rm3x5vdh45bjntte","TokenHash":"d5y3TWPndNlTrJWN1dS2JClfuZa1gkWo8RNsrHRtrbE=","Round":0,"StartedAt":"2027-01-01T05:37:47.419Z","WorkerPID":615,"HeartbeatAt":"2027-01-01T05:37:47.486Z","HeartbeatNote":"","Verdict":"completed","BlockKind":"","Made":0,"Stop":"","Outcome":"","GaveUp":false,"EndedAt":"0001-01-01T00:00:00Z","ExitCode":null,"Summary":"Sorted","Metadata":{"boxes":3},"Error":"","Cause":"","Check":null,"Changes":null}');
INSERT INTO receipts VALUES (55, X'41f9ee2f9404d9bd6e640a4411cf08b60bab6bed09651319d1f0520cfda3e79d', '{"Profile":"quota","Halt":"","HeldUntil":"0001-01-01T00:00:00Z","Evidence":"exit 75: over the quota","Since":"2027-01-01T05:37:47.657Z","PausedBy":"","PausedAt":"0001-01-01T00:00:00Z","Round":1,"Probation":true,"Holds":0,"Suspects":["t_be32b70f"],"FuseCause":"","FuseCards":null,"Spent":0,"SpentUntil":"0001-01-01T00:00:00Z","OverBudget":false,"State":"active","Reason":"","Running":1,"Most":20,"Ready":0,"Agent":"","Today":null,"Budget":0,"Recent":["rate_limited"],"Changed":false}');
INSERT INTO receipts VALUES (56, X'9a4c4684d32428e5130c5ccf771401d28834ade5682f29c06cb7df27d9618eb4', '{"Profile":"reports","Halt":"unauthorized","HeldUntil":"0001-01-01T00:00:00Z","Evidence":"exit 78: the key was refused","Since":"2027-01-01T05:37:47.529Z","PausedBy":"ops","PausedAt":"2027-01-01T05:37:49.004Z","Round":1,"Probation":true,"Holds":0,"Suspects":null,"FuseCause":"","FuseCards":null,"Spent":0,"SpentUntil":"0001-01-01T00:00:00Z","OverBudget":false,"State":"paused","Reason":"paused by ops, and also halted, as its credentials or its billing failed","Running":0,"Most":20,"Ready":1,"Agent":"","Today":null,"Budget":0,"Recent":["unauthorized"],"Changed":true}');
INSERT INTO receipts VALUES (57, X'd3294124f7822b18e4e758868eeee6dc6bcb6bbf0cd90c2d598019916490a54e', '{"Profile":"*","Halt":"","HeldUntil":"0001-01-01T00:00:00Z","Evidence":"","Since":"0001-01-01T00:00:00Z","PausedBy":"ops","PausedAt":"2027-01-01T05:37:49.006Z","Round":0,"Probation":false,"Holds":0,"Suspects":null,"FuseCause":"","FuseCards":null,"Spent":0,"SpentUntil":"0001-01-01T00:00:00Z","OverBudget":false,"State":"paused","Reason":"paused by ops","Running":0,"Most":20,"Ready":0,"Agent":"","Today":null,"Budget":0,"Recent":null,"Changed":true}');
INSERT INTO receipts VALUES (58, X'a11096f8270c181dc0f94bcc4b0ac10cd4982467f8fd0543d0eecc4b18e98fa0', '{"Cards":3,"Trial":"t_4ee0d1ea"}');
INSERT INTO run_counts VALUES (60000, 1699999980000, 'shell', 'completed', 1, 1);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'billing', 'unauthorized', 1, 39);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'coder', 'check_failed', 1, 20);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'coder', 'review_requested', 1, 19);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'nobody', 'spawn_failed', 1, 8);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'quota', 'crashed', 1, 41);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'quota', 'rate_limited', 3, 40);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'reports', 'unauthorized', 1, 38);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'shell', 'completed', 1, 11);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'shell', 'crashed', 8, 13);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'shell', 'interrupted', 2, 23);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'shell', 'rate_limited', 4, 25);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'shell', 'reclaimed', 1, 10);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'shell', 'timed_out', 1, 9);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'thrifty', 'completed', 1, 21);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'worker', 'blocked', 4, 3);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'worker', 'completed', 1, 2);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'worker', 'protocol_violation', 1, 7);
INSERT INTO run_counts VALUES (60000, 1798781820000, 'worker', 'stale', 1, 12);
INSERT INTO run_counts VALUES (3600000, 1699999200000, 'shell', 'completed', 1, 1);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'billing', 'unauthorized', 1, 39);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'coder', 'check_failed', 1, 20);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'coder', 'review_requested', 1, 19);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'nobody', 'spawn_failed', 1, 8);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'quota', 'crashed', 1, 41);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'quota', 'rate_limited', 3, 40);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'reports', 'unauthorized', 1, 38);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'shell', 'completed', 1, 11);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'shell', 'crashed', 8, 13);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'shell', 'interrupted', 2, 23);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'shell', 'rate_limited', 4, 25);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'shell', 'reclaimed', 1, 10);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'shell', 'timed_out', 1, 9);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'thrifty', 'completed', 1, 21);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'worker', 'blocked', 4, 3);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'worker', 'completed', 1, 2);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'worker', 'protocol_violation', 1, 7);
INSERT INTO run_counts VALUES (3600000, 1798779600000, 'worker', 'stale', 1, 12);
INSERT INTO runs VALUES (1, 't_0000aaaa', 1, 'shell', '', '', 0, 0, '', 0, 1700000020000, NULL, 0, NULL, '', '', 0, '', 'completed', 0, 1700000090000, NULL, '', '', '', 'Counted', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (2, 't_f495b0ed', 1, 'worker', '', 'tools', 0, 900000, 'andon-raklxbate6kczongix2hrsqe7i', 0, 1798781851001, X'da8fd3ba81fe2a85ee5508f1fbefc4ba5bc7f00d805d06ca01f39f8e6835230a', 61, 1798781852226, 'completed', '', 1, '', 'completed', 0, 1798781853243, 0, '', '', 'Half way', 'Exported 7 orders', '{"rows":7,"rate":1.5}', '{}', 'null', 'null');
INSERT INTO runs VALUES (3, 't_6a0fa2e8', 1, 'worker', '', 'tools', 0, 0, 'andon-w7rw3ergbekfbyyf5ti4g4deup', 0, 1798781853401, X'e17329b960f5ac1a0503f43fc7b73d052e3a71a4b054ca8f7e29fcc530196d48', 102, 1798781853496, 'blocked', 'needs_input', 0, '', 'blocked', 0, 1798781853502, 0, 'd832d04aa939', '', '', 'Which currency?', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (4, 't_a6b6dc07', 1, 'worker', '', 'tools', 0, 0, 'andon-p3cdzs6ytbokbxcot5b3wvzopc', 0, 1798781853561, X'c8463d3cd1e3f3c870a181ce87abf6bd799c8641ee5370ee5ba1f38fc24f8282', 117, 1798781853593, 'blocked', 'capability', 0, '', 'blocked', 0, 1798781853597, 0, 'f0a121feb954', '', '', 'No access', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (5, 't_a6b6dc07', 2, 'worker', '', 'tools', 0, 0, 'andon-v46kfussbfuyepxigjhzrxzuzu', 0, 1798781853636, X'4147bc37306859230f47241f6e29ab98138437762a88bc785295d58fcb026b44', 132, 1798781853690, 'blocked', 'capability', 0, '', 'blocked', 0, 1798781853692, 0, 'f0a121feb954', '', '', 'No access', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (6, 't_a6b6dc07', 3, 'worker', '', 'tools', 0, 0, 'andon-vttnv2t5bwgwgzcmz2jxd4k5tc', 0, 1798781853762, X'0172cb70a1d3cdd5dff5134c975128eafb717a19a58d1592cd681310f259031c', 147, 1798781853816, 'blocked', 'capability', 0, '', 'blocked', 0, 1798781853825, 0, 'f0a121feb954', '', '', 'No access', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (7, 't_b3c97778', 1, 'worker', '', 'tools', 0, 0, 'andon-wrgboswvs5gcny5iyqgwy5n4bn', 0, 1798781853878, X'b5b7379f2636c51ea99463ecf5bce9880815f339d1bea3cb542b9bfc964e775c', 161, NULL, '', '', 0, '', 'protocol_violation', 1, 1798781853927, 0, '395259d61e1f', 'exit 0 without completing or blocking the card: bye', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (8, 't_1e238d42', 1, 'nobody', '', '', 0, 0, 'andon-u4ot4k2a2gde3hwssnypxriq5f', 0, 1798781853950, X'fd94695c11de830f7615e2ac3aef9af857520880f81b328ed66d775c86bc37d4', 0, NULL, '', '', 0, '', 'spawn_failed', 1, 1798781853950, NULL, '8842870902a1', 'could not start: there is no profile "nobody" in config.yaml', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (9, 't_db725245', 1, 'shell', '', 'exit', 0, 1000, 'andon-6ogoqg5vughho3htlqd46nswra', 0, 1798781854016, X'3e88a2f751a5d689770fb782f86130403a66a75af2068a8773637fc518fbc3a5', 171, 1798781854031, '', '', 0, '', 'timed_out', 1, 1798781855036, NULL, '499625f9b8c4', 'timed out at its limit of 1 s: waiting', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (10, 't_e91838f9', 1, 'shell', '', 'exit', 0, 0, 'andon-fo7g5hygj6nzyzz62ywmmlqaxx', 0, 1798781855054, X'9a7c30b9b0423eb78892227681027d082a5c23868bd1bd9a60d5befc32d42646', 180, NULL, '', '', 0, 'reclaimed', 'reclaimed', 0, 1798781855125, NULL, '', '', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (11, 't_e91838f9', 2, 'shell', '', 'exit', 0, 0, 'andon-ifgqkhyl6izb5x64clacx2yovd', 0, 1798781855130, X'650a3c76718cd3432017fc7c464a911a5371c6ebd15c21a0957444d6982a54ac', 189, 1798781855147, '', '', 0, '', 'completed', 0, 1798781855152, 0, '', '', '', 'second try', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (12, 't_ac6216e5', 1, 'worker', '', 'tools', 0, 0, 'andon-ivpikepm55l6rxtbiaosawy2gm', 0, 1798781856240, X'e49007422c4e5d503299ae0dc0e8ce2825c9f15eab1b70800dd2d56905b7c933', 197, NULL, '', '', 0, 'stale', 'stale', 1, 1798781857283, NULL, '92553829c579', 'stopped as stale, with no heartbeat for 1 s', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (13, 't_69f79f27', 1, 'shell', '', 'exit', 0, 0, 'andon-mxhglihvlddiort4vezebu6dry', 0, 1798781857342, X'e8d4b7db662ec9bb97abd6da242528092949900e60c00549b188bf9412ec019f', 208, 1798781857379, '', '', 0, '', 'crashed', 1, 1798781857384, 3, 'bb20166bf58c', 'exit 3: error: no such table: invoices', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (14, 't_ea61ce1f', 1, 'shell', '', 'exit', 0, 0, 'andon-b2fr6725oa4kyel4zaw7jmaiut', 0, 1798781857403, X'097cf54d2d8d3e41d2820b7419ebad7270732b2bf8f55b90ef6e61bc2bcc0c71', 216, 1798781857463, '', '', 0, '', 'crashed', 1, 1798781857465, 3, 'bb20166bf58c', 'exit 3: error: no such table: invoices', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (15, 't_69f79f27', 2, 'shell', '', 'exit', 0, 0, 'andon-4ipznywre73m5jokzyhjjavhv4', 0, 1798781857522, X'168261f612b07d24e4ccb500e157d54273d69097976ca112e9231a5c23dbaee2', 224, NULL, '', '', 0, '', 'crashed', 1, 1798781857560, 3, 'bb20166bf58c', 'exit 3: error: no such table: invoices', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (16, 't_4ee0d1ea', 1, 'shell', '', 'exit', 0, 0, 'andon-b52ynmajgtzi5closfnjyex7ox', 0, 1798781857583, X'4756f0cf04f2624710df193c2169215dcaac6940b6144c89a020ad33330a7c79', 233, NULL, '', '', 0, '', 'crashed', 1, 1798781857621, 2, '7fc3b79478fd', 'exit 2: error: the printer is offline', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (17, 't_59b94e07', 1, 'shell', '', 'exit', 0, 0, 'andon-ygkbge2zqhxrcarzjdettkegcl', 0, 1798781857640, X'7e10de5665421defa6a124285beb02e3947bd19d4e8193803b9c3ce330db8937', 241, 1798781857675, '', '', 0, '', 'crashed', 1, 1798781857679, 2, '7fc3b79478fd', 'exit 2: error: the printer is offline', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (18, 't_bb344cb6', 1, 'shell', '', 'exit', 0, 0, 'andon-fatfghpykprw3xwcjwgogoogs5', 0, 1798781857705, X'fef159f4ac9a39ee10a1cb4efce11edd80b8dd08fcc896e706edb5e33e35f7b7', 248, 1798781857731, '', '', 0, '', 'crashed', 1, 1798781857735, 2, '7fc3b79478fd', 'exit 2: error: the printer is offline', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (19, 't_f1841d76', 1, 'coder', 'claude', 'tools', 1, 0, 'andon-4s4e52qkd52ichebo3tkzr7gk4', 0, 1798781857801, X'83a5e34998ce77e52049cd239fc398a6d47368344bd84be9eac78753ed73f097', 270, 1798781857946, 'review_requested', '', 0, '', 'review_requested', 0, 1798781857950, 0, '', '', '', 'Raised the prices', '{"risk":"low"}', '{"conversation":"conversation-19","cost_usd":0.75,"input_tokens":1200,"output_tokens":340}', '{"worktree":"/srv/andon/worktrees/t_f1841d76-b7ee96","base":"da87be4784fec52268c8ffee2e868a24961bcc61","commit":"4fdb007f8979d8252878237f42edf2093d8c2e2e","files":2,"insertions":5,"deletions":1,"uncommitted":true}', '{"passed":true}');
INSERT INTO runs VALUES (20, 't_b9c00304', 1, 'coder', 'claude', 'tools', 1, 0, 'andon-nhamndxuvawgezhgpyriwiu3zq', 0, 1798781858035, X'f05812dca8f947b4df951c9ac32cfe8897ff700f0e501de335c838fa24c753f1', 296, 1798781858108, 'completed', '', 0, '', 'check_failed', 1, 1798781858122, 0, '509b53b9cff2', 'the check failed: exit 4: error: 2 tests failed', '', 'All good', NULL, '{"conversation":"conversation-20","cost_usd":0.75,"input_tokens":1200,"output_tokens":340}', 'null', '{"passed":false,"error":"exit 4: error: 2 tests failed","output":"checking\nerror: 2 tests failed"}');
INSERT INTO runs VALUES (21, 't_561a58bb', 1, 'thrifty', 'claude', 'tools', 0, 0, 'andon-fh6q3wvntqihj2v4jgmjd73hgw', 0, 1798781858150, X'3f8101b19b0bd75741976bfe09b516dab3d21c134ea60411bd41284d10ce338d', 316, 1798781858195, 'completed', '', 0, '', 'completed', 0, 1798781858203, 0, '', '', '', 'Spent', NULL, '{"conversation":"conversation-21","cost_usd":0.75,"input_tokens":1200,"output_tokens":340}', 'null', 'null');
INSERT INTO runs VALUES (22, 't_242ba288', 1, 'shell', '', 'exit', 0, 0, 'andon-7zl2aqxswachwt3gh45q6kc6wy', 0, 1798781865862, X'a0a813413b80ee2ea5eeda3a15d5ecc00d512c35333f9d0596e0e6f6c2811bc0', 378, NULL, '', '', 0, '', 'crashed', 0, 1798781865882, 1, '7bb42c1e48f8', 'exit 1: error: first try', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (23, 't_242ba288', 2, 'shell', '', 'exit', 0, 0, 'andon-3ilegq4ic2hyfz5gr5o2qn35wn', 0, 1798781865892, X'262b79b9c8bb0a1afe8a3c04400490a2437f996a733b5c1ba783851cb0f8605d', 387, NULL, '', '', 0, '', 'interrupted', 0, 1798781865913, NULL, '94f117553076', 'interrupted, as its keeper was ended', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (24, 't_242ba288', 3, 'shell', '', 'exit', 0, 0, 'andon-7me2tqbpj7dkyxgp3mbet76zwc', 0, 1798781865917, X'366bcaa6d372103b151f670d37109990b5447e0c46b638177f9a1ec82775b30a', 394, NULL, '', '', 0, '', 'interrupted', 0, 1798781866440, NULL, '94f117553076', 'interrupted, as its keeper was ended', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (25, 't_242ba288', 4, 'shell', '', 'exit', 0, 0, 'andon-6s37sk7hc46rguppxtxk5g7wnl', 0, 1798781866443, X'ad381faaf0082fbf9471503d4979b17c541e8ac3e1b98c213d814c604d36f85a', 404, 1798781866451, '', '', 0, '', 'rate_limited', 0, 1798781866455, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (26, 't_242ba288', 5, 'shell', '', 'exit', 0, 0, 'andon-uzbghs6j6ckfmzufrfoqpi3uqh', 0, 1798781866467, X'f581b9313775921d901ad57b4fddb43faf4a5a9f4e611cf5d9ad1833f670a2d8', 413, NULL, '', '', 0, '', 'rate_limited', 0, 1798781866488, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (27, 't_242ba288', 6, 'shell', '', 'exit', 0, 0, 'andon-h7ze6mp4kwkz7s3iy5nzpnmn5c', 0, 1798781866510, X'463d138f460f05ba8b427237603650da592a2e849ae691415bd24909a1a2a054', 421, NULL, '', '', 0, '', 'rate_limited', 0, 1798781866531, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (28, 't_242ba288', 7, 'shell', '', 'exit', 0, 0, 'andon-givpqw7nnru22mrwqpvug2ecno', 0, 1798781866569, X'c3f94e3ca766974e248c71a0d0308888eb622ab33472a2f57132b7c02783eb47', 429, NULL, '', '', 0, '', 'rate_limited', 0, 1798781866592, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (29, 't_242ba288', 8, 'shell', '', 'exit', 0, 0, 'andon-luxfs36cy2xd4q6zxgl5hlzqas', 0, 1798781866669, X'ac55767fb4a2027fb5be00cdddb4e4c712d175fb75ab85a6d3d697ee1f4fae29', 437, 1798781866691, '', '', 0, '', '', 0, NULL, NULL, '', '', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (30, 't_d8493861', 1, 'shell', '', 'exit', 0, 0, 'andon-sshlwhpowgqgvvipe524wzubgh', 0, 1798781866754, X'c9bc40bf535bc93153f5b646569dde537f5219e3ecb8547e9681cbbec43cbc0b', 446, 1798781866783, '', '', 0, '', '', 0, NULL, NULL, '', '', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (31, 't_fedba552', 1, 'shell', '', 'exit', 0, 0, 'andon-2hhkkrzeamletobsnjct3zshfk', 0, 1798781866829, X'19b8d5b9fb3cf07cb64cbffe45e860c2bec16ce1219e162469d3ced31dbcd882', 458, 1798781866859, '', '', 0, '', '', 0, NULL, NULL, '', '', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (32, 't_36e3de33', 1, 'shell', '', 'exit', 0, 0, 'andon-bpbwsgwoxsymjbtvhsp6umy4we', 0, 1798781866910, X'95cc5de9a71a8ba497b5c04a4302363ea88f69be1bb91a7ea8e3160f50fcab7c', 473, 1798781866939, '', '', 0, '', '', 0, NULL, NULL, '', '', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (33, 't_311dd4fe', 1, 'limited', 'claude', 'tools', 0, 0, 'andon-ndju5opdj3zx4evxwci5wc2ksg', 0, 1798781866981, X'af51b73c41edc6086a2a9d96944392ed7d1c8d30b3ca0bdd1492a780cacd44a8', 487, 1798781867003, '', '', 0, '', '', 0, NULL, NULL, '', '', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (34, 't_0b44ed55', 1, 'coder', 'claude', 'tools', 1, 0, 'andon-kyclq3yxknabh6twknqs3mskf3', 0, 1798781867057, X'e1fd23a14fa7a81661fd1195da96ecfcadadbb065422a8e4e5c9bac89c3b8224', 507, 1798781867127, 'completed', '', 0, '', '', 0, NULL, NULL, '', '', '', 'Looks fine', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (35, 't_795c8efc', 1, 'coder', 'claude', 'tools', 1, 0, 'andon-h6ivdk4wul7rtjjlluzg6ykaf6', 0, 1798781867142, X'b84b1587c5ace57d01e33344b78c9aef8f1429a1f134ce560f7597805df78c59', 555, 1798781867262, 'completed', '', 0, '', '', 0, NULL, NULL, '', '', '', 'Edited', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (36, 't_f0baf1a0', 1, 'worker', '', 'tools', 0, 7200000, 'andon-jt4x25wexsrcvogeknbwafsvrv', 0, 1798781867274, X'c472863cc48d4b4b792395615ceea3761a79300154121e66b3cb4d8a7025e774', 596, 1798781867417, '', '', 1, '', '', 0, NULL, NULL, '', '', 'Reading the orders', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (37, 't_138b3fdc', 1, 'worker', '', 'tools', 0, 0, 'andon-v2wyxdabb4rm3x5vdh45bjntte', 0, 1798781867419, X'779cb74d63e774d953ac958dd5d4b624295fb996b58245a8f1136cac746dadb1', 615, 1798781867486, 'completed', '', 0, '', '', 0, NULL, NULL, '', '', '', 'Sorted', '{"boxes": 3}', '{}', 'null', 'null');
INSERT INTO runs VALUES (38, 't_4fc11552', 1, 'reports', '', 'exit', 0, 0, 'andon-lotmylrmaffw7w332nuudmafbg', 0, 1798781867496, X'64a0c54d07c9356faa396b9f44e988fa78a27e2a29e7b26c3853b15934524d18', 638, 1798781867523, '', '', 0, '', 'unauthorized', 0, 1798781867528, 78, 'ff1f814564fc', 'exit 78: the key was refused', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (39, 't_aeba9ecb', 1, 'billing', '', 'exit', 0, 0, 'andon-yrnvp4lgo2on7g6glfe2waw6hb', 0, 1798781867557, X'42b209463da67b4326b22a814ad292100c40b553dea62a84549c7e56d5143f17', 653, NULL, '', '', 0, '', 'unauthorized', 0, 1798781867578, 78, 'cfe57ee5720d', 'exit 78: the account is closed', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (40, 't_be32b70f', 1, 'quota', '', 'exit', 0, 0, 'andon-bixh3dt4tdruwvgxmhijqrjc2a', 0, 1798781867628, X'e077c778dccc3d6c3a14f118791ceae63cc075afeebd9ae89661cd7e77502b4d', 672, NULL, '', '', 0, '', 'rate_limited', 0, 1798781867656, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (41, 't_be32b70f', 2, 'quota', '', 'exit', 0, 0, 'andon-4wh5xv6tsjbhrqrlmohmqiz5wy', 1, 1798781867665, X'745f55eaeb67fee63fe335e57421ea3a61d93aa9e3fd3c6eee3ea1c760a6fbff', 684, NULL, '', '', 0, '', 'crashed', 0, 1798781867737, 1, 'a9d3bc5a0fd3', 'exit 1: error: bad row', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (42, 't_be32b70f', 3, 'quota', '', 'exit', 0, 0, 'andon-hkst32eqb22wuinpxor7ccuxda', 1, 1798781867748, X'b970d31513e77c65610bcfcebca083651da1902f0a1fc7dc19f38ba3376ca73e', 706, NULL, '', '', 0, '', 'rate_limited', 0, 1798781867770, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (43, 't_be32b70f', 4, 'quota', '', 'exit', 0, 0, 'andon-qsivrhjvvhzekqvw7pnq5hud2q', 2, 1798781867782, X'b3ae1b351cf020d0f11212d2a13e63215ac91777a6c49b053770d6efb52fc7e7', 721, NULL, '', '', 0, '', 'rate_limited', 0, 1798781867862, 75, 'e42db35505c4', 'exit 75: over the quota', '', '', NULL, '{}', 'null', 'null');
INSERT INTO runs VALUES (44, 't_acab6933', 1, 'shell', '', 'exit', 0, 0, 'andon-32bnyfubgy5eqmlzfo2vn33y5s', 0, 1798781867889, X'94deac6d3d7b6ca95ff43450ad37342afbe15756355e35af0534c576936f64eb', 746, NULL, '', '', 0, '', 'crashed', 0, 1798781867925, 1, '7478d790add8', 'exit 1: error: try later', '', '', NULL, '{}', 'null', 'null');
INSERT INTO schedules VALUES ('export', '0 3 1 6 * Europe/Lisbon', 1811815200000, 1798781849001, 't_fe33b636');
INSERT INTO settings VALUES ('cookie_key', 'EDD74B935E0ADB46B80F5D9BB6AE3933DD2C1FEE39F604F9BEEEABF251D12D43');
INSERT INTO sign_ins VALUES (X'13abba3931e587339692d0702e6e72ede97810f962f525eea4ef1afa8304e5cc', 'admin', 1, 1798782447652);
INSERT INTO sign_ins VALUES (X'f6e7323bf9143dc16345649262ea9118ce716ddd778ee6364b489513c302b85b', 'ops', 0, 1801373847709);
INSERT INTO sign_ins VALUES (X'cd3d33106c26185397416318512b17f4cadff565cab19751f5a246c7cc87b1e6', 'viewer', 0, 1801373847714);
INSERT INTO sign_ins VALUES (X'85148f61fa9884db80ff54980960864b16128197e3a97a28ae35220c8fa39224', 'ops', 1, 1798782475019);
INSERT INTO subscriptions VALUES (1, 'billing', 'XXWBQEVM6CC5FMI33VGUTBN5H6', 1798781859238, '["payments","refunds*"]', '["payment/*"]', 'http://127.0.0.1:8081/ok/confidential-path', '', 'skip', 7, 'json', '', 'deploy/done', '["Warming"]', '{"X-Shop-Key":"confidential-header"}', 9, 1500, 70000, 31000, 'whsec_F/oUBBQAq6BbA5UHIj5yJMtbk6FKltEuJ4w+tu1Vvs8=', 'whsec_mCC0rhNXCub2llMT6gKBACRZSD0cNwZjYY4EzWgSZGk=', 1798781861458, 160, 'null', 1, 2, 0, 0, 'null', 0, NULL, NULL, 0, '', 1798781860375, '', NULL, '', NULL);
INSERT INTO subscriptions VALUES (2, 'http-error', 'YQYNHPW2FMNQBEAGBADK365KXH', 1798781861461, '["orders"]', 'null', 'http://127.0.0.1:8081/broken/confidential-path', '', 'halt', 1, 'slack', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_UCChCQLoKJmdKelTDyeOnHPVEf1/aZ7vL1CPvQmJ8yY=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'HTTP 500: confidential reply: status 500 second line', NULL, 'failing_event', 1798781863286, '', NULL);
INSERT INTO subscriptions VALUES (3, 'gone', 'C5IZTMXBQUYIOXRKQDIYEU4CIW', 1798781861517, '["orders"]', 'null', 'http://127.0.0.1:8081/gone/confidential-path', '', 'halt', 1, 'text', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_5UPun5jIOBOpQSjW0UKTmpRiHa7db9+M8lH4DMx2yrY=', '', NULL, 147, 'null', 1, 2, 0, 0, 'null', 0, NULL, NULL, 0, 'HTTP 410: confidential reply: status 410 second line', NULL, 'gone', 1798781863342, '', NULL);
INSERT INTO subscriptions VALUES (4, 'exit', 'YCGUJVATA4ATCNWIZ6OW3GIFBJ', 1798781861582, '["orders"]', 'null', '', 'failing', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_gU9QDuTA+HvH9B095ziDG46HsHVuIGnCYI1Cy0DrLJE=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'exit 3: error: confidential table is locked', NULL, 'failing_event', 1798781863381, '', NULL);
INSERT INTO subscriptions VALUES (5, 'not-started', 'ULYAKF63ZYQ6R67O6QBXTZ2KHX', 1798781861643, '["orders"]', 'null', '', 'missing', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_poo2L0EdnPL1RfKRJ3ce8vUXPQUI4dQyMUDEYxfOtJg=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'could not start: the program /srv/andon/no-such-program is missing, or is not executable', NULL, 'receiver_unavailable', 1798781863434, '', NULL);
INSERT INTO subscriptions VALUES (6, 'refused', 'QUHC2GJDLUHWHZU2F7QVN6SEX3', 1798781861701, '["orders"]', 'null', 'http://127.0.0.1:8082/confidential-path', '', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_ArQji27swu/JlZ7H4XUc61ZzDZmdv+Nq1e/yNVTemKA=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'dial tcp 127.0.0.1:8082: connect: connection refused', NULL, 'receiver_unavailable', 1798781863441, '', NULL);
INSERT INTO subscriptions VALUES (7, 'not-http', 'TDQ7N6HELBBICONRP6BKATVM5Y', 1798781861756, '["orders"]', 'null', 'http://127.0.0.1:8081/garbled/confidential-path', '', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_7tvANiDCdZEr5wrH9+xWeY+XP27WEQYQosQrcyqfxcQ=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'net/http: HTTP/1.x transport connection broken: malformed HTTP response "confidential-banner"', NULL, 'receiver_unavailable', 1798781863447, '', NULL);
INSERT INTO subscriptions VALUES (8, 'cut-short', 'VSKQJD6YVPYY3NKEVKGYXNQ4O3', 1798781861817, '["orders"]', 'null', 'http://127.0.0.1:8081/cut/confidential-path', '', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_zVyuWdzTgX9XSnfqhaRCcaowg5wenU8uNFCxmesW7EI=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'HTTP 500, and then the connection was closed early', NULL, 'receiver_unavailable', 1798781863453, '', NULL);
INSERT INTO subscriptions VALUES (9, 'timeout', 'RTTLDHWET3YRSFJFWBNCMMP6PP', 1798781861878, '["orders"]', 'null', 'http://127.0.0.1:8081/slow/confidential-path', '', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 200, 'whsec_lhRMtTFF+NSPN/IkmKY59kdTssIeT2sgQdTwfquFPIU=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'timed out after 200 ms', NULL, 'receiver_unavailable', 1798781863656, '', NULL);
INSERT INTO subscriptions VALUES (10, 'not-ready', 'UDNA62DZYYH2TG24YHIW7KDCNJ', 1798781862094, '["orders"]', 'null', 'http://127.0.0.1:8081/gated/confidential-path', '', 'halt', 1, 'json', 'http://127.0.0.1:8081/ready/confidential-path', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_xYNRl+fVCBSi/frYiPJtN4qJD5O2i5Jmx1j/719IWxo=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 1, 'ready_url says no: HTTP 503', NULL, 'receiver_unavailable', 1798781863699, '', NULL);
INSERT INTO subscriptions VALUES (11, 'retrying', 'TNELFXHADCOYJUCRCSAILC2RFF', 1798781863735, '["orders"]', 'null', 'http://127.0.0.1:8081/busy/confidential-path', '', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 12, 600000, 900000, 20000, 'whsec_MOtOehUserZDJR4hIri3ZNyFri3+VTvPR6Dlcu+ERVM=', '', NULL, 146, 'null', 0, 2, 2, 0, 'null', 0, 1798784863822, 1798784863822, 0, 'HTTP 503: confidential reply: status 503 second line', NULL, '', NULL, '', NULL);
INSERT INTO subscriptions VALUES (12, 'striking', 'ASVSRFA64DE56NJSBRXDQNPFXJ', 1798781863856, '["orders"]', 'null', 'http://127.0.0.1:8081/broken/confidential-path', '', 'skip', 4, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 15, 600000, 900000, 20000, 'whsec_x6kk8FnNLtVniM1FZzb/gSqjU8G90hgwTA73APhviC0=', '', NULL, 146, 'null', 0, 2, 0, 1, 'null', 150, 1798782463900, NULL, 0, 'HTTP 500: confidential reply: status 500 second line', NULL, '', NULL, '', NULL);
INSERT INTO subscriptions VALUES (13, 'fused', 'YDCZD2PRGV3NCXQGKCU5OSSUIS', 1798781863914, '["orders"]', 'null', 'http://127.0.0.1:8081/broken/confidential-path', '', 'skip', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 15, 10, 1800000, 20000, 'whsec_layekUAi7m4rEfLAQXBYnHlN/wTi1SO2TNqSoRsbmlg=', '', NULL, 149, 'null', 0, 11, 0, 0, '[147,148,149]', 0, NULL, NULL, 0, 'HTTP 500: confidential reply: status 500 second line', NULL, 'skip_fuse', 1798781864221, '', NULL);
INSERT INTO subscriptions VALUES (14, 'paused', 'PQXJY6WCWEW4TF63YCISSWXQ7F', 1798781864235, '["orders"]', 'null', 'http://127.0.0.1:8081/audit/confidential-path', '', 'skip', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 15, 10, 1800000, 20000, 'whsec_BDXyt/b8ASpE76WO62UEcF741N2hLWKJdiFc/v4wJhs=', '', NULL, 149, '[147,148,149]', 1, 10, 1, 0, 'null', 0, 1798784864655, 1798784864655, 0, 'HTTP 503: confidential reply: status 503 second line', NULL, '', NULL, 'ops', 1798781864684);
INSERT INTO subscriptions VALUES (15, 'redriving', '2AXMESRNMMIWMOUPAQEKBYJFN5', 1798781864688, '["orders"]', 'null', 'http://127.0.0.1:8081/broken/confidential-path', '', 'halt', 1, 'json', '', '', '["WorkerBuildInProgressError","RepoNotSeededError","WorkerBuildFailedError"]', '{}', 1, 1000, 1800000, 20000, 'whsec_TWFSkBP7at+jz1vxKky9twyv0ARmGznrOg9pYz4+wr4=', '', NULL, 147, 'null', 1, 2, 1, 0, 'null', 0, NULL, NULL, 0, 'HTTP 500: confidential reply: status 500 second line', NULL, 'failing_event', 1798781864774, 'ops', 1798781865857);
INSERT INTO task_counts VALUES ('archived', '', 1);
INSERT INTO task_counts VALUES ('archived', 'shell', 1);
INSERT INTO task_counts VALUES ('blocked', 'coder', 1);
INSERT INTO task_counts VALUES ('blocked', 'night-shift', 1);
INSERT INTO task_counts VALUES ('blocked', 'nobody', 1);
INSERT INTO task_counts VALUES ('blocked', 'shell', 6);
INSERT INTO task_counts VALUES ('blocked', 'worker', 3);
INSERT INTO task_counts VALUES ('done', '', 1);
INSERT INTO task_counts VALUES ('done', 'shell', 1);
INSERT INTO task_counts VALUES ('done', 'thrifty', 1);
INSERT INTO task_counts VALUES ('done', 'worker', 1);
INSERT INTO task_counts VALUES ('ready', '', 1);
INSERT INTO task_counts VALUES ('ready', 'billing', 1);
INSERT INTO task_counts VALUES ('ready', 'coder', 0);
INSERT INTO task_counts VALUES ('ready', 'limited', 0);
INSERT INTO task_counts VALUES ('ready', 'nightly', 3);
INSERT INTO task_counts VALUES ('ready', 'nobody', 0);
INSERT INTO task_counts VALUES ('ready', 'quota', 1);
INSERT INTO task_counts VALUES ('ready', 'reports', 1);
INSERT INTO task_counts VALUES ('ready', 'shell', 3);
INSERT INTO task_counts VALUES ('ready', 'thrifty', 1);
INSERT INTO task_counts VALUES ('ready', 'worker', 0);
INSERT INTO task_counts VALUES ('review', 'coder', 1);
INSERT INTO task_counts VALUES ('running', 'billing', 0);
INSERT INTO task_counts VALUES ('running', 'coder', 2);
INSERT INTO task_counts VALUES ('running', 'limited', 1);
INSERT INTO task_counts VALUES ('running', 'nobody', 0);
INSERT INTO task_counts VALUES ('running', 'quota', 0);
INSERT INTO task_counts VALUES ('running', 'reports', 0);
INSERT INTO task_counts VALUES ('running', 'shell', 4);
INSERT INTO task_counts VALUES ('running', 'thrifty', 0);
INSERT INTO task_counts VALUES ('running', 'worker', 2);
INSERT INTO task_counts VALUES ('todo', 'shell', 2);
INSERT INTO task_counts VALUES ('triage', 'shell', 1);
INSERT INTO task_counts VALUES ('triage', 'worker', 1);
INSERT INTO task_search_content VALUES (1, 't_0000aaaa Imported parent   Count the stock.');
INSERT INTO task_search_content VALUES (2, 't_0000bbbb Imported child  imported as blocked, with no reason on record Order more.');
INSERT INTO task_search_content VALUES (3, 't_fe33b636 Scheduled export   echo exported');
INSERT INTO task_search_content VALUES (4, 't_f495b0ed Export the café''s orders ✓   echo exporting; sleep 1; echo ''total,7'' > report.csv
andon worker heartbeat --note ''Half way''
andon worker comment --body ''The export is large''
andon worker create --title ''Made by a worker'' --assignee nightly --body ''echo made'' --idempotency-key follow-up
andon worker complete --summary ''Exported 7 orders'' --metadata ''{"rows":7,"rate":1.5}'' --artifact report.csv
sleep 1');
INSERT INTO task_search_content VALUES (5, 't_bcd142d9 Made by a worker   echo made');
INSERT INTO task_search_content VALUES (6, 't_3cbdfdcb Done by a person   Count the till.');
INSERT INTO task_search_content VALUES (7, 't_9c93864c Made in triage   true');
INSERT INTO task_search_content VALUES (8, 't_51821a6d Made blocked  created blocked, to wait for a person echo released');
INSERT INTO task_search_content VALUES (9, 't_7d8751e9 Waits for parents   true');
INSERT INTO task_search_content VALUES (10, 't_3d7a3563 Archived unfinished   Drop this.');
INSERT INTO task_search_content VALUES (11, 't_b13876fd Stranded   true');
INSERT INTO task_search_content VALUES (12, 't_80f39fd0 Scheduled   true');
INSERT INTO task_search_content VALUES (13, 't_09fed296 Unassigned   Nobody has this yet.');
INSERT INTO task_search_content VALUES (14, 't_6a0fa2e8 Asks a question  Which currency? andon worker block --kind needs_input --reason ''Which currency?''');
INSERT INTO task_search_content VALUES (15, 't_a6b6dc07 Loops  No access andon worker block --kind capability --reason ''No access''');
INSERT INTO task_search_content VALUES (16, 't_b3c97778 Gives no verdict exit 0 without completing or blocking the card: bye exit 0 without completing or blocking the card: bye echo bye');
INSERT INTO task_search_content VALUES (17, 't_1e238d42 Has no profile could not start: there is no profile "nobody" in config.yaml could not start: there is no profile "nobody" in config.yaml true');
INSERT INTO task_search_content VALUES (18, 't_db725245 Times out timed out at its limit of 1 s: waiting timed out at its limit of 1 s: waiting echo waiting; sleep 600');
INSERT INTO task_search_content VALUES (19, 't_e91838f9 Reclaimed   [ "$ANDON_ATTEMPT" = 2 ] || sleep 600; echo second try');
INSERT INTO task_search_content VALUES (20, 't_ac6216e5 Goes stale stopped as stale, with no heartbeat for 1 s stopped as stale, with no heartbeat for 1 s sleep 600');
INSERT INTO task_search_content VALUES (21, 't_69f79f27 Load invoices 1 exit 3: error: no such table: invoices exit 3: error: no such table: invoices echo ''error: no such table: invoices''; exit 3');
INSERT INTO task_search_content VALUES (22, 't_ea61ce1f Load invoices 2 exit 3: error: no such table: invoices exit 3: error: no such table: invoices echo ''error: no such table: invoices''; exit 3');
INSERT INTO task_search_content VALUES (23, 't_4ee0d1ea Print labels 1 exit 2: error: the printer is offline  [ -e ~/fixed ] || { echo ''error: the printer is offline''; exit 2; }; echo printed');
INSERT INTO task_search_content VALUES (24, 't_59b94e07 Print labels 2 exit 2: error: the printer is offline exit 2: error: the printer is offline [ -e ~/fixed ] || { echo ''error: the printer is offline''; exit 2; }; echo printed');
INSERT INTO task_search_content VALUES (25, 't_bb344cb6 Print labels 3 exit 2: error: the printer is offline exit 2: error: the printer is offline [ -e ~/fixed ] || { echo ''error: the printer is offline''; exit 2; }; echo printed');
INSERT INTO task_search_content VALUES (26, 't_f1841d76 In review   $ printf ''tea 5\nmilk 2\njam 6\n'' > prices.txt
$ printf ''a\nb\n'' > notes.txt
$ git add prices.txt; git commit -qm ''Raise prices''
$ andon worker request-review --summary ''Raised the prices'' --metadata ''{"risk":"low"}''');
INSERT INTO task_search_content VALUES (27, 't_b9c00304 Fails its check the check failed: exit 4: error: 2 tests failed the check failed: exit 4: error: 2 tests failed $ touch broken
$ andon worker complete --summary ''All good''');
INSERT INTO task_search_content VALUES (28, 't_561a58bb Spends the budget   $ andon worker complete --summary Spent');
INSERT INTO task_search_content VALUES (29, 't_77e9af51 Waits for the budget   Wait.');
INSERT INTO task_search_content VALUES (30, 't_242ba288 Ends rate limited exit 75: over the quota  case $ANDON_ATTEMPT in
1) echo ''error: first try''; exit 1 ;;
2|3) kill $PPID; sleep 600 ;;
4|5|6|7) echo ''over the quota''; exit 75 ;;
esac
echo starting; until [ -e /srv/down ]; do sleep 0.05; done; echo ''still over the quota''; exit 75');
INSERT INTO task_search_content VALUES (31, 't_d8493861 Ends well   echo starting; until [ -e /srv/down ]; do sleep 0.05; done; echo ''Sent 12 letters''');
INSERT INTO task_search_content VALUES (32, 't_fedba552 Ends with an error   echo starting; until [ -e /srv/down ]; do sleep 0.05; done; echo "error: cannot read $PWD/input.csv"; echo "  at main (load.js:3)"; exit 5');
INSERT INTO task_search_content VALUES (33, 't_36e3de33 Ends by a signal   echo starting; until [ -e /srv/down ]; do sleep 0.05; done; kill -USR1 $$');
INSERT INTO task_search_content VALUES (34, 't_311dd4fe Ends out of quota   $ echo starting; until [ -e /srv/down ]; do sleep 0.05; done; exit 1');
INSERT INTO task_search_content VALUES (35, 't_0b44ed55 Ends with a failed check   $ touch broken; andon worker complete --summary ''Looks fine''
$ echo starting; until [ -e /srv/down ]; do sleep 0.05; done');
INSERT INTO task_search_content VALUES (36, 't_795c8efc Ends half closed   $ printf ''tea 5\nmilk 2\njam 6\n'' > prices.txt
$ printf ''a\nb\n'' > notes.txt
$ andon worker complete --summary Edited
$ until [ -e /srv/locked ]; do sleep 0.05; done');
INSERT INTO task_search_content VALUES (37, 't_f0baf1a0 Still working   echo working; sleep 600');
INSERT INTO task_search_content VALUES (38, 't_22dec6bb Made by a live worker   true');
INSERT INTO task_search_content VALUES (39, 't_138b3fdc Has given its verdict   echo working; sleep 600');
INSERT INTO task_search_content VALUES (40, 't_4fc11552 Is refused exit 78: the key was refused  echo ''the key was refused''; exit 78');
INSERT INTO task_search_content VALUES (41, 't_aeba9ecb Halts its profile exit 78: the account is closed  echo ''the account is closed''; exit 78');
INSERT INTO task_search_content VALUES (42, 't_be32b70f Holds its profile exit 75: over the quota  case $ANDON_ATTEMPT in
2) until [ -e /srv/resumed ]; do sleep 0.05; done; echo ''error: bad row''; exit 1 ;;
4) until [ -e /srv/reloaded ]; do sleep 0.05; done ;;
esac
echo ''over the quota''; exit 75');
INSERT INTO task_search_content VALUES (43, 't_acab6933 Backs off exit 1: error: try later  echo ''error: try later''; exit 1');
INSERT INTO task_search_docsize VALUES (1, X'07');
INSERT INTO task_search_docsize VALUES (2, X'0e');
INSERT INTO task_search_docsize VALUES (3, X'06');
INSERT INTO task_search_docsize VALUES (4, X'41');
INSERT INTO task_search_docsize VALUES (5, X'08');
INSERT INTO task_search_docsize VALUES (6, X'09');
INSERT INTO task_search_docsize VALUES (7, X'06');
INSERT INTO task_search_docsize VALUES (8, X'0d');
INSERT INTO task_search_docsize VALUES (9, X'06');
INSERT INTO task_search_docsize VALUES (10, X'06');
INSERT INTO task_search_docsize VALUES (11, X'04');
INSERT INTO task_search_docsize VALUES (12, X'04');
INSERT INTO task_search_docsize VALUES (13, X'07');
INSERT INTO task_search_docsize VALUES (14, X'10');
INSERT INTO task_search_docsize VALUES (15, X'0d');
INSERT INTO task_search_docsize VALUES (16, X'19');
INSERT INTO task_search_docsize VALUES (17, X'1c');
INSERT INTO task_search_docsize VALUES (18, X'1a');
INSERT INTO task_search_docsize VALUES (19, X'0b');
INSERT INTO task_search_docsize VALUES (20, X'18');
INSERT INTO task_search_docsize VALUES (21, X'1b');
INSERT INTO task_search_docsize VALUES (22, X'1b');
INSERT INTO task_search_docsize VALUES (23, X'18');
INSERT INTO task_search_docsize VALUES (24, X'1f');
INSERT INTO task_search_docsize VALUES (25, X'1f');
INSERT INTO task_search_docsize VALUES (26, X'28');
INSERT INTO task_search_docsize VALUES (27, X'1f');
INSERT INTO task_search_docsize VALUES (28, X'0a');
INSERT INTO task_search_docsize VALUES (29, X'07');
INSERT INTO task_search_docsize VALUES (30, X'38');
INSERT INTO task_search_docsize VALUES (31, X'13');
INSERT INTO task_search_docsize VALUES (32, X'20');
INSERT INTO task_search_docsize VALUES (33, X'13');
INSERT INTO task_search_docsize VALUES (34, X'13');
INSERT INTO task_search_docsize VALUES (35, X'1a');
INSERT INTO task_search_docsize VALUES (36, X'23');
INSERT INTO task_search_docsize VALUES (37, X'08');
INSERT INTO task_search_docsize VALUES (38, X'08');
INSERT INTO task_search_docsize VALUES (39, X'0a');
INSERT INTO task_search_docsize VALUES (40, X'11');
INSERT INTO task_search_docsize VALUES (41, X'12');
INSERT INTO task_search_docsize VALUES (42, X'2f');
INSERT INTO task_search_docsize VALUES (43, X'0f');
INSERT INTO task_search_segdir VALUES (1, 0, 0, 0, '0 1267', X'000830303030616161610301030004046262626203020300010739666564323936030d030000013105040c3208000008336362646664636203060300010764376133353633030a030000013503043d000107313832316136640308030000083661306661326538030e030000013705040f2906000107643837353165390309030000083830663339666430030c030000083963393338363463030703000001610f0e0500060b00020600010600012600010736623664633037030f030001056363657373040f060a0001046e646f6e0c0f07000109000a12080a1300010772636869766564030a0400020674696661637403043e000101730302070002026b73030e040002067369676e65650304280000086231333837366664030b03000107636431343264390305030001046c6f636b060f0900010b0005026564070805040006080001036f647904041b110001017909060500010500012500000463616665030406000208706162696c697479030f0b00010468696c640302050001066f6d6d656e7403041a000305706c657465030433000203756e74060608000506000105726561746503042200060164030806000102737604041131000107757272656e6379040e080b000004646f6e65030604000103726f70030a060000046563686f0e080d000308000109062000010600010578706f72740704041b0001050006026564060435000107000603696e6703040a0000086634393562306564030403000107653333623633360303030001056f6c6c6f7703042f0002017206090500010a00000468616c6603041600020173030d06000108656172746265617403041400000b6964656d706f74656e637903042d0001076d706f72746564070204040001040001016e030705000203707574030e0e0001017303041e0000036b657903042e000103696e64060f0a00010c0000056c6172676503041f0001046f6f7073030f040000046d6164650e0804000104000204070001240a000107657461646174610304380001036f726503020f0000056e65656473030e0d000106696768746c790304290001016f070f050a000d0a000204626f6479030d0500020274650304150000026f6e03020c0001047264657203020e0005017304040831000006706172656e74030105000601730309060001056572736f6e06080c0002070000087175657374696f6e030e060000047261746503043b0001056561736f6e090f0c00010f000c0b000204636f726403020d0002066c656173656403080e000204706f7274040410310001036f77730304390000017303040700010863686564756c6564060c040009040001046c65657004040b38000104746f636b03010800020672616e646564030b04000106756d6d617279030434000001742d0f0200010200010200010200010200010200010200010200010200010200010200010200010200010200010200010268650a0609000205190003070002026973060d07000307000103696c6c03060a000203746c650304230001016f03080800020374616c03040e000105726961676503070600020275650c0c0500010500020700020700000a756e61737369676e6564030d0400020866696e6973686564030a050001017003043000000477616974030809000401730309040002017903041700010468696368040e070b0001036974680302090001056f726b6572100f0800010a000907000113080a080d000003796574030d0800');
INSERT INTO task_search_segdir VALUES (1, 1, 0, 0, '0 873', X'0001300410080b000001310b150600010d0b00020c0b00010765323338643432031103000001320616060003070000013308160e000108090f00000336303009141900010900011b000107396637396632370315030000086136623664633037030f030001076336323136653503140300020463657373040f060a0001046e646f6e061305000407000101730414070b000101740412080b00020574656d707403130600000862336339373737380310030001046c6f636b030f09000503696e6704100c0b000102796505100f0b0400000a6361706162696c697479030f0b000202726404100e0b0001096f6d706c6574696e6704100a0b0002046e6669670411100d000203756c640411070d000008646237323532343503120300000865393138333866390313030001076136316365316603160300010363686f0f160700011500020a00011800021900010472726f7208160800010909080001037869740c160d000107090f0005070b000003666f7204140c0b00000567697665730310040001036f6573031404000003686173031104000108656172746265617404140b0b000002696e04110f0d000206766f696365730a1605090001050a09080001017304110b0d00010274730412090b0000046b696e64030f0a0000056c696d697404120a0b0001036f61640616040001040002036f7073030f040000026e6f18160900010a090800010a0b000305090d0001050001050a000204626f647904110e0d000201740411080d0000026f6604120b0b0001017204100b0b0001027574051205040b00000770726f66696c65051106090d000006726561736f6e030f0c000207636c61696d65640313040000017308140e0b00020d0b00010565636f6e6403130b0001046c65657009141800010800011a00010474616c65051405050b00030272740411090d0002056f707065640414060b00010375636808160a00010b09080000017418160200010200010200010200010200010200010200010200010461626c6508160b00010c0908000102686504100d0b000302726504110a0d000104696d65640412060b0004017303120400010372756503111d0002017903130c0000077665726469637403100600000777616974696e6705120e0b040001036974680414090b0004036f75740410090b0001056f726b6572030f0800000479616d6c0411110d00');
INSERT INTO task_search_segdir VALUES (1, 2, 0, 0, '0 1290', X'000130031e3000010135031e31000001310b1e080a08000706000206000001321d1e1700030d0b00010a0001080911000106040911000108091100010600010734326261323838031e0300000133101e18000506000308090f000108090f00000134071e1d00030b0b0001076565306431656103170300000135061e1e00040800010736316135386262031c030001073962393465303703180300000136061e1f00040c0001023030031e1c0001073966373966323703150300000137031e2000010135041e261500010737653961663531031d0300000161031a110001026464031a170001026c6c031b1f0001046e646f6e0c1e0d00020700011b00011f0001067474656d7074031e0e0000086239633030333034031b0300010762333434636236031903000105726f6b656e031b1a0001057564676574061d0700010600000463617365031e0c0001046865636b051b06040b0001056f6d6d6974031a1b000305706c657465061c0900011d000002646f031e2e0002026e65031e32000202776e031e2d000001650c1e2b0005150001150001150001076136316365316603160300010363686f181e1112090d0005170a0001170a0001170a0001150001150001036e6473031e0400010472726f72211e090b00030c0b000209090a000109090a000109090a00010909080001090908000103736163031e27000103786974231e0710121500030a0b000207091100010709110001070911000107090f000107090f0000086631383431643736031a0300010561696c6564061b0908050800040173031b0400010469727374041e0a0b0002037865640919160001160001160001026f72031d05000003676974041a16060001036f6f64031b20000002696e061e0f000404000206766f696365730c16050a09080001050a0908000101730f190c090a00010c090a00010c090a0001027473031b050000046b696c6c031e190000066c6162656c73091905000105000105000106696d69746564031e060001036f616406160400010400020177031a290000086d65746164617461031a270000016e041a0d0800010162031a120001036a616d031a0b0001046d696c6b031a090001016f0a160a090800010a0908000203746573031a140000076f66666c696e650f190d090a00010d090a00010d090a000103766572041e221500000470706964031e1a0001057269636573061a0e0c080a0003026e740919040001040001040005026564091920000120000120000601720f190b090a00010b090a00010b090a00050166041a060c000002716d031a1c000104756f7461041e24150000057261697365031a1d00050164031a240002027465031e05000106657175657374031a2100020476696577041a051f00010369736b031a28000005736c656570041e1b1600010570656e6473031c0400040174031c0b0001027276031e2c00010774617274696e67031e29000203696c6c031e340001037563680a160b090800010b09080002056d6d617279091c0a00011e000123000001741e1e0200010200010200010200010200010200010200010200010200010200010461626c650a160c090800010c09080001026561031a07000203737473041b0e0b0001026865201e23150001060001050001070b00012500010a090a00010a090a00010a090a0001046f756368031b190001027279041e0b0b0001027874051a0f0806000005756e74696c031e2a00000477616974031d0800040173031d040001056f726b6572091c0800011c00012000');
INSERT INTO task_search_segdir VALUES (1, 3, 0, 0, '0 1628', X'000130192a121200062200011900011000011000011000010e00013000010135192a131200062300011a00011100011100011100010f00013100010762343465643535032303000001310a2a1a0008140004100800010132031f130001073338623366646303270300000132092a0b00060b0006170001073264656336626203260300010734326261323838031e030000013306201f000218000107313164643466650322030001073665336465333303210300000134062a1b000c1d000107666331313535320328030000013509240900042100021e0000013606240d00061f000102303009270b00020900071c00000137031e2000010135082a2b000c082015000101380829080d0001070d00010739356338656663032403000001610c260600021200010600020600010663636f756e7404290a07000107656261396563620329030001016e032006000203646f6e0c2a0800061700010b00050d00010173021e0001017403201b00020574656d7074062a09000c0e000003626164032a1700010765333262373066032a03000105726f6b656e03230a0001017906260500050500000663616e6e6f740320150002027365062a07000c0c0001046865636b0323080001056c6f73656407290c070005060001076f6d706c65746506241900010d00010273760320190000086438343933383631031f030001016f192a101200062000011700010e00010e00010e00010c00012e0002026e65192a141200062400011b000112000112000112000110000132000202776e12231600010d00010d00010d00010b00012d00000165192a0d1200061d00011400010b00010b00010b00010900012b00010363686f282a151300010d00010c0001080002060002110001080001080001080d090001060d00011112090d000105646974656403241b0001046e646564021e0003017315240400010400010400010400010400010400010400010472726f720a2a16000a070f000212000103736163062a25000c27000103786974182a19130001070d0001060d000613000220000207101215000008663062616631613003250300010561696c656403230700010765646261353532032003000103696e65032310000203727374031e13000005676976656e03270500000468616c660324050003027473032904000201730327040001046f6c6473032a04000002696e062a0a000c0f000203707574032018000209746572727570746564021e0001017307290b0700010400010274730b2a0500010500020600090000026a7303201e0000066b6565706572021e0002017904280907000103696c6c0621130003190000076c657474657273031f14000106696d69746564031e0600020276650326070001036f616403201d000204636b656403241f0002036f6b7303230f0000046d616465032604000202696e03201c0000016e04240e08000101620324130001036a616d03240c0001046d696c6b03240a0001046f7465730324150000026f660322060001027574032205000103766572082a27000c091b1500000470706964031e1a000105726963657303240f0003036e74660424070c0002056f66696c65062a06000106000102776403201700000571756f74610b2a2900080700040b1b1500000472617465031e05000103656164032016000205667573656405280508070002066c6f61646564032a1f00020573756d6564032a0f0001026f77032a1800000473656e74031f1200010569676e616c0321070001046c656570202a111200030a00020800012100011800010f00010f00010f00010d00011b160001027276192a0e1200061e00011500010c00010c00010c00010a00012c00010774617274696e67122312000109000109000109000107000129000203696c6c062504000734000106756d6d61727906241a00010e00000174272a0200010200010200010200010200010200010200010200010200010200010200010200010200010265610324080001026865102a280001090700010807000a0a1b150001046f75636803230900010372756503260900020179031e14000102787404241008000005756e74696c192a0c1200061c00011300010a00010a00010a00010800012a0001037372310321140000077665726469637403270700000377617306280a07000a000103656c6c031f050001036974680623050003050001056f726b657209260800021800010c000403696e670727090002050400');
INSERT INTO task_search_segdir VALUES (0, 0, 0, 0, '0 312', X'000130042a171200010135042a181200000131032a1f00000132032a1000000134032a200000023735042a082a000005616e646f6e032a0d0001067474656d7074032a0e000003626164032a1c00010765333262373066032a0300000463617365032a0c000002646f042a15120002026e65042a191200000165042a121200010363686f042a1a1300010472726f72032a1b000103736163032a2a000103786974052a071913000005686f6c6473032a04000002696e032a0f0001027473032a050000046f766572042a092500000770726f66696c65032a0600000571756f7461042a0b2500000872656c6f61646564032a2400020573756d6564032a140001026f77032a1d000005736c656570042a16120001027276042a131200000174032a020001026865042a0a25000005756e74696c042a111200');
INSERT INTO task_search_segdir VALUES (0, 1, 0, 0, '0 312', X'000130042a171200010135042a181200000131042a081900000132032a1000000134032a200000023735032a30000005616e646f6e032a0d0001067474656d7074032a0e000003626164042a0a1400010765333262373066032a0300000463617365032a0c000002646f042a15120002026e65042a191200000165042a121200010363686f042a1a1300010472726f72042a0914000103736163032a2a000103786974052a071913000005686f6c6473032a04000002696e032a0f0001027473032a050000046f766572032a2c00000770726f66696c65032a0600000571756f7461032a2e00000872656c6f61646564032a2400020573756d6564032a140001026f77042a0b14000005736c656570042a16120001027276042a131200000174032a020001026865032a2d000005756e74696c042a111200');
INSERT INTO task_search_segdir VALUES (0, 2, 0, 0, '0 312', X'000130042a171200010135042a181200000131032a1f00000132032a1000000134032a200000023735042a082a000005616e646f6e032a0d0001067474656d7074032a0e000003626164032a1c00010765333262373066032a0300000463617365032a0c000002646f042a15120002026e65042a191200000165042a121200010363686f042a1a1300010472726f72032a1b000103736163032a2a000103786974052a071913000005686f6c6473032a04000002696e032a0f0001027473032a050000046f766572042a092500000770726f66696c65032a0600000571756f7461042a0b2500000872656c6f61646564032a2400020573756d6564032a140001026f77032a1d000005736c656570042a16120001027276042a131200000174032a020001026865042a0a25000005756e74696c042a111200');
INSERT INTO task_search_segdir VALUES (0, 3, 0, 0, '0 96', X'000131032b0b0000086163616236393333032b030000056261636b73032b040000046563686f032b0600010472726f72032b07000103786974032b0a0000056c61746572032b090000036f6666032b0500000174032b020001027279032b0800');
INSERT INTO task_search_segdir VALUES (0, 4, 0, 0, '0 101', X'000131042b070b0000086163616236393333032b030000056261636b73032b040000046563686f032b0b00010472726f72042b0806000103786974042b060b0000056c61746572042b0a060000036f6666032b0500000174032b020001027279042b090600');
INSERT INTO task_search_segdir VALUES (0, 5, 0, 0, '0 156', X'000131031706000001320417081100000834656530643165610317030000016503170e00010363686f0417100a00010472726f720417090a00010378697404170711000005666978656403170f000002697304170c0a0000066c6162656c730317050000076f66666c696e6504170d0a0000057072696e7403170400050265640317190006017204170b0a00000174031702000102686504170a0a00');
INSERT INTO task_search_stat VALUES (0, X'2bd7069026');
INSERT INTO tasks VALUES (1, 't_0000aaaa', '', 'ops', 1700000000000, '', 0, 'done', 1700000090000, NULL, 1700000090000, 0, 0, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Imported parent', '', '', 'Counted', '', NULL, 'Count the stock.');
INSERT INTO tasks VALUES (2, 't_0000bbbb', '', 'ops', 1700000001000, '', 0, 'blocked', 1700000001000, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', 'fa35373635fc', '["fa35373635fc"]', '', 'night-shift', 0, '', '', '', '', 0, 0, NULL, 0, 'Imported child', '', 'imported as blocked, with no reason on record', '', '', NULL, 'Order more.');
INSERT INTO tasks VALUES (3, 't_fe33b636', '', 'schedule:export', 1798781849001, '', 0, 'ready', 1798781849001, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'nightly', 0, '', '', '', '', 0, 0, NULL, 0, 'Scheduled export', '', '', '', '', NULL, 'echo exported');
INSERT INTO tasks VALUES (4, 't_f495b0ed', 'export-1', 'ops', 1798781849056, '', 0, 'done', 1798781853244, 1798781851001, 1798781853244, 0, 0, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'worker', 11, 'north', '', '', '', 6, 900000, 1798781851000, 0, 'Export the café''s orders ✓', '', '', 'Exported 7 orders', 'Exported 7 orders', '{"rows":7,"rate":1.5}', 'echo exporting; sleep 1; echo ''total,7'' > report.csv
andon worker heartbeat --note ''Half way''
andon worker comment --body ''The export is large''
andon worker create --title ''Made by a worker'' --assignee nightly --body ''echo made'' --idempotency-key follow-up
andon worker complete --summary ''Exported 7 orders'' --metadata ''{"rows":7,"rate":1.5}'' --artifact report.csv
sleep 1');
INSERT INTO tasks VALUES (5, 't_bcd142d9', 'follow-up', 'worker', 1798781852183, 't_f495b0ed', 1, 'ready', 1798781852183, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'nightly', 0, 'north', '', '', '', 0, 0, NULL, 0, 'Made by a worker', '', '', '', '', NULL, 'echo made');
INSERT INTO tasks VALUES (6, 't_3cbdfdcb', '', 'ops', 1798781853325, '', 0, 'done', 1798781853326, NULL, 1798781853326, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', '', 0, '', '', '', '', 0, 0, NULL, 0, 'Done by a person', '', '', 'Counted', '42 coins', '{"coins": 42}', 'Count the till.');
INSERT INTO tasks VALUES (7, 't_9c93864c', '', 'ops', 1798781853327, '', 0, 'triage', 1798781853327, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Made in triage', '', '', '', '', NULL, 'true');
INSERT INTO tasks VALUES (8, 't_51821a6d', '', 'ops', 1798781853329, '', 0, 'blocked', 1798781853329, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '9c2818979c6c', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Made blocked', '', 'created blocked, to wait for a person', '', '', NULL, 'echo released');
INSERT INTO tasks VALUES (9, 't_7d8751e9', '', 'ops', 1798781853335, '', 0, 'todo', 1798781853335, NULL, NULL, 2, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Waits for parents', '', '', '', '', NULL, 'true');
INSERT INTO tasks VALUES (10, 't_3d7a3563', '', 'ops', 1798781853359, '', 0, 'archived', 1798781853379, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', '', 0, '', '', '', '', 0, 0, NULL, 0, 'Archived unfinished', '', '', '', '', NULL, 'Drop this.');
INSERT INTO tasks VALUES (11, 't_b13876fd', '', 'ops', 1798781853362, '', 0, 'todo', 1798781853362, NULL, NULL, 1, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Stranded', '', '', '', '', NULL, 'true');
INSERT INTO tasks VALUES (12, 't_80f39fd0', '', 'ops', 1798781853381, '', 0, 'ready', 1798781853381, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, 4954435200000, '', '', 'null', '', 'shell', -4, 'south', 'dir', '/srv/shop', '', 0, 0, 4954435200000, 1, 'Scheduled', '', '', '', '', NULL, 'true');
INSERT INTO tasks VALUES (13, 't_09fed296', '', 'ops', 1798781853392, '', 0, 'ready', 1798781853392, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', '', 0, '', '', '', '', 0, 0, NULL, 0, 'Unassigned', '', '', '', '', NULL, 'Nobody has this yet.');
INSERT INTO tasks VALUES (14, 't_6a0fa2e8', '', 'ops', 1798781853395, '', 0, 'blocked', 1798781853503, 1798781853401, NULL, 0, 0, 1, 0, 0, 0, '', NULL, NULL, 'needs_input', 'd832d04aa939', '["d832d04aa939"]', '', 'worker', 0, '', '', '', '', 0, 0, NULL, 0, 'Asks a question', '', 'Which currency?', '', '', NULL, 'andon worker block --kind needs_input --reason ''Which currency?''');
INSERT INTO tasks VALUES (15, 't_a6b6dc07', '', 'ops', 1798781853549, '', 0, 'triage', 1798781853827, 1798781853561, NULL, 0, 0, 3, 0, 0, 0, '', NULL, NULL, 'capability', 'f0a121feb954', '["f0a121feb954","f0a121feb954","f0a121feb954"]', '', 'worker', 0, '', '', '', '', 0, 0, NULL, 0, 'Loops', '', 'No access', '', '', NULL, 'andon worker block --kind capability --reason ''No access''');
INSERT INTO tasks VALUES (16, 't_b3c97778', '', 'ops', 1798781853877, '', 0, 'blocked', 1798781853928, 1798781853878, NULL, 0, 0, 1, 1, 0, 0, 'protocol_violation', NULL, NULL, 'gave_up', '395259d61e1f', '["395259d61e1f"]', '', 'worker', 0, '', '', '', '', 1, 0, NULL, 0, 'Gives no verdict', 'exit 0 without completing or blocking the card: bye', 'exit 0 without completing or blocking the card: bye', '', '', NULL, 'echo bye');
INSERT INTO tasks VALUES (17, 't_1e238d42', '', 'ops', 1798781853949, '', 0, 'blocked', 1798781853950, 1798781853950, NULL, 0, 0, 1, 1, 0, 0, 'spawn_failed', NULL, NULL, 'gave_up', '8842870902a1', '["8842870902a1"]', '', 'nobody', 0, '', '', '', '', 1, 0, NULL, 0, 'Has no profile', 'could not start: there is no profile "nobody" in config.yaml', 'could not start: there is no profile "nobody" in config.yaml', '', '', NULL, 'true');
INSERT INTO tasks VALUES (18, 't_db725245', '', 'ops', 1798781854015, '', 0, 'blocked', 1798781855042, 1798781854016, NULL, 0, 0, 1, 1, 0, 0, 'timed_out', NULL, NULL, 'gave_up', '499625f9b8c4', '["499625f9b8c4"]', '', 'shell', 0, '', '', '', '', 1, 1000, NULL, 0, 'Times out', 'timed out at its limit of 1 s: waiting', 'timed out at its limit of 1 s: waiting', '', '', NULL, 'echo waiting; sleep 600');
INSERT INTO tasks VALUES (19, 't_e91838f9', '', 'ops', 1798781855054, '', 0, 'archived', 1798781856236, 1798781855054, 1798781855154, 0, 0, 2, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Reclaimed', '', '', 'second try', 'second try', NULL, '[ "$ANDON_ATTEMPT" = 2 ] || sleep 600; echo second try');
INSERT INTO tasks VALUES (20, 't_ac6216e5', '', 'ops', 1798781856240, '', 0, 'blocked', 1798781857284, 1798781856240, NULL, 0, 0, 1, 0, 1, 0, 'stale', NULL, NULL, 'gave_up', '92553829c579', '["92553829c579"]', '', 'worker', 0, '', '', '', '', 0, 0, NULL, 1, 'Goes stale', 'stopped as stale, with no heartbeat for 1 s', 'stopped as stale, with no heartbeat for 1 s', '', '', NULL, 'sleep 600');
INSERT INTO tasks VALUES (21, 't_69f79f27', '', 'ops', 1798781857334, '', 0, 'blocked', 1798781857560, 1798781857342, NULL, 0, 0, 2, 1, 0, 0, 'crashed', NULL, NULL, 'gave_up', 'bb20166bf58c', '["bb20166bf58c","bb20166bf58c"]', '', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Load invoices 1', 'exit 3: error: no such table: invoices', 'exit 3: error: no such table: invoices', '', '', NULL, 'echo ''error: no such table: invoices''; exit 3');
INSERT INTO tasks VALUES (22, 't_ea61ce1f', '', 'ops', 1798781857402, '', 0, 'blocked', 1798781857466, 1798781857403, NULL, 0, 0, 1, 1, 0, 0, 'crashed', NULL, NULL, 'gave_up', 'bb20166bf58c', '["bb20166bf58c"]', '', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Load invoices 2', 'exit 3: error: no such table: invoices', 'exit 3: error: no such table: invoices', '', '', NULL, 'echo ''error: no such table: invoices''; exit 3');
INSERT INTO tasks VALUES (23, 't_4ee0d1ea', '', 'ops', 1798781857581, '', 0, 'ready', 1798781869011, 1798781857583, NULL, 0, 0, 1, 0, 0, 0, 'crashed', NULL, NULL, '', '', '["7fc3b79478fd"]', '7fc3b79478fd', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Print labels 1', 'exit 2: error: the printer is offline', '', '', '', NULL, '[ -e ~/fixed ] || { echo ''error: the printer is offline''; exit 2; }; echo printed');
INSERT INTO tasks VALUES (24, 't_59b94e07', '', 'ops', 1798781857640, '', 0, 'blocked', 1798781857681, 1798781857640, NULL, 0, 0, 1, 1, 0, 0, 'crashed', NULL, NULL, 'gave_up', '7fc3b79478fd', '["7fc3b79478fd"]', '', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Print labels 2', 'exit 2: error: the printer is offline', 'exit 2: error: the printer is offline', '', '', NULL, '[ -e ~/fixed ] || { echo ''error: the printer is offline''; exit 2; }; echo printed');
INSERT INTO tasks VALUES (25, 't_bb344cb6', '', 'ops', 1798781857701, '', 0, 'blocked', 1798781857738, 1798781857705, NULL, 0, 0, 1, 1, 0, 0, 'crashed', NULL, NULL, 'gave_up', '7fc3b79478fd', '["7fc3b79478fd"]', '', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Print labels 3', 'exit 2: error: the printer is offline', 'exit 2: error: the printer is offline', '', '', NULL, '[ -e ~/fixed ] || { echo ''error: the printer is offline''; exit 2; }; echo printed');
INSERT INTO tasks VALUES (26, 't_f1841d76', '', 'ops', 1798781857798, '', 0, 'review', 1798781857979, 1798781857801, NULL, 0, 0, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'coder', 0, '', 'worktree', '/srv/shop', 'prices', 0, 0, NULL, 0, 'In review', '', '', 'Raised the prices', '', '{"risk":"low"}', '$ printf ''tea 5\nmilk 2\njam 6\n'' > prices.txt
$ printf ''a\nb\n'' > notes.txt
$ git add prices.txt; git commit -qm ''Raise prices''
$ andon worker request-review --summary ''Raised the prices'' --metadata ''{"risk":"low"}''');
INSERT INTO tasks VALUES (27, 't_b9c00304', '', 'ops', 1798781858032, '', 0, 'blocked', 1798781858122, 1798781858035, NULL, 0, 0, 1, 1, 0, 0, 'check_failed', NULL, NULL, 'gave_up', '509b53b9cff2', '["509b53b9cff2"]', '', 'coder', 0, '', '', '', '', 1, 0, NULL, 0, 'Fails its check', 'the check failed: exit 4: error: 2 tests failed', 'the check failed: exit 4: error: 2 tests failed', '', '', NULL, '$ touch broken
$ andon worker complete --summary ''All good''');
INSERT INTO tasks VALUES (28, 't_561a58bb', '', 'ops', 1798781858149, '', 0, 'done', 1798781858204, 1798781858150, 1798781858204, 0, 0, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'thrifty', 0, '', '', '', '', 0, 0, NULL, 0, 'Spends the budget', '', '', 'Spent', 'Spent', NULL, '$ andon worker complete --summary Spent');
INSERT INTO tasks VALUES (29, 't_77e9af51', '', 'ops', 1798781858211, '', 0, 'ready', 1798781858211, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'thrifty', 0, '', '', '', '', 0, 0, NULL, 0, 'Waits for the budget', '', '', '', '', NULL, 'Wait.');
INSERT INTO tasks VALUES (30, 't_242ba288', '', 'ops', 1798781865862, '', 0, 'running', 1798781866669, 1798781865862, NULL, 0, 29, 8, 1, 2, 4, 'rate_limited', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 9, 0, NULL, 0, 'Ends rate limited', 'exit 75: over the quota', '', '', '', NULL, 'case $ANDON_ATTEMPT in
1) echo ''error: first try''; exit 1 ;;
2|3) kill $PPID; sleep 600 ;;
4|5|6|7) echo ''over the quota''; exit 75 ;;
esac
echo starting; until [ -e /srv/down ]; do sleep 0.05; done; echo ''still over the quota''; exit 75');
INSERT INTO tasks VALUES (31, 't_d8493861', '', 'ops', 1798781866754, '', 0, 'running', 1798781866754, 1798781866754, NULL, 0, 30, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Ends well', '', '', '', '', NULL, 'echo starting; until [ -e /srv/down ]; do sleep 0.05; done; echo ''Sent 12 letters''');
INSERT INTO tasks VALUES (32, 't_fedba552', '', 'ops', 1798781866824, '', 0, 'running', 1798781866829, 1798781866829, NULL, 0, 31, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Ends with an error', '', '', '', '', NULL, 'echo starting; until [ -e /srv/down ]; do sleep 0.05; done; echo "error: cannot read $PWD/input.csv"; echo "  at main (load.js:3)"; exit 5');
INSERT INTO tasks VALUES (33, 't_36e3de33', '', 'ops', 1798781866909, '', 0, 'running', 1798781866910, 1798781866910, NULL, 0, 32, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'shell', 0, '', '', '', '', 1, 0, NULL, 0, 'Ends by a signal', '', '', '', '', NULL, 'echo starting; until [ -e /srv/down ]; do sleep 0.05; done; kill -USR1 $$');
INSERT INTO tasks VALUES (34, 't_311dd4fe', '', 'ops', 1798781866979, '', 0, 'running', 1798781866981, 1798781866981, NULL, 0, 33, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'limited', 0, '', '', '', '', 0, 0, NULL, 0, 'Ends out of quota', '', '', '', '', NULL, '$ echo starting; until [ -e /srv/down ]; do sleep 0.05; done; exit 1');
INSERT INTO tasks VALUES (35, 't_0b44ed55', '', 'ops', 1798781867053, '', 0, 'running', 1798781867057, 1798781867057, NULL, 0, 34, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'coder', 0, '', '', '', '', 1, 0, NULL, 0, 'Ends with a failed check', '', '', '', '', NULL, '$ touch broken; andon worker complete --summary ''Looks fine''
$ echo starting; until [ -e /srv/down ]; do sleep 0.05; done');
INSERT INTO tasks VALUES (36, 't_795c8efc', '', 'ops', 1798781867141, '', 0, 'running', 1798781867142, 1798781867142, NULL, 0, 35, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'coder', 0, '', 'worktree', '/srv/shop', '', 0, 0, NULL, 0, 'Ends half closed', '', '', '', '', NULL, '$ printf ''tea 5\nmilk 2\njam 6\n'' > prices.txt
$ printf ''a\nb\n'' > notes.txt
$ andon worker complete --summary Edited
$ until [ -e /srv/locked ]; do sleep 0.05; done');
INSERT INTO tasks VALUES (37, 't_f0baf1a0', '', 'ops', 1798781867273, '', 0, 'running', 1798781867274, 1798781867274, NULL, 0, 36, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'worker', 0, '', 'worktree', '/srv/shop', '', 0, 7200000, NULL, 0, 'Still working', '', '', '', '', NULL, 'echo working; sleep 600');
INSERT INTO tasks VALUES (38, 't_22dec6bb', '', 'worker', 1798781867412, 't_f0baf1a0', 1, 'ready', 1798781867412, NULL, NULL, 0, 0, 0, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'nightly', 0, '', '', '', '', 0, 0, NULL, 0, 'Made by a live worker', '', '', '', '', NULL, 'true');
INSERT INTO tasks VALUES (39, 't_138b3fdc', '', 'ops', 1798781867419, '', 0, 'running', 1798781867419, 1798781867419, NULL, 0, 37, 1, 0, 0, 0, '', NULL, NULL, '', '', 'null', '', 'worker', 0, '', '', '', '', 0, 0, NULL, 0, 'Has given its verdict', '', '', '', '', NULL, 'echo working; sleep 600');
INSERT INTO tasks VALUES (40, 't_4fc11552', '', 'ops', 1798781867490, '', 0, 'ready', 1798781867529, 1798781867496, NULL, 0, 0, 1, 0, 0, 0, 'unauthorized', NULL, NULL, '', '', 'null', '', 'reports', 0, '', '', '', '', 0, 0, NULL, 0, 'Is refused', 'exit 78: the key was refused', '', '', '', NULL, 'echo ''the key was refused''; exit 78');
INSERT INTO tasks VALUES (41, 't_aeba9ecb', '', 'ops', 1798781867557, '', 0, 'ready', 1798781867579, 1798781867557, NULL, 0, 0, 1, 0, 0, 0, 'unauthorized', NULL, NULL, '', '', 'null', '', 'billing', 0, '', '', '', '', 0, 0, NULL, 0, 'Halts its profile', 'exit 78: the account is closed', '', '', '', NULL, 'echo ''the account is closed''; exit 78');
INSERT INTO tasks VALUES (42, 't_be32b70f', '', 'ops', 1798781867628, '', 0, 'ready', 1798781867864, 1798781867628, NULL, 0, 0, 4, 1, 0, 3, 'rate_limited', NULL, NULL, '', '', 'null', '', 'quota', 0, '', '', '', '', 0, 0, NULL, 0, 'Holds its profile', 'exit 75: over the quota', '', '', '', NULL, 'case $ANDON_ATTEMPT in
2) until [ -e /srv/resumed ]; do sleep 0.05; done; echo ''error: bad row''; exit 1 ;;
4) until [ -e /srv/reloaded ]; do sleep 0.05; done ;;
esac
echo ''over the quota''; exit 75');
INSERT INTO tasks VALUES (43, 't_acab6933', '', 'ops', 1798781867886, '', 0, 'ready', 1798781867925, 1798781867889, NULL, 0, 0, 1, 1, 0, 0, 'crashed', 1798782113563, 1798782113563, '', '', 'null', '', 'shell', 0, '', '', '', '', 0, 0, NULL, 0, 'Backs off', 'exit 1: error: try later', '', '', '', NULL, 'echo ''error: try later''; exit 1');
INSERT INTO timers VALUES (1, '1041', 147, 1798954658226, 0);
INSERT INTO timers VALUES (1, '1042', 148, 1798954658226, 0);
INSERT INTO timers VALUES (1, '1043', 149, 1798954658226, 0);
INSERT INTO timers VALUES (1, '1044', 150, 1798954658226, 0);
INSERT INTO timers VALUES (1, '1045', 151, 1798954658226, 0);
INSERT INTO timers VALUES (2, '1041', 147, 1798781859226, 1);
INSERT INTO timers VALUES (2, '1042', 148, 1798781859226, 1);
INSERT INTO timers VALUES (2, '1043', 149, 1798781859226, 1);
INSERT INTO timers VALUES (2, '1044', 150, 1798781859226, 1);
INSERT INTO timers VALUES (2, '1045', 151, 1798781859226, 1);
INSERT INTO timers VALUES (3, '', 0, 1798871858222, 0);
INSERT INTO tokens VALUES ('admin', 'operator', X'0d852d3991e8d647fb98015c0e4c5b9ba7739ce4d918ff8e67475c0934a3b474', 1798781847508);
INSERT INTO tokens VALUES ('ops', 'operator', X'9549726378a5927e4b5e6a847be0397a49f49d5506e589d6abf6b698f8f8dade', 1798781847676);
INSERT INTO tokens VALUES ('viewer', 'viewer', X'27a8504f9a987f3a0e2abebd3cd6cbae4799c8439aa406a2da37860005da1d6e', 1798781847687);
INSERT INTO tokens VALUES ('emitter', 'emitter', X'a0b6df8f309edc6106c3963c10efe3b3ae84be1948a86a4b72df78721171683e', 1798781847693);
INSERT INTO watchdogs VALUES (1, 'shipping', 'orders', 'order/paid', '["order/shipped","order/refunded"]', 'order', 172800000);
INSERT INTO watchdogs VALUES (2, 'packing', 'orders', 'order/paid', '["order/packed"]', 'order', 1000);
INSERT INTO watchdogs VALUES (3, 'backups', 'orders', 'backup/done', '["backup/done"]', '', 90000000);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('goose_db_version', 2);
INSERT INTO sqlite_sequence VALUES ('runs', 44);
INSERT INTO sqlite_sequence VALUES ('events', 341);
INSERT INTO sqlite_sequence VALUES ('attachments', 3);
INSERT INTO sqlite_sequence VALUES ('subscriptions', 16);
CREATE INDEX tasks_to_claim ON tasks (assignee, priority DESC) WHERE status = 'ready' AND wake_at IS NULL AND open_run = 0;
CREATE INDEX tasks_to_wake ON tasks (wake_at) WHERE wake_at > 0;
CREATE INDEX tasks_by_status ON tasks (status, place);
CREATE INDEX tasks_by_assignee ON tasks (assignee, status, place);
CREATE INDEX tasks_by_tenant ON tasks (tenant, status, place) WHERE tenant != '';
CREATE INDEX tasks_ready_since ON tasks (since) WHERE status = 'ready';
CREATE INDEX tasks_by_cause ON tasks (cause) WHERE status = 'blocked';
CREATE INDEX tasks_by_key ON tasks (idempotency_key) WHERE idempotency_key != '';
CREATE INDEX tasks_abandoned ON tasks (seq) WHERE status = 'archived' AND completed_at IS NULL;
CREATE TRIGGER count_new_task AFTER INSERT ON tasks BEGIN
    INSERT INTO task_counts VALUES (new.status, new.assignee, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER count_moved_task AFTER UPDATE OF status, assignee ON tasks
WHEN old.status != new.status OR old.assignee != new.assignee BEGIN
    UPDATE task_counts SET n = n - 1 WHERE status = old.status AND assignee = old.assignee;
    INSERT INTO task_counts VALUES (new.status, new.assignee, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE INDEX incidents_worst_first ON incidents (asks, n DESC, since);
CREATE TRIGGER count_task_made_blocked AFTER INSERT ON tasks WHEN new.status = 'blocked' BEGIN
    INSERT INTO incidents (cause, n, asks, since) VALUES (new.cause, 1, new.block_kind = 'needs_input', new.since)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER count_blocked_task AFTER UPDATE OF status ON tasks WHEN new.status = 'blocked' AND old.status != 'blocked' BEGIN
    INSERT INTO incidents (cause, n, asks, since) VALUES (new.cause, 1, new.block_kind = 'needs_input', new.since)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
CREATE TRIGGER count_released_task AFTER UPDATE OF status ON tasks WHEN old.status = 'blocked' AND new.status != 'blocked' BEGIN
    UPDATE incidents SET n = n - 1 WHERE cause = old.cause;
    DELETE FROM incidents WHERE cause = old.cause AND n = 0;
END;
CREATE INDEX links_by_child ON links (child, parent);
CREATE INDEX comments_by_task ON comments (task);
CREATE INDEX attachments_by_task ON attachments (task_id);
CREATE UNIQUE INDEX runs_one_open_per_task ON runs (task_id) WHERE outcome = '';
CREATE INDEX runs_by_outcome ON runs (outcome);
CREATE INDEX runs_by_start ON runs (started_at);
CREATE INDEX runs_by_profile ON runs (profile);
CREATE INDEX runs_by_cause ON runs (cause) WHERE cause != '';
CREATE INDEX events_by_stream ON events (stream);
CREATE UNIQUE INDEX events_by_key ON events (stream, idempotency_key) WHERE idempotency_key != '';
CREATE INDEX events_by_kind ON events (stream, kind);
CREATE INDEX events_by_task ON events (task_id) WHERE task_id != '';
CREATE INDEX subscriptions_halted ON subscriptions (resume_on) WHERE halt != '';
CREATE INDEX dead_letters_to_redrive ON dead_letters (subscription, event) WHERE redrive;
CREATE INDEX dead_letters_by_event ON dead_letters (event);
CREATE INDEX timers_by_deadline ON timers (watchdog, missed, deadline);
COMMIT;
