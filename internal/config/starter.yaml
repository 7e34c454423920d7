# yaml-language-server: $schema=./config.schema.json
# Andon's configuration. Run `andon reload` to apply your changes.
# Under kanban and server, the values that are commented out are the defaults. Durations may be fractional.

kanban:
  retention: 90d                            # a daily gc removes older logs, folders and events; without it, none runs
  # failure_limit: 2                        # failed runs before a card is blocked, unless it sets its own limit
  # block_recurrence_limit: 2               # blocks with one cause that are allowed; the next goes to triage
  # retry_backoff_seconds: 5                # the first delay after a failure; it doubles up to 5 minutes
  # rate_limit_backoff_seconds: 60          # the first delay after a rate limit; it doubles up to 30 minutes
  # dispatch_interval_seconds: 60           # a fallback poll; ready cards start without waiting for it
  # dispatch_stale_timeout_seconds: 14400   # a run this old may be stopped as stale; 0 disables that
  # heartbeat_timeout_seconds: 3600         # such a run is stale after this long without a heartbeat
  # exit_grace_seconds: 30                  # how long a worker may keep running after it completes or blocks its card
  # kill_grace_seconds: 5                   # the delay between SIGTERM and SIGKILL
  # max_in_progress: 4                      # the maximum number of workers that run at once
  # max_in_progress_per_profile: 0          # the same for each profile; with 0, only max_in_progress applies
  # default_assignee: ""                    # the profile for cards that have no assignee

server:
  # public_url: ""   # the address behind a proxy, used for links, secure cookies and the trusted origin
  # worker_url: ""   # the address at which workers reach the server; by default, its listening address

# A card's assignee is the name of one of these profiles, which says what program runs the card.
# Add your own profiles next to shell.
profiles:
  shell:                               # runs a card's body as a script
    command: ["{body_file}"]           # with the program on its #! line, or else with bash -eo pipefail
    completion: exit                   # exit code 0 completes the card
    shared_breaker: false              # the cards are unrelated scripts, so their failures do not halt the profile

  # coder:                             # a coding agent, with a git worktree for each card
  #   agent: claude                    # or codex, or gemini
  #   workspace: worktree:/srv/shop
  #   base: main                       # cards start from it and land in it; by default, the default branch
  #   setup: [npm, ci]                 # runs in each new worktree, before its first worker
  #   check: [npm, test]               # must pass before a card goes to review, and again before it lands
  #   land: merge                      # merges approved work into the base; or pr, with a forge; or none
  #   review: always                   # a person approves every card; with asked, the worker decides
  #   allow_shell: false               # true lets the agent run any command
  #   sandbox: auto                    # confines the agent if bubblewrap works here; or required, or off
  #   resume: true                     # a card's next attempt continues its conversation
  #   max_cost_usd: 5                  # blocks a card once its attempts have cost this much
  #   daily_budget_usd: 20             # holds the profile until midnight once it has cost this much
  #   # For either limit, codex and gemini need your model's prices, in dollars for a million tokens:
  #   # prices: {input: 2, cached_input: 0.2, output: 10}

  # reporter:                          # gets its card on stdin, and calls `andon worker complete`
  #   command: [./write-report, --card, "{task_id}"]
  #   workspace: dir:/srv/reports
  #   pass_env: [REPORT_*]
  #   max_runtime: 30m
  #   max_in_progress: 1

# Commands that a subscription may deliver events to. Each gets a batch of events as JSON on stdin.
# receivers:
#   load-orders:
#     command: [./load-orders]
#     pass_env: [WAREHOUSE_*]

# A schedule creates a card when it is due, unless its previous card is still on its way or waits for you.
# schedules:
#   nightly-backup:
#     cron: "0 3 * * *"
#     timezone: Europe/Lisbon          # by default, the server's time zone
#     card: {title: Back up the shop, assignee: shell, body: /srv/shop/backup.sh}

# A hook takes events at POST /hooks/NAME, and a trigger creates a card for each matching event.
# hooks:
#   forge:
#     verify: github                   # also for Gitea and Forgejo; or standard, or token
#     secret_env: FORGE_HOOK_SECRET    # the server's variable that holds the webhook's secret
# triggers:
#   new-issues:
#     streams: [forge]
#     kinds: [issues/opened]
#     where: {repository.name: shop}
#     card: {title: "Fix: {event.issue.title}", assignee: coder, triage: true}
