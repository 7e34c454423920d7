package main

import (
	"time"
)

// idle measures a server that has run a card and delivered an event, and then has nothing to do.
func (b *bench) idle() {
	s := b.startServer(b.newHome(""))
	defer s.stop()
	r := newReceiver()
	defer r.Close()
	s.post("/subscriptions", jsonObject{
		"name":    "done",
		"streams": []string{"board"},
		"kinds":   []string{"completed"},
		"url":     r.URL,
	})
	s.post("/tasks", jsonObject{"title": cardTitle, "assignee": "shell", "body": "true"})
	r.waitForEvents(1)
	time.Sleep(2 * time.Second)

	before := s.cpuTime()
	// The dispatcher polls once a minute, so a shorter period could leave that work out.
	time.Sleep(time.Minute)
	used := s.cpuTime() - before
	b.reportAbsolute("Server CPU time in one idle minute", used.Seconds()*1000, 30, "ms")
	b.reportAbsolute("Server memory, idle", float64(s.memory("VmRSS"))/1e6, 40, "MB")
}
