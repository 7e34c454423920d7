-- +goose Up
-- What an operator has handed out outlasts their own role, so it has to be found by their name.
-- Both are NULL in rows from before this was recorded.
ALTER TABLE tokens ADD COLUMN created_by TEXT;
ALTER TABLE sign_ins ADD COLUMN invited_by TEXT;
