package stream

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
	"unicode/utf8"

	"andon/internal/text"
)

func FuzzAnErrorBodyIsClassifiedByItsNamesAlone(f *testing.F) {
	for _, seed := range []string{
		`{"error":{"name":"E","cause":{"name":"Building"}}}`,
		`{"a":[1e999,{"name":"Building"}],"name":`,
		"\x1b[31m<html>",
	} {
		f.Add([]byte(seed), 3)
	}
	names := []string{"Building"}
	batch := Batch{Sub: Subscription{Settings: Settings{UnavailableErrors: names}}, Events: []Event{{ID: 1}}}
	f.Fuzz(func(t *testing.T, body []byte, depth int) {
		call := NewCall(batch, Reply{Code: 500, Body: body}, nil, time.Time{}, time.Time{})
		if call.Class == ClassSuccess || call.Error != text.SingleLine(call.Error) ||
			utf8.RuneCountInString(call.Error) > maxErrorChars {
			t.Fatalf("got %+v", call)
		}
		// Whatever text a message contains, it neither counts as a name nor hides the name of a nested cause.
		message, _ := json.Marshal(string(body))
		for name, want := range map[string]Class{"Building": ClassUnavailable, "Other": ClassFailingEvent} {
			chain := fmt.Sprintf(`{"name":%q}`, name)
			for range depth & 31 {
				chain = fmt.Sprintf(`{"message":%s,"cause":%s}`, message, chain)
			}
			if got := Classify(Reply{Code: 500, Body: []byte(chain)}, names); got != want {
				t.Fatalf("%s is %s", chain, got)
			}
		}
	})
}
