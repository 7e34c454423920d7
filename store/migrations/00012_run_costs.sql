-- +goose Up

-- The index holds all that the view gives, so a total reads neither a script's run nor any run's JSON.
-- For that, each expression has to be the same in both.
CREATE INDEX runs_of_agents ON runs (
    started_at, profile, task_id,
    ifnull(CAST(round(min(max(usage ->> 'cost_usd', 0), 1e6) * 1e9) AS INTEGER), 0),
    usage ->> 'cost_usd' ISNULL AND outcome != '',
    ifnull(usage ->> 'input_tokens', 0),
    ifnull(usage ->> 'cached_input_tokens', 0),
    ifnull(usage ->> 'output_tokens', 0)
) WHERE agent != '' AND (worker_pid != 0 OR usage ->> 'cost_usd' NOTNULL);

-- A row is a run in which a coding agent started. Its cost is in billionths of a dollar.
CREATE VIEW run_costs AS
SELECT started_at, profile, task_id,
    ifnull(CAST(round(min(max(usage ->> 'cost_usd', 0), 1e6) * 1e9) AS INTEGER), 0) AS cost,
    usage ->> 'cost_usd' ISNULL AND outcome != '' AS unpriced,
    ifnull(usage ->> 'input_tokens', 0) AS input_tokens,
    ifnull(usage ->> 'cached_input_tokens', 0) AS cached_input_tokens,
    ifnull(usage ->> 'output_tokens', 0) AS output_tokens
FROM runs INDEXED BY runs_of_agents
WHERE agent != '' AND (worker_pid != 0 OR usage ->> 'cost_usd' NOTNULL);
