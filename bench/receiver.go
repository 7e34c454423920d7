package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
)

// receiver is a webhook that accepts every call, and counts the events in each.
type receiver struct {
	*httptest.Server
	eventsPerCall chan int
}

func newReceiver() *receiver {
	r := &receiver{eventsPerCall: make(chan int, 1<<16)}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, call *http.Request) {
		// Each event has one kind, and counting those is much faster than decoding the body.
		body := must(io.ReadAll(call.Body))
		r.eventsPerCall <- bytes.Count(body, []byte(`"kind":`))
		w.WriteHeader(http.StatusNoContent)
	}))
	return r
}

// waitForEvents returns when n more events have arrived.
func (r *receiver) waitForEvents(n int) {
	for n > 0 {
		n -= <-r.eventsPerCall
	}
}
