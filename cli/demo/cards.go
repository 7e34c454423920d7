package demo

import (
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/wire"
)

// card is one of the night's jobs. In its script, OUTAGE stands for a test of whether the outage is still on.
type card struct {
	title, assignee, script string
	parent                  string // by its title
	limit                   time.Duration
	onVolume                bool
	inRepository            bool
	startsIn                time.Duration
	stops                   bool // the night ends with it in need of a person
	loops                   bool // someone keeps unblocking it
}

const needsDatabase = `echo "opening the source database"
if OUTAGE; then echo "error: connect db:5432: connection refused" >&2; exit 1; fi
sleep 1
`

var cards = []card{
	{title: "Nightly backup", assignee: "shell", script: `echo "3.2 GB, verified"`},
	{title: "Audit the archive", assignee: "shell", script: `[ "$ANDON_ATTEMPT" -gt 1 ] || { echo "the archive is locked" >&2; exit 1; }
echo "1,204 files checked"`},

	{title: "Rebuild the search index", assignee: "ops", stops: true, script: needsDatabase + `echo "48,112 documents indexed"`},
	{title: "Export invoices", assignee: "ops", stops: true, script: needsDatabase + `echo "312 invoices exported"`},
	{title: "Refresh prices", assignee: "ops", stops: true, script: needsDatabase + `echo "1,870 prices refreshed"`},
	{title: "Publish the weekly report", assignee: "shell", parent: "Rebuild the search index", script: `sleep 2; echo "Published"`},
	{title: "Mail the report", assignee: "shell", parent: "Publish the weekly report", script: `echo "Sent to the list"`},

	{title: "Mirror the package archive", assignee: "shell", stops: true, limit: time.Second, script: `echo "waiting for the upstream mirror"
if OUTAGE; then sleep 60; fi
echo "Up to date"`},
	{title: "Render the sales charts", assignee: "shell", stops: true, onVolume: true, script: `echo "6 charts rendered"`},

	{title: "Deploy the docs site", assignee: "deployer", script: needsToken + `echo "Deployed"`},
	{title: "Deploy the status page", assignee: "deployer", script: needsToken + `echo "Deployed"`},
	{title: "Summarise support mail", assignee: "writer", script: `[ "$ANDON_ATTEMPT" -gt 1 ] || { echo "the hourly quota is used up"; exit 75; }
echo "41 messages, 3 urgent"`},

	{title: "Add rate limits to the API", assignee: "coder", stops: true, script: `if [ "$ANDON_ATTEMPT" = 1 ]; then
  andon worker block --kind needs_input --reason "Should the limit be by user or by address? Anonymous calls have no user."
else
  andon worker complete --summary "Limited as you said: $(sed -n '/^## Comments/,$p' "$ANDON_CONTEXT_FILE" | tail -n 1)"
fi`},
	{title: "Renew the staging certificate", assignee: "coder", stops: true, loops: true, script: `if OUTAGE; then
  andon worker block --kind capability --reason "I have no access to the DNS zone."
else
  andon worker complete --summary "Renewed for 90 days"
fi`},
	{title: "Fix the flaky login test", assignee: "coder", stops: true, script: `echo "I have looked at the test, and it seems fine."
OUTAGE || andon worker complete --summary "The test now waits for the cookie"`},

	{title: "Round totals to the cent", assignee: "coder", stops: true, inRepository: true, script: `printf 'def total(prices):\n    return round(sum(prices), 2)\n' > totals.py
printf 'from totals import total\n\n\ndef test_cents():\n    assert total([0.1, 0.2]) == 0.3\n' > test_totals.py
andon worker request-review --summary "Totals are now rounded to the cent, with a test. Old invoices are left as they are."`},

	{title: "Migrate the orders table", assignee: "shell", script: `for batch in $(seq 48); do
  echo "copying batch $batch"
  andon worker heartbeat --note "Batch $batch of 48"
  sleep 4
done
echo "48 batches copied"`},
	{title: "Rotate the logs", assignee: "shell", startsIn: 3 * time.Hour, script: `echo "Rotated"`},
}

const needsToken = `if OUTAGE; then echo "error: the deploy token has expired" >&2; exit 78; fi
sleep 1
`

func (c card) request(w *world, ids map[string]string) wire.NewTask {
	test := "test -e '" + strings.ReplaceAll(w.outage, "'", `'\''`) + "'"
	settings := task.Settings{
		Title:      c.title,
		Assignee:   c.assignee,
		Body:       strings.ReplaceAll(c.script, "OUTAGE", test),
		MaxRuntime: c.limit,
	}
	if c.onVolume {
		settings.Workspace = task.Workspace{Kind: task.Dir, Path: w.volume}
	}
	if c.inRepository && w.repository != "" {
		settings.Workspace = task.Workspace{Kind: task.Worktree, Path: w.repository}
	}
	if c.startsIn > 0 {
		settings.ScheduledAt = time.Now().Add(c.startsIn)
	}
	request := wire.NewTask{Settings: wire.PatchOf(settings)}
	if c.parent != "" {
		request.Parents = []string{ids[c.parent]}
	}
	return request
}
