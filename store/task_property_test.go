package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/task"
)

// boardModel is a real store, with a record of the runs that each card has used since a person last acted on it.
// Its clock moves only in steps longer than any wait, so jitter cannot change what a seed replays.
type boardModel struct {
	*Store
	t      *rapid.T
	cards  []task.ID
	open   []task.Run
	used   map[task.ID]runCounts
	halted map[string]bool // halted holds the profiles that had an unauthorized run, and have not been resumed.

	notices noticeAudit
}

// longestHold is how long a person schedules a card for. It outlasts one step of the clock.
const longestHold = 90 * time.Minute

type runCounts struct{ charged, lost, limited, blocks int }

var (
	modelProfiles = []string{"agent", "agent", "solo", "shell"}
	failures      = []task.Exit{
		exitWith(1, "boom"),
		exitWith(1, "boom"),
		exitWith(2, "bang"),
		exitWith(75, "slow down"),
		exitWith(78, "bad key"),
		{Ending: task.KeeperLost},
		{Ending: task.OutOfTime, ErrorLine: "slow"},
		{Ending: task.NotStarted, ErrorLine: "absent"},
		{Ending: task.Exited, Code: new(0), Check: &task.CheckResult{Error: "exit 1"}},
		{Ending: task.Exited, Code: new(1), AgentOutcome: task.RateLimited},
	}
	manualActions = []task.Action{
		task.Block("wait", ""),
		task.Unblock("yes"),
		task.Promote("changed"),
		task.Complete(task.Handoff{}, false),
		task.Reclaim,
		task.Archive,
		task.Reopen,
		task.RequestChanges("again"),
		task.SendToReview(task.ReviewRequest{Force: true}),
		task.ReopenReview(""),
		task.Reassign("shell", true),
		func(c *task.Change) error { return task.StartAt(c.Now.Add(longestHold), "later")(c) },
		task.StartAt(time.Time{}, ""),
		task.ClearStartTime(""),
	}
	workerActions = []task.Action{
		task.Heartbeat(""),
		task.ReportComplete(task.Handoff{Summary: "ok"}),
		task.ReportBlock("why?", task.NeedsInput),
		task.ReportBlock("no key", task.Capability),
		task.RequestReview(task.Handoff{Summary: "look"}),
	}
)

func exitWith(code int, output string) task.Exit {
	return task.Exit{Ending: task.Exited, Code: &code, ErrorLine: output}
}

// A failure prints its seed, which -rapid.seed replays.
func TestNoCardIsLostOrRunsWithoutBoundWhateverHappens(t *testing.T) {
	schema := emptyDatabase(t)
	rapid.Check(t, func(rt *rapid.T) {
		path := filepath.Join(t.TempDir(), "board.db")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			m := newBoardModel(rt, path, schema)
			defer m.Close()
			for range rapid.IntRange(1, 7).Draw(rt, "cards") {
				m.create(rt)
			}
			rt.Repeat(map[string]func(*rapid.T){
				"create":          m.create,
				"end a run":       m.endRun,
				"end every run":   m.endEveryRun,
				"call a tool":     m.callTool,
				"act":             m.act,
				"reassign":        m.reassign,
				"link or unlink":  m.linkOrUnlink,
				"retry":           m.retry,
				"pause or resume": m.pauseOrResume,
				"wait":            func(*rapid.T) { time.Sleep(time.Hour) },
				"": func(*rapid.T) {
					m.dispatch()
					m.checkEveryCard()
				},
			})
			m.failUntilIdle(rapid.SampledFrom(failures).Draw(rt, "from now on"))
		})
	})
}

func newBoardModel(t *rapid.T, path string, schema []byte) *boardModel {
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{
		"agent": {Completion: task.CompleteByExit, SharedBreaker: true},
		"solo":  {Completion: task.CompleteByTools, SharedBreaker: true, MaxInProgress: 1, Check: []string{"test"}},
		"shell": {Completion: task.CompleteByExit},
	}
	m := &boardModel{t: t, used: map[task.ID]runCounts{}, halted: map[string]bool{}}
	m.check(nil, os.WriteFile(path, schema, 0o600))
	var err error
	m.Store, err = Open(t.Context(), path, policy)
	m.check(nil, err)
	m.check(m.writer.conn.ExecContext(t.Context(), `PRAGMA synchronous = OFF`))
	return m
}

func (m *boardModel) check(_ any, err error) {
	if err != nil {
		m.t.Fatal(err)
	}
}

// allowRefusal accepts a refusal by the rules, but no other error.
func (m *boardModel) allowRefusal(_ any, err error) {
	if code := fault.CodeOf(err); code != fault.Conflict && code != fault.Unauthorized {
		m.check(nil, err)
	}
}

func (m *boardModel) card(id task.ID) task.Card {
	card, err := m.Tasks.Get(m.t.Context(), id)
	m.check(nil, err)
	return card
}

func (m *boardModel) list() []task.Card {
	cards, err := m.Tasks.List(m.t.Context(), TaskFilter{Archived: true}, 0, len(m.cards))
	m.check(nil, err)
	return cards
}

func (m *boardModel) attention() []health.Item {
	items, err := m.Attention(m.t.Context(), AttentionLimits{Items: len(m.cards), Cards: len(m.cards)})
	m.check(nil, err)
	return items
}

// claimDue claims once, and checks that no card starts before its time.
func (m *boardModel) claimDue() Claims {
	claims, err := m.Runs.Claim(m.t.Context())
	m.check(nil, err)
	for _, c := range claims.Runs {
		if c.Task.ScheduledAt.After(time.Now()) {
			m.t.Fatalf("%s starts before %v", c.Task.ID, c.Task.ScheduledAt)
		}
	}
	return claims
}

// dispatch claims once, checks that each card which starts was allowed to, and returns when the next is due.
func (m *boardModel) dispatch() time.Time {
	claims := m.claimDue()
	for _, c := range claims.Runs {
		s := m.used[c.Task.ID]
		switch {
		case slices.ContainsFunc(m.open, func(r task.Run) bool { return r.TaskID == c.Task.ID }):
			m.t.Fatalf("%s has two open runs", c.Task.ID)
		case len(m.open) >= c.Policy.MaxInProgress || m.halted[c.Run.Profile]:
			m.t.Fatalf("%s starts on %s beside %d runs, with %v halted",
				c.Task.ID, c.Run.Profile, len(m.open), m.halted)
		case s.charged >= c.Policy.FailureLimitOf(c.Task).Attempts || s.lost >= 5 || s.limited >= 15 ||
			s.blocks > 0 || (c.Task.AtMostOnce && s != runCounts{}):
			m.t.Fatalf("%s runs again, having used %+v", c.Task.ID, s)
		}
		m.open = append(m.open, c.Run)
	}
	return claims.WakeAt
}

func (m *boardModel) closeAll(exit task.Exit) {
	for len(m.open) > 0 {
		m.close(m.open[0], exit)
	}
}

func (m *boardModel) close(run task.Run, exit task.Exit) {
	wasRunning := m.card(run.TaskID).Status == task.Running
	items := m.attention()
	run, err := m.Runs.Apply(m.t.Context(), run, task.Close(exit))
	m.check(nil, err)
	m.open = slices.DeleteFunc(m.open, func(r task.Run) bool { return r.ID == run.ID })

	s := m.used[run.TaskID]
	switch {
	case !wasRunning:
	case run.Outcome.Charged():
		m.used[run.TaskID] = runCounts{s.charged + 1, s.lost, s.limited, s.blocks}
	case run.Outcome == task.Interrupted:
		m.used[run.TaskID] = runCounts{s.charged, s.lost + 1, s.limited, s.blocks}
	case run.Outcome == task.RateLimited:
		m.used[run.TaskID] = runCounts{s.charged, s.lost, s.limited + 1, s.blocks}
	case run.Outcome == task.Unauthorized && run.Profile != "shell":
		m.halted[run.Profile] = true
	case run.Outcome.ClaimsSuccess():
		for _, item := range items {
			if item.Trial.Trial == (task.Trial{Card: run.TaskID}) { // A passed trial counts as a person's action.
				for _, card := range item.Cards {
					delete(m.used, card.ID)
				}
			}
		}
		fallthrough
	default:
		m.used[run.TaskID] = runCounts{blocks: 1}
	}
}

func (m *boardModel) checkNotices() {
	m.check(nil, m.notices.check(m.t.Context(), m.Store))
}

// checkEveryCard runs after a claim, so a queued card that gives no reason for waiting has been overlooked.
func (m *boardModel) checkEveryCard() {
	m.checkNotices()
	items := m.attention()
	listed := map[task.ID]bool{}
	for _, item := range items {
		for _, card := range item.Cards {
			listed[card.ID] = true
		}
	}
	overview, err := m.Overview(m.t.Context())
	if err != nil || overview.AttentionItems != len(items) || overview.Running != len(m.open) {
		m.t.Fatalf("the overview is %+v (%v), with %d items and %d runs", overview, err, len(items), len(m.open))
	}
	for _, card := range m.list() {
		fine := listed[card.ID]
		switch {
		case card.Status == task.Done || card.Status == task.Archived:
			fine = !fine
		case card.Status == task.Running:
			fine = slices.ContainsFunc(m.open, func(r task.Run) bool { return r.TaskID == card.ID })
		case card.Status == task.Todo:
			fine = fine == (card.OpenParent.Status == task.Archived)
		case card.Waiting != nil && card.Waiting.Reason != task.WaitProfileHalted:
			fine = card.Waiting.Detail != ""
		}
		if !fine {
			m.t.Fatalf("%s is %s, waits for %+v, and listed is %v", card.ID, card.Status, card.Waiting, listed[card.ID])
		}
	}
}

// failUntilIdle fails every run while no person acts. The board must become idle,
// because dispatch fails the test if a card runs too often.
func (m *boardModel) failUntilIdle(exit task.Exit) {
	for wakeAt := m.dispatch(); len(m.open) > 0 || !wakeAt.IsZero(); wakeAt = m.dispatch() {
		m.closeAll(exit)
		time.Sleep(time.Hour)
	}
	m.checkEveryCard()
	for _, card := range m.list() {
		why := card.Waiting
		if why == nil {
			continue
		}
		if !why.Until.IsZero() || why.Reason == task.WaitProfileFull || why.Reason == task.WaitBoardFull {
			m.t.Fatalf("%s still waits for %+v, which nothing will end", card.ID, why)
		}
	}
}
