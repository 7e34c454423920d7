package agent

import (
	"fmt"
	"strings"

	"andon/internal/agentlog"
	"andon/internal/task"
	"andon/internal/text"
)

// logf logs a line that is no part of a tool call.
func (r *Reader) logf(format string, args ...any) {
	r.endChunks()
	r.releaseCalls()
	fmt.Fprintf(&r.entry, format+"\n", args...)
}

func (r *Reader) onStart(conversation, model string) {
	r.report.Conversation = conversation
	r.worked = true
	r.logf("%s", strings.TrimSuffix("[conversation "+conversation+", "+model, ", ")+"]")
}

func (r *Reader) onAnswer() {
	r.worked = true
	r.report.Answered = true
}

func (r *Reader) onMessage(message string) {
	r.onAnswer()
	message = strings.TrimSpace(text.NormalizeNewlines(message))
	if message == "" {
		return
	}
	r.report.LastMessage = text.Truncate(message, maxMessageChars)
	for line := range strings.SplitSeq(message, "\n") {
		r.logf("%s%s", agentlog.MessageMark, line)
	}
}

// onMessageChunk handles one part of a streamed message. It is logged whole, because a secret may span two parts.
func (r *Reader) onMessageChunk(chunk string) {
	r.onAnswer()
	r.chunks.WriteString(chunk)
	if r.chunks.Len() > maxStreamedSize {
		r.endChunks()
	}
}

func (r *Reader) endChunks() {
	if message := r.chunks.String(); message != "" {
		r.chunks.Reset()
		r.onMessage(r.Secrets.Mask(message))
	}
}

const (
	maxMessageChars = 500
	maxStreamedSize = 1 << 20
)

func (r *Reader) onFailure(message string, outcome task.Outcome) {
	r.report.Error = text.SingleLine(text.Truncate(message, maxMessageChars))
	r.report.Outcome = outcome
	r.logf("error: %s", r.report.Error)
}
