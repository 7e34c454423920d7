package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const slurmConf = `ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=DIR/munge.sock
StateSaveLocation=DIR
SlurmctldPidFile=DIR/slurmctld.pid
SlurmdPidFile=DIR/%n.pid
SlurmdSpoolDir=DIR/%n
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1
NodeName=n1 NodeHostname=localhost Port=17001 CPUs=1
NodeName=n2 NodeHostname=localhost Port=17002 CPUs=1
PartitionName=all Nodes=ALL Default=YES
`

// slurmCluster is a real Slurm whose two nodes take one job each.
type slurmCluster struct {
	t     *testing.T
	conf  string
	nodes map[string]*exec.Cmd
}

// inSlurmNamespaces reports whether the test has its own network and PID namespaces. If it has not, the test is run
// again in new ones, and the caller must return. In them Slurm's ports are free, and the kernel kills the step daemons
// that detach themselves.
func inSlurmNamespaces(t *testing.T) bool {
	t.Helper()
	if os.Getenv("ANDON_TEST_ISOLATED") != "" {
		return true
	}
	t.Parallel()
	if os.Geteuid() != 0 {
		skipUnlessCI(t, "this test needs root, as slurmd does")
	}
	const hint = "install it, for example with `apt-get install slurmctld slurmd slurm-client munge iproute2 procps`"
	for _, program := range []string{"unshare", "ip", "ss", "ps", "munged", "slurmctld", "slurmd", "srun"} {
		requireProgram(t, hint, program)
	}
	// Names resolve only where there is an address besides 127.0.0.1. The shell stays, to reap orphans.
	script := `ip link set lo up && ip address add 127.0.0.2/8 dev lo && "$@"; exit`
	rerunUnder(t, "ANDON_TEST_ISOLATED=1",
		"unshare", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", script, "sh")
	return false
}

func startSlurmCluster(t *testing.T) *slurmCluster {
	t.Helper()
	// The folder holds a socket, whose path must be shorter than t.TempDir would make it.
	dir := must(os.MkdirTemp("", "slurm"))(t)
	t.Cleanup(func() { os.RemoveAll(dir) })
	// munged refuses a socket in a folder that other users cannot enter.
	noError(t, os.Chmod(dir, 0o755))
	c := &slurmCluster{t: t, conf: filepath.Join(dir, "slurm.conf"), nodes: map[string]*exec.Cmd{}}
	noError(t, os.WriteFile(c.conf, []byte(strings.ReplaceAll(slurmConf, "DIR", dir)), 0o600))
	t.Setenv("SLURM_CONF", c.conf)

	c.run("mungekey", "--create", "--keyfile", dir+"/key")
	startDaemon(t, "munged", "--foreground", "--socket", dir+"/munge.sock", "--key-file", dir+"/key",
		"--pid-file", dir+"/munged.pid", "--seed-file", dir+"/seed")
	eventually(t, "munged answers", func() bool {
		return exec.Command("munge", "--no-input", "--socket", dir+"/munge.sock").Run() == nil
	})
	startDaemon(t, "slurmctld", "-D")
	for _, node := range []string{"n1", "n2"} {
		c.nodes[node] = startDaemon(t, "slurmd", "-D", "-N", node)
	}
	eventually(t, "both nodes are idle", func() bool {
		states, _ := exec.Command("sinfo", "--noheader", "--Node", "--format=%T").Output()
		return string(states) == "idle\nidle\n"
	})
	return c
}

// run runs a program that must succeed, and returns its trimmed output.
func (c *slurmCluster) run(program string, args ...string) string {
	c.t.Helper()
	return strings.TrimSpace(runCommand(c.t, exec.Command(program, args...)))
}

// killNode kills a node's daemon and marks the node as down, because the controller would take minutes to notice.
func (c *slurmCluster) killNode(node string) {
	c.t.Helper()
	// A job's script can start before the daemon has answered srun's request to launch it. If the daemon dies in
	// between, srun reports a failed launch or hangs, which is a different failure from losing a running job.
	eventually(c.t, "the nodes have answered every request", func() bool {
		return c.run("ss", "--no-header", "--tcp", "state", "established", "dport = :17001 or dport = :17002") == ""
	})
	noError(c.t, c.nodes[node].Process.Kill())
	c.run("scontrol", "update", "NodeName="+node, "State=DOWN", "Reason=lost")
}
