package store

import (
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"

	"andon/internal/fault"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// noticeModel is a board with the items that the models of cards and of deliveries do not have: a schedule,
// stuck runs, problems of the server's, and watchdogs, two of which watch the notices themselves.
type noticeModel struct {
	*stepsModel
	path string
}

var modelWatchdogs = []stream.Watchdog{
	{Name: "beat", Stream: "jobs", After: "done", Expect: []string{"done"}},
	{Name: "shipping", Stream: "jobs", After: "paid", Expect: []string{"done"}, Key: "n"},
	{Name: "slow", Stream: "system", After: "attention/raised", Expect: []string{"attention/cleared"}, Key: "key"},
	{Name: "quiet", Stream: "system", After: "attention/cleared", Expect: []string{"attention/cleared"}},
}

// A failure prints its seed, which -rapid.seed replays.
func TestEveryNoticeGetsOneAllClearOnceItsItemHasEnded(t *testing.T) {
	schema := emptyDatabase(t)
	rapid.Check(t, func(rt *rapid.T) {
		path := filepath.Join(t.TempDir(), "board.db")
		rapid.SyncTest(rt, func(rt *rapid.T) {
			m := &noticeModel{stepsModel: &stepsModel{boardModel: newBoardModel(rt, path, schema)}, path: path}
			defer func() { _ = m.Close() }()
			m.check(m.Tasks.Create(rt.Context(), "admin", draft("Card", "shell")))
			m.reload(rt)
			rt.Repeat(map[string]func(*rapid.T){
				"reload":            m.reload,
				"restart":           m.restart,
				"wait":              m.wait,
				"wait more":         m.wait,
				"fail a night":      m.failNight,
				"end a run":         m.endRun,
				"get stuck or free": m.setStuck,
				"act":               m.act,
				"act again":         m.act,
				"remove":            m.remove,
				"prune":             m.prune,
				"steer a schedule":  m.steerSchedule,
				"server problem":    m.setServerProblem,
				"watchdog":          m.changeWatchdog,
				"emit":              m.emit,
				"":                  func(*rapid.T) { m.claim() },
			})
		})
	})
}

func (m *noticeModel) claim() {
	m.checkNotices()
	claims, err := m.Runs.Claim(m.t.Context())
	m.check(nil, err)
	for _, c := range claims.Runs {
		m.open = append(m.open, c.Run)
	}
	m.checkNotices()
}

func (m *noticeModel) allowMissing(_ any, err error) {
	if fault.CodeOf(err) != fault.NotFound {
		m.allowRefusal(nil, err)
	}
}

func (m *noticeModel) reload(t *rapid.T) {
	policy := testPolicy()
	assignee := rapid.SampledFrom([]string{"shell", "shell", "shell", "absent", "no schedule"}).Draw(t, "assignee")
	if assignee != "no schedule" {
		policy.Schedules = map[string]task.Schedule{"job": {
			Cron: "hourly", Zone: time.UTC,
			Card: task.Draft{Settings: task.Settings{Title: "Back up", Assignee: assignee, MaxRetries: 1}},
			Next: func(after time.Time) time.Time { return after.Truncate(time.Hour).Add(time.Hour) },
		}}
	}
	m.SetPolicy(policy)
	m.check(m.Schedules.Tick(t.Context()))
}

func (m *noticeModel) restart(t *rapid.T) {
	m.check(nil, m.Close())
	var err error
	m.Store, err = Open(t.Context(), m.path, m.Policy())
	m.check(nil, err)
	m.check(m.writer.conn.ExecContext(t.Context(), `PRAGMA synchronous = OFF`))
}

func (m *noticeModel) wait(t *rapid.T) {
	time.Sleep(time.Hour)
	m.check(m.Schedules.Tick(t.Context()))
	m.checkNotices()
	m.check(m.Watchdogs.Expire(t.Context()))
}

func (m *noticeModel) failNight(t *rapid.T) {
	for len(m.open) > 0 {
		m.end(m.open[0], exitWith(1, "boom"))
	}
	m.wait(t)
}

func (m *noticeModel) endRun(t *rapid.T) {
	m.end(m.drawRun(t), exitWith(rapid.IntRange(0, 2).Draw(t, "code"), "boom"))
}

func (m *noticeModel) end(run task.Run, exit task.Exit) {
	m.close(run, exit)
	m.checkNotices()
}

func (m *noticeModel) setStuck(t *rapid.T) {
	problem := rapid.SampledFrom([]string{"it is frozen", "it has escaped", ""}).Draw(t, "problem")
	m.check(m.Runs.Apply(t.Context(), m.drawRun(t), task.RecordProblem(problem)))
}

func (m *noticeModel) remove(t *rapid.T) {
	if len(m.all()) == 1 {
		t.Skip("one card has to stay")
	}
	id := m.drawCard(t)
	m.allowRefusal(m.Tasks.Apply(t.Context(), id, "admin", task.Archive))
	m.allowRefusal(m.Tasks.Remove(t.Context(), "admin", Target{Card: id}))
}

func (m *noticeModel) prune(t *rapid.T) {
	needs, err := m.Tasks.Needs(t.Context())
	m.check(nil, err)
	defer needs.Close()
	m.check(m.Events.Prune(t.Context(), needs, Cleanup{Before: time.Now()}))
}

func (m *noticeModel) steerSchedule(t *rapid.T) {
	verbs := []task.ScheduleVerb{task.ScheduleRun, task.SchedulePause, task.ScheduleResume, task.ScheduleResume}
	request := task.ScheduleRequest{Verb: rapid.SampledFrom(verbs).Draw(t, "verb")}
	m.allowMissing(m.Schedules.Apply(t.Context(), "job", "admin", request))
}

func (m *noticeModel) setServerProblem(t *rapid.T) {
	problem := rapid.SampledFrom([]health.Type{health.Config, health.DiskSpace}).Draw(t, "type")
	evidence := rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "evidence")
	m.check(nil, m.SetServerProblem(t.Context(), problem, evidence))
}

func (m *noticeModel) changeWatchdog(t *rapid.T) {
	w := modelWatchdogs[rapid.IntRange(0, len(modelWatchdogs)-1).Draw(t, "watchdog")]
	w.Within = time.Minute
	if _, err := m.Watchdogs.Create(t.Context(), w); fault.CodeOf(err) != fault.Conflict {
		m.check(nil, err)
	} else if rapid.Bool().Draw(t, "remove") {
		m.check(nil, m.Watchdogs.Remove(t.Context(), w.Name, nil))
	} else {
		m.check(m.Watchdogs.Dismiss(t.Context(), w.Name, nil))
	}
}

func (m *noticeModel) emit(t *rapid.T) {
	m.check(m.Events.Append(t.Context(), "admin", "jobs", []stream.Draft{{
		Kind:    rapid.SampledFrom([]string{"paid", "done"}).Draw(t, "kind"),
		Payload: []byte(rapid.SampledFrom([]string{`{"n":1}`, `{"n":2}`}).Draw(t, "payload")),
	}}))
}
