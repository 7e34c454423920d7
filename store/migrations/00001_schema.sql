-- Times are Unix milliseconds, and durations are milliseconds.

-- +goose Up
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

-- No partial index asks for IS NOT NULL: SQLite would then plan most queries on its table again for each value bound.
CREATE INDEX tasks_to_claim ON tasks (assignee, priority DESC) WHERE status = 'ready' AND wake_at IS NULL AND open_run = 0;
CREATE INDEX tasks_to_wake ON tasks (wake_at) WHERE wake_at > 0;
CREATE INDEX tasks_by_status ON tasks (status, place);
CREATE INDEX tasks_by_assignee ON tasks (assignee, status, place);
CREATE INDEX tasks_by_tenant ON tasks (tenant, status, place) WHERE tenant != '';
CREATE INDEX tasks_ready_since ON tasks (since) WHERE status = 'ready';
CREATE INDEX tasks_by_cause ON tasks (cause) WHERE status = 'blocked';
CREATE INDEX tasks_by_key ON tasks (idempotency_key) WHERE idempotency_key != '';
CREATE INDEX tasks_abandoned ON tasks (seq) WHERE status = 'archived' AND completed_at IS NULL;

CREATE VIRTUAL TABLE task_search USING fts4 (words, tokenize=unicode61, order=desc);

-- Every page shows counts, so they are kept rather than recounted.
CREATE TABLE task_counts (
    status   TEXT NOT NULL,
    assignee TEXT NOT NULL,
    n        INTEGER NOT NULL,
    PRIMARY KEY (status, assignee)
) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER count_new_task AFTER INSERT ON tasks BEGIN
    INSERT INTO task_counts VALUES (new.status, new.assignee, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_moved_task AFTER UPDATE OF status, assignee ON tasks
WHEN old.status != new.status OR old.assignee != new.assignee BEGIN
    UPDATE task_counts SET n = n - 1 WHERE status = old.status AND assignee = old.assignee;
    INSERT INTO task_counts VALUES (new.status, new.assignee, 1) ON CONFLICT DO UPDATE SET n = n + 1;
END;
-- +goose StatementEnd

-- So are the blocked cards of each cause.
CREATE TABLE incidents (
    cause        TEXT PRIMARY KEY,
    n            INTEGER NOT NULL,
    asks         INTEGER NOT NULL, -- it is a question
    since        INTEGER NOT NULL,
    trial_card   TEXT NOT NULL DEFAULT '',
    trial_result TEXT NOT NULL DEFAULT ''
) STRICT, WITHOUT ROWID;

CREATE INDEX incidents_worst_first ON incidents (asks, n DESC, since);

-- +goose StatementBegin
CREATE TRIGGER count_task_made_blocked AFTER INSERT ON tasks WHEN new.status = 'blocked' BEGIN
    INSERT INTO incidents (cause, n, asks, since) VALUES (new.cause, 1, new.block_kind = 'needs_input', new.since)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_blocked_task AFTER UPDATE OF status ON tasks WHEN new.status = 'blocked' AND old.status != 'blocked' BEGIN
    INSERT INTO incidents (cause, n, asks, since) VALUES (new.cause, 1, new.block_kind = 'needs_input', new.since)
    ON CONFLICT DO UPDATE SET n = n + 1;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER count_released_task AFTER UPDATE OF status ON tasks WHEN old.status = 'blocked' AND new.status != 'blocked' BEGIN
    UPDATE incidents SET n = n - 1 WHERE cause = old.cause;
    DELETE FROM incidents WHERE cause = old.cause AND n = 0;
END;
-- +goose StatementEnd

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

CREATE INDEX links_by_child ON links (child, parent);

CREATE TABLE comments (
    id         INTEGER PRIMARY KEY,
    task       INTEGER NOT NULL REFERENCES tasks,
    author     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT NOT NULL
) STRICT;

CREATE INDEX comments_by_task ON comments (task);

-- Files are kept here, so that one backup holds a whole board.
CREATE TABLE attachments (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id     TEXT REFERENCES tasks (id), -- NULL while its chunks arrive
    filename    TEXT NOT NULL,
    size        INTEGER NOT NULL,
    uploaded_by TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;

CREATE INDEX attachments_by_task ON attachments (task_id);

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

CREATE UNIQUE INDEX runs_one_open_per_task ON runs (task_id) WHERE outcome = '';
CREATE INDEX runs_by_outcome ON runs (outcome);
CREATE INDEX runs_by_start ON runs (started_at);
CREATE INDEX runs_by_profile ON runs (profile);
CREATE INDEX runs_by_cause ON runs (cause) WHERE cause != '';

-- The closed runs of each minute and of each hour, for the chart.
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

CREATE INDEX events_by_stream ON events (stream);
CREATE UNIQUE INDEX events_by_key ON events (stream, idempotency_key) WHERE idempotency_key != '';
CREATE INDEX events_by_kind ON events (stream, kind);
CREATE INDEX events_by_task ON events (task_id) WHERE task_id != '';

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

CREATE INDEX subscriptions_halted ON subscriptions (resume_on) WHERE halt != '';

CREATE TABLE dead_letters (
    subscription INTEGER NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
    event        INTEGER NOT NULL REFERENCES events,
    redrive      INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    error        TEXT NOT NULL,
    PRIMARY KEY (subscription, event)
) STRICT, WITHOUT ROWID;

CREATE INDEX dead_letters_to_redrive ON dead_letters (subscription, event) WHERE redrive;
CREATE INDEX dead_letters_by_event ON dead_letters (event);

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

CREATE INDEX timers_by_deadline ON timers (watchdog, missed, deadline);

CREATE TABLE schedules (
    name      TEXT PRIMARY KEY,
    timing    TEXT NOT NULL, -- the cron line and the zone that next_at was worked out from
    next_at   INTEGER,
    last_at   INTEGER,
    last_card TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- These secrets are stored only as their SHA-256.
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

-- The results of the latest requests that carried an id, so that a repeat changes nothing.
CREATE TABLE receipts (
    seq     INTEGER PRIMARY KEY,
    request BLOB NOT NULL UNIQUE,
    result  TEXT NOT NULL
) STRICT;

INSERT INTO settings VALUES ('cookie_key', hex(randomblob(32)));
