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

// inSlurmNamespaces reports whether the test has a network and process ids of its own. If not, it runs the test again
// where it has. There Slurm's ports are free, and the kernel ends the step daemons that detach themselves.
func inSlurmNamespaces(t *testing.T) bool {
	t.Helper()
	if os.Getenv("ANDON_TEST_ISOLATED") != "" {
		return true
	}
	t.Parallel()
	if os.Geteuid() != 0 {
		skipUnlessCI(t, "this test needs root, as slurmd does")
	}
	for _, program := range []string{"unshare", "ip", "ps", "munged", "slurmctld", "slurmd", "srun"} {
		requireProgram(t, "install it, for example with `apt-get install slurmctld slurmd slurm-client munge iproute2 procps`", program)
	}
	// Names resolve only where there is an address besides 127.0.0.1. The shell stays, to reap orphans.
	script := `ip link set lo up && ip address add 127.0.0.2/8 dev lo && "$@"; exit`
	rerunUnder(t, "ANDON_TEST_ISOLATED=1", "unshare", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-c", script, "sh")
	return false
}

func startSlurmCluster(t *testing.T) *slurmCluster {
	t.Helper()
	dir := must(os.MkdirTemp("", "slurm"))(t) // the path of a socket must be short
	t.Cleanup(func() { os.RemoveAll(dir) })
	noError(t, os.Chmod(dir, 0o755)) // munged insists
	c := &slurmCluster{t: t, conf: filepath.Join(dir, "slurm.conf"), nodes: map[string]*exec.Cmd{}}
	noError(t, os.WriteFile(c.conf, []byte(strings.ReplaceAll(slurmConf, "DIR", dir)), 0o600))
	t.Setenv("SLURM_CONF", c.conf)

	c.run("mungekey", "--create", "--keyfile", dir+"/key")
	startDaemon(t, "munged", "--foreground", "--socket", dir+"/munge.sock", "--key-file", dir+"/key",
		"--pid-file", dir+"/munged.pid", "--seed-file", dir+"/seed")
	eventually(t, "munged answers", func() bool { return exec.Command("munge", "--no-input", "--socket", dir+"/munge.sock").Run() == nil })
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

func (c *slurmCluster) run(program string, args ...string) string {
	c.t.Helper()
	return strings.TrimSpace(runCommand(c.t, exec.Command(program, args...)))
}

// killNode kills a node's daemon, and spares the controller the minutes that it would take to notice.
func (c *slurmCluster) killNode(node string) {
	c.t.Helper()
	noError(c.t, c.nodes[node].Process.Kill())
	c.run("scontrol", "update", "NodeName="+node, "State=DOWN", "Reason=lost")
}
