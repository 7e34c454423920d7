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

var errNoRun = errors.New("worker tools only work inside a run, which has ANDON_RUN_TOKEN set; elsewhere use the card verbs, such as `andon complete ID`")

// Call waits for the server for as long as it takes. Only a heartbeat gives up, with an error that is [client.IsTransient].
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

// Serve answers on stdin and stdout until the client goes.
func Serve(ctx context.Context, c client.Client, version string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "andon", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	for _, tool := range wire.Tools {
		described := &mcp.Tool{Name: tool.Name(), Description: tool.Summary + ". " + tool.Advice, InputSchema: schemaOf(tool)}
		server.AddTool(described, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return answer(ctx, c, tool, r.Params.Arguments), nil
		})
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}

// answer puts a refusal in the result, where the model reads it and can act on it.
func answer(ctx context.Context, c client.Client, tool wire.Tool, arguments json.RawMessage) *mcp.CallToolResult {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	var result mcp.CallToolResult
	say := func(words string) { result.Content = append(result.Content, &mcp.TextContent{Text: words}) }
	switch reply, err := Call(ctx, c, tool, arguments); {
	case client.IsTransient(err):
		say("The server is away, so this was not recorded. Go on with the work.")
	case err != nil:
		say(err.Error())
		result.IsError = true
	default:
		if say(string(withoutEvents(reply))); tool.Then != "" {
			say(tool.Then)
		}
	}
	return &result
}

// withoutEvents spares a model's window what the runs and the comments already say.
func withoutEvents(reply json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(reply, &fields) != nil || fields["events"] == nil {
		return reply
	}
	delete(fields, "events")
	var out bytes.Buffer
	_ = wire.NewEncoder(&out).Encode(fields) // it was JSON a moment ago
	return out.Bytes()
}

// schemaOf keeps to the part of JSON Schema that every provider takes.
func schemaOf(tool wire.Tool) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: string(wire.Object), Properties: map[string]*jsonschema.Schema{}}
	for _, argument := range tool.Arguments() {
		property := &jsonschema.Schema{Type: string(argument.Type), Description: argument.Doc}
		if argument.Type == wire.Strings {
			property.Items = &jsonschema.Schema{Type: string(wire.String)}
		}
		if schema.Properties[argument.Name] = property; argument.Required {
			schema.Required = append(schema.Required, argument.Name)
		}
	}
	return schema
}
