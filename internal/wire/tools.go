package wire

import (
	"reflect"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// Tool is one thing that a worker can do. The worker API, `andon worker` and `andon mcp` are all built from [Tools].
type Tool struct {
	Verb    string
	Summary string
	// Advice tells a model when to use the tool, and how to use it well.
	Advice string
	// SuccessMessage tells a model what to do after the tool has succeeded.
	SuccessMessage string
	// stage is the stage of the runs that have the tool. If it is empty, workers and reviewers both have it.
	stage task.Stage
	// body is the type of the request body, whose fields are the tool's arguments.
	body reflect.Type
}

const stopAfterVerdict = "Your verdict is recorded, and it is final. Make no more changes: end your turn now."

// These are the tools that workers and reviewers have.
var (
	ShowTool = Tool{
		Verb:    "show",
		Summary: "Show the card, its comments, its earlier attempts and its parents' results",
		Advice: "Your prompt already has all this, " +
			"so call it only to see comments or attachments that have come since.",
		body: reflect.TypeFor[struct{}](),
	}
	HeartbeatTool = Tool{
		Verb:    "heartbeat",
		Summary: "Report that the work is still in progress",
		Advice: "People see the note on the board, and the reply brings any new comments of theirs. " +
			"Send one short line at each milestone of long work.",
		body: reflect.TypeFor[WorkerHeartbeat](),
	}
	CommentTool = Tool{
		Verb:    "comment",
		Summary: "Leave a note for people and for later attempts",
		Advice: "Use it for findings and dead ends that would save the next attempt time. " +
			"Nobody answers it: to ask, use kanban_block.",
		body: reflect.TypeFor[WorkerComment](),
	}
	CompleteTool = Tool{
		Verb:    "complete",
		Summary: "Report that the work is done",
		Advice: "Call it last, and only when all that the card asks for is done. " +
			"In the summary say what changed, how it was verified, and what risk is left.",
		SuccessMessage: stopAfterVerdict,
		stage:          task.StageWork,
		body:           reflect.TypeFor[WorkerComplete](),
	}
	BlockTool = Tool{
		Verb:    "block",
		Summary: "Report that the work cannot go on without a person",
		Advice: "Call it last, when you need a decision, access or a tool that you lack. " +
			"A person answers, perhaps hours later, and the work continues with their answer and your files. " +
			"Ask one clear question, with the options that you see.",
		SuccessMessage: stopAfterVerdict,
		body:           reflect.TypeFor[WorkerBlock](),
	}
	ReviewTool = Tool{
		Verb:    "request-review",
		Summary: "Report that the work is done, if a person approves",
		Advice: "Call it last, in place of kanban_complete, when the card asks for review or the change is risky. " +
			"Say what the reviewer should look at.",
		SuccessMessage: stopAfterVerdict,
		stage:          task.StageWork,
		body:           reflect.TypeFor[WorkerReview](),
	}
	PlanTool = Tool{
		Verb:    "plan",
		Summary: "Report that these steps will do the card's work",
		Advice: "Call it last, in place of kanban_complete, when the card asks for a plan " +
			"or is too large for one run. " +
			"Each step has a new worker, who knows only the card, your summary, the step's body " +
			"and the results of the steps before it.",
		SuccessMessage: stopAfterVerdict,
		stage:          task.StageWork,
		body:           reflect.TypeFor[WorkerPlan](),
	}
	CreateTool = Tool{
		Verb:    "create",
		Summary: "Create a card",
		Advice: "Use it for follow-up work that is not part of this card. " +
			"Its worker knows only the title, the body and its parents' results, so make the body complete. " +
			"Give a key, so that another attempt does not create it again. You must still finish your own card.",
		stage: task.StageWork,
		body:  reflect.TypeFor[WorkerCreate](),
	}
	EmitTool = Tool{
		Verb:    "emit",
		Summary: "Append an event to a stream",
		Advice:  "Subscribers get it, and it cannot be taken back. Use it only where the card names a stream.",
		stage:   task.StageWork,
		body:    reflect.TypeFor[WorkerEmit](),
	}
	ApproveTool = Tool{
		Verb:    "approve",
		Summary: "Accept the work that is under review",
		Advice: "Call it last, and only when the work does all that the card asks and you would change nothing " +
			"that matters. The work may be merged with no further review.",
		SuccessMessage: stopAfterVerdict,
		stage:          task.StageReview,
		body:           reflect.TypeFor[WorkerApprove](),
	}
	RequestChangesTool = Tool{
		Verb:    "request-changes",
		Summary: "Send the work that is under review back to its worker",
		Advice: "Call it last, with every problem that you have found, because the rounds are few. " +
			"Give a reason, comments on lines, or both.",
		SuccessMessage: stopAfterVerdict,
		stage:          task.StageReview,
		body:           reflect.TypeFor[WorkerRequestChanges](),
	}

	Tools = []Tool{
		ShowTool, HeartbeatTool, CommentTool, CompleteTool, BlockTool, ReviewTool, PlanTool, CreateTool, EmitTool,
		ApproveTool, RequestChangesTool,
	}
)

// ToolsFor lists the tools of a run in this stage. A worker that the first release started is told no stage.
func ToolsFor(stage task.Stage) []Tool {
	if stage != task.StageReview {
		stage = task.StageWork
	}
	return slices.DeleteFunc(slices.Clone(Tools), func(t Tool) bool { return t.stage != "" && t.stage != stage })
}

// Name is the tool's name over MCP.
func (t Tool) Name() string {
	return "kanban_" + strings.ReplaceAll(t.Verb, "-", "_")
}

// IsVerdict reports whether the tool says how a run has ended.
func (t Tool) IsVerdict() bool {
	return t.SuccessMessage == stopAfterVerdict
}

// Verdicts picks the tools that say how a run has ended.
func Verdicts(tools []Tool) []Tool {
	return slices.DeleteFunc(slices.Clone(tools), func(t Tool) bool { return !t.IsVerdict() })
}

// CheckStage refuses the tool to a run that does not have it, and says how that run can end.
func (t Tool) CheckStage(stage task.Stage) error {
	offered := ToolsFor(stage)
	if slices.Contains(offered, t) {
		return nil
	}
	verdicts := ConvertAll(Verdicts(offered), func(t Tool) string { return t.Verb })
	return fault.New(fault.Forbidden, "a run in the %s stage has no tool %s: end it with %s",
		stage, t.Verb, text.JoinOr(verdicts))
}
