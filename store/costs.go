package store

import (
	"context"

	"andon/internal/task"
)

// Spending is what some runs of coding agents have used. An open run counts with what it has used so far.
type Spending struct {
	Cost task.USD
	Runs int
	// UnpricedRuns is how many of the runs have ended without a known cost, so that Cost leaves them out.
	UnpricedRuns int
	// InputTokens includes CachedInputTokens.
	InputTokens, CachedInputTokens, OutputTokens int
}

func (s *Spending) add(other Spending) {
	s.Cost += other.Cost
	s.Runs += other.Runs
	s.UnpricedRuns += other.UnpricedRuns
	s.InputTokens += other.InputTokens
	s.CachedInputTokens += other.CachedInputTokens
	s.OutputTokens += other.OutputTokens
}

// sumsOfSpending adds up a group of run_costs, under the names that [bindSpending] reads.
const sumsOfSpending = `sum(cost) AS cost, count(*) AS runs, sum(unpriced) AS unpriced,
	sum(input_tokens) AS input_tokens, sum(cached_input_tokens) AS cached_input_tokens,
	sum(output_tokens) AS output_tokens`

func bindSpending(s *Spending) []column {
	return []column{
		intColumn("cost", &s.Cost),
		intColumn("runs", &s.Runs),
		intColumn("unpriced", &s.UnpricedRuns),
		intColumn("input_tokens", &s.InputTokens),
		intColumn("cached_input_tokens", &s.CachedInputTokens),
		intColumn("output_tokens", &s.OutputTokens),
	}
}

// ProfileSpending is one profile's part of a total. A review counts for the reviewer's profile.
type ProfileSpending struct {
	Profile string
	Spending
}

func bindProfileSpending(p *ProfileSpending) []column {
	return append(bindSpending(&p.Spending), stringColumn("profile", &p.Profile))
}

// CardSpending is one card's part of a total.
type CardSpending struct {
	Card task.Ref
	Spending
}

func bindCardSpending(c *CardSpending) []column {
	return append(bindSpending(&c.Spending), bindRef(&c.Card)...)
}

// Costs is the total of a period. Both lists start with the most expensive.
type Costs struct {
	Spending
	ByProfile []ProfileSpending
	// TopCards leaves out the cards that are not known to have cost anything.
	TopCards []CardSpending
}

// Costs adds up the runs of a scope, and lists up to topCards of their cards. It reads an index entry for
// each run of a coding agent in the period, and nothing of other runs. A removed card's runs no longer count.
func (rs Runs) Costs(ctx context.Context, s Scope, topCards int) (Costs, error) {
	return read(ctx, rs.s, func(v *view) (Costs, error) {
		byProfile, err := v.spendingByProfile(s)
		if err != nil {
			return Costs{}, err
		}
		costs := Costs{ByProfile: byProfile}
		for _, p := range byProfile {
			costs.add(p.Spending)
		}
		if topCards > 0 {
			costs.TopCards, err = v.spendingByCard(s, topCards)
		}
		return costs, err
	})
}

func (v *view) spendingByProfile(s Scope) ([]ProfileSpending, error) {
	where := s.ofRuns()
	return selectRows(v, bindProfileSpending, `FROM (
		SELECT profile, `+sumsOfSpending+` FROM run_costs`+where.String()+` GROUP BY profile
	) ORDER BY cost DESC, profile`, where.args...)
}

func (v *view) spendingByCard(s Scope, n int) ([]CardSpending, error) {
	where := s.ofRuns()
	return selectRows(v, bindCardSpending, `FROM (
		SELECT task_id, `+sumsOfSpending+` FROM run_costs`+where.String()+` GROUP BY task_id
		HAVING sum(cost) > 0 ORDER BY sum(cost) DESC, task_id LIMIT ?
	) CROSS JOIN tasks ON tasks.id = task_id ORDER BY cost DESC, task_id`, append(where.args, n)...)
}
