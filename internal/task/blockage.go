package task

import (
	"cmp"
	"strings"

	"andon/internal/limit"
	"andon/internal/text"
)

// BlockInfo is why a card stopped.
type BlockInfo struct {
	Reason string
	Kind   BlockKind
	Cause  Cause
}

// BlockKind says what a blocked card needs. It may be empty.
type BlockKind string

// The kinds of block. Only the breaker gives [GaveUp].
const (
	NeedsInput BlockKind = "needs_input"
	Capability BlockKind = "capability"
	Transient  BlockKind = "transient"
	GaveUp     BlockKind = "gave_up"
)

// askedBlockage reads the reason and the kind that a person or a worker gave.
func askedBlockage(reason string, kind BlockKind) (why BlockInfo, err error) {
	if kind != "" {
		kind, err = limit.OneOf("kind", string(kind), []BlockKind{NeedsInput, Capability, Transient})
	}
	if err := cmp.Or(limit.Note.Require("reason", reason), err); err != nil {
		return why, err
	}
	return blockageFor(reason, kind), nil
}

func blockageFor(reason string, kind BlockKind) BlockInfo {
	reason = text.LF(strings.TrimSpace(reason))
	return BlockInfo{Reason: reason, Kind: kind, Cause: causeOfBlock(reason, "")}
}

func (b BlockInfo) detail() Detail {
	return Detail{Reason: b.Reason, BlockKind: b.Kind, Cause: b.Cause}
}

// Headline says in a few words why a card that needs a person has stopped.
func (t Task) Headline() string {
	switch {
	case t.Status == Review:
		return "Waits for approval"
	case t.Status == Triage && len(t.BlockHistory) == 0:
		return "Waits for a decision"
	case t.Status == Triage && t.recurrences(t.Block.Cause) == len(t.BlockHistory):
		return "Blocked " + text.Count(len(t.BlockHistory), "time") + " for the same reason"
	case t.Status == Triage:
		return "Blocked " + text.Count(len(t.BlockHistory), "time")
	case t.Block.Kind == GaveUp && t.LastOutcome == Unauthorized:
		return "Was not authorized"
	case t.Block.Kind == GaveUp:
		return "Gave up after " + text.Count(t.Failures+t.LostRuns+t.RateLimits, "attempt")
	case t.Block.Kind == NeedsInput:
		return "Needs an answer"
	default:
		return "Blocked"
	}
}
