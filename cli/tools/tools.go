// Package tools passes a worker's tool calls on to the API, from the command line or from MCP.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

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
	if tool != wire.HeartbeatTool {
		c.RetryFor = client.Forever
	}
	return client.Post[json.RawMessage](ctx, &c, "/worker/"+tool.Verb, arguments)
}

const instructions = "These tools report on the one Andon card that you are working on. " +
	"End with exactly one of kanban_complete, kanban_request_review and kanban_block."

// Serve serves the tools over MCP on stdin and stdout, until the client disconnects.
func Serve(ctx context.Context, c client.Client, version string) error {
	implementation := &mcp.Implementation{Name: "andon", Version: version}
	server := mcp.NewServer(implementation, &mcp.ServerOptions{Instructions: instructions})
	for _, tool := range wire.Tools {
		described := &mcp.Tool{
			Name:        tool.Name(),
			Description: tool.Summary + ". " + tool.Advice,
			InputSchema: schemaOf(tool),
		}
		server.AddTool(described, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return handleCall(ctx, c, tool, r.Params.Arguments), nil
		})
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}

// handleCall puts any error in the result rather than in the protocol, so that the model can read it and act on it.
func handleCall(ctx context.Context, c client.Client, tool wire.Tool, arguments json.RawMessage) *mcp.CallToolResult {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	var result mcp.CallToolResult
	addText := func(text string) { result.Content = append(result.Content, &mcp.TextContent{Text: text}) }
	reply, err := Call(ctx, c, tool, arguments)
	switch {
	case client.IsTransient(err):
		addText("The server is away, so this was not recorded. Go on with the work.")
	case err != nil:
		addText(err.Error())
		result.IsError = true
	default:
		addText(string(withoutEvents(reply)))
		if tool.SuccessMessage != "" {
			addText(tool.SuccessMessage)
		}
	}
	return &result
}

// withoutEvents removes a card's events, which would fill the model's context with what its runs and comments show.
func withoutEvents(reply json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(reply, &fields) != nil || fields["events"] == nil {
		return reply
	}
	delete(fields, "events")
	var out bytes.Buffer
	_ = wire.NewEncoder(&out).Encode(fields) // Values that were just decoded cannot fail to encode.
	return out.Bytes()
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
