package stream

import "testing"

func TestAViewerGetsTheStatusOfAnErrorAndNoneOfTheReply(t *testing.T) {
	for whole, want := range map[string]string{
		"HTTP 400: malformed JSON":                                               "HTTP 400",
		"HTTP 500, and ready_url says no: a\nb":                                  "HTTP 500, and ready_url says no",
		"exit 3: no such table":                                                  "exit 3",
		`malformed HTTP response "hello"`:                                        "the reply was not HTTP",
		`net/http: HTTP/1.x transport connection broken: bad Content-Length "x"`: "the reply was not HTTP",
		"dial tcp 127.0.0.1:1: connect: connection refused":                      "dial tcp 127.0.0.1:1: connect: connection refused",
	} {
		if got := (Call{Error: whole, Excerpt: "the reply"}).ForViewer(); got.Error != want || got.Excerpt != "" {
			t.Errorf("%q becomes %+v", whole, got)
		}
	}
}
