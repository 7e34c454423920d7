package stream

import (
	"maps"
	"strings"
	"testing"

	"andon/internal/fault"
)

func TestAnEditNeitherLosesHeadersNorSendsThemElsewhereUnlessItSaysSo(t *testing.T) {
	stored := map[string]string{"X-Key": "hunter2"}
	replaced := map[string]string{"X-New": "1"}
	none := map[string]string{}
	for _, c := range []struct {
		url, receiver string
		headers       map[string]string
		keep          bool
		want          map[string]string
		refusedField  string
	}{
		{url: " https://A.example/v2 ", want: stored},
		{url: "https://a.example:8443/hook", refusedField: KeepHeadersField},
		{url: "https://b.example/hook", refusedField: KeepHeadersField},
		{url: "http://a.example/hook", refusedField: KeepHeadersField},
		{url: "a.example", refusedField: "url"},
		{url: "https://b.example/hook", keep: true, want: stored},
		{url: "https://b.example/hook", headers: replaced, want: replaced},
		{url: "https://b.example/hook", headers: none, want: none},
		{url: "https://b.example/hook", headers: replaced, keep: true, refusedField: "headers"},
		{receiver: "archive", refusedField: "headers"},
		{receiver: "archive", keep: true, refusedField: "headers"},
		{receiver: "archive", headers: none, want: none},
	} {
		sub := newTestSub(t, HaltOnFailure).edit(func(s *Settings) {
			s.URL = "https://a.example/hook"
			s.Headers = stored
		})
		err := sub.try(Edit(func(s *Settings) error {
			s.URL = c.url
			s.Receiver = c.receiver
			s.Headers = c.headers
			return nil
		}, c.keep))
		if fault.FieldOf(err) != c.refusedField || (err != nil && strings.Contains(err.Error(), "hunter2")) {
			t.Errorf("%+v gives %v", c, err)
		}
		if err == nil && !maps.Equal(sub.Headers, c.want) {
			t.Errorf("%+v leaves %v", c, sub.Headers)
		}
	}
}

func TestHeadersAreSharedOnlyWithTheSameServerAndNeverLoseTLS(t *testing.T) {
	for _, c := range []struct {
		webhook, other string
		want           bool
	}{
		{"https://a.example/hook", "https://a.example/ready", true},
		{"http://a.example/hook", "https://a.example/ready", true},
		{"https://a.example/hook", "http://a.example/ready", false},
		{"http://a.example:81/hook", "http://a.example:82/ready", false},
	} {
		if (Settings{URL: c.webhook}).SharesHeadersWith(c.other) != c.want {
			t.Errorf("wrong result for %+v", c)
		}
	}
}
