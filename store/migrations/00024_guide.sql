-- +goose Up

-- Only a board that has never been used gets the guide for newcomers. Closing the guide deletes this row.
INSERT INTO settings (name, value)
SELECT 'guide', 'open'
WHERE NOT EXISTS (SELECT 1 FROM tasks)
    AND NOT EXISTS (SELECT 1 FROM events)
    AND NOT EXISTS (SELECT 1 FROM subscriptions);
