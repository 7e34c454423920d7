# Andon's configuration. `andon reload` applies a change.
# The values that are commented out are the defaults. Times may be fractions.

kanban:
  # failure_limit: 2                        # attempts before a card is blocked, unless it has its own
  # block_recurrence_limit: 2               # times a block may come back before the card goes to triage
  # retry_backoff_seconds: 5                # the first wait after a failure; it doubles up to 5 min
  # rate_limit_backoff_seconds: 60          # the first wait after a rate limit; it doubles up to 30 min
  # dispatch_interval_seconds: 60           # only a safety net: work starts at once
  # dispatch_stale_timeout_seconds: 14400   # a run this old may be stopped as stale; 0 turns that off
  # heartbeat_timeout_seconds: 3600         # ... once it has been silent for this long
  # exit_grace_seconds: 30                  # how long a worker may go on after it completes or blocks
  # kill_grace_seconds: 5                   # between SIGTERM and SIGKILL
  # max_in_progress: 4                      # workers at a time
  # max_in_progress_per_profile: 0          # 0: only the cap above
  # default_assignee: ""                    # the profile for cards that name none

server:
  # public_url: ""   # behind a proxy: for links, secure cookies and the trusted origin
  # worker_url: ""   # how workers reach the server; by default, the address it listens on

# A card's assignee names one of these; add yours beside shell. Programs are named only in this file.
profiles:
  shell:                               # runs a card's body as a script
    command: [sh, -e, "{body_file}"]
    completion: exit                   # exit 0 completes the card
    shared_breaker: false              # its cards are unrelated programs

  # coder:                             # a coding agent, with a git worktree for each card
  #   agent: claude                    # or codex, or gemini
  #   workspace: worktree:/srv/shop
  #   check: [go, test, ./...]         # must pass before a card goes to done or review
  #   allow_shell: false               # true lets it run any command, as you
  #   daily_budget_usd: 20

  # reporter:                          # gets its card on stdin, and calls `andon worker complete`
  #   command: [./write-report, --card, "{task_id}"]
  #   workspace: dir:/srv/reports
  #   pass_env: [REPORT_*]
  #   max_runtime: 30m
  #   max_in_progress: 1

# Commands that a subscription may deliver events to. Each gets a batch as JSON on stdin.
# receivers:
#   load-orders:
#     command: [./load-orders]
#     pass_env: [WAREHOUSE_*]

# Each makes a card when it is due, unless its last one is unfinished.
# schedules:
#   nightly-backup:
#     cron: "0 3 * * *"
#     timezone: Europe/Lisbon          # by default, the server's
#     card: {title: Back up the shop, assignee: shell, body: /srv/shop/backup.sh}
