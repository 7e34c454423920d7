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

// boardModel is a real store, with an account of what each card and profile has spent since a person last acted.
// Its clock moves only in steps longer than any wait, so jitter cannot change what a seed replays.
type boardModel struct {
	*Store
	t      *rapid.T
	cards  []task.ID
	open   []task.Run
	spent  map[task.ID]runCounts
	barred map[string]bool // profiles that were refused, and not yet resumed
}

type runCounts struct{ charged, lost, limited, blocks int }

var (
	modelProfiles = []string{"agent", "agent", "solo", "shell"}
	failures      = []task.Exit{
		exitWith(1, "boom"), exitWith(1, "boom"), exitWith(2, "bang"), exitWith(75, "slow down"), exitWith(78, "bad key"),
		{Ending: task.KeeperLost}, {Ending: task.OutOfTime, ErrorLine: "slow"}, {Ending: task.NotStarted, ErrorLine: "absent"},
		{Ending: task.Exited, Code: new(0), Check: &task.Check{Error: "exit 1"}}, {Ending: task.Exited, Code: new(1), AgentOutcome: task.RateLimited},
	}
	manualActions = []task.Action{
		task.Block("wait", ""), task.Unblock(""), task.Promote("changed"), task.Complete(task.Handoff{}), task.Reclaim, task.Archive, task.Reopen,
		task.RequestChanges("again"),
	}
	workerActions = []task.Action{
		task.Heartbeat(""), task.ReportComplete(task.Handoff{Summary: "ok"}), task.ReportBlock("why?", task.NeedsInput), task.RequestReview(task.Handoff{Summary: "look"}),
	}
)

func exitWith(code int, output string) task.Exit {
	return task.Exit{Ending: task.Exited, Code: &code, ErrorLine: output}
}

// A failure prints its seed, which -rapid.seed replays.
func TestNoCardIsLostOrRunsWithoutBoundWhateverHappens(t *testing.T) {
	empty := filepath.Join(t.TempDir(), "empty.db")
	if err := must(Open(t.Context(), empty, testPolicy()))(t).Close(); err != nil {
		t.Fatal(err)
	}
	schema := must(os.ReadFile(empty))(t)
	rapid.Check(t, func(rt *rapid.T) {
		path := filepath.Join(t.TempDir(), "world.db")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			w := newBoardModel(rt, path, schema)
			defer w.Close()
			for range rapid.IntRange(1, 7).Draw(rt, "cards") {
				w.create(rt)
			}
			rt.Repeat(map[string]func(*rapid.T){
				"create": w.create, "end a run": w.endRun, "end every run": w.endEveryRun, "call a tool": w.callTool,
				"act": w.act, "reassign": w.reassign, "retry": w.retry, "steer": w.steer,
				"wait": func(*rapid.T) { time.Sleep(time.Hour) },
				"":     func(*rapid.T) { w.dispatch(); w.accountForEveryCard() },
			})
			w.leaveAlone(rapid.SampledFrom(failures).Draw(rt, "from now on"))
		})
	})
}

func newBoardModel(t *rapid.T, path string, schema []byte) *boardModel {
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{
		"agent": {Completion: task.ByExit, SharedBreaker: true},
		"solo":  {Completion: task.ByTools, SharedBreaker: true, MaxInProgress: 1, Check: []string{"test"}},
		"shell": {Completion: task.ByExit},
	}
	w := &boardModel{t: t, spent: map[task.ID]runCounts{}, barred: map[string]bool{}}
	w.check(nil, os.WriteFile(path, schema, 0o600))
	var err error
	w.Store, err = Open(t.Context(), path, policy)
	w.check(nil, err)
	w.check(w.writer.conn.ExecContext(t.Context(), `PRAGMA synchronous = OFF`))
	return w
}

func (w *boardModel) check(_ any, err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

// allowRefusal takes a rule's no for an answer, but no other error.
func (w *boardModel) allowRefusal(_ any, err error) {
	if code := fault.CodeOf(err); code != fault.Conflict && code != fault.Unauthorized {
		w.check(nil, err)
	}
}

func (w *boardModel) anyCard(t *rapid.T) task.ID {
	return w.cards[rapid.IntRange(0, len(w.cards)-1).Draw(t, "card")]
}

func (w *boardModel) anyRun(t *rapid.T) task.Run {
	if len(w.open) == 0 {
		t.Skip("nothing runs")
	}
	return w.open[rapid.IntRange(0, len(w.open)-1).Draw(t, "run")]
}

func (w *boardModel) create(t *rapid.T) {
	d := draft("card", rapid.SampledFrom(modelProfiles).Draw(t, "profile"))
	d.MaxRetries, d.AtMostOnce = rapid.IntRange(0, 3).Draw(t, "limit"), rapid.IntRange(0, 7).Draw(t, "at most once") == 7
	switch extra := rapid.IntRange(0, 5).Draw(t, "extra"); {
	case extra == 4 && len(w.cards) > 0:
		d.Parents = []task.ID{w.anyCard(t)}
	case extra == 5:
		d.ScheduledAt = time.Now().Add(time.Hour)
	}
	made, err := w.Tasks.Create(t.Context(), "admin", d)
	w.check(nil, err)
	w.cards = append(w.cards, made.ID)
}

func anyExit(t *rapid.T) task.Exit {
	passed := task.Exit{Ending: task.Exited, Code: new(0), Check: &task.Check{Passed: true}}
	return rapid.SampledFrom(slices.Concat(failures, []task.Exit{exitWith(0, ""), passed, passed})).Draw(t, "exit")
}

func (w *boardModel) endRun(t *rapid.T) { w.close(w.anyRun(t), anyExit(t)) }

func (w *boardModel) endEveryRun(t *rapid.T) { w.closeAll(anyExit(t)) }

func (w *boardModel) callTool(t *rapid.T) {
	w.allowRefusal(w.Runs.Apply(t.Context(), w.anyRun(t), task.ByWorker(workerActions[rapid.IntRange(0, len(workerActions)-1).Draw(t, "tool")])))
}

func (w *boardModel) act(t *rapid.T) {
	id := w.anyCard(t)
	before := w.card(id).Status
	card, err := w.Tasks.Apply(t.Context(), id, "admin", manualActions[rapid.IntRange(0, len(manualActions)-1).Draw(t, "action")])
	if w.allowRefusal(nil, err); err == nil && card.Status.Queued() && before != task.Running {
		delete(w.spent, id)
	}
}

func (w *boardModel) reassign(t *rapid.T) {
	to := rapid.SampledFrom(append([]string{""}, modelProfiles...)).Draw(t, "to")
	w.check(w.Tasks.Apply(t.Context(), w.anyCard(t), "admin", task.Edit(func(s *task.Settings) error { s.Assignee = to; return nil })))
}

func (w *boardModel) retry(t *rapid.T) {
	blocked := slices.DeleteFunc(w.list(), func(c task.Card) bool { return c.Status != task.Blocked })
	if len(blocked) == 0 {
		t.Skip("nothing is blocked")
	}
	cause := blocked[rapid.IntRange(0, len(blocked)-1).Draw(t, "card")].Block.Cause
	_, err := w.Tasks.Retry(t.Context(), cause, "admin", task.Retry{All: rapid.Bool().Draw(t, "all")})
	w.allowRefusal(nil, err)
	for _, card := range blocked {
		if w.card(card.ID).Status != task.Blocked {
			delete(w.spent, card.ID)
		}
	}
}

func (w *boardModel) steer(t *rapid.T) {
	name, action := rapid.SampledFrom([]string{"agent", "solo", task.WholeBoard}).Draw(t, "whom"), task.GuardAction(task.Pause)
	if rapid.IntRange(0, 3).Draw(t, "pause") < 3 {
		action, w.barred[name] = task.Resume, false
	}
	if name == task.WholeBoard {
		w.check(w.Profiles.ApplyToBoard(t.Context(), "admin", action))
	} else {
		w.check(w.Profiles.Apply(t.Context(), name, "admin", action))
	}
}

func (w *boardModel) card(id task.ID) task.Card {
	card, err := w.Tasks.Get(w.t.Context(), id)
	w.check(nil, err)
	return card
}

func (w *boardModel) list() []task.Card {
	cards, err := w.Tasks.List(w.t.Context(), TaskFilter{Archived: true}, 0, len(w.cards))
	w.check(nil, err)
	return cards
}

func (w *boardModel) attention() []health.Item {
	items, err := w.Attention(w.t.Context(), AttentionLimits{Items: len(w.cards), Cards: len(w.cards)})
	w.check(nil, err)
	return items
}

// dispatch makes a pass, and checks that each card which it starts was entitled to a run.
func (w *boardModel) dispatch() (wakeAt time.Time) {
	claims, err := w.Runs.Claim(w.t.Context())
	w.check(nil, err)
	for _, c := range claims.Runs {
		s := w.spent[c.Task.ID]
		switch {
		case slices.ContainsFunc(w.open, func(r task.Run) bool { return r.TaskID == c.Task.ID }):
			w.t.Fatalf("%s has two open runs", c.Task.ID)
		case len(w.open) >= c.Policy.MaxInProgress || w.barred[c.Run.Profile]:
			w.t.Fatalf("%s starts on %s beside %d runs, with %v barred", c.Task.ID, c.Run.Profile, len(w.open), w.barred)
		case s.charged >= c.Policy.LimitOf(c.Task).Attempts || s.lost >= 5 || s.limited >= 15 || s.blocks > 0 || (c.Task.AtMostOnce && s != runCounts{}):
			w.t.Fatalf("%s runs again, having spent %+v", c.Task.ID, s)
		}
		w.open = append(w.open, c.Run)
	}
	return claims.WakeAt
}

func (w *boardModel) closeAll(exit task.Exit) {
	for len(w.open) > 0 {
		w.close(w.open[0], exit)
	}
}

func (w *boardModel) close(run task.Run, exit task.Exit) {
	moves, items := w.card(run.TaskID).Status == task.Running, w.attention()
	run, err := w.Runs.Apply(w.t.Context(), run, task.Close(exit))
	w.check(nil, err)
	w.open = slices.DeleteFunc(w.open, func(r task.Run) bool { return r.ID == run.ID })

	switch s := w.spent[run.TaskID]; {
	case !moves:
	case run.Outcome.Charged():
		w.spent[run.TaskID] = runCounts{s.charged + 1, s.lost, s.limited, s.blocks}
	case run.Outcome == task.Interrupted:
		w.spent[run.TaskID] = runCounts{s.charged, s.lost + 1, s.limited, s.blocks}
	case run.Outcome == task.RateLimited:
		w.spent[run.TaskID] = runCounts{s.charged, s.lost, s.limited + 1, s.blocks}
	case run.Outcome == task.Unauthorized && run.Profile != "shell":
		w.barred[run.Profile] = true
	case run.Outcome == task.Completed:
		for _, item := range items {
			if item.Trial == (task.Trial{Card: run.TaskID}) { // the person who began the trial asked for this
				for _, card := range item.Cards {
					delete(w.spent, card.ID)
				}
			}
		}
		fallthrough
	default:
		w.spent[run.TaskID] = runCounts{blocks: 1}
	}
}

// accountForEveryCard follows a pass, so a queued card that gives no reason has been overlooked.
func (w *boardModel) accountForEveryCard() {
	items, listed := w.attention(), map[task.ID]bool{}
	for _, item := range items {
		for _, card := range item.Cards {
			listed[card.ID] = true
		}
	}
	if tally, err := w.Overview(w.t.Context()); err != nil || tally.AttentionItems != len(items) || tally.Running != len(w.open) {
		w.t.Fatalf("the tally is %+v (%v), with %d items and %d runs", tally, err, len(items), len(w.open))
	}
	for _, card := range w.list() {
		fine := listed[card.ID]
		switch {
		case card.Status == task.Done || card.Status == task.Archived:
			fine = !fine
		case card.Status == task.Running:
			fine = slices.ContainsFunc(w.open, func(r task.Run) bool { return r.TaskID == card.ID })
		case card.Waiting != nil && card.Waiting.Reason != task.WaitProfileHalted:
			fine = card.Waiting.Detail != ""
		}
		if !fine {
			w.t.Fatalf("%s is %s, waits for %+v, and listed is %v", card.ID, card.Status, card.Waiting, listed[card.ID])
		}
	}
}

// leaveAlone fails every run with nobody there. The board must come to rest, as dispatch bounds the runs of each card.
func (w *boardModel) leaveAlone(exit task.Exit) {
	for wakeAt := w.dispatch(); len(w.open) > 0 || !wakeAt.IsZero(); wakeAt = w.dispatch() {
		w.closeAll(exit)
		time.Sleep(time.Hour)
	}
	w.accountForEveryCard()
	for _, card := range w.list() {
		if why := card.Waiting; why != nil && (!why.Until.IsZero() || why.Reason == task.WaitProfileFull || why.Reason == task.WaitBoardFull) {
			w.t.Fatalf("%s still waits for %+v, which nothing will end", card.ID, why)
		}
	}
}
