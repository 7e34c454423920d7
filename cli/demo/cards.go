package demo

import (
	"strings"
	"time"

	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// demoCard describes one of the cards that the demo creates.
type demoCard struct {
	title    string
	assignee string
	// script is the card's body. The word OUTAGE in it is replaced by a command that succeeds during the outage.
	script      string
	steps       []demoStep
	parentTitle string
	maxRuntime  time.Duration
	startsIn    time.Duration
	// inReportsDir gives the card a workspace that does not exist during the outage.
	inReportsDir bool
	// inRepository gives the card a git worktree. If the machine has no git that can do that, the card is left out.
	inRepository bool
	// needsPerson makes the demo wait until the card has stopped, before it ends the outage.
	needsPerson bool
	// unblockUntilTriage makes the demo unblock the card each time that it is blocked.
	unblockUntilTriage bool
}

// needsDatabase is the start of a script that fails during the outage.
const needsDatabase = `echo "opening the source database"
if OUTAGE; then echo "error: connect db:5432: connection refused" >&2; exit 1; fi
sleep 1
`

// needsToken is the start of a script that halts its profile during the outage, by exiting with code 78.
const needsToken = `if OUTAGE; then echo "error: the deploy token has expired" >&2; exit 78; fi
sleep 1
`

// scriptCards lists each parent before its children.
var scriptCards = []demoCard{
	// These succeed, one of them on its second run.
	{title: "Nightly backup", assignee: "shell", script: `echo "3.2 GB, verified"`},
	{
		title: "Audit the archive", assignee: "shell",
		script: `[ "$ANDON_ATTEMPT" -gt 1 ] || { echo "the archive is locked" >&2; exit 1; }
echo "1,204 files checked"`,
	},

	// Three cards fail with the same cause, which makes an incident, and two more wait for one of them.
	{
		title: "Rebuild the search index", assignee: "ops", needsPerson: true,
		script: needsDatabase + `echo "48,112 documents indexed"`,
	},
	{
		title: "Export invoices", assignee: "ops", needsPerson: true,
		script: needsDatabase + `echo "312 invoices exported"`,
	},
	{
		title: "Refresh prices", assignee: "ops", needsPerson: true,
		script: needsDatabase + `echo "1,870 prices refreshed"`,
	},
	{
		title: "Publish the weekly report", assignee: "shell", parentTitle: "Rebuild the search index",
		script: `sleep 2; echo "Published"`,
	},
	{
		title: "Mail the report", assignee: "shell", parentTitle: "Publish the weekly report",
		script: `echo "Sent to the list"`,
	},

	// One card times out, and one cannot start.
	{
		title: "Mirror the package archive", assignee: "shell", needsPerson: true, maxRuntime: time.Second,
		script: `echo "waiting for the upstream mirror"
if OUTAGE; then sleep 60; fi
echo "Up to date"`,
	},
	{
		title: "Render the sales charts", assignee: "shell", needsPerson: true, inReportsDir: true,
		script: `echo "6 charts rendered"`,
	},

	// The deployer profile is halted, and the writer profile is held after a rate limit (exit code 75).
	{title: "Deploy the docs site", assignee: "deployer", script: needsToken + `echo "Deployed"`},
	{title: "Deploy the status page", assignee: "deployer", script: needsToken + `echo "Deployed"`},
	{
		title: "Summarise support mail", assignee: "writer",
		script: `[ "$ANDON_ATTEMPT" -gt 1 ] || { echo "the hourly quota is used up"; exit 75; }
echo "41 messages, 3 urgent"`,
	},

	// These act like coding agents. They ask a question, lack access, and exit without a verdict.
	{
		title: "Add rate limits to the API", assignee: "coder", needsPerson: true,
		script: `if [ "$ANDON_ATTEMPT" = 1 ]; then
  andon worker block --kind needs_input \
    --reason "Should the limit be by user or by address? Anonymous calls have no user."
else
  andon worker complete --summary "Limited as you said: $(sed -n '/^## Comments/,$p' "$ANDON_CONTEXT_FILE" | tail -n 1)"
fi`,
	},
	{
		title: "Renew the staging certificate", assignee: "coder", needsPerson: true, unblockUntilTriage: true,
		script: `if OUTAGE; then
  andon worker block --kind capability --reason "I have no access to the DNS zone."
else
  andon worker complete --summary "Renewed for 90 days"
fi`,
	},
	{
		title: "Fix the flaky login test", assignee: "coder", needsPerson: true,
		script: `echo "I have looked at the test, and it seems fine."
OUTAGE || andon worker complete --summary "The test now waits for the cookie"`,
	},

	pipeline,

	// One card is still running when the user arrives, and one is scheduled for later.
	{
		title: "Migrate the orders table", assignee: "shell",
		script: `for batch in $(seq 48); do
  echo "copying batch $batch"
  andon worker heartbeat --note "Batch $batch of 48"
  sleep 4
done
echo "48 batches copied"`,
	},
	{title: "Rotate the logs", assignee: "shell", startsIn: 3 * time.Hour, script: `echo "Rotated"`},
}

// request returns the API request that creates the card. idByTitle must already have the card's parent.
func (c demoCard) request(env *environment, idByTitle map[string]string) wire.NewTask {
	outageTest := "test -e " + text.QuoteForShell(env.outageFile)
	settings := task.Settings{
		Title:      c.title,
		Assignee:   c.assignee,
		Body:       strings.ReplaceAll(c.script, "OUTAGE", outageTest),
		MaxRuntime: c.maxRuntime,
	}
	if c.inReportsDir {
		settings.Workspace = task.Workspace{Kind: task.Dir, Path: env.reportsDir}
	}
	if c.inRepository {
		settings.Workspace = task.Workspace{Kind: task.Worktree, Path: env.repository}
	}
	if c.startsIn > 0 {
		settings.ScheduledAt = time.Now().Add(c.startsIn)
	}
	draft := task.Draft{Settings: settings}
	if c.parentTitle != "" {
		draft.Parents = []task.ID{task.ID(idByTitle[c.parentTitle])}
	}
	for _, step := range c.steps {
		body := task.Settings{Body: strings.ReplaceAll(step.script, "OUTAGE", outageTest)}
		draft.Steps = append(draft.Steps, task.StepDraft{Name: step.name, After: step.after, Settings: body})
	}
	return wire.FromDraft(draft)
}
