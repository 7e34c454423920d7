-- +goose Up
ALTER TABLE tokens ADD COLUMN expires_at INTEGER;
ALTER TABLE tokens ADD COLUMN last_used_at INTEGER;

-- Everyone who has signed in without a token. No row is ever deleted, so that a name never passes to someone else.
CREATE TABLE people (
    name    TEXT PRIMARY KEY,
    issuer  TEXT, -- NULL for someone who was invited
    subject TEXT,
    UNIQUE (issuer, subject)
) STRICT;

-- The links that have been neither used nor withdrawn.
CREATE TABLE invitations (
    name       TEXT PRIMARY KEY,
    role       TEXT NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    invited_by TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

CREATE TABLE new_sign_ins (
    hash            BLOB PRIMARY KEY,
    token           TEXT REFERENCES tokens ON DELETE CASCADE,
    person          TEXT REFERENCES people,
    method          TEXT NOT NULL,
    invited_as      TEXT, -- the role that an invitation gave
    provider_groups TEXT NOT NULL DEFAULT 'null',
    is_link         INTEGER NOT NULL, -- a link that has yet to be exchanged for a sign-in
    created_at      INTEGER NOT NULL,
    expires_at      INTEGER NOT NULL,
    last_used_at    INTEGER,
    CHECK ((token ISNULL) != (person ISNULL))
) STRICT;

-- So far a link has lasted for 10 minutes, and a sign-in for 30 days.
INSERT INTO new_sign_ins (hash, token, method, is_link, created_at, expires_at)
SELECT hash, token, 'token', is_link, expires_at - iif(is_link, 600000, 2592000000), expires_at FROM sign_ins;
DROP TABLE sign_ins;
ALTER TABLE new_sign_ins RENAME TO sign_ins;
CREATE INDEX sign_ins_by_age ON sign_ins (created_at) WHERE NOT is_link;
