package agent

import "andon/internal/task"

// tokens counts what a model was sent and has written. Input includes Cached, and Output includes thinking.
type tokens struct {
	Input, Cached, Output int
}

// maxTokens bounds a figure that an agent gives, so that no sum of them overflows.
const maxTokens = 1 << 36

func newTokens(input, cached, output int) tokens {
	clamp := func(n int) int { return min(max(n, 0), maxTokens) }
	return tokens{clamp(input), clamp(cached), clamp(output)}
}

func (t tokens) plus(other tokens) tokens {
	return newTokens(t.Input+other.Input, t.Cached+other.Cached, t.Output+other.Output)
}

// minus never gives a negative figure.
func (t tokens) minus(other tokens) tokens {
	return newTokens(t.Input-other.Input, t.Cached-other.Cached, t.Output-other.Output)
}

func (t tokens) atLeast(other tokens) tokens {
	return tokens{max(t.Input, other.Input), max(t.Cached, other.Cached), max(t.Output, other.Output)}
}

// total is an amount of usage. The zero value means that nothing is known.
type total struct {
	Tokens             tokens
	Cost               task.USD
	HasTokens, HasCost bool
}

func newTotal(t tokens, cost *task.USD) total {
	if cost == nil {
		return total{Tokens: t, HasTokens: true}
	}
	return total{Tokens: t, HasTokens: true, Cost: *cost, HasCost: true}
}

// since returns what a running total has gained. One that has fallen was started again from zero.
func (t total) since(earlier total) total {
	if t.Tokens.Input < earlier.Tokens.Input || (t.HasCost && t.Cost < earlier.Cost) {
		return t
	}
	t.Tokens = t.Tokens.minus(earlier.Tokens)
	t.Cost = max(t.Cost-earlier.Cost, 0)
	return t
}

// plus adds two totals. If a figure is known for only one of them, the sum has that, unless it is zero.
func (t total) plus(other total) total {
	sum := total{Tokens: t.Tokens.plus(other.Tokens), Cost: t.Cost + other.Cost}
	sum.HasTokens = (t.HasTokens && other.HasTokens) || sum.Tokens != tokens{}
	sum.HasCost = (t.HasCost && other.HasCost) || sum.Cost != 0
	return sum
}

// tally is the usage that a stored conversation records.
type tally struct {
	// Replies is the sum over the model's replies. It is complete even if the agent was killed.
	Replies tokens
	// Saved is the running total that the agent has last saved, from which it counts on when it resumes.
	Saved total
}

// shareOf returns the usage of one process of an agent, given the tallies at its start and now, and its report.
func shareOf(settings task.AgentSettings, before, now tally, report Report) total {
	var share total
	switch {
	case report.total.HasTokens:
		share = report.total.since(before.Saved)
	case now.Saved != before.Saved:
		share = now.Saved.since(before.Saved)
	}
	// Each source can miss something: the agent's total its latest reply, and the replies its side calls.
	share.Tokens = share.Tokens.atLeast(now.Replies.minus(before.Replies))
	unused := share.Tokens == tokens{} && !report.Answered
	share.HasTokens = share.HasTokens || unused || share.Tokens != tokens{}
	switch {
	case share.HasCost:
	case settings.Prices != nil && share.HasTokens:
		share.Cost = settings.Prices.Cost(share.Tokens.Input, share.Tokens.Cached, share.Tokens.Output)
		share.HasCost = true
	case unused:
		share.HasCost = NamesCost(settings.Agent)
	}
	return share
}

// addTo gives a run's usage the figures that are known.
func (t total) addTo(usage *task.Usage) {
	if t.HasCost {
		usage.CostUSD = &t.Cost
	}
	if t.HasTokens {
		usage.InputTokens = &t.Tokens.Input
		usage.CachedInputTokens = &t.Tokens.Cached
		usage.OutputTokens = &t.Tokens.Output
	}
}
