-- +goose Up

-- Why an open run cannot close without a person, and since when.
ALTER TABLE runs ADD COLUMN problem TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN stuck_at INTEGER;

-- Work that was stopped although the outcome does not show it, such as a background job.
ALTER TABLE runs ADD COLUMN warning TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN last_warning TEXT NOT NULL DEFAULT '';
