package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) show() *cobra.Command {
	return verb("show ID", "Show a card with its attempts, comments and events", func(ctx context.Context, args []string) error {
		s, err := client.Get[wire.Show](ctx, a.client, taskPath(args[0]))
		if err != nil {
			return err
		}
		return a.print(s, func() { a.printCard(s) })
	})
}

func (a *app) printCard(s wire.Show) {
	a.say("%s  %s\n", s.Task.ID, text.Line(s.Task.Title))
	a.table("", cardFacts(s))
	if s.Task.Body != nil {
		a.say("\nBody\n%s", indent(*s.Task.Body))
	}
	if s.LatestSummary != nil && s.Task.BlockReason == nil {
		a.say("\nSummary\n%s", indent(*s.LatestSummary))
	}
	if len(s.Runs) > 0 {
		a.say("")
		a.printRuns(s.Runs)
	}
	for _, c := range s.Comments {
		a.say("\nComment by %s, %s\n%s", c.Author, relative(c.CreatedAt), indent(c.Body))
	}
	const shown = 20
	a.say("\nLatest events")
	for _, e := range s.Events[max(0, len(s.Events)-shown):] {
		a.printEvent(e, "  ")
	}
	if n := len(s.Runs); n > 0 && wire.OrZero(s.Runs[n-1].Uncommitted) {
		a.say("\nIts last attempt left changes uncommitted, which a merge of its branch would miss. They are in %s", wire.OrZero(s.Runs[n-1].Worktree))
	}
	if s.Task.Status == task.Review {
		a.say("\nTo decide: andon diff %s, then andon complete %[1]s or andon request-changes %[1]s 'what to change'", s.Task.ID)
	}
	if s.Task.Status == task.Blocked {
		a.say("\nWhen it is mended: andon unblock %s --reason 'what has changed'", s.Task.ID)
	}
}

func cardFacts(s wire.Show) (rows sheet) {
	t, add := s.Task, rows.add
	ids := func(list []task.ID) string {
		return strings.Join(wire.List(list, func(id task.ID) string { return string(id) }), " ")
	}
	add("Status", string(t.Status))
	if t.Waiting != nil {
		add("Waiting", waitingWords(*t.Waiting))
	}
	if wire.OrZero(t.BlockKind) == task.GaveUp {
		add("Gave up", wire.OrZero(t.BlockReason))
	} else {
		add("Reason", wire.OrZero(t.BlockReason))
		add("Last error", wire.OrZero(t.LastFailureError))
	}
	add("Warning", strings.Join(t.Warnings, "; "))
	add("Assignee", orDash(t.Assignee))
	add("Failures", fmt.Sprintf("%d of %d, %s", t.ConsecutiveFailures, t.EffectiveLimit, t.LimitSource.Phrase()))
	if t.MaxRuntimeSeconds != nil {
		add("Time limit", text.ExactDuration(time.Duration(*t.MaxRuntimeSeconds*float64(time.Second))))
	}
	if t.Priority != 0 {
		add("Priority", strconv.Itoa(t.Priority))
	}
	add("Tenant", wire.OrZero(t.Tenant))
	add("Workspace", task.Workspace{Kind: t.WorkspaceKind, Path: wire.OrZero(t.WorkspacePath)}.String())
	add("Branch", wire.OrZero(t.BranchName))
	add("Attachments", strings.Join(wire.List(s.Attachments, func(a wire.Attachment) string { return a.Filename }), ", "))
	add("Parents", ids(s.Parents))
	add("Children", ids(s.Children))
	add("Created", fmt.Sprintf("%s by %s", relative(t.CreatedAt), t.CreatedBy))
	if result := wire.OrZero(t.Result); result != wire.OrZero(s.LatestSummary) {
		add("Result", result)
	}
	return rows
}
