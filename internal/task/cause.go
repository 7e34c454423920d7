package task

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"andon/internal/logscan"
	"andon/internal/text"
)

// Cause is a short hash that is the same for two failures, or two blocks, with the same reason.
type Cause string

// ParseCause reads a cause as a person typed it.
func ParseCause(s string) Cause {
	return Cause(ParseID(s))
}

// causeOfFailure hashes a failed run. With an owner, no other card shares the cause.
func causeOfFailure(outcome Outcome, errorText, workspace string, owner ID) Cause {
	return hash(string(outcome), string(owner), logscan.Normalize(errorText, workspace))
}

func causeOfBlock(reason, workspace string) Cause {
	return hash(string(RunBlocked), strings.ToLower(logscan.Normalize(text.Line(reason), workspace)))
}

func hash(parts ...string) Cause {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Cause(hex.EncodeToString(sum[:6]))
}
