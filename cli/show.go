package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/diff"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

// maxShownEvents is how many of a card's latest events `andon show` prints.
const maxShownEvents = 20

func (a *app) showCommand() *cobra.Command {
	return newCommand("show ID", "Show a card with its runs, comments and events", a.runShow)
}

func (a *app) runShow(ctx context.Context, args []string) error {
	details, err := client.Get[wire.Show](ctx, a.client, taskPath(args[0]))
	if err != nil {
		return err
	}
	return a.printResult(details, func() {
		a.printCard(details)
		a.printCardAdvice(details)
	})
}

func (a *app) printCard(details wire.Show) {
	card := details.Task
	a.printLine("%s  %s\n", card.ID, text.SingleLine(card.Title))
	a.printTable(cardFields(details))
	if len(card.Conflicts) > 0 {
		a.printLine("")
		conflictTable.print(a, card.Conflicts)
	}
	if card.Body != nil {
		a.printLine("\nBody\n%s", indent(text.Verbatim(*card.Body)))
	}
	if details.LatestSummary != nil && card.BlockReason == nil {
		a.printLine("\nSummary\n%s", indent(*details.LatestSummary))
	}
	a.printSteps(details)
	if len(details.Runs) > 0 {
		a.printLine("")
		runTable.print(a, details.Runs)
	}
	a.printOmitted(details.Omitted.Runs, "attempt", "runs", card.ID)
	a.printOmitted(details.Omitted.Attachments, "attachment", "attachments", card.ID)
	a.printOmitted(details.Omitted.Comments, "comment", "comments --json", card.ID)
	for _, comment := range details.Comments {
		a.printComment(comment)
	}
	a.printLine("\nLatest events")
	firstShown := max(0, len(details.Events)-maxShownEvents)
	for _, event := range details.Events[firstShown:] {
		a.printEvent(event, "  ")
	}
	a.printOmitted(details.Omitted.Events+firstShown, "event", "events --task", card.ID)
}

var conflictTable = listTable[wire.Conflict]{
	header: []string{"CONFLICT", "WITH", "STATE"},
	row: func(c wire.Conflict) []string {
		state := "needs a choice"
		switch {
		case c.Keep != nil:
			state = "keeps the " + string(*c.Keep) + "'s version"
		case c.HasMarkers:
			state = "a conflict in its text"
		}
		return []string{diff.DisplayPath(c.Path), c.With, state}
	},
}

// printOmitted says how many of a card's older entries are not shown, and which command lists them.
func (a *app) printOmitted(n int, noun, command string, id task.ID) {
	if n > 0 {
		a.printLine("\nNot shown: %s. `andon %s %s` lists them all.", text.Count(n, "older "+noun), command, id)
	}
}

// printCardAdvice says what a person should do next about a card, if anything.
func (a *app) printCardAdvice(details wire.Show) {
	card := details.Task
	if run, _ := lastRunWithDiff(details.Runs); wire.OrZero(run.Uncommitted) {
		a.printLine("\nSome of its changes are not committed. Its worktree is %s", wire.OrZero(run.Worktree))
	}
	if card.Stuck != nil {
		a.printLine("\nTo kill what is left of its run: andon kill %s", card.ID)
	}
	if isScheduled(card) {
		a.printLine("\nTo start it sooner, or at another time: andon schedule %s --at now|TIME", card.ID)
	}
	switch {
	case card.Status == task.Review && wire.OrZero(card.Progress).Proposed:
		a.printLine("\nTo change a step: andon show STEP_ID, andon edit STEP_ID, or andon archive STEP_ID to drop it")
		a.printLine("To start its steps: andon approve %s; or andon request-changes %[1]s 'what to change'", card.ID)
	case card.Status == task.Todo:
		a.printStepAdvice(details.Steps)
	case card.Status == task.Review:
		a.printLine("\nTo decide: andon diff %s, "+
			"then andon approve %[1]s or andon request-changes %[1]s 'what to change'", card.ID)
	case stoppedOnConflict(details):
		a.printLine("\nTo choose a version of each file: andon resolve %s --keep-card PATH --keep-base PATH", card.ID)
	case card.Status == task.Blocked && card.SuggestedMaxCostUSD != nil:
		a.printLine("\nTo let it spend more: andon unblock %s --max-cost-usd %s",
			card.ID, task.FromDollars(*card.SuggestedMaxCostUSD).Decimal())
	case card.Status == task.Blocked:
		a.printLine("\nWhen it is fixed: andon unblock %s --reason 'what has changed'", card.ID)
	}
}

func stoppedOnConflict(details wire.Show) bool {
	if len(details.Runs) == 0 || wire.OrZero(details.Task.BlockKind) != task.GaveUp {
		return false
	}
	return wire.OrZero(details.Runs[len(details.Runs)-1].Outcome) == task.Conflicted
}

func cardFields(details wire.Show) fieldTable {
	card := details.Task
	var fields fieldTable
	fields.add("Status", statusLabel(card))
	if card.PartOf != nil {
		fields.add("Step", fmt.Sprintf("%s of %s", *card.Step, *card.PartOf))
	}
	if card.Schedule != nil {
		fields.add("Schedule", fmt.Sprintf("%s, due %s", *card.Schedule, relativeTime(wire.OrZero(card.ScheduledFor))))
	}
	if card.Trigger != nil {
		fields.add("Trigger", fmt.Sprintf("%s, for event %d", *card.Trigger, wire.OrZero(card.EventID)))
	}
	fields.add("Stuck", wire.OrZero(card.Stuck))
	if len(details.Runs) > 0 {
		fields.add("Latest action", wire.OrZero(details.Runs[len(details.Runs)-1].LatestAction))
	}
	if card.Waiting != nil {
		fields.add("Waiting", formatWaiting(card))
	}
	if isScheduled(card) {
		fields.add("Not before", card.ScheduledAt.Time().Format("2006-01-02 15:04:05 MST"))
	}
	if wire.OrZero(card.BlockKind) == task.GaveUp {
		fields.add("Gave up", wire.OrZero(card.BlockReason))
	} else {
		fields.add("Reason", wire.OrZero(card.BlockReason))
		fields.add("Last error", wire.OrZero(card.LastFailureError))
	}
	fields.add("Warning", strings.Join(card.Warnings, "; "))
	fields.add("Assignee", orDash(card.Assignee))
	if card.Progress == nil {
		fields.add("Failures",
			fmt.Sprintf("%d of %d, %s", card.ConsecutiveFailures, card.EffectiveLimit, card.LimitSource.Phrase()))
	}
	if card.MaxRuntimeSeconds != nil {
		maxRuntime := time.Duration(*card.MaxRuntimeSeconds * float64(time.Second))
		fields.add("Time limit", text.ExactDuration(maxRuntime))
	}
	fields.add("Cost", cardCost(card))
	if card.Priority != 0 {
		fields.add("Priority", strconv.Itoa(card.Priority))
	}
	fields.add("Tenant", wire.OrZero(card.Tenant))
	fields.add("Workspace", task.Workspace{Kind: card.WorkspaceKind, Path: wire.OrZero(card.WorkspacePath)}.String())
	fields.add("Branch", wire.OrZero(card.BranchName))
	fields.add("Base", wire.OrZero(card.Base))
	fields.add("Commit", task.ShortCommit(wire.OrZero(card.Commit)))
	if card.CompletedAt == nil {
		fields.add("May land", task.ShortCommit(wire.OrZero(card.ApprovedCommit)))
	}
	fields.add("Landed as", task.ShortCommit(wire.OrZero(card.LandedCommit)))
	fields.add("Pull request", wire.OrZero(card.PullRequest).URL)
	filenames := wire.ConvertAll(details.Attachments, func(file wire.Attachment) string { return file.Filename })
	fields.add("Attachments", strings.Join(filenames, ", "))
	fields.add("Parents", joinIDs(details.Parents))
	fields.add("Children", joinIDs(details.Children))
	fields.add("Created", fmt.Sprintf("%s by %s", relativeTime(card.CreatedAt), card.CreatedBy))
	// The result is usually the same as the summary, which has a section of its own.
	if result := wire.OrZero(card.Result); result != wire.OrZero(details.LatestSummary) {
		fields.add("Result", result)
	}
	return fields
}

func joinIDs(ids []task.ID) string {
	return strings.Join(wire.ConvertAll(ids, func(id task.ID) string { return string(id) }), " ")
}
