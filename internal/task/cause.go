package task

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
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

var causePattern = regexp.MustCompile(`^[0-9a-f]{12}$`)

// IsCause reports whether a person has typed a cause, and not a card's id.
func IsCause(s string) bool {
	return causePattern.MatchString(string(ParseCause(s)))
}

// causeOfFailure returns the cause of a failed run. If privateTo is not empty, no other card can have the same cause.
func causeOfFailure(outcome Outcome, errorText, workspace string, privateTo ID) Cause {
	return hashCause(string(outcome), string(privateTo), logscan.Normalize(errorText, workspace))
}

// causeOfBlock returns the cause of the block that a run's worker asked for.
// Only a person can tell whether two questions have one answer, so a question never shares its cause.
func (r Run) causeOfBlock(workspace string) Cause {
	if r.BlockKind == NeedsInput {
		return privateCause(r.TaskID, r.Summary)
	}
	return sharedCause(r.Summary, workspace)
}

// sharedCause returns the cause that all workers' blocks have in common whose reasons differ only in details.
func sharedCause(reason, workspace string) Cause {
	return hashReason(logscan.Normalize(text.SingleLine(reason), workspace))
}

// privateCause returns a cause that no other card can have, and that this card has only for this reason.
func privateCause(card ID, reason string) Cause {
	return hashCause(string(card), string(hashReason(reason)))
}

// hashReason hashes the reason for a block, ignoring letter case and spacing.
func hashReason(reason string) Cause {
	return hashCause(string(RunBlocked), strings.ToLower(text.SingleLine(reason)))
}

func hashCause(parts ...string) Cause {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Cause(hex.EncodeToString(sum[:6]))
}
