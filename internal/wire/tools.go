package wire

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Tool is one thing that a worker can do. The worker API, `andon worker` and `andon mcp` are all built from [Tools].
type Tool struct {
	Verb    string
	Summary string
	// Advice tells a model when to use the tool, and how to use it well.
	Advice string
	// SuccessMessage tells a model what to do after the tool has succeeded.
	SuccessMessage string
	// body is the type of the request body, whose fields are the tool's arguments.
	body reflect.Type
}

const stopAfterVerdict = "Your verdict is recorded, and it is final. Make no more changes: end your turn now."

// These are the tools that a worker has.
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
		Advice:  "People see the note on the board. Send one short line at each milestone of long work.",
		body:    reflect.TypeFor[WorkerHeartbeat](),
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
		body:           reflect.TypeFor[WorkerComplete](),
	}
	BlockTool = Tool{
		Verb:    "block",
		Summary: "Report that the work cannot go on without a person",
		Advice: "Call it last, when you need a decision, access or a tool that you lack. " +
			"A person answers, perhaps hours later, and a new attempt starts with their answer and your files. " +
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
		body:           reflect.TypeFor[WorkerReview](),
	}
	CreateTool = Tool{
		Verb:    "create",
		Summary: "Create a card",
		Advice: "Use it for follow-up work that is not part of this card. " +
			"Its worker knows only the title, the body and its parents' results, so make the body complete. " +
			"Give a key, so that another attempt does not create it again. You must still finish your own card.",
		body: reflect.TypeFor[WorkerCreate](),
	}
	EmitTool = Tool{
		Verb:    "emit",
		Summary: "Append an event to a stream",
		Advice:  "Subscribers get it, and it cannot be taken back. Use it only where the card names a stream.",
		body:    reflect.TypeFor[WorkerEmit](),
	}

	Tools = []Tool{ShowTool, HeartbeatTool, CommentTool, CompleteTool, BlockTool, ReviewTool, CreateTool, EmitTool}
)

// Name is the tool's name over MCP.
func (t Tool) Name() string {
	return "kanban_" + strings.ReplaceAll(t.Verb, "-", "_")
}

// Argument describes one argument of a tool.
type Argument struct {
	Name     string
	Doc      string
	Type     ArgumentType
	Required bool
}

// ArgumentType is JSON Schema's name for a type.
type ArgumentType string

// These are the types that an argument can have.
const (
	String      ArgumentType = "string"
	Integer     ArgumentType = "integer"
	StringArray ArgumentType = "array"
	Object      ArgumentType = "object"
)

var argumentTypes = map[reflect.Type]ArgumentType{
	reflect.TypeFor[string]():          String,
	reflect.TypeFor[int]():             Integer,
	reflect.TypeFor[[]string]():        StringArray,
	reflect.TypeFor[json.RawMessage](): Object,
}

// Arguments describes the fields of the tool's request body. A field is required unless it is tagged omitempty.
func (t Tool) Arguments() []Argument {
	var arguments []Argument
	for field := range t.body.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		arguments = append(arguments, Argument{
			Name:     name,
			Doc:      field.Tag.Get("doc"),
			Type:     argumentTypes[field.Type],
			Required: options != "omitempty",
		})
	}
	return arguments
}
