package task

import (
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// BlockInfo says why a card is blocked or in triage.
type BlockInfo struct {
	Reason string
	Kind   BlockKind
	// Cause groups the card with others. A question, and a block that a person asked for, has a cause of its own.
	Cause Cause
	// ByPerson is true if a person blocked the card, or created it blocked.
	ByPerson bool
	// Answered is true if the block is a question, and a person has commented on the card since it was asked.
	Answered bool
	// TrialCard is the card on trial whose success unblocks this one. It is empty if no trial includes this card.
	TrialCard ID
}

// IsQuestion reports whether the block asks a person for an answer.
func (b BlockInfo) IsQuestion() bool {
	return b.Kind == NeedsInput
}

// NeedsAnswer reports whether the block is a question that no person has answered yet.
func (b BlockInfo) NeedsAnswer() bool {
	return b.IsQuestion() && !b.Answered
}

// historyEntry returns what [State.BlockHistory] records of the block. Nothing is masked in a question,
// because two questions that differ only in an id are about different things.
func (b BlockInfo) historyEntry() Cause {
	if b.IsQuestion() {
		return hashReason(b.Reason)
	}
	return b.Cause
}

// BlockKind says what a blocked card needs. It is optional.
type BlockKind string

// The kinds of block.
const (
	NeedsInput BlockKind = "needs_input" // The card needs an answer from a person.
	Capability BlockKind = "capability"  // The worker lacks a tool or a permission.
	Transient  BlockKind = "transient"   // The problem may go away by itself.
	GaveUp     BlockKind = "gave_up"     // Andon stopped retrying. People and workers cannot choose this kind.

	// CostLimitReached is Andon's alone too. It says that the card's runs have cost all that they may.
	CostLimitReached BlockKind = "over_budget"
)

// parseBlock validates the reason and the kind that a person or a worker gave for a block.
// The block that it returns has no cause yet.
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
	return BlockInfo{Reason: text.NormalizeNewlines(strings.TrimSpace(reason)), Kind: kind}
}

// blockForPerson blocks the card because a person chose to. That says nothing about other cards,
// or about whether this one is in a loop, so the card stands alone and its block history stays as it is.
func (c *Change) blockForPerson(block BlockInfo) {
	block.Cause = privateCause(c.Task.ID, block.Reason)
	block.ByPerson = true
	c.move(Blocked)
	c.Task.Block = block
}

// requireAnswer refuses to release a card from a question that has no answer. An error names the given input field.
func (c *Change) requireAnswer(field string) error {
	if c.Task.Block.NeedsAnswer() {
		return fault.Field(field, "%s asks a question, so it needs an answer: %s",
			c.Task.ID, text.Truncate(text.SingleLine(c.Task.Block.Reason), maxDescribedText))
	}
	return nil
}

func (b BlockInfo) detail() Detail {
	return Detail{Reason: b.Reason, BlockKind: b.Kind, Cause: b.Cause}
}

// Headline says in a few words why a card needs a person. The card must be blocked, in triage or in review.
func (t Task) Headline() string {
	blocks := len(t.BlockHistory)
	switch {
	case t.Status == Review && t.Steps.Proposed:
		return "Has a plan that waits for approval"
	case t.Status == Review:
		return "Waits for approval"
	case t.Block.Kind == CostLimitReached:
		return "Reached its cost limit"
	case t.AwaitsResolution():
		return "Has a conflict"
	case t.Status == Blocked && t.Stage == StageLand && !t.Block.ByPerson:
		return "Could not land"
	case t.Status == Blocked && t.Stage == StageReview && t.Block.Kind == GaveUp:
		return "Could not be reviewed"
	case t.Status == Triage && blocks == 0:
		return "Waits for a decision"
	case t.Status == Triage && t.countBlocksLike(t.Block) == blocks:
		return "Blocked " + text.Count(blocks, "time") + " for the same reason"
	case t.Status == Triage:
		return "Blocked " + text.Count(blocks, "time")
	case t.Block.Kind == GaveUp && t.LastOutcome == Unauthorized:
		return "Was not authorized"
	case t.Block.Kind == GaveUp:
		return "Gave up after " + text.Count(t.Failures+t.LostRuns+t.RateLimits, "attempt")
	case t.Block.NeedsAnswer():
		return "Needs an answer"
	case t.Block.IsQuestion():
		return "Has an answer, and waits to be unblocked"
	default:
		return "Blocked"
	}
}
