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

// reply is what a model does with one request: it calls a tool, says something, or is refused by its provider.
type reply struct {
	tool      string
	arguments any // an object, or a string for a tool that takes free text
	words     string
	status    int
	problem   object
	headers   map[string]string
}

// step makes a reply once its request has come, so it can look at the card and at the agent.
type step func(r *http.Request) reply

func always(r reply) step { return func(*http.Request) reply { return r } }

func call(tool string, arguments any) step { return always(reply{tool: tool, arguments: arguments}) }

func say(words string) step { return always(reply{words: words}) }

// model is a provider on loopback that plays its steps in order, and then repeats the last.
type model struct {
	*httptest.Server

	mu    sync.Mutex
	steps []step
	heard []string
}

// The path at which each provider answers, and how.
var protocols = map[string]func(w io.Writer, id string, r reply){
	"/v1/messages": speakAnthropic, "/v1/responses": speakOpenAI, ":streamGenerateContent": speakGoogle,
}

func newModel(t *testing.T) *model {
	m := &model{}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for path, speak := range protocols {
			if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, path) {
				m.answer(w, r, speak)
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

func (m *model) play(steps ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps, m.heard = steps, nil
}

// request returns the body of one since the last play. A negative number counts from the end.
func (m *model) request(n int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.heard) == 0 {
		return ""
	}
	return m.heard[(n+len(m.heard))%len(m.heard)]
}

func (m *model) answer(w http.ResponseWriter, r *http.Request, speak func(io.Writer, string, reply)) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	n := len(m.heard)
	m.heard = append(m.heard, string(body))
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

func event(w io.Writer, kind string, fields object) {
	fields["type"] = kind
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, toJSON(fields))
}

func speakAnthropic(w io.Writer, id string, r reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.words}, "end_turn"
	if r.tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": strings.Replace(r.tool, "kanban_", "mcp__andon__kanban_", 1), "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": toJSON(r.arguments)}, "tool_use"
	}
	event(w, "message_start", object{"message": object{
		"id": id, "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": []any{},
		"usage": object{"input_tokens": tokensIn, "output_tokens": 1},
	}})
	event(w, "content_block_start", object{"index": 0, "content_block": block})
	event(w, "content_block_delta", object{"index": 0, "delta": delta})
	event(w, "content_block_stop", object{"index": 0})
	event(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": tokensOut}})
	event(w, "message_stop", object{})
}

func speakOpenAI(w io.Writer, id string, r reply) {
	item := object{"type": "function_call", "call_id": id, "name": r.tool, "arguments": toJSON(r.arguments)}
	switch input, free := r.arguments.(string); {
	case r.tool == "":
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.words}}}
	case free:
		item = object{"type": "custom_tool_call", "call_id": id, "name": r.tool, "input": input}
	case strings.HasPrefix(r.tool, "kanban_"):
		item["namespace"] = "mcp__andon"
	}
	event(w, "response.output_item.done", object{"item": item})
	event(w, "response.completed", object{"response": object{
		"id": id, "usage": object{"input_tokens": tokensIn, "output_tokens": tokensOut, "total_tokens": tokensIn + tokensOut},
	}})
}

func speakGoogle(w io.Writer, _ string, r reply) {
	part := object{"text": r.words}
	if r.tool != "" {
		part = object{"functionCall": object{"name": strings.Replace(r.tool, "kanban_", "mcp_andon_kanban_", 1), "args": r.arguments}}
	}
	fmt.Fprintf(w, "data: %s\n\n", toJSON(object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": tokensIn, "candidatesTokenCount": tokensOut, "totalTokenCount": tokensIn + tokensOut},
	}))
}
