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
	if !isolated(t) {
		return
	}
	c := startCluster(t)
	step := func(name string, run func(*testing.T, *server, *cluster), changes ...string) {
		passed := t.Run(name, func(t *testing.T) {
			s := newServer(t, t.TempDir(), recipe(t, "clusters.md", "yaml", append(changes, "head.example.com", "127.0.0.2")...))
			s.args, s.env = []string{"--addr", "0.0.0.0:7420"}, append(s.env, "SLURM_CONF="+c.conf)
			t.Cleanup(s.cleanUp)
			run(t, s.start(), &cluster{t: t, conf: c.conf, nodes: c.nodes})
		})
		if !passed {
			t.FailNow() // the steps share the nodes
		}
		eventually(t, "the queue is empty", func() bool { return c.run("squeue", "--noheader") == "" })
	}
	step("cards run on both nodes, through a restart", runOnBothNodes)
	step("a script's failure is the card's", failOnANode)
	step("a timeout leaves no job", timeOutOnANode)
	step("a full cluster costs a card nothing", waitForANode, "--immediate=600", "--immediate=2")
	step("a job that lost its srun is cancelled before the next starts", loseTheKeeper)
	step("a lost node is no success", loseANode)
}

func runOnBothNodes(t *testing.T, s *server, _ *cluster) {
	ids := s.cards(2, "cluster", `echo "$ANDON_URL" > ~/$SLURMD_NODENAME; `+until("go")+`echo > ~/$ANDON_TASK`)
	for _, node := range []string{"n1", "n2"} {
		wantIn(t, s.line(node), "http://127.0.0.2:7420")
	}
	s.kill().touch("go")
	for _, id := range ids {
		s.line(id)
	}
	s.start()
	var summaries []string
	for _, id := range ids {
		summaries = append(summaries, *s.settled(id, task.Done, task.Completed).LatestSummary)
	}
	if slices.Sort(summaries); !slices.Equal(summaries, []string{"Ran on n1", "Ran on n2"}) {
		t.Errorf("the summaries are %q", summaries)
	}
}

func failOnANode(t *testing.T, s *server, _ *cluster) {
	id := s.card("cluster", "echo 'error: no such scene'; exit 3", "--max-retries", "1")
	wantIn(t, *s.settled(id, task.Blocked, task.Crashed).Runs[0].Error, "exit 3", "no such scene")
}

func timeOutOnANode(t *testing.T, s *server, c *cluster) {
	id := s.card("cluster", "echo $SLURM_JOB_ID > ~/job; echo $$ > ~/script; exec sleep 600", "--max-retries", "1", "--max-runtime", "8")
	script := s.pid("script")
	s.settled(id, task.Blocked, task.TimedOut)
	if jobs := c.run("squeue", "--noheader"); jobs != "" || alive(script) {
		t.Errorf("the script is alive: %t, and the queue has %q", alive(script), jobs)
	}
	wantIn(t, c.run("scontrol", "show", "job", s.line("job")), "JobState=CANCELLED")
}

func waitForANode(t *testing.T, s *server, c *cluster) {
	job := c.run("sbatch", "--parsable", "--nodes=2", "--output=/dev/null", "--wrap=sleep 600")
	eventually(t, "both nodes are taken", func() bool { return c.run("squeue", "--noheader", "--format=%T") == "RUNNING" })
	id := s.card("cluster", "true")
	eventually(t, "the card has been tried", func() bool { return len(s.show(id).Runs) > 0 })
	if card := s.settled(id, task.Ready, task.RateLimited).Task; card.ConsecutiveFailures != 0 {
		t.Errorf("the card has %d failures", card.ConsecutiveFailures)
	}
	if jobs := c.run("squeue", "--noheader", "--format=%A"); jobs != job {
		t.Errorf("the queue has %q, want only %s", jobs, job)
	}
	c.run("scancel", job)
}

func loseTheKeeper(t *testing.T, s *server, c *cluster) {
	id := s.card("cluster", `if [ $ANDON_ATTEMPT = 1 ]; then echo $SLURM_JOB_ID > ~/job; echo $$ > ~/script; exec sleep 600; fi
		[ ! -e /proc/$(cat ~/script) ]`)
	s.line("script")
	eventually(t, "srun is on record", func() bool { return s.show(id).Runs[0].WorkerPID != nil })
	srun := *s.show(id).Runs[0].WorkerPID
	keeper := must(strconv.Atoi(c.run("ps", "-o", "ppid=", "-p", strconv.Itoa(srun))))(t)
	s.kill()
	check(t, syscall.Kill(keeper, syscall.SIGKILL))
	check(t, syscall.Kill(-srun, syscall.SIGKILL))
	s.start().settled(id, task.Done, task.Interrupted, task.Completed)
	// On one machine the server could end the job by its marker. Only a cancellation would reach another.
	wantIn(t, c.run("scontrol", "show", "job", s.line("job")), "JobState=CANCELLED")
}

func loseANode(t *testing.T, s *server, c *cluster) {
	id := s.card("cluster", `if [ $ANDON_ATTEMPT = 1 ]; then echo $SLURMD_NODENAME $SLURM_JOB_ID > ~/where; `+until("late")+
		`andon worker complete --summary late || echo refused > ~/answer; else echo > ~/second; `+until("answer")+`fi`)
	node, job, _ := strings.Cut(s.line("where"), " ")
	c.lose(node)

	// The first script lives on beside the second, as the docs warn, and must not speak for it.
	s.line("second")
	s.touch("late")
	wantIn(t, s.line("answer"), "refused")
	show := s.settled(id, task.Done, task.ProtocolViolation, task.Completed)
	if other := map[string]string{"n1": "n2", "n2": "n1"}[node]; *show.LatestSummary != "Ran on "+other {
		t.Errorf("after %s was lost, the summary is %q", node, *show.LatestSummary)
	}
	wantIn(t, *show.Runs[0].Error, "Node failure on "+node)
	wantIn(t, c.run("scontrol", "show", "job", job), "JobState=NODE_FAIL")
}
