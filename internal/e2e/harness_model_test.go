package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// modelReply is the answer to one request of an agent: a tool call, a text or an HTTP error.
type modelReply struct {
	// tool is the tool to call. arguments is an object, or a string for a tool that takes free text.
	tool      string
	arguments any

	// then is a second tool call in the same reply.
	then *modelReply

	// text is what the model says if it calls no tool.
	text string

	// status, if it is set, makes the reply an HTTP error whose body holds problem.
	status  int
	problem object

	headers map[string]string

	// cached is the part of tokensIn that was read from a cache, and thinking the part of tokensOut that was thought.
	cached, thinking int
}

// parts returns the reply's text or its tool calls.
func (r modelReply) parts() []modelReply {
	if r.then == nil {
		return []modelReply{r}
	}
	return []modelReply{r, *r.then}
}

// modelStep builds a reply when its request arrives, so it can inspect the card and the agent at that moment.
type modelStep func(r *http.Request) modelReply

func replyWith(r modelReply) modelStep { return func(*http.Request) modelReply { return r } }

func callTool(tool string, arguments any) modelStep {
	return replyWith(modelReply{tool: tool, arguments: arguments})
}

func sayText(words string) modelStep { return replyWith(modelReply{text: words}) }

// fakeModel is a model provider on loopback. It answers each request with its next step, and repeats the last step.
type fakeModel struct {
	*httptest.Server

	mu       sync.Mutex
	steps    []modelStep
	requests []string
	// replies counts the replies that were not errors. Each has an id of its own, as with a real provider.
	replies int
}

// replyWriter writes a reply in the streaming format of one provider.
type replyWriter func(w io.Writer, id string, r modelReply)

// replyWriters maps the end of each provider's request path to the writer of its format.
var replyWriters = map[string]replyWriter{
	"/v1/messages":           writeAnthropicReply,
	"/v1/responses":          writeOpenAIReply,
	":streamGenerateContent": writeGoogleReply,
}

func newFakeModel(t *testing.T) *fakeModel {
	m := &fakeModel{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for path, write := range replyWriters {
			if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, path) {
				m.respond(w, r, write)
				return
			}
		}
		if r.Header.Get("Upgrade") != "" {
			// This status makes Codex give up on WebSockets at once.
			w.WriteHeader(http.StatusUpgradeRequired)
			return
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(m.Close)
	return m
}

// setSteps replaces the model's steps, and forgets the requests so far.
func (m *fakeModel) setSteps(steps ...modelStep) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = steps
	m.requests = nil
}

// requestBody returns the body of request n since the last setSteps. A negative n counts from the end.
func (m *fakeModel) requestBody(n int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.requests) == 0 {
		return ""
	}
	return m.requests[(n+len(m.requests))%len(m.requests)]
}

func (m *fakeModel) respond(w http.ResponseWriter, r *http.Request, write replyWriter) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	n := len(m.requests)
	m.requests = append(m.requests, string(body))
	next := m.steps[min(n, len(m.steps)-1)]
	m.mu.Unlock()

	r.Body = io.NopCloser(bytes.NewReader(body))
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
	m.mu.Lock()
	m.replies++
	id := fmt.Sprint("id_", m.replies)
	m.mu.Unlock()
	w.Header().Set("Content-Type", "text/event-stream")
	write(w, id, reply)
}

// Every reply reports this token usage.
const (
	tokensIn  = 1000
	tokensOut = 100
)

func writeSSE(w io.Writer, kind string, fields object) {
	fields["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, toJSON(fields))
}

func writeAnthropicReply(w io.Writer, id string, r modelReply) {
	writeSSE(w, "message_start", object{"message": object{
		"id": id, "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": []any{},
		"usage": object{"input_tokens": tokensIn - r.cached, "cache_read_input_tokens": r.cached, "output_tokens": 1},
	}})
	stop := "end_turn"
	for i, part := range r.parts() {
		block := object{"type": "text", "text": ""}
		delta := object{"type": "text_delta", "text": part.text}
		if part.tool != "" {
			name := strings.Replace(part.tool, "kanban_", "mcp__andon__kanban_", 1)
			block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", id, "_", i), "name": name, "input": object{}}
			delta = object{"type": "input_json_delta", "partial_json": toJSON(part.arguments)}
			stop = "tool_use"
		}
		writeSSE(w, "content_block_start", object{"index": i, "content_block": block})
		writeSSE(w, "content_block_delta", object{"index": i, "delta": delta})
		writeSSE(w, "content_block_stop", object{"index": i})
	}
	writeSSE(w, "message_delta", object{
		"delta": object{"stop_reason": stop},
		"usage": object{"output_tokens": tokensOut},
	})
	writeSSE(w, "message_stop", object{})
}

func openAIItem(id string, r modelReply) object {
	item := object{"type": "function_call", "call_id": id, "name": r.tool, "arguments": toJSON(r.arguments)}
	input, isFreeText := r.arguments.(string)
	switch {
	case r.tool == "":
		content := []object{{"type": "output_text", "text": r.text}}
		item = object{"type": "message", "role": "assistant", "content": content}
	case isFreeText:
		item = object{"type": "custom_tool_call", "call_id": id, "name": r.tool, "input": input}
	case strings.HasPrefix(r.tool, "kanban_"):
		item["namespace"] = "mcp__andon"
	}
	return item
}

func writeOpenAIReply(w io.Writer, id string, r modelReply) {
	for i, part := range r.parts() {
		writeSSE(w, "response.output_item.done", object{"item": openAIItem(fmt.Sprint(id, "_", i), part)})
	}
	writeSSE(w, "response.completed", object{"response": object{
		"id": id,
		"usage": object{
			"input_tokens":          tokensIn,
			"input_tokens_details":  object{"cached_tokens": r.cached},
			"output_tokens":         tokensOut,
			"output_tokens_details": object{"reasoning_tokens": r.thinking},
			"total_tokens":          tokensIn + tokensOut,
		},
	}})
}

func writeGoogleReply(w io.Writer, _ string, r modelReply) {
	var parts []object
	for _, part := range r.parts() {
		if part.tool == "" {
			parts = append(parts, object{"text": part.text})
		} else {
			name := strings.Replace(part.tool, "kanban_", "mcp_andon_kanban_", 1)
			parts = append(parts, object{"functionCall": object{"name": name, "args": part.arguments}})
		}
	}
	fmt.Fprintf(w, "data: %s\n\n", toJSON(object{
		"candidates": []object{{
			"content":      object{"role": "model", "parts": parts},
			"finishReason": "STOP",
		}},
		"usageMetadata": object{
			"promptTokenCount":        tokensIn,
			"cachedContentTokenCount": r.cached,
			"candidatesTokenCount":    tokensOut - r.thinking,
			"thoughtsTokenCount":      r.thinking,
			"totalTokenCount":         tokensIn + tokensOut,
		},
	}))
}

func completeStep(summary string) modelStep {
	return callTool("kanban_complete", object{"summary": summary})
}

// failWith returns a step in which the provider answers with an HTTP error.
func failWith(status int, problem object) modelStep {
	return replyWith(modelReply{status: status, problem: problem})
}

// withHook returns a step that calls do while the agent waits for the reply, and then replies as next does.
func withHook(do func(), next modelStep) modelStep {
	return func(r *http.Request) modelReply {
		do()
		return next(r)
	}
}
