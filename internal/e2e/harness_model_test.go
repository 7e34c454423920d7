package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

func toJSON(value any) string {
	data, _ := json.Marshal(value) // it holds only plain values
	return string(data)
}

// modelReply is what a model does with one request: it calls a tool, says something, or is refused by its provider.
type modelReply struct {
	tool      string
	arguments any // an object, or a string for a tool that takes free text
	text      string
	status    int
	problem   object
	headers   map[string]string
}

// modelStep makes a reply once its request has come, so it can look at the card and at the agent.
type modelStep func(r *http.Request) modelReply

func replyWith(r modelReply) modelStep { return func(*http.Request) modelReply { return r } }

func callTool(tool string, arguments any) modelStep {
	return replyWith(modelReply{tool: tool, arguments: arguments})
}

func sayText(words string) modelStep { return replyWith(modelReply{text: words}) }

// fakeModel is a provider on loopback that plays its steps in order, and then repeats the last.
type fakeModel struct {
	*httptest.Server

	mu       sync.Mutex
	steps    []modelStep
	requests []string
}

// The path at which each provider answers, and how.
var replyWriters = map[string]func(w io.Writer, id string, r modelReply){
	"/v1/messages": writeAnthropicReply, "/v1/responses": writeOpenAIReply, ":streamGenerateContent": writeGoogleReply,
}

func newFakeModel(t *testing.T) *fakeModel {
	m := &fakeModel{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for path, speak := range replyWriters {
			if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, path) {
				m.respond(w, r, speak)
				return
			}
		}
		if r.Header.Get("Upgrade") != "" {
			w.WriteHeader(http.StatusUpgradeRequired) // so that Codex gives up on WebSockets at once
			return
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(m.Close)
	return m
}

func (m *fakeModel) setSteps(steps ...modelStep) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps, m.requests = steps, nil
}

// requestBody returns the body of one since the last play. A negative number counts from the end.
func (m *fakeModel) requestBody(n int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.requests) == 0 {
		return ""
	}
	return m.requests[(n+len(m.requests))%len(m.requests)]
}

func (m *fakeModel) respond(w http.ResponseWriter, r *http.Request, speak func(io.Writer, string, modelReply)) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	n := len(m.requests)
	m.requests = append(m.requests, string(body))
	next := m.steps[min(n, len(m.steps)-1)]
	m.mu.Unlock()

	reply := next(r)
	for name, value := range reply.headers {
		w.Header().Set(name, value)
	}
	if reply.status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.status)
		fmt.Fprint(w, toJSON(object{"type": "error", "error": reply.problem}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	speak(w, fmt.Sprint("id_", n), reply)
}

// Every reply takes this many tokens.
const tokensIn, tokensOut = 1000, 100

func writeSSE(w io.Writer, kind string, fields object) {
	fields["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, toJSON(fields))
}

func writeAnthropicReply(w io.Writer, id string, r modelReply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": strings.Replace(r.tool, "kanban_", "mcp__andon__kanban_", 1), "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": toJSON(r.arguments)}, "tool_use"
	}
	writeSSE(w, "message_start", object{"message": object{
		"id": id, "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": []any{},
		"usage": object{"input_tokens": tokensIn, "output_tokens": 1},
	}})
	writeSSE(w, "content_block_start", object{"index": 0, "content_block": block})
	writeSSE(w, "content_block_delta", object{"index": 0, "delta": delta})
	writeSSE(w, "content_block_stop", object{"index": 0})
	writeSSE(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": tokensOut}})
	writeSSE(w, "message_stop", object{})
}

func writeOpenAIReply(w io.Writer, id string, r modelReply) {
	item := object{"type": "function_call", "call_id": id, "name": r.tool, "arguments": toJSON(r.arguments)}
	switch input, free := r.arguments.(string); {
	case r.tool == "":
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.text}}}
	case free:
		item = object{"type": "custom_tool_call", "call_id": id, "name": r.tool, "input": input}
	case strings.HasPrefix(r.tool, "kanban_"):
		item["namespace"] = "mcp__andon"
	}
	writeSSE(w, "response.output_item.done", object{"item": item})
	writeSSE(w, "response.completed", object{"response": object{
		"id": id, "usage": object{"input_tokens": tokensIn, "output_tokens": tokensOut, "total_tokens": tokensIn + tokensOut},
	}})
}

func writeGoogleReply(w io.Writer, _ string, r modelReply) {
	part := object{"text": r.text}
	if r.tool != "" {
		part = object{"functionCall": object{"name": strings.Replace(r.tool, "kanban_", "mcp_andon_kanban_", 1), "args": r.arguments}}
	}
	fmt.Fprintf(w, "data: %s\n\n", toJSON(object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": tokensIn, "candidatesTokenCount": tokensOut, "totalTokenCount": tokensIn + tokensOut},
	}))
}
