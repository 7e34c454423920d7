package task

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

const issuePayload = `{"action": "opened", "number": 12345678901234567890, "draft": false, "milestone": null,
	"repository": {"name": "shop"}, "labels": [{"name": "bug"}, {"name": "urgent"}], "tags": ["a", "b"]}`

func TestWhereComparesTheTextAtEachPath(t *testing.T) {
	for _, test := range []struct {
		where Where
		want  bool
	}{
		{nil, true},
		{Where{"repository.name": {"shop"}, "action": {"closed", "opened"}}, true},
		{Where{"repository.name": {"shop"}, "action": {"closed"}}, false},
		{Where{"repository.name": {"Shop"}}, false},
		{Where{"Repository.name": {"shop"}}, false},
		{Where{"number": {"12345678901234567890"}, "draft": {"false"}}, true},
		{Where{"number": {"12345678901234567891"}}, false},
		{Where{"labels.name": {"urgent"}, "tags": {"b"}}, true},
		{Where{"labels.0.name": {"urgent"}}, false},
		{Where{"labels.1.name": {"urgent"}}, true},
		{Where{"milestone": {""}, "no.such.key": {""}, "labels.7.name": {""}, "action.length": {""}}, true},
		{Where{"repository": {""}}, false},
	} {
		if got := test.where.Matches(json.RawMessage(issuePayload)); got != test.want {
			t.Errorf("where %s gives %v", test.where, got)
		}
	}
}

func cardFor(title, payload string) Draft {
	trigger := Trigger{Card: Draft{
		Settings: Settings{Title: title, Body: "echo {title}"},
		Steps:    []StepDraft{{Name: "fix", Settings: Settings{Title: title}}},
	}}
	return trigger.CardFor(Origin{Trigger: "issues", EventID: 7}, json.RawMessage(payload))
}

func TestTitlesQuoteTheEventAsOneLineOfText(t *testing.T) {
	long := strings.Repeat("é", 1000)
	for _, test := range []struct{ title, payload, want string }{
		{"#{event.number} {event.action} in {event.repository.name}", issuePayload,
			"#12345678901234567890 opened in shop"},
		{"{event.labels.name} {event.repository}", issuePayload, `bug, urgent {"name":"shop"}`},
		{"Fix: {event.milestone}{event.nothing} now", issuePayload, "Fix: now"},
		{"{event.a}", `[1, "two"]`, "issues, event 7"},
		{"{event.a}", `{"a": " \u0000\n"}`, "issues, event 7"},
		{"<{event.a}>", `{"a": "one\r\n\ttwo \u001b[31mred\u202e\u2028three"}`, "<one two red three>"},
		{"{event.a} {event.b}", `{"a": "{event.b}", "b": "$(id)"}`, "{event.b} $(id)"},
		{"{event.a}", `{"a": "closes #1 [skip ci] [CI-skip] @everyone"}`, "closes ＃1 (skip ci) (CI-skip) ＠everyone"},
		{"{event.a}", `{"a": "C# [bug] a@b.example #\u200b1"}`, "C# [bug] a@b.example ＃1"},
		{"{event.a}", `{"a": "\u200b\u200d\udb40\udc41"}`, "issues, event 7"},
		{"{event.a}!", `{"a": "` + long + `"}`, long[:2*199] + "…!"},
	} {
		if got := cardFor(test.title, test.payload).Title; got != test.want {
			t.Errorf("%s gives %q, want %q", test.title, got, test.want)
		}
	}
}

func FuzzNoPayloadMakesATriggersCardInvalid(f *testing.F) {
	for _, value := range []string{"", "a\nb", "\x1b]0;", "\xff", strings.Repeat("word ", 500)} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		payload, err := json.Marshal(map[string]string{"a": value})
		if err != nil {
			t.Fatal(err)
		}
		card := cardFor("{event.a}{event.a}{event.a}", string(payload))
		if err := card.Check(); err != nil || card.Body != "echo {title}" {
			t.Errorf("the card has the body %q, and gives %v", card.Body, err)
		}
		if titles := card.Title + card.Steps[0].Title; strings.ContainsFunc(titles, unicode.IsControl) {
			t.Errorf("the titles are %q", titles)
		}
	})
}
