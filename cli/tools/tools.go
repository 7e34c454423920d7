// Package tools passes a worker's tool calls on to the API, from the command line or from MCP.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"andon/cli/client"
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

const instructions = "These tools report on the one Andon card that you are working on. " +
	"End with exactly one of kanban_complete, kanban_request_review and kanban_block."

// Serve serves the tools over MCP on stdin and stdout, until the client disconnects.
func Serve(ctx context.Context, c client.Client, version string) error {
	implementation := &mcp.Implementation{Name: "andon", Version: version}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructions})
	card := &cardReader{client: c}
	for _, tool := range wire.Tools {
		schema := schemaOf(tool)
		call := func(ctx context.Context, arguments json.RawMessage) (string, error) {
			reply, err := Call(ctx, c, tool, arguments)
			return withoutLongValues(reply), err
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
	addText := func(text string) { result.Content = append(result.Content, &mcp.TextContent{Text: text}) }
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

// maxEchoBytes is the longest value that a reply repeats.
const maxEchoBytes = 4 << 10

// withoutLongValues replaces each long value in a reply with a note. Such a value is the body or the summary that the
// model has just sent, and repeating it could take the result past the agent's limit.
func withoutLongValues(reply json.RawMessage) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal(reply, &fields) != nil {
		return string(reply)
	}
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
func schemaOf(tool wire.Tool) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: string(wire.Object), Properties: map[string]*jsonschema.Schema{}}
	for _, argument := range tool.Arguments() {
		property := &jsonschema.Schema{Type: string(argument.Type), Description: argument.Doc}
		if argument.Type == wire.StringArray {
			property.Items = &jsonschema.Schema{Type: string(wire.String)}
		}
		schema.Properties[argument.Name] = property
		if argument.Required {
			schema.Required = append(schema.Required, argument.Name)
		}
	}
	return schema
}
