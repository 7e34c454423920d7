package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"andon/cli/client"
	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

// smallDisk returns a folder on a small file system of its own. Outside a private mount namespace, it runs the test
// again inside one and returns "", and the caller must then return.
func smallDisk(t *testing.T) string {
	t.Helper()
	if dir := os.Getenv("ANDON_TEST_DISK"); dir != "" {
		return dir
	}
	t.Parallel()
	unshare := requireProgram(t, "it is part of util-linux, on Linux only", "unshare")
	dir := t.TempDir()
	const mountAndRun = `mount -t tmpfs -o size=128m small "$0" && exec "$@"`
	inside := []string{unshare, "--map-root-user", "--mount", "sh", "-c", mountAndRun, dir}
	out, err := exec.Command(unshare, append(inside[1:], "true")...).CombinedOutput()
	if err != nil {
		const why = "this test mounts a tmpfs in a user namespace, which `unshare -rm` must allow: %v: %s"
		skipUnlessCI(t, fmt.Sprintf(why, err, out))
	}
	rerunUnder(t, "ANDON_TEST_DISK="+dir, inside...)
	return ""
}

// startServerOnDisk puts only the data folder on a small disk, so that workers can still signal through HOME.
func startServerOnDisk(t *testing.T, disk, configuration string) *server {
	t.Helper()
	dir := t.TempDir()
	noError(t, os.Symlink(disk, dir+"/.andon"))
	s := newServer(t, dir, configuration)
	t.Cleanup(s.cleanUp)
	s.start()
	return s
}

// fillDisk writes a file that takes all the free space of a small disk, and returns its path.
func fillDisk(t *testing.T, disk string) string {
	t.Helper()
	file := must(os.CreateTemp(disk, "filler"))(t)
	defer file.Close()
	block := make([]byte, 1<<20)
	for range 128 {
		_, err := file.Write(block)
		if errors.Is(err, syscall.ENOSPC) {
			return file.Name()
		}
	}
	t.Fatal("the disk does not fill")
	return ""
}

// healthz returns the status code and the body of /healthz as one string.
func (s *server) healthz() string {
	s.t.Helper()
	response := must(http.Get(s.url() + "/healthz"))(s.t)
	defer response.Body.Close()
	return fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body))(s.t))
}

func TestAFullDiskLosesNothingAndWorkGoesOnOnceThereIsRoom(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	s := startServerOnDisk(t, disk, fastConfigWith("failure_limit: 1"))
	script := s.createCard("shell", "echo $$ > ~/script; "+shellWaitFor("full")+"echo kept")
	agent := s.createCard("agent",
		"echo > ~/agent; "+shellWaitFor("full")+"echo > ~/calling; andon worker complete --summary waited")
	child := s.createCard("shell", "true", "--parent", script)
	worker := s.waitForPID("script")
	s.waitForLine("agent")

	filler := fillDisk(t, disk)
	noRetries := &client.Client{Find: s.api.Find}
	acknowledged := 0
	eventually(t, "a write is refused", func() bool {
		body := map[string]string{"title": "Meanwhile"}
		_, err := client.Post[wire.Task](context.Background(), noRetries, "/tasks", body)
		if err == nil {
			acknowledged++
			return false
		}
		if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Status != http.StatusServiceUnavailable {
			t.Fatalf("the refusal is %v", err)
		}
		wantContains(t, err.Error(), "nothing was changed", "full")
		return true
	})
	s.touch("full")
	s.waitForLine("calling")
	eventually(t, "the script has ended", func() bool { return !processAlive(worker) })
	eventually(t, "health says why", func() bool {
		const want = "503 store_unwritable: the database cannot be written: database or disk is full"
		return strings.HasPrefix(s.healthz(), want)
	})
	s.waitForItem(health.DiskSpace)
	wantContains(t, s.andon("diagnostics"), "low_disk")
	s.waitForCard(child, task.Todo)

	noError(t, os.Remove(filler))
	for id, summary := range map[string]string{script: "kept", agent: "waited"} {
		show := s.waitForCard(id, task.Done, task.Completed)
		wantContains(t, *show.LatestSummary, summary)
	}
	s.waitForCard(child, task.Done, task.Completed)
	eventually(t, "health is back", func() bool { return s.healthz() == "200 ok\n" })
	s.kill()
	s.start()
	cards := andonJSON[[]wire.Task](s, "list")
	if len(cards) != 3+acknowledged {
		t.Errorf("there are %d cards, of %d that were acknowledged", len(cards), 3+acknowledged)
	}
}
