package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// idle looks at a server that has run a card and has a subscription, and then has nothing to do.
func (b *bench) idle() {
	s, r := b.serve(b.newHome("")), newReceiver()
	defer s.stop()
	defer r.Close()
	s.post("/subscriptions", object{"name": "done", "streams": []string{"board"}, "kinds": []string{"completed"}, "url": r.URL})
	s.post("/tasks", object{"title": title, "assignee": "shell", "body": "true"})
	r.await(1)
	time.Sleep(2 * time.Second)

	before := s.cpuTime()
	time.Sleep(time.Minute) // any less would leave out the dispatcher's sweep
	b.limit("Server CPU in an idle minute", (s.cpuTime()-before).Seconds()*1000, 30, "ms")
	b.limit("Server memory, idle", float64(s.memory("VmRSS"))/1e6, 40, "MB")
}

func (s *server) cpuTime() (total time.Duration) {
	for _, path := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.cmd.Process.Pid))) {
		var running time.Duration
		must(fmt.Sscan(string(must(os.ReadFile(path))), &running))
		total += running
	}
	return total
}
