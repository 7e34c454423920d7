package e2e

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

// offline reports whether a test may start real agents: those of the install that ANDON_TEST_AGENTS names,
// where loopback is the only network. Anywhere else it runs the test again in such a namespace, and returns false.
func offline(t *testing.T) bool {
	t.Helper()
	if os.Getenv("ANDON_TEST_AGENTS") == "" {
		t.Skip("ANDON_TEST_AGENTS names no npm install of the agents; .ci/run makes one")
	}
	if os.Getenv("ANDON_TEST_OFFLINE") != "" {
		return true
	}
	unshare, ip := needs(t, "it is part of util-linux, on Linux only", "unshare"), needs(t, "install iproute2", "ip", "/usr/sbin/ip")
	runAgain(t, "ANDON_TEST_OFFLINE=1", unshare, "--map-root-user", "--net", "sh", "-c", `"$0" link set lo up && exec "$@"`, ip)
	return false
}

const madeUpKey = "sk-made-up-0123456789"

// dialect is how a test points one agent at a model, and speaks to it.
type dialect struct {
	signIn  func(url string) []string // the server's variables
	profile func(url string) object   // settings that cut its retries short
	shell   string                    // the name of that tool
	write   func(path, content string) step
	run     func(script string) step
	read    func(path string) step
}

var dialects = map[task.Agent]dialect{
	task.Claude: {
		signIn: func(url string) []string {
			return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + madeUpKey}
		},
		profile: func(string) object {
			return object{"env": object{"CLAUDE_CODE_MAX_RETRIES": "0", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}}
		},
		shell: "Bash",
		write: func(path, content string) step { return call("Write", object{"file_path": path, "content": content}) },
		run:   func(script string) step { return call("Bash", object{"command": script}) },
		read:  func(path string) step { return call("Read", object{"file_path": path}) },
	},
	task.Codex: {
		signIn: func(string) []string { return []string{"CODEX_API_KEY=" + madeUpKey} },
		profile: func(url string) object {
			return object{"args": []string{
				"-c", `model_provider="scripted"`, "-c", "features.plugins=false", "-c", "analytics.enabled=false",
				"-c", "sandbox_workspace_write.exclude_slash_tmp=true", "-c", // or the test's repository would be open to it
				`model_providers.scripted={name="scripted",base_url="` + url + `/v1",env_key="CODEX_API_KEY",request_max_retries=0,stream_max_retries=0}`,
			}}
		},
		shell: "exec_command",
		write: func(path, content string) step {
			return call("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n+"+content+"*** End Patch\n")
		},
		run:  func(script string) step { return call("exec_command", object{"cmd": script}) },
		read: func(path string) step { return call("exec_command", object{"cmd": "cat " + path}) },
	},
	task.Gemini: {
		signIn: func(url string) []string {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + madeUpKey}
		},
		profile: func(string) object { return object{"model": "gemini-2.5-flash"} },
		shell:   "run_shell_command",
		write: func(path, content string) step {
			return call("write_file", object{"file_path": path, "content": content})
		},
		run:  func(script string) step { return call("run_shell_command", object{"command": script}) },
		read: func(path string) step { return call("read_file", object{"file_path": path}) },
	},
}

// bench is a server whose profile "coder" is a real agent, with a repository and a scripted model.
type bench struct {
	*server
	dialect
	model *model
}

// newBench gives the agent an empty HOME and a made-up key, and refuses to go on if it could reach a network.
func newBench(t *testing.T, agent task.Agent, settings object) *bench {
	t.Helper()
	if all := must(net.Interfaces())(t); slices.ContainsFunc(all, func(i net.Interface) bool { return i.Flags&net.FlagLoopback == 0 }) {
		t.Fatalf("no agent is started where there is more than loopback: %v", all)
	}
	programs := must(filepath.Abs(filepath.Join(os.Getenv("ANDON_TEST_AGENTS"), "node_modules", ".bin")))(t)
	must(exec.LookPath(filepath.Join(programs, string(agent))))(t) // or PATH would lead to the user's own

	b := &bench{dialect: dialects[agent], model: newModel(t)}
	dir, profile := t.TempDir(), b.dialect.profile(b.model.URL)
	maps.Copy(profile, object{"agent": agent, "workspace": "worktree:" + filepath.Join(dir, "shop")})
	maps.Copy(profile, settings)
	maps.DeleteFunc(profile, func(_ string, value any) bool { return value == nil })
	b.server = newServer(t, dir, quick+"  coder: "+toJSON(profile))
	t.Cleanup(b.cleanUp)
	b.env = append([]string{"HOME=" + dir, "TMPDIR=" + t.TempDir(), "PATH=" + programs + ":" + os.Getenv("PATH")}, b.signIn(b.model.URL)...)
	b.repository("shop")
	return b
}

// forEachAgent runs a test on all three.
func forEachAgent(t *testing.T, test func(t *testing.T, agent task.Agent)) {
	t.Helper()
	if !offline(t) {
		return
	}
	for _, agent := range task.Agents {
		t.Run(string(agent), func(t *testing.T) {
			t.Parallel()
			test(t, agent)
		})
	}
}

func refuse(status int, problem object) step {
	return always(reply{status: status, problem: problem})
}

// after does something while the agent waits for a step.
func after(do func(), next step) step {
	return func(r *http.Request) reply {
		do()
		return next(r)
	}
}

// runProcesses returns the arguments of each live process of a run, by its pid, and the run's token.
func (s *server) runProcesses() (arguments map[string]string, token string) {
	arguments = map[string]string{}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environ, _ := os.ReadFile(folder + "/environ") // it may have just ended
		env := strings.Split(string(environ), "\x00")
		if !slices.Contains(env, "ANDON_BIN="+s.home.Binary()) {
			continue
		}
		line, _ := os.ReadFile(folder + "/cmdline")
		arguments[filepath.Base(folder)] = strings.ReplaceAll(string(line), "\x00", " ")
		for _, pair := range env {
			_, _ = fmt.Sscanf(pair, "ANDON_RUN_TOKEN=%s", &token)
		}
	}
	return arguments, token
}
