package e2e

import (
	"runtime"
	"testing"
)

func TestACommandLeftByAKilledServerIsEndedBeforeTheNextCall(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can follow a process that leaves its group")
	}
	s := startServer(t, `
receivers:
  archive:
    command:
      - sh
      - -c
      - |
        if [ ! -e ~/first ]; then
          trap '' TERM PIPE
          setsid sleep 600 & echo $! > ~/child
          echo $$ > ~/first
          while :; do sleep 0.05; done
        fi
        for pid in $(cat ~/first ~/child); do
          case "$(ps -o stat= -p $pid)" in "" | Z*) ;; *) echo "$pid is still there" > ~/second; exit ;; esac
        done
        cat > ~/second
`)
	s.andon("subscription", "add", "archive", "--streams", "orders", "--receiver", "archive", "--timeout-ms", "600000")
	s.andon("emit", "orders", "paid", `{"order": 7}`)
	first := s.waitForPID("first")
	s.kill()
	if !processAlive(first) {
		t.Fatal("the command did not outlive the server, so this proves nothing")
	}
	s.start()
	wantContains(t, s.waitForLine("second"), `"payload":{"order":7}`)
}

func TestACommandThatCallsAndonReachesItsOwnBoard(t *testing.T) {
	// With another HOME, the data folder is not the default one.
	s := startServer(t, `
receivers:
  relay:
    command: [andon, emit, invoices, wanted]
    env: {HOME: /nonexistent}
`)
	s.andon("subscription", "add", "relay", "--streams", "orders", "--receiver", "relay")
	s.andon("subscription", "test", "relay")
	wantContains(t, s.andon("events", "--stream", "invoices"), "wanted")
}
