package task

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"andon/internal/logscan"
	"andon/internal/text"
)

// Cause is a short hash of the reason for a failure or a block. It ignores details such as ids and times,
// so cards that stop for the same reason have the same cause.
//
// Causes are stored, and are compared with those that later versions compute. Changing what is hashed would split
// existing incidents and hide block loops.
type Cause string

// ParseCause normalizes a cause that a person typed.
func ParseCause(s string) Cause {
	return Cause(ParseID(s))
}

// causeOfFailure returns the cause of a failed run. If privateTo is not empty, no other card can have the same cause.
func causeOfFailure(outcome Outcome, errorText, workspace string, privateTo ID) Cause {
	return hashCause(string(outcome), string(privateTo), logscan.Normalize(errorText, workspace))
}

// causeOfBlock returns the cause of a block that a person or a worker asked for. It ignores letter case and spacing.
func causeOfBlock(reason, workspace string) Cause {
	return hashCause(string(RunBlocked), strings.ToLower(logscan.Normalize(text.SingleLine(reason), workspace)))
}

func hashCause(parts ...string) Cause {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Cause(hex.EncodeToString(sum[:6]))
}
