# The configuration of the demo. Its delays are short, so that cards stop within seconds.
kanban:
  retry_backoff_seconds: 0.1
  rate_limit_backoff_seconds: 40
  kill_grace_seconds: 1
  max_in_progress: 8

profiles:
  shell: &script
    command: ["{body_file}"]
    completion: exit
    shared_breaker: false
  ops: {<<: *script, shared_breaker: true}
  deployer: {<<: *script, shared_breaker: true}
  writer: {<<: *script, shared_breaker: true}
  coder: {<<: *script, completion: tools}
  developer:
    <<: *script
    completion: tools
    check: &check [grep, -q, def total, totals.py]
    reviewer: critic
    land: merge
  critic:
    command:
      - sh
      - -c
      - |
        if [ -e test_totals.py ]; then
          andon worker approve --summary "The rounding is right, and now has a test."
        else
          andon worker request-changes --comment "totals.py:6:There is no test for half a cent. Please add one."
        fi
  pricer: {<<: *script, check: *check, land: merge, review: asked}

schedules:
  nightly-backup:
    cron: "0 3 * * *"
    card: {title: Nightly backup, assignee: shell, body: 'echo "3.2 GB, verified"'}
