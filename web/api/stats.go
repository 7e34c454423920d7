package api

import (
	"context"
	"time"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/wire"
	"andon/store"
)

const (
	// defaultPeriod keeps a request that names no period from taking longer as the board gets older.
	defaultPeriod = 7 * 24 * time.Hour
	topCards      = 10
)

type statsInput struct {
	Since   wire.Unix `query:"since" minimum:"0" doc:"Total the runs that started at this time or later. Without since and until, the period is the last 7 days."`
	Until   wire.Unix `query:"until" minimum:"0" doc:"Total the runs that started before this time."`
	Profile string    `query:"profile" doc:"Total only this profile's runs."`
}

func (in statsInput) costFilter(now time.Time) (store.Scope, error) {
	since, err := optionalTime("since", in.Since)
	if err != nil {
		return store.Scope{}, err
	}
	until, err := optionalTime("until", in.Until)
	if err != nil {
		return store.Scope{}, err
	}
	switch {
	case since.IsZero() && until.IsZero():
		since = now.Add(-defaultPeriod).Truncate(time.Second)
	case !until.IsZero() && !since.Before(until):
		return store.Scope{}, fault.Field("until", "until must be later than since")
	}
	return store.Scope{Since: since, Until: until, Profile: in.Profile}, nil
}

func optionalTime(field string, at wire.Unix) (time.Time, error) {
	if at == 0 {
		return time.Time{}, nil
	}
	return input.UnixTime(field, int64(at))
}

func (s *server) stats(ctx context.Context, in *statsInput) (wire.Stats, error) {
	stats, err := s.store.Tasks.Stats(ctx)
	if err != nil {
		return wire.Stats{}, err
	}
	filter, err := in.costFilter(stats.Now)
	if err != nil {
		return wire.Stats{}, err
	}
	costs, err := s.store.Runs.Costs(ctx, filter, topCards)
	if err != nil {
		return wire.Stats{}, err
	}
	out := wire.Stats{
		ByStatus:   stats.ByStatus,
		ByAssignee: stats.ByAssignee,
		Costs:      fromCosts(costs),
		Now:        wire.Unix(stats.Now.Unix()),
	}
	out.Costs.SetPeriod(filter.Since, filter.Until)
	if !stats.ReadySince.IsZero() {
		age := stats.Now.Sub(stats.ReadySince)
		out.OldestReadyAgeSeconds = new(int64(age.Seconds()))
	}
	return out, nil
}

func fromCosts(costs store.Costs) wire.Costs {
	return wire.Costs{
		Spending: fromSpending(costs.Spending),
		ByProfile: wire.ConvertAll(costs.ByProfile, func(p store.ProfileSpending) wire.ProfileSpending {
			return wire.ProfileSpending{Profile: p.Profile, Spending: fromSpending(p.Spending)}
		}),
		TopTasks: wire.ConvertAll(costs.TopCards, func(c store.CardSpending) wire.TaskSpending {
			return wire.TaskSpending{TaskID: c.Card.ID, Title: c.Card.Title, Spending: fromSpending(c.Spending)}
		}),
	}
}

func fromSpending(s store.Spending) wire.Spending {
	return wire.Spending{
		CostUSD:           s.Cost.Dollars(),
		Runs:              s.Runs,
		UnpricedRuns:      s.UnpricedRuns,
		InputTokens:       s.InputTokens,
		CachedInputTokens: s.CachedInputTokens,
		OutputTokens:      s.OutputTokens,
	}
}
