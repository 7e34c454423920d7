package cardspec

import (
	"encoding/json"

	"andon/internal/task"
)

const leftAsComment = "Left as a comment, which the next worker reads."

// optionalNote is the parameter of the actions that need no note, but keep one if it is given.
var optionalNote = Param{Name: "note", Type: NoteParam, Help: leftAsComment}

var assigneeParam = Param{
	Name: "assignee", Type: ProfileParam, Argument: "PROFILE", Required: true, Help: `A profile, or "" for none.`,
}

// FreshParam and CostLimitParam go with the actions that give a card another run. [Action.Rule] applies them.
var (
	FreshParam = Param{
		Name: "fresh", Type: BoolParam, Help: "Start a new conversation with its agent. The card's files are kept.",
	}
	CostLimitParam = Param{
		Name: "max_cost_usd", Type: DollarsParam, Help: "A new limit, in dollars, for all of its attempts together.",
	}
)

// InterruptParam turns a comment into [task.SendNow].
var InterruptParam = Param{
	Name: "interrupt", Type: BoolParam, Help: "Stop its agent, and have it continue at once with the note.",
}

// Actions lists every action on a card, in the order of their buttons.
// When a card is dropped on a column, the first action that can move it there is used.
var Actions = []Action{
	{
		Verb:      task.VerbUnblock,
		Summary:   "Queue a blocked card, and reset its failure count",
		Done:      "Unblocked",
		MovesTo:   task.Ready,
		ManyCards: true,
		Params: []Param{
			{Name: "reason", Type: NoteParam, Help: "What has changed, or an answer. " + leftAsComment},
			FreshParam, CostLimitParam,
		},
		Button: Button{
			Label: "Unblock", InBulkBar: true, Prompt: "Your answer",
			NeedsNote: func(t task.Task) bool { return t.Block.NeedsAnswer() },
		},
		rule: func(args Args) task.Action { return task.Unblock(args["reason"]) },
	},
	{
		Verb:      task.VerbPromote,
		Summary:   "Queue a card that is in triage or blocked, and forget its earlier blocks",
		Done:      "Promoted",
		MoreCards: true,
		MovesTo:   task.Ready,
		Params: []Param{
			{Name: "note", Type: NoteParam, Argument: "NOTE", Help: "What has changed. " + leftAsComment},
			FreshParam, CostLimitParam,
		},
		Button: Button{
			Label: "Promote", InMenu: true, InBulkBar: true, Prompt: "What has changed?",
			Hint:      "Also forgets its earlier blocks",
			NeedsNote: func(t task.Task) bool { return len(t.BlockHistory) > 0 || t.Block.NeedsAnswer() },
		},
		rule: func(args Args) task.Action { return task.Promote(args["note"]) },
	},
	{
		Verb:      task.VerbBlock,
		Summary:   "Stop a card until a person releases it",
		Done:      "Blocked",
		MoreCards: true,
		MovesTo:   task.Blocked,
		Params: []Param{
			{Name: "reason", Type: NoteParam, Argument: "REASON", Required: true, Help: "Why the card is stopped."},
			{Name: "kind", Help: "The kind of block: needs_input, capability or transient."},
		},
		Button: Button{Label: "Block", InMenu: true, InBulkBar: true, Prompt: "Why?"},
		rule:   func(args Args) task.Action { return task.Block(args["reason"], task.BlockKind(args["kind"])) },
	},
	{
		Verb:      task.VerbComplete,
		Summary:   "Mark a card as done, and stop its worker if it has one; in review, approve it",
		Done:      "Completed",
		MovesTo:   task.Done,
		ManyCards: true,
		Params: []Param{
			{Name: "summary", Type: NoteParam, Help: "What was done. The card's children get it."},
			{Name: "result", Help: "The card's result. By default it is the summary."},
			{Name: "metadata", Type: JSONParam, Help: "A JSON object, which the card's children get."},
			{Name: "no_land", Type: BoolParam, Help: "Leave its work on its branch, although it should land."},
		},
		Button: Button{Label: "Complete", InMenu: true, InBulkBar: true, Prompt: "Summary (optional)"},
		doneIn: map[task.Status]string{task.Todo: "Approved", task.Ready: "Approved"},
		rule: func(args Args) task.Action {
			metadata := json.RawMessage(args["metadata"])
			handoff := task.Handoff{Summary: args["summary"], Result: args["result"], Metadata: metadata}
			return task.Complete(handoff, args.isOn("no_land"))
		},
	},
	{
		Verb:    task.VerbApprove,
		Summary: "Accept the work of a card that is in review, so that it lands or is done",
		Done:    "Approved",
		MovesTo: task.Done,
		Params: []Param{
			{Name: "reason", Type: NoteParam, Help: "Left as a comment."},
			{Name: "land", Type: BoolParam, Help: "Land it, even if its profile does not say so."},
		},
		Button: Button{Label: "Approve"},
		rule:   func(args Args) task.Action { return task.Approve(args["reason"], args.isOn("land")) },
	},
	{
		Verb:    task.VerbRequestChanges,
		Summary: "Send a card back to its worker, from review or before it lands",
		Done:    "Sent back",
		MovesTo: task.Ready,
		Params: []Param{
			{Name: "reason", Type: NoteParam, Argument: "REASON", Help: "Required without comments. " + leftAsComment},
			{Name: "comments", Type: CommentsParam, Help: "Comments on lines, which the worker gets with their code."},
			FreshParam,
		},
		Button: Button{
			Label: "Request changes", Prompt: "What should change?",
			NeedsNote: func(task.Task) bool { return true },
		},
		ruleWithComments: func(args Args, comments []task.LineComment) task.Action {
			return task.RequestChanges(args["reason"], comments...)
		},
	},
	{
		Verb:    task.VerbRequestReview,
		Summary: "Send a card's work to review as it stands, without waiting for a worker to finish it",
		Done:    "Requested a review of",
		MovesTo: task.Review,
		Params: []Param{
			{Name: "summary", Type: NoteParam, Help: "What was done. The reviewer and the card's children get it."},
			{Name: "metadata", Type: JSONParam, Help: "A JSON object, which the card's children get."},
			{Name: "reviewer", Help: "Fail unless this profile is the reviewer of the card's profile."},
			{Name: "force", Type: BoolParam, Help: "Stop its worker, if it is running."},
		},
		rule: func(args Args) task.Action {
			return task.SendToReview(task.ReviewRequest{
				Handoff:  task.Handoff{Summary: args["summary"], Metadata: json.RawMessage(args["metadata"])},
				Reviewer: args["reviewer"],
				Force:    args.isOn("force"),
			})
		},
	},
	{
		Verb:      task.VerbReopenReview,
		Summary:   "Send a card in review back to its worker, with or without a reason",
		Done:      "Sent back",
		MovesTo:   task.Ready,
		ManyCards: true,
		Params:    []Param{{Name: "reason", Type: NoteParam, Help: "What should change. " + leftAsComment}, FreshParam},
		rule:      func(args Args) task.Action { return task.ReopenReview(args["reason"]) },
	},
	{
		Verb:      task.VerbSchedule,
		Summary:   "Hold a card until a time, and start it then; it stops a running card, and unblocks a blocked one",
		Done:      "Scheduled",
		MovesTo:   task.Ready,
		MoreCards: true,
		Params: []Param{
			{Name: "reason", Type: NoteParam, Argument: "REASON", Help: leftAsComment},
			{
				Name: "at", Type: TimeParam, Required: true,
				Help: `A time such as 2027-03-01T04:00, Unix seconds, "now", or "none" to only clear its time.`,
			},
		},
		rule: schedule,
	},
	{
		Verb:    task.VerbResolve,
		Summary: "Keep the card's or the base's version of each file in conflict, and queue the card",
		Done:    "Resolved",
		MovesTo: task.Ready,
		Params: []Param{
			{Name: "keep", Type: SidesParam, Help: `Maps the path of a conflict to "card" or "base".`},
			{Name: "keep_all", Help: "The version to keep of every other file: card or base."},
		},
		Button: Button{Label: "Resolve"},
		rule:   resolve,
	},
	{
		Verb:      task.VerbReclaim,
		Summary:   "Stop a card's worker and queue the card again, without counting a failure",
		Done:      "Reclaimed",
		MovesTo:   task.Ready,
		ManyCards: true,
		Params:    []Param{optionalNote, FreshParam},
		Button: Button{
			Label: "Restart", Done: "Restarted", InMenu: true, InBulkBar: true,
			Hint: "Stop the worker and queue the card, without counting a failure",
		},
		rule: func(args Args) task.Action { return task.WithNote(args["note"], task.Reclaim) },
	},
	{
		Verb:    task.VerbKill,
		Summary: "Kill whatever keeps a card's stuck run from closing",
		Done:    "Killing what is left of",
		Button:  Button{Label: "Kill what is left"},
		rule:    func(Args) task.Action { return task.Kill },
	},
	{
		Verb:      task.VerbReopen,
		Summary:   "Queue a done or archived card again",
		Done:      "Reopened",
		MovesTo:   task.Ready,
		ManyCards: true,
		Params:    []Param{optionalNote, FreshParam},
		Button:    Button{Label: "Reopen", InMenu: true, InBulkBar: true, Hint: "Queue it again, as if it were new"},
		rule:      func(args Args) task.Action { return task.WithNote(args["note"], task.Reopen) },
	},
	{
		Verb:      task.VerbLand,
		Summary:   "Merge a done card's work into its base, after any parents that have not landed",
		Done:      "Queued",
		MovesTo:   task.Ready,
		ManyCards: true,
		Button:    Button{Label: "Land", Done: "Queued to land"},
		doneIn:    map[task.Status]string{task.Done: "Already landed"},
		rule:      func(Args) task.Action { return task.Land },
	},
	{
		Verb:      task.VerbArchive,
		Summary:   "Take a card off the board",
		Done:      "Archived",
		MovesTo:   task.Archived,
		ManyCards: true,
		Params:    []Param{optionalNote},
		Button:    Button{Label: "Archive", InMenu: true, InBulkBar: true, Hint: "Take it off the board"},
		rule:      func(args Args) task.Action { return task.WithNote(args["note"], task.Archive) },
	},
	{
		Verb:    task.VerbAssign,
		Summary: "Give a card to a profile, or to none",
		Done:    "Assigned",
		Params:  []Param{assigneeParam, optionalNote},
		Button:  Button{Label: "Assign", InBulkBar: true},
		rule:    func(args Args) task.Action { return task.WithNote(args["note"], task.Assign(args["assignee"])) },
	},
	{
		Verb:      task.VerbReassign,
		Summary:   "Give cards that are not running to a profile, or to none",
		Done:      "Reassigned",
		ManyCards: true,
		Params: []Param{
			assigneeParam,
			{Name: "reason", Type: NoteParam, Help: leftAsComment},
			{Name: "reclaim", Type: BoolParam, Help: "Take a running card too: stop its worker, and queue it again."},
		},
		rule: func(args Args) task.Action {
			return task.WithNote(args["reason"], task.Reassign(args["assignee"], args.isOn("reclaim")))
		},
	},
	{
		Verb:    task.VerbComment,
		Summary: "Leave a note for people and for the card's worker",
		Done:    "Commented on",
		Params: []Param{
			{Name: "body", Type: NoteParam, Argument: "TEXT", Required: true, Help: "The note."},
			InterruptParam,
		},
		path: "comments",
		rule: func(args Args) task.Action {
			if args.isOn(InterruptParam.Name) {
				return task.SendNow(args["body"])
			}
			return task.AddComment(args["body"])
		},
	},
	{
		Verb:    task.VerbHeartbeat,
		Summary: "Show that a running card is alive",
		Done:    "Heard from",
		Params:  []Param{{Name: "note", Type: NoteParam, Help: "How far the work has come."}},
		rule:    func(args Args) task.Action { return task.Heartbeat(args["note"]) },
	},
}
