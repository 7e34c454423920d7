-- Moves every pending deadline 100 years on, so that the board stands still whatever the date is.
UPDATE tasks SET retry_at = retry_at + 3155760000000, wake_at = wake_at + 3155760000000 WHERE retry_at = wake_at;
UPDATE guards SET held_until = held_until + 3155760000000, spent_until = spent_until + 3155760000000;
UPDATE subscriptions SET
    next_attempt_at = next_attempt_at + 3155760000000,
    retry_after = retry_after + 3155760000000,
    rotated_at = rotated_at + 3155760000000;
UPDATE timers SET deadline = deadline + 3155760000000 WHERE NOT missed;
UPDATE schedules SET next_at = next_at + 3155760000000;
UPDATE sign_ins SET expires_at = expires_at + 3155760000000;
