package delivery

import (
	"strings"
	"testing"
)

func TestAnErrorSummaryNeverQuotesTheReceiver(t *testing.T) {
	const notHTTP = "the reply was not HTTP"
	r := newRig(t)
	for name, c := range map[string]struct{ reply, want string }{
		"body":     {"HTTP/1.1 500 Oops\r\nContent-Length: 4\r\n\r\nHUSH", "HTTP 500"},
		"greeting": {"HUSH\r\n\r\n", notHTTP},
		"length":   {"HTTP/1.1 500 Oops\r\nContent-Length: HUSH\r\n\r\n", notHTTP},
		"trailer":  {"HTTP/1.1 500 Oops\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nHUSH\r\n\r\n", notHTTP},
	} {
		receiver := r.receiver(respondsRaw(c.reply))
		r.subscribe(name, receiver.url)
		if call := r.testCall(name); !strings.Contains(call.Error, "HUSH") || call.ErrorSummary != c.want {
			t.Errorf("%s: the error is %q and its summary %q, want %q", name, call.Error, call.ErrorSummary, c.want)
		}
	}
}
