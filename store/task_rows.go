package store

import (
	"database/sql"
	"errors"
	"slices"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// bindTask lists the columns of a card. A new field needs one line here, and a migration.
func bindTask(t *task.Task) []column {
	return []column{
		rowIDColumn("seq", &t.Seq),
		stringColumn("id", &t.ID),
		stringColumn("idempotency_key", &t.IdempotencyKey),
		stringColumn("created_by", &t.CreatedBy),
		timeColumn("created_at", &t.CreatedAt),
		stringColumn("made_by", &t.CreatorCard),
		intColumn("generation", &t.Generation),
		stringColumn("root", &t.Root),
		stringColumn("schedule", &t.Schedule),
		timeColumn("scheduled_for", &t.ScheduledFor),
		stringColumn("trigger_name", &t.Trigger),
		intColumn("event_id", &t.EventID),
		intColumn("trigger_depth", &t.TriggerDepth),
		boolColumn("untrusted", &t.Untrusted),

		// These are the fields of task.StepInfo.
		stringColumn("part_of", &t.PartOf),
		stringColumn("step", &t.Step),
		boolColumn("is_fix", &t.IsFix),
		boolColumn("dropped", &t.Dropped),
		stringColumn("card_assignee", &t.CardAssignee),
		stringColumn("card_branch", &t.CardBranch),
		stringColumn("card_workspace_kind", &t.CardWorkspace.Kind),
		stringColumn("card_workspace_path", &t.CardWorkspace.Path),

		// These are the fields of task.Settings.
		stringColumn("title", &t.Title),
		stringColumn("body", &t.Body),
		stringColumn("assignee", &t.Assignee),
		intColumn("priority", &t.Priority),
		stringColumn("tenant", &t.Tenant),
		stringColumn("workspace_kind", &t.Workspace.Kind),
		stringColumn("workspace_path", &t.Workspace.Path),
		stringColumn("branch", &t.Branch),
		stringColumn("base", &t.Base),
		intColumn("max_retries", &t.MaxRetries),
		durationColumn("max_runtime", &t.MaxRuntime),
		intColumn("max_cost", &t.MaxCost),
		timeColumn("scheduled_at", &t.ScheduledAt),
		boolColumn("at_most_once", &t.AtMostOnce),
		boolColumn("plan", &t.Plan),

		// These are the fields of task.State.
		intColumn("version", &t.Version),
		stringColumn("status", &t.Status),
		stringColumn("stage", &t.Stage),
		stringColumn("queue", &t.Queue),
		timeColumn("since", &t.Since),
		timeColumn("started_at", &t.StartedAt),
		timeColumn("completed_at", &t.CompletedAt),
		intColumn("open_parents", &t.OpenParents),
		intColumn("open_run", &t.OpenRun),
		intColumn("attempts", &t.Attempts),
		intColumn("fresh_after", &t.FreshAfter),
		boolColumn("keeps_slot", &t.KeepsSlot),
		intColumn("spent", &t.Spent),
		intColumn("unpriced_runs", &t.UnpricedRuns),
		intColumn("failures", &t.Failures),
		intColumn("lost_runs", &t.LostRuns),
		intColumn("rate_limits", &t.RateLimits),
		timeColumn("retry_at", &t.RetryAt),
		stringColumn("last_error", &t.LastError),
		stringColumn("last_outcome", &t.LastOutcome),
		stringColumn("last_warning", &t.LastWarning),
		stringColumn("block_reason", &t.Block.Reason),
		stringColumn("block_kind", &t.Block.Kind),
		stringColumn("cause", &t.Block.Cause),
		boolColumn("block_by_person", &t.Block.ByPerson),
		boolColumn("block_answered", &t.Block.Answered),
		stringColumn("block_trial_card", &t.Block.TrialCard),
		jsonColumn("block_history", &t.BlockHistory, equalSlices),
		stringColumn("on_trial", &t.TrialCause),
		jsonColumn("changes", &t.Changes, (*task.WorktreeChanges).Equal),
		jsonColumn("conflicts", &t.Conflicts, equalSlices),
		stringColumn("review_approved", &t.Review.Approved),
		stringColumn("review_approved_by", &t.Review.ApprovedBy),
		timeColumn("review_approved_at", &t.Review.ApprovedAt),
		stringColumn("review_seen", &t.Review.Seen),
		boolColumn("review_needs_person", &t.Review.NeedsPerson),
		stringColumn("review_reason", &t.Review.Reason),
		stringColumn("review_reviewer", &t.Review.Reviewer),
		stringColumn("review_verdict", &t.Review.Verdict),
		intColumn("review_rounds", &t.Review.Rounds),
		stringColumn("landing_mode", &t.Landing.Mode),
		stringColumn("landing_wait", &t.Landing.Wait),
		intColumn("landing_returns", &t.Landing.Returns),
		stringColumn("landing_passed", &t.Landing.Passed),
		boolColumn("landing_landed", &t.Landing.Landed),
		stringColumn("landing_commit", &t.Landing.Commit),
		stringColumn("landing_pull_request_pushed", &t.Landing.PullRequest.Pushed),
		intColumn("landing_pull_request_number", &t.Landing.PullRequest.Number),
		stringColumn("landing_pull_request_url", &t.Landing.PullRequest.URL),
		intColumn("steps_total", &t.Steps.Total),
		intColumn("steps_done", &t.Steps.Done),
		intColumn("steps_running", &t.Steps.Running),
		intColumn("steps_stopped", &t.Steps.Stopped),
		stringColumn("steps_plan_summary", &t.Steps.PlanSummary),
		boolColumn("steps_proposed", &t.Steps.Proposed),
		boolColumn("steps_has_branch", &t.Steps.HasBranch),
		stringColumn("summary", &t.Summary),
		stringColumn("result", &t.Result),
		rawJSONColumn("metadata", &t.Metadata),
	}
}

// bindTaskWithoutBody is for lists of cards, which do not show the body. A body can be large.
func bindTaskWithoutBody(t *task.Task) []column {
	body := stringColumn("body", &t.Body)
	return slices.DeleteFunc(bindTask(t), func(c column) bool { return c == body })
}

func bindRef(r *task.Ref) []column {
	return []column{
		stringColumn("tasks.id", &r.ID),
		stringColumn("tasks.title", &r.Title),
		stringColumn("tasks.status", &r.Status),
		intColumn("tasks.version", &r.Version),
	}
}

func bindComment(c *task.Comment) []column {
	return []column{
		rowIDColumn("id", &c.ID),
		stringColumn("author", &c.Author),
		timeColumn("created_at", &c.CreatedAt),
		stringColumn("body", &c.Body),
		jsonColumn("line", &c.Line, func(a, b task.LineRef) bool { return a == b }),
		intColumn("written_by", &c.WrittenBy),
		intColumn("received_by", &c.ReceivedBy),
	}
}

func (v *view) task(id task.ID) (task.Task, error) {
	card, err := selectRow(v, bindTask, `FROM tasks WHERE id = ?`, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = v.missingCardError(id)
	}
	return card, err
}

func (v *view) missingCardError(id task.ID) error {
	removed, err := v.isRemoved(cardRemoval(id))
	switch {
	case err != nil:
		return err
	case removed:
		return fault.New(fault.NotFound, "the card %s has been removed", id)
	default:
		return fault.New(fault.NotFound, "there is no card %s: `andon list` shows the ids", text.Quote(string(id)))
	}
}

// insertTask stores a new card, and sets its Seq.
func (t *tx) insertTask(card *task.Task) error {
	wakeAt := card.WakeAt(t.now)
	seq, err := t.insertRowForID("tasks", append(bindTask(card), timeColumn("wake_at", &wakeAt)))
	if err != nil {
		return err
	}
	card.Seq = seq
	t.reindex = append(t.reindex, seq)
	t.changes.Topics |= TopicCards
	return nil
}

// updateTask stores the fields of a card that have changed. If none has, it writes nothing and notifies nobody.
func (t *tx) updateTask(old, card *task.Task) error {
	changed := changedColumns(bindTask, old, card)
	if len(changed) == 0 {
		return nil
	}
	// wake_at is not loaded with the card, so it cannot be compared. It is written unless it is sure to be NULL
	// both before and after.
	wakeAt := card.WakeAt(t.now)
	if !wakeAt.IsZero() || !old.NotBefore().IsZero() {
		changed = append(changed, timeColumn("wake_at", &wakeAt))
	}
	if searchableText(old) != searchableText(card) {
		t.reindex = append(t.reindex, card.Seq)
	}
	t.changes.Topics |= TopicCards
	if old.Landing.Wait != card.Landing.Wait {
		t.changes.Topics |= TopicBases
	}
	return t.updateRows("tasks", changed, `WHERE seq = ?`, card.Seq)
}

func (t *tx) insertComments(cardSeq int64, comments []task.Comment) error {
	for _, comment := range comments {
		if err := t.insertRow("comments", append(bindComment(&comment), intColumn("task", &cardSeq))); err != nil {
			return err
		}
	}
	return nil
}
