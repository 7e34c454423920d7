package task

import "andon/internal/text"

// Usage is what a coding agent reports about its own run. A nil field means that the agent did not report it.
type Usage struct {
	// Conversation is the agent's own id for the run.
	Conversation string   `json:"conversation,omitempty"`
	CostUSD      *float64 `json:"cost_usd,omitempty"`
	InputTokens  *int     `json:"input_tokens,omitempty"`
	OutputTokens *int     `json:"output_tokens,omitempty"`
}

const unknownCost = "unknown"

// FormatCost formats the cost in dollars, or returns "unknown".
func (u Usage) FormatCost() string {
	if u.CostUSD == nil {
		return unknownCost
	}
	return text.Dollars(*u.CostUSD)
}
