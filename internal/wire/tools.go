package wire

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Tool is one thing that a worker can do. The API, `andon worker` and `andon mcp` are all made from it.
type Tool struct {
	Verb    string
	Summary string
	Advice  string // for a model: when to use it, and how to use it well
	Then    string // for a model: what to do once it has worked
	args    reflect.Type
}

const thenStop = "Your verdict is recorded, and it is final. Make no more changes: end your turn now."

// The tools.
var (
	ShowTool = Tool{
		Verb: "show", Summary: "Show the card, its comments, its earlier attempts and its parents' results", args: reflect.TypeFor[struct{}](),
		Advice: "Your prompt already has all this, so call it only to see comments or attachments that have come since.",
	}
	HeartbeatTool = Tool{
		Verb: "heartbeat", Summary: "Show that the work goes on", args: reflect.TypeFor[WorkerHeartbeat](),
		Advice: "People see the note on the board. Send one short line at each milestone of long work.",
	}
	CommentTool = Tool{
		Verb: "comment", Summary: "Leave a note for people and for later attempts", args: reflect.TypeFor[WorkerComment](),
		Advice: "Use it for findings and dead ends that would save the next attempt time. Nobody answers it: to ask, use kanban_block.",
	}
	CompleteTool = Tool{
		Verb: "complete", Summary: "Report that the work is done", args: reflect.TypeFor[WorkerComplete](), Then: thenStop,
		Advice: "Call it last, and only when all that the card asks for is done. In the summary say what changed, how it was verified, and what risk is left.",
	}
	BlockTool = Tool{
		Verb: "block", Summary: "Report that the work cannot go on without a person", args: reflect.TypeFor[WorkerBlock](), Then: thenStop,
		Advice: "Call it last, when you need a decision, access or a tool that you lack. A person answers, perhaps hours later, " +
			"and a new attempt starts with their answer and your files. Ask one clear question, with the options that you see.",
	}
	ReviewTool = Tool{
		Verb: "request-review", Summary: "Report that the work is done, if a person approves", args: reflect.TypeFor[WorkerReview](), Then: thenStop,
		Advice: "Call it last, in place of kanban_complete, when the card asks for review or the change is risky. Say what the reviewer should look at.",
	}
	CreateTool = Tool{
		Verb: "create", Summary: "Make a new card", args: reflect.TypeFor[WorkerCreate](),
		Advice: "Use it for follow-up work that is not part of this card. Its worker knows only the title, the body and its parents' results, " +
			"so make the body complete. Give a key, so that another attempt does not make it again. You must still finish your own card.",
	}
	EmitTool = Tool{
		Verb: "emit", Summary: "Append an event to a stream", args: reflect.TypeFor[WorkerEmit](),
		Advice: "Subscribers get it, and it cannot be taken back. Use it only where the card names a stream.",
	}

	Tools = []Tool{ShowTool, HeartbeatTool, CommentTool, CompleteTool, BlockTool, ReviewTool, CreateTool, EmitTool}
)

// Name is the tool's name over MCP.
func (t Tool) Name() string {
	return "kanban_" + strings.ReplaceAll(t.Verb, "-", "_")
}

// Argument is one of a tool's.
type Argument struct {
	Name, Doc string
	Type      ArgumentType
	Required  bool
}

// ArgumentType is JSON Schema's name for a type.
type ArgumentType string

// The types of arguments.
const (
	String  ArgumentType = "string"
	Integer ArgumentType = "integer"
	Strings ArgumentType = "array"
	Object  ArgumentType = "object"
)

var argumentTypes = map[reflect.Type]ArgumentType{
	reflect.TypeFor[string](): String, reflect.TypeFor[int](): Integer, reflect.TypeFor[[]string](): Strings, reflect.TypeFor[json.RawMessage](): Object,
}

// Arguments reads them from the body that the tool's endpoint takes.
func (t Tool) Arguments() (arguments []Argument) {
	for field := range t.args.Fields() {
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
		arguments = append(arguments, Argument{Name: name, Doc: field.Tag.Get("doc"), Type: argumentTypes[field.Type], Required: !optional})
	}
	return arguments
}

// WorkerHeartbeat is the body of a worker's heartbeat.
type WorkerHeartbeat struct {
	Note string `json:"note,omitempty" doc:"How far the work has come."`
}

// WorkerComment is the body of a worker's comment.
type WorkerComment struct {
	Body string `json:"body" doc:"The note."`
}

// WorkerBlock is the body of a worker's block.
type WorkerBlock struct {
	Reason string `json:"reason" doc:"The question, or what is missing. It must make sense to someone who has not seen the work."`
	Kind   string `json:"kind,omitempty" doc:"needs_input for a question, capability for missing access or tools, transient for what may pass."`
}

// WorkerComplete is the body of a worker's completion.
type WorkerComplete struct {
	Summary   string          `json:"summary" doc:"What changed, how it was verified, and what risk is left."`
	Metadata  json.RawMessage `json:"metadata,omitempty" doc:"A JSON object, which the card's children get."`
	Artifacts []string        `json:"artifacts,omitempty" doc:"Paths of files inside the workspace to attach to the card, such as a report."`
}

// WorkerReview is the body of a worker's request for review.
type WorkerReview struct {
	Summary  string          `json:"summary" doc:"What changed, how it was verified, and what to look at."`
	Metadata json.RawMessage `json:"metadata,omitempty" doc:"A JSON object, which the card's children get."`
}

// WorkerCreate is a card that a worker asks for.
type WorkerCreate struct {
	Title          string   `json:"title" doc:"One line."`
	Body           string   `json:"body,omitempty" doc:"All that its worker needs to know."`
	Assignee       string   `json:"assignee,omitempty" doc:"A profile; by default your own."`
	Parents        []string `json:"parents,omitempty" doc:"Ids of cards that must be done first: your own, or those that you made."`
	Priority       int      `json:"priority,omitempty" doc:"Higher runs first."`
	IdempotencyKey string   `json:"idempotency_key,omitempty" doc:"If you have made a card with this key, that one is returned."`
}

// WorkerEmit is an event that a worker appends.
type WorkerEmit struct {
	Stream  string          `json:"stream" doc:"Its name, of a-z 0-9 . _ -"`
	Kind    string          `json:"kind" doc:"Such as report/ready."`
	Payload json.RawMessage `json:"payload,omitempty" doc:"JSON for the subscribers."`
}
