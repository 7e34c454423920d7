package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
)

type geminiEvent struct {
	Type, Model, Role, Content, Status, Output, Message string
	Session                                             string `json:"session_id"`
	Tool                                                string `json:"tool_name"`
	Call                                                string `json:"tool_id"`
	Parameters                                          json.RawMessage
	Error                                               struct{ Message string }
	Stats                                               *struct {
		Input  int `json:"input_tokens"`
		Cached int
		Output int `json:"output_tokens"`
		Total  int `json:"total_tokens"`
	}
}

// geminiRefusal captures a tool's own message from an error that also quotes the whole call and reply.
var geminiRefusal = regexp.MustCompile(`(?s)^MCP tool '.*with response: .*?"text":("(?:[^"\\]|\\.)*")`)

func readGemini(r *Reader, line []byte) bool {
	var e geminiEvent
	if !decode(line, &e) {
		return false
	}
	switch e.Type {
	case "init":
		r.onStart(e.Session, e.Model)
	case "message":
		if e.Role == "assistant" { // The user's message is only the prompt.
			r.onMessageChunk(e.Content)
		}
	case "tool_use":
		r.onToolCall(e.Call, e.Tool, e.Parameters)
	case "tool_result":
		result := cmp.Or(e.Error.Message, e.Output)
		if m := geminiRefusal.FindStringSubmatch(result); m != nil {
			_ = json.Unmarshal([]byte(m[1]), &result) // If this fails, the whole error is shown.
		}
		r.onToolResult(e.Call, result, e.Status == "error")
	case "error":
		r.lastNotice = e.Message
		r.logf("[%s]", e.Message)
	case "result":
		if e.Status == "error" {
			readGeminiFailure(r, e.Error.Message)
		}
		if s := e.Stats; s != nil {
			r.report.total = newTotal(geminiTokens(s.Input, s.Cached, s.Output, s.Total), nil)
		}
	default:
		return false
	}
	return true
}
