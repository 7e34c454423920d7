package task

import (
	"strings"

	"andon/internal/limit"
	"andon/internal/text"
)

// BlockInfo says why a card is blocked or in triage.
type BlockInfo struct {
	Reason string
	Kind   BlockKind
	Cause  Cause
}

// BlockKind says what a blocked card needs. It is optional.
type BlockKind string

// The kinds of block.
const (
	NeedsInput BlockKind = "needs_input" // The card needs an answer from a person.
	Capability BlockKind = "capability"  // The worker lacks a tool or a permission.
	Transient  BlockKind = "transient"   // The problem may go away by itself.
	GaveUp     BlockKind = "gave_up"     // Andon stopped retrying. People and workers cannot choose this kind.
)

// parseBlock validates the reason and the kind that a person or a worker gave for a block.
func parseBlock(reason string, kind BlockKind) (BlockInfo, error) {
	if err := limit.Note.Require("reason", reason); err != nil {
		return BlockInfo{}, err
	}
	if kind == "" {
		return newBlock(reason, ""), nil
	}
	kind, err := limit.OneOf("kind", string(kind), []BlockKind{NeedsInput, Capability, Transient})
	if err != nil {
		return BlockInfo{}, err
	}
	return newBlock(reason, kind), nil
}

func newBlock(reason string, kind BlockKind) BlockInfo {
	reason = text.NormalizeNewlines(strings.TrimSpace(reason))
	return BlockInfo{Reason: reason, Kind: kind, Cause: causeOfBlock(reason, "")}
}

func (b BlockInfo) detail() Detail {
	return Detail{Reason: b.Reason, BlockKind: b.Kind, Cause: b.Cause}
}

// Headline says in a few words why a card needs a person. The card must be blocked, in triage or in review.
func (t Task) Headline() string {
	blocks := len(t.BlockHistory)
	switch {
	case t.Status == Review:
		return "Waits for approval"
	case t.Status == Triage && blocks == 0:
		return "Waits for a decision"
	case t.Status == Triage && t.blocksWithCause(t.Block.Cause) == blocks:
		return "Blocked " + text.Count(blocks, "time") + " for the same reason"
	case t.Status == Triage:
		return "Blocked " + text.Count(blocks, "time")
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
