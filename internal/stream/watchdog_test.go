package stream

import (
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
)

func shipping(key string) Watchdog {
	return Watchdog{
		Name:   "shipping",
		Stream: "orders",
		After:  "paid",
		Expect: []string{"shipped", "refunded"},
		Key:    key,
		Within: time.Hour,
	}
}

func order(kind, payload string) Event {
	return Event{ID: 9, Stream: "orders", Kind: kind, Payload: []byte(payload), CreatedAt: epoch}
}

func TestAnEventStartsAndStopsTheTimerOfItsKey(t *testing.T) {
	for _, c := range []struct{ field, payload, taskID, key string }{
		{"", `{"order": 7}`, "", ""},
		{"order", `{"order":7}`, "", "7"},
		{"order", `{"order":"7"}`, "", "7"},
		{"order", `{"order":9223372036854775807}`, "", "9223372036854775807"},
		{"task_id", `{}`, "t_1", "t_1"},
		{"task_id", `{"task_id":"t_2"}`, "", "t_2"},
	} {
		observe := func(kind string) TimerChanges {
			e := order(kind, c.payload)
			e.TaskID = c.taskID
			return shipping(c.field).Observe(e)
		}
		want := Timer{Key: c.key, EventID: 9, Deadline: epoch.Add(time.Hour)}
		if s := observe("paid"); s.Start == nil || *s.Start != want || len(s.Stop) > 0 {
			t.Errorf("%+v: the first event gives %+v", c, s)
		}
		if s := observe("refunded"); s.Start != nil || !slices.Contains(s.Stop, c.key) {
			t.Errorf("%+v: the second event gives %+v", c, s)
		}
	}
}

func TestAnEventOfAnotherStreamOrKindOrWithNoKeyIsNotWatched(t *testing.T) {
	elsewhere := order("paid", `{"order":7}`)
	elsewhere.Stream = "other"
	for _, e := range []Event{
		elsewhere, order("viewed", `{"order":7}`), order("paid", `{}`), order("shipped", `{"order":null}`),
		order("paid", `[7]`), order("paid", `{"inner":{"order":7}}`),
	} {
		if s := shipping("order").Observe(e); s.Start != nil || len(s.Stop) > 0 {
			t.Errorf("%s %s gives %+v", e.Kind, e.Payload, s)
		}
	}
}

func TestLongKeysAreShortenedAndStayApart(t *testing.T) {
	key := func(end string) string {
		return shipping("order").Observe(order("paid", `{"order":"`+strings.Repeat("x", 5000)+end+`"}`)).Start.Key
	}
	if a, b := key("a"), key("b"); a == b || len(a) > 200 {
		t.Errorf("the keys are %q and %q", a, b)
	}
}

func TestEachEventOfADeadMansSwitchStartsItAgain(t *testing.T) {
	w := Watchdog{Stream: "orders", After: "report", Expect: []string{"report"}, Key: "shop", Within: time.Hour}
	s := w.Observe(order("report", `{"shop":"a"}`))
	if !w.Recurring() || !slices.Equal(s.Stop, []string{"a", ""}) || s.Start == nil {
		t.Errorf("it gives %+v", s)
	}
}

func TestAWatchdogThatAnotherKindCanEndIsNoDeadMansSwitch(t *testing.T) {
	w := Watchdog{Stream: "orders", After: "progress", Expect: []string{"progress", "done"}, Within: time.Hour}
	if w.Recurring() || strings.Contains(w.Describe(), "every") {
		t.Errorf("it would be armed before any work has begun, and %s", w.Describe())
	}
	if w.Observe(order("progress", `{}`)).Start == nil || w.Observe(order("done", `{}`)).Start != nil {
		t.Error("progress must renew it, and done must end it")
	}
}

func TestAnInvalidWatchdogFieldIsNamed(t *testing.T) {
	for field, change := range map[string]func(*Watchdog){
		"name":      func(w *Watchdog) { w.Name = "a b" },
		"stream":    func(w *Watchdog) { w.Stream = "orders*" },
		"after":     func(w *Watchdog) { w.After = "" },
		"expect":    func(w *Watchdog) { w.Expect = nil },
		"key":       func(w *Watchdog) { w.Key = strings.Repeat("k", 501) },
		"within_ms": func(w *Watchdog) { w.Within = 0 },
	} {
		w := shipping("")
		change(&w)
		if _, err := w.Clean(); fault.FieldOf(err) != field {
			t.Errorf("a bad %s gives %v", field, err)
		}
	}
}
