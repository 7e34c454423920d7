package e2e

import (
	"os"
	"testing"

	"andon/internal/rundir"
	"andon/internal/task"
)

func TestAConfinedWorkersToolsFollowARestartAnUpgradeAndALateAttachment(t *testing.T) {
	s := newConfinedServer(t, object{"completion": "tools", "writable": []string{"~/signals"}})
	s.start()
	id := s.createCard("confined", `echo > ~/signals/started
		until [ -e ~/signals/stopped ]; do sleep 0.01; done
		andon worker comment --body 'Still here'
		until [ -e ~/signals/attached ]; do sleep 0.01; done
		andon worker show > /dev/null
		test "$(ls -i "$ANDON_BIN")" = "$(cat ~/signals/attached)"
		andon worker complete --summary "$(cat "$ANDON_INPUTS"/*brief.txt)"`)
	s.waitForLine("signals/started")
	s.kill()
	s.touch("signals/stopped")
	folder := rundir.Dir(s.path(".andon/runs/" + id + "-1"))
	eventually(t, "the worker waits for the server", folder.WorkerIsWaiting)

	noError(t, os.Remove(s.home.Binary())) // The next server installs itself again, as after an upgrade.
	s.launch("serve", "--addr", "127.0.0.1:0")
	s.writeFile("brief.txt", "Sell more jam.")
	s.andon("attach", id, "brief.txt")
	s.runShell(`ls -i ~/.andon/bin/andon > signals/new && mv signals/new signals/attached`)
	run := s.waitForCard(id, task.Done, task.Completed).Runs[0]
	wantContains(t, *run.Summary, "Sell more jam.")
}
