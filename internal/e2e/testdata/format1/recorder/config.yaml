kanban:
  max_in_progress: 20
  exit_grace_seconds: 600
  kill_grace_seconds: 0.5
  retry_backoff_seconds: $backoff
  rate_limit_backoff_seconds: $backoff
  dispatch_stale_timeout_seconds: $stale
  heartbeat_timeout_seconds: $stale
profiles:
  shell: {command: [sh, -e, "{body_file}"], completion: exit, shared_breaker: false}
  reports: {command: [sh, -e, "{body_file}"], completion: exit}
  billing: {command: [sh, -e, "{body_file}"], completion: exit}
  quota: {command: [sh, -e, "{body_file}"], completion: exit}
  nightly: {command: [sh, -e, "{body_file}"], completion: exit}
  worker:
    command: [sh, -e, "{body_file}"]
    stop_command: [sh, -c, 'echo "$$ANDON_TASK" > stopped']
    env: {SHOP_PASSWORD: not-a-real-password}
    can_assign: [worker, nightly]
  # The agents' PATH has only the stand-in, so that no real agent can be started.
  coder:
    agent: claude
    env: {PATH: /srv/stand-in}
    check: [/bin/sh, -c, 'if [ -e broken ]; then echo "checking"; echo "error: 2 tests failed"; exit 4; fi']
    daily_budget_usd: 20
  thrifty: {agent: claude, env: {PATH: /srv/stand-in}, daily_budget_usd: 0.5}
  limited: {agent: claude, env: {PATH: /srv/stand-in}}
receivers:
  failing: {command: [sh, -c, 'echo "confidential output"; echo "error: confidential table is locked" >&2; exit 3']}
  missing: {command: [./no-such-program]}
schedules:
  export:
    cron: "$cron"
    timezone: Europe/Lisbon
    card: {title: Scheduled export, assignee: nightly, body: echo exported}
