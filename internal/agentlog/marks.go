// Package agentlog is the format of a coding agent's log. The log is plain text that reads well in a terminal,
// and the mark at the start of each line lets a page show it as a conversation.
package agentlog

// These marks start the lines that Andon writes. A line that has none is another program's output.
const (
	// MessageMark starts each line of what the agent says.
	MessageMark = "│ "
	// CallMark starts a tool call, which is one line.
	CallMark = "→ "
	// ResultMark starts each line of a call's result.
	ResultMark = "    "
	// FailedMark follows ResultMark on the first line of a result that is a failure.
	FailedMark = "failed"
)
