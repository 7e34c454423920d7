package store

import (
	"slices"
	"time"

	"pgregory.net/rapid"

	"andon/internal/fault"
	"andon/internal/task"
)

func (m *boardModel) anyCard(t *rapid.T) task.ID {
	return m.cards[rapid.IntRange(0, len(m.cards)-1).Draw(t, "card")]
}

func (m *boardModel) anyRun(t *rapid.T) task.Run {
	if len(m.open) == 0 {
		t.Skip("nothing runs")
	}
	return m.open[rapid.IntRange(0, len(m.open)-1).Draw(t, "run")]
}

func (m *boardModel) create(t *rapid.T) {
	d := draft("card", rapid.SampledFrom(modelProfiles).Draw(t, "profile"))
	d.MaxRetries = rapid.IntRange(0, 3).Draw(t, "limit")
	d.AtMostOnce = rapid.IntRange(0, 7).Draw(t, "at most once") == 7
	extra := rapid.IntRange(0, 5).Draw(t, "extra")
	switch {
	case extra == 4 && len(m.cards) > 0:
		d.Parents = []task.ID{m.anyCard(t)}
	case extra == 5:
		d.ScheduledAt = time.Now().Add(time.Hour)
	}
	created, err := m.Tasks.Create(t.Context(), "admin", d)
	m.check(nil, err)
	m.cards = append(m.cards, created.ID)
}

func anyExit(t *rapid.T) task.Exit {
	passed := task.Exit{Ending: task.Exited, Code: new(0), Check: &task.CheckResult{Passed: true}}
	return rapid.SampledFrom(slices.Concat(failures, []task.Exit{exitWith(0, ""), passed, passed})).Draw(t, "exit")
}

func (m *boardModel) endRun(t *rapid.T) { m.close(m.anyRun(t), anyExit(t)) }

func (m *boardModel) endEveryRun(t *rapid.T) { m.closeAll(anyExit(t)) }

func (m *boardModel) callTool(t *rapid.T) {
	run := m.anyRun(t)
	action := workerActions[rapid.IntRange(0, len(workerActions)-1).Draw(t, "tool")]
	m.allowRefusal(m.Runs.Apply(t.Context(), run, task.ByWorker(action)))
}

func (m *boardModel) act(t *rapid.T) {
	id := m.anyCard(t)
	before := m.card(id).Status
	action := manualActions[rapid.IntRange(0, len(manualActions)-1).Draw(t, "action")]
	card, err := m.Tasks.Apply(t.Context(), id, "admin", action)
	m.allowRefusal(nil, err)
	if err == nil && card.Status.Queued() && before != task.Running && !before.Queued() {
		delete(m.used, id)
	}
}

func (m *boardModel) reassign(t *rapid.T) {
	to := rapid.SampledFrom(append([]string{""}, modelProfiles...)).Draw(t, "to")
	m.check(m.Tasks.Apply(t.Context(), m.anyCard(t), "admin", task.Edit(func(s *task.Settings) error {
		s.Assignee = to
		return nil
	})))
}

func (m *boardModel) linkOrUnlink(t *rapid.T) {
	link := Link{Parent: m.anyCard(t), Child: m.anyCard(t)}
	_, err := m.Tasks.Unlink(t.Context(), "admin", link)
	if fault.CodeOf(err) == fault.NotFound {
		_, err = m.Tasks.Link(t.Context(), "admin", link)
	}
	m.allowRefusal(nil, err)
}

func (m *boardModel) retry(t *rapid.T) {
	blocked := slices.DeleteFunc(m.list(), func(c task.Card) bool { return c.Status != task.Blocked })
	if len(blocked) == 0 {
		t.Skip("nothing is blocked")
	}
	cause := blocked[rapid.IntRange(0, len(blocked)-1).Draw(t, "card")].Block.Cause
	_, err := m.Tasks.Retry(t.Context(), cause, "admin", task.Retry{Note: "yes", All: rapid.Bool().Draw(t, "all")})
	m.allowRefusal(nil, err)
	for _, card := range blocked {
		if m.card(card.ID).Status != task.Blocked {
			delete(m.used, card.ID)
		}
	}
}

func (m *boardModel) pauseOrResume(t *rapid.T) {
	name := rapid.SampledFrom([]string{"agent", "solo", task.WholeBoard}).Draw(t, "whom")
	action := task.GuardAction(task.Pause)
	if rapid.IntRange(0, 3).Draw(t, "pause") < 3 {
		action = task.Resume
		m.halted[name] = false
	}
	if name == task.WholeBoard {
		m.check(m.Profiles.ApplyToBoard(t.Context(), "admin", action))
	} else {
		m.check(m.Profiles.Apply(t.Context(), name, "admin", action))
	}
}
