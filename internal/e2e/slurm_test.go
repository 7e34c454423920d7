package e2e

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"andon/internal/task"
)

func TestTheSlurmRecipe(t *testing.T) {
	if os.Getenv("ANDON_TEST_SLURM") == "" {
		t.Skip("set ANDON_TEST_SLURM=1 to test on a real Slurm")
	}
	if !inSlurmNamespaces(t) {
		return
	}
	c := startSlurmCluster(t)
	step := func(name string, run func(*testing.T, *server, *slurmCluster), changes ...string) {
		passed := t.Run(name, func(t *testing.T) {
			configuration := docsCodeBlock(t, "clusters.md", "yaml",
				append(changes, "head.example.com", "127.0.0.2")...)
			s := newServer(t, t.TempDir(), configuration)
			s.args = []string{"--addr", "0.0.0.0:7420"}
			s.env = append(s.env, "SLURM_CONF="+c.conf)
			t.Cleanup(s.cleanUp)
			s.start()
			run(t, s, &slurmCluster{t: t, conf: c.conf, nodes: c.nodes})
		})
		if !passed {
			// The steps share the nodes, so a later step cannot be trusted after a failure.
			t.FailNow()
		}
		eventually(t, "the queue is empty", func() bool { return c.run("squeue", "--noheader") == "" })
	}
	step("cards run on both nodes, through a restart", testSlurmBothNodes)
	step("a script's failure is the card's", testSlurmScriptFailure)
	step("a timeout leaves no job", testSlurmTimeout)
	step("a full cluster costs a card nothing", testSlurmFullCluster, "--immediate=600", "--immediate=2")
	step("a job that lost its srun is cancelled before the next starts", testSlurmLostKeeper)
	step("a lost node is no success", testSlurmLostNode)
}

func testSlurmBothNodes(t *testing.T, s *server, _ *slurmCluster) {
	ids := s.createCards(2, "cluster",
		`echo "$ANDON_URL" > ~/$SLURMD_NODENAME; `+shellWaitFor("go")+`echo > ~/$ANDON_TASK`)
	for _, node := range []string{"n1", "n2"} {
		wantContains(t, s.waitForLine(node), "http://127.0.0.2:7420")
	}
	s.kill()
	s.touch("go")
	for _, id := range ids {
		s.waitForLine(id)
	}
	s.start()
	var summaries []string
	for _, id := range ids {
		show := s.waitForCard(id, task.Done, task.Completed)
		summaries = append(summaries, *show.LatestSummary)
	}
	slices.Sort(summaries)
	if !slices.Equal(summaries, []string{"Ran on n1", "Ran on n2"}) {
		t.Errorf("the summaries are %q", summaries)
	}
}

func testSlurmScriptFailure(t *testing.T, s *server, _ *slurmCluster) {
	id := s.createCard("cluster", "echo 'error: no such scene'; exit 3", "--max-retries", "1")
	show := s.waitForCard(id, task.Blocked, task.Crashed)
	wantContains(t, *show.Runs[0].Error, "exit 3", "no such scene")
}

func testSlurmTimeout(t *testing.T, s *server, c *slurmCluster) {
	id := s.createCard("cluster", "echo $SLURM_JOB_ID > ~/job; echo $$ > ~/script; exec sleep 600",
		"--max-retries", "1", "--max-runtime", "8")
	script := s.waitForPID("script")
	s.waitForCard(id, task.Blocked, task.TimedOut)
	if jobs := c.run("squeue", "--noheader"); jobs != "" || processAlive(script) {
		t.Errorf("the script is alive: %t, and the queue has %q", processAlive(script), jobs)
	}
	wantContains(t, c.run("scontrol", "show", "job", s.waitForLine("job")), "JobState=CANCELLED")
}

func testSlurmFullCluster(t *testing.T, s *server, c *slurmCluster) {
	job := c.run("sbatch", "--parsable", "--nodes=2", "--output=/dev/null", "--wrap=sleep 600")
	eventually(t, "both nodes are taken", func() bool {
		return c.run("squeue", "--noheader", "--format=%T") == "RUNNING"
	})
	id := s.createCard("cluster", "true")
	eventually(t, "the card has been tried", func() bool { return len(s.showCard(id).Runs) > 0 })
	card := s.waitForCard(id, task.Ready, task.RateLimited).Task
	if card.ConsecutiveFailures != 0 {
		t.Errorf("the card has %d failures", card.ConsecutiveFailures)
	}
	if jobs := c.run("squeue", "--noheader", "--format=%A"); jobs != job {
		t.Errorf("the queue has %q, want only %s", jobs, job)
	}
	c.run("scancel", job)
}

func testSlurmLostKeeper(t *testing.T, s *server, c *slurmCluster) {
	id := s.createCard("cluster", `
		if [ $ANDON_ATTEMPT = 1 ]; then echo $SLURM_JOB_ID > ~/job; echo $$ > ~/script; exec sleep 600; fi
		[ ! -e /proc/$(cat ~/script) ]`)
	s.waitForLine("script")
	eventually(t, "srun is on record", func() bool { return s.showCard(id).Runs[0].WorkerPID != nil })
	srun := *s.showCard(id).Runs[0].WorkerPID
	keeper := must(strconv.Atoi(c.run("ps", "-o", "ppid=", "-p", strconv.Itoa(srun))))(t)
	s.kill()
	noError(t, syscall.Kill(keeper, syscall.SIGKILL))
	noError(t, syscall.Kill(-srun, syscall.SIGKILL))
	s.start()
	s.waitForCard(id, task.Done, task.Interrupted, task.Completed)
	// On one machine, the server could kill the job by its run marker. A real cluster needs Slurm to cancel it.
	wantContains(t, c.run("scontrol", "show", "job", s.waitForLine("job")), "JobState=CANCELLED")
}

func testSlurmLostNode(t *testing.T, s *server, c *slurmCluster) {
	script := `if [ $ANDON_ATTEMPT = 1 ]; then echo $SLURMD_NODENAME $SLURM_JOB_ID > ~/where; ` +
		shellWaitFor("late") + `andon worker complete --summary late || echo refused > ~/answer; ` +
		`else echo > ~/second; ` + shellWaitFor("answer") + `fi`
	id := s.createCard("cluster", script)
	node, job, _ := strings.Cut(s.waitForLine("where"), " ")
	c.killNode(node)

	// The first attempt's script is still running, as the docs warn. Its verdict must not count for the second attempt.
	s.waitForLine("second")
	s.touch("late")
	wantContains(t, s.waitForLine("answer"), "refused")
	show := s.waitForCard(id, task.Done, task.ProtocolViolation, task.Completed)
	if other := map[string]string{"n1": "n2", "n2": "n1"}[node]; *show.LatestSummary != "Ran on "+other {
		t.Errorf("after %s was lost, the summary is %q", node, *show.LatestSummary)
	}
	wantContains(t, *show.Runs[0].Error, "Node failure on "+node)
	wantContains(t, c.run("scontrol", "show", "job", job), "JobState=NODE_FAIL")
}
