package task

// Usage is what is known of a coding agent's own run. The figures are the run's share, and leave out the earlier runs
// of its conversation. A nil figure is not known.
type Usage struct {
	// Conversation is the agent's own id for the conversation.
	Conversation string `json:"conversation,omitempty"`
	// Resumed is true if the run continued the conversation of an earlier run.
	Resumed bool `json:"resumed,omitempty"`
	// Answered is true once the model has replied, which shows that it has received the run's prompt.
	Answered bool `json:"answered,omitempty"`
	CostUSD  *USD `json:"cost_usd,omitempty"`
	// InputTokens includes CachedInputTokens, and OutputTokens includes the model's thinking.
	InputTokens       *int `json:"input_tokens,omitempty"`
	CachedInputTokens *int `json:"cached_input_tokens,omitempty"`
	OutputTokens      *int `json:"output_tokens,omitempty"`
}

// Equal reports whether two usages say the same.
func (u Usage) Equal(other Usage) bool {
	return u.Conversation == other.Conversation && u.Resumed == other.Resumed && u.Answered == other.Answered &&
		sameFigure(u.CostUSD, other.CostUSD) &&
		sameFigure(u.InputTokens, other.InputTokens) &&
		sameFigure(u.CachedInputTokens, other.CachedInputTokens) &&
		sameFigure(u.OutputTokens, other.OutputTokens)
}

func sameFigure[N USD | int](a, b *N) bool {
	return a == b || (a != nil && b != nil && *a == *b)
}

const unknownCost = "unknown"

// FormatCost formats the cost in dollars, or returns "unknown".
func (u Usage) FormatCost() string {
	if u.CostUSD == nil {
		return unknownCost
	}
	return u.CostUSD.String()
}

// Prices is what a million tokens of each kind cost.
type Prices struct {
	Input, CachedInput, Output USD
}

// Cost returns what some tokens cost. The input includes the cached input.
func (p Prices) Cost(input, cachedInput, output int) USD {
	cachedInput = min(cachedInput, input)
	forMillions := float64(input-cachedInput)*p.Input.Dollars() +
		float64(cachedInput)*p.CachedInput.Dollars() +
		float64(output)*p.Output.Dollars()
	return FromDollars(forMillions / 1e6)
}

// Progress is what a keeper knows of a coding agent that is still running.
type Progress struct {
	// LatestAction is the agent's latest tool call, on one line.
	LatestAction string `json:"latest_action"`
	Usage        Usage  `json:"usage"`
}

// RecordProgress records how far a coding agent has come.
func RecordProgress(progress Progress) Action {
	return func(c *Change) error {
		c.Run.LatestAction = progress.LatestAction
		c.Run.setUsage(progress.Usage)
		return nil
	}
}

// Shows reports whether recording the progress would leave the run as it is.
func (r Run) Shows(progress Progress) bool {
	updated := r
	updated.setUsage(progress.Usage)
	return progress.LatestAction == r.LatestAction && updated.Equal(r.Usage)
}

// setUsage takes the keeper's figures. A tool call may have shown that the model has answered, before the keeper did.
func (r *Run) setUsage(usage Usage) {
	usage.Answered = usage.Answered || r.Answered
	r.Usage = usage
}
