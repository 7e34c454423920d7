package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestACheckThatIsStoppedLeavesNothingBehind(t *testing.T) {
	for name, stop := range map[string]func(s *server, client, rehearsal int){
		"the client leaves":       func(_ *server, client, _ int) { _ = syscall.Kill(client, syscall.SIGKILL) },
		"the server is killed":    func(s *server, _, _ int) { s.stopWith(syscall.SIGKILL) },
		"the service is shut off": func(_ *server, _, rehearsal int) { _ = syscall.Kill(rehearsal, syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newDoctorServer(t, `profiles: {coder: {agent: claude, sandbox: "off"}}`)
			// It leaves a mark if it is still there when the rehearsal's own timeout is near.
			s.writeProgram("bin/claude", "#!/bin/sh\necho $PPID > ~/rehearsal; sleep 15; touch ~/went-on\n")
			s.writeFile("rehearsal", "")
			s.start()
			client := s.command("doctor")
			noError(t, client.Start())
			defer func() { _ = client.Wait() }()
			defer func() { _ = client.Process.Kill() }()
			eventually(t, "the agent is asked", func() bool { return strings.HasSuffix(s.readFile("rehearsal"), "\n") })

			stop(s, client.Process.Pid, must(strconv.Atoi(strings.TrimSpace(s.readFile("rehearsal"))))(t))
			eventually(t, "the rehearsal's folder is gone", func() bool {
				return len(must(filepath.Glob(s.path(".andon/rehearsal-*")))(t)) == 0
			})
			if _, err := os.Stat(s.path("went-on")); err == nil {
				t.Error("the agent has gone on")
			}
		})
	}
}

func TestDoctorRemovesWhatAKilledCheckHasLeft(t *testing.T) {
	s := newDoctorServer(t, fastConfig)
	old, recent := "rehearsal-"+strings.Repeat("A", 26), "rehearsal-"+strings.Repeat("B", 26)
	for name, age := range map[string]time.Duration{old: time.Hour, recent: 0, "rehearsal-notes": time.Hour} {
		s.writeFile(".andon/"+name+"/file", "")
		noError(t, os.Chtimes(s.path(".andon/"+name), time.Time{}, time.Now().Add(-age)))
	}
	s.doctor()
	left := strings.Join(must(filepath.Glob(s.path(".andon/rehearsal-*")))(t), " ")
	wantContains(t, left, recent, "rehearsal-notes")
	wantNotContains(t, left, old)
}
