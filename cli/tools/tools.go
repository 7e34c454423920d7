// Package tools passes a worker's tool calls on to the API, from the command line or from MCP.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

var errNoRun = errors.New("worker tools only work inside a run, which has ANDON_RUN_TOKEN set; " +
	"elsewhere use the card verbs, such as `andon complete ID`")

// Call calls a tool, and retries for as long as the server is unreachable.
// Only a heartbeat gives up, with an error for which [client.IsTransient] is true.
func Call(ctx context.Context, c client.Client, tool wire.Tool, arguments any) (json.RawMessage, error) {
	if client.RunToken() == "" {
		return nil, errNoRun
	}
	c.RetryFor = client.Forever
	if tool == wire.HeartbeatTool {
		// Heartbeats often come from the background, and waiting for them would keep a busy worker from timing out.
		c.RetryFor = 0
	}
	ctx, done := context.WithCancel(ctx)
	defer done()
	go reportWaiting(ctx)
	return client.Post[json.RawMessage](ctx, &c, "/worker/"+tool.Verb, arguments)
}

// Stage returns the stage of the run that this process is part of. It is empty outside a run.
func Stage() task.Stage {
	return task.Stage(os.Getenv("ANDON_STAGE"))
}

// Offered lists the tools of the run that this process is part of. A step cannot plan.
func Offered() []wire.Tool {
	isStep := os.Getenv("ANDON_STEP") != ""
	return slices.DeleteFunc(wire.ToolsFor(Stage()), func(t wire.Tool) bool { return isStep && t == wire.PlanTool })
}

// NeedsVerdict reports whether the run that this process is part of must end with a verdict, and not just exit.
func NeedsVerdict() bool {
	return task.Completion(os.Getenv("ANDON_COMPLETION")) == task.CompleteByTools
}

// instructionsFor tells a model what the tools are for, and which of them end its work.
func instructionsFor(offered []wire.Tool) string {
	verdicts := wire.ConvertAll(wire.Verdicts(offered), wire.Tool.Name)
	return "These tools report on the one Andon card that you were given. " +
		"End with exactly one call of " + text.JoinOr(verdicts) + ". " +
		"Make that call on its own, because the reply to any other may bring a comment that changes your work."
}

// Serve serves the tools over MCP on stdin and stdout, until the client disconnects.
func Serve(ctx context.Context, c client.Client, version string) error {
	implementation := &mcp.Implementation{Name: "andon", Version: version}
	offered := Offered()
	server := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructionsFor(offered)})
	card := &cardReader{client: c}
	for _, tool := range offered {
		schema := schemaOf(tool.Arguments())
		call := func(ctx context.Context, arguments json.RawMessage) (string, error) {
			reply, err := Call(ctx, c, tool, arguments)
			return withCommentsFirst(NewComments(reply), withoutLongValues(reply)), err
		}
		if tool == wire.ShowTool {
			schema.Properties["page"] = &jsonschema.Schema{Type: string(wire.Integer), Description: pageDoc}
			call = card.readPage
		}
		described := &mcp.Tool{Name: tool.Name(), Description: tool.Summary + ". " + tool.Advice, InputSchema: schema}
		server.AddTool(described, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			arguments := r.Params.Arguments
			if len(arguments) == 0 || string(arguments) == "null" {
				arguments = json.RawMessage("{}")
			}
			reply, err := call(ctx, arguments)
			return resultOf(tool, reply, err), nil
		})
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}

// resultOf puts any error in the result rather than in the protocol, so that the model can read it and act on it.
func resultOf(tool wire.Tool, reply string, err error) *mcp.CallToolResult {
	var result mcp.CallToolResult
	addText := func(s string) { result.Content = append(result.Content, &mcp.TextContent{Text: s}) }
	switch {
	case client.IsTransient(err):
		addText("The server is away, so this was not recorded. Go on with the work.")
	case err != nil:
		addText(err.Error())
		result.IsError = true
	default:
		addText(reply)
		if tool.SuccessMessage != "" {
			addText(tool.SuccessMessage)
		}
	}
	return &result
}

// NewComments returns the text of the comments that a tool's reply has brought, or "". It is not for the tool show.
func NewComments(reply json.RawMessage) string {
	var fields wire.NewComments
	_ = json.Unmarshal(reply, &fields) // A call that has failed has no reply.
	return wire.DescribeNewComments(fields.Comments)
}

// withCommentsFirst puts new comments where a model cannot miss them.
func withCommentsFirst(comments, reply string) string {
	if comments == "" {
		return reply
	}
	return comments + "\n\n" + reply
}

// maxEchoBytes is the longest value that a reply repeats.
const maxEchoBytes = 4 << 10

// withoutLongValues replaces each long value in a reply with a note. Such a value is the body or the summary that the
// model has just sent, and repeating it could take the result past the agent's limit.
// It also drops the new comments, which the model gets as text.
func withoutLongValues(reply json.RawMessage) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal(reply, &fields) != nil {
		return string(reply)
	}
	delete(fields, "comments")
	for name, value := range fields {
		if len(value) > maxEchoBytes {
			fields[name] = json.RawMessage(`"[stored whole, and too long to repeat here]"`)
		}
	}
	var out strings.Builder
	_ = wire.NewEncoder(&out).Encode(fields) // Values that were just decoded cannot fail to encode.
	return out.String()
}

// schemaOf uses only the part of JSON Schema that every provider accepts.
func schemaOf(arguments []wire.Argument) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: string(wire.Object), Properties: map[string]*jsonschema.Schema{}}
	for _, argument := range arguments {
		property := &jsonschema.Schema{Type: string(argument.Type), Description: argument.Doc}
		switch {
		case argument.Fields != nil:
			property.Items = schemaOf(argument.Fields)
		case argument.Type == wire.Array:
			property.Items = &jsonschema.Schema{Type: string(wire.String)}
		}
		schema.Properties[argument.Name] = property
		if argument.Required {
			schema.Required = append(schema.Required, argument.Name)
		}
	}
	return schema
}
