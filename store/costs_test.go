package store

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/task"
)

func withAgents(t *testing.T, test func(*testing.T, board)) {
	withFakeClock(t, func(t *testing.T, b board) {
		policy := testPolicy()
		for name, agent := range map[string]task.Agent{"coder": task.Claude, "writer": task.Codex} {
			profile := policy.Profiles["shell"]
			profile.Agent = agent
			policy.Profiles[name] = profile
		}
		b.SetPolicy(policy)
		test(t, b)
	})
}

// spend runs a new card to its end, and lets an hour pass. A cost of zero stands for one that is not known.
func (b board) spend(profile string, cost task.USD) task.ID {
	b.t.Helper()
	id := b.create(draft("A card", profile))
	usage := task.Usage{InputTokens: new(100), CachedInputTokens: new(60), OutputTokens: new(7)}
	if cost != 0 {
		usage.CostUSD = &cost
	}
	exit := task.Exit{Ending: task.Exited, Code: new(0), PID: 42, Usage: usage}
	must(b.Runs.Apply(b.t.Context(), b.wantClaims(id)[0], task.Close(exit)))(b.t)
	time.Sleep(time.Hour)
	return id
}

func (b board) costs(f Scope) Costs {
	b.t.Helper()
	return must(b.Runs.Costs(b.t.Context(), f, 2))(b.t)
}

func spending(cost task.USD, runs, unpriced int) Spending {
	return Spending{
		Cost: cost, Runs: runs, UnpricedRuns: unpriced,
		InputTokens: 100 * runs, CachedInputTokens: 60 * runs, OutputTokens: 7 * runs,
	}
}

func TestCostsAddUpExactlyForAnyPeriod(t *testing.T) {
	withAgents(t, func(t *testing.T, b board) {
		start := time.Now()
		b.spend("coder", 10*task.Cent)
		second := b.spend("coder", 20*task.Cent+1)
		dearest := b.spend("writer", 999_999*task.Dollar+999_999_999)
		b.spend("writer", 0)
		b.spend("shell", 0)

		const total = 1_000_000*task.Dollar + 30*task.Cent
		for name, c := range map[string]struct {
			filter Scope
			want   Spending
		}{
			"all":           {Scope{}, spending(total, 4, 1)},
			"a profile":     {Scope{Profile: "Coder"}, spending(30*task.Cent+1, 2, 0)},
			"a script":      {Scope{Profile: "shell"}, Spending{}},
			"until a start": {Scope{Until: start.Add(time.Hour)}, spending(10*task.Cent, 1, 0)},
			"since a start": {Scope{Since: start.Add(time.Hour)}, spending(total-10*task.Cent, 3, 1)},
			"between runs":  {Scope{Since: start.Add(time.Millisecond), Until: start.Add(time.Hour)}, Spending{}},
		} {
			if got := b.costs(c.filter).Spending; got != c.want {
				t.Errorf("%s: got %+v, want %+v", name, got, c.want)
			}
		}

		got := b.costs(Scope{})
		byProfile := []ProfileSpending{
			{"writer", spending(total-30*task.Cent-1, 2, 1)},
			{"coder", spending(30*task.Cent+1, 2, 0)},
		}
		if !reflect.DeepEqual(got.ByProfile, byProfile) {
			t.Errorf("by profile: got %+v, want %+v", got.ByProfile, byProfile)
		}
		if len(got.TopCards) != 2 || got.TopCards[0].Card.ID != dearest || got.TopCards[1].Card.ID != second {
			t.Errorf("the most expensive cards are %+v, want %s and %s", got.TopCards, dearest, second)
		}
	})
}

func TestCostsCountAnOpenRunOnceAndForgetARemovedCard(t *testing.T) {
	withAgents(t, func(t *testing.T, b board) {
		id := b.create(draft("A card", "coder"))
		run := b.wantClaims(id)[0]
		for _, step := range []struct {
			action task.Action
			want   Spending
		}{
			{task.RecordProgress(task.Progress{}), Spending{}},
			{
				task.RecordProgress(task.Progress{Usage: task.Usage{CostUSD: new(task.Cent)}}),
				Spending{Cost: task.Cent, Runs: 1},
			},
			{
				task.Close(task.Exit{Ending: task.Exited, Code: new(0), Usage: task.Usage{CostUSD: new(task.Dollar)}}),
				Spending{Cost: task.Dollar, Runs: 1},
			},
		} {
			must(b.Runs.Apply(t.Context(), run, step.action))(t)
			if got := b.costs(Scope{}).Spending; got != step.want {
				t.Errorf("got %+v, want %+v", got, step.want)
			}
		}

		b.apply(id, task.Archive)
		must(b.Tasks.Remove(t.Context(), "admin", Target{Card: id, Seen: task.AnyVersion}))(t)
		if got := b.costs(Scope{}); !reflect.DeepEqual(got, Costs{}) {
			t.Errorf("a removed card still counts: %+v", got)
		}
	})
}

func TestCostsComeFromTheIndexAlone(t *testing.T) {
	b := newBoard(t)
	operands := must(read(t.Context(), b.Store, func(v *view) ([]string, error) {
		var operand *string
		var ignored any
		targets := []any{&ignored, &ignored, &ignored, &ignored, &ignored, &operand, &ignored, &ignored}
		query := `EXPLAIN SELECT task_id, ` + sumsOfSpending + ` FROM run_costs WHERE started_at > 1 GROUP BY task_id`
		rows, err := scanRows(v, &operand, targets, nil, query, nil)
		var texts []string
		for _, row := range rows {
			if row != nil {
				texts = append(texts, *row)
			}
		}
		return texts, err
	}))(t)
	if !slices.Contains(operands, "sum(1)") || slices.Contains(operands, "->>(2)") {
		t.Errorf("the query should add up, and parse no JSON, but its operands are %q", operands)
	}
}
