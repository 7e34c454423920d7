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

// inOfflineNamespace reports whether a test may start real agents: those of the install that ANDON_TEST_AGENTS names,
// where loopback is the only network. Anywhere else it runs the test again in such a namespace, and returns false.
func inOfflineNamespace(t *testing.T) bool {
	t.Helper()
	if os.Getenv("ANDON_TEST_AGENTS") == "" {
		t.Skip("ANDON_TEST_AGENTS names no npm install of the agents; .ci/run makes one")
	}
	if os.Getenv("ANDON_TEST_OFFLINE") != "" {
		return true
	}
	unshare, ip := requireProgram(t, "it is part of util-linux, on Linux only", "unshare"), requireProgram(t, "install iproute2", "ip", "/usr/sbin/ip")
	rerunUnder(t, "ANDON_TEST_OFFLINE=1", unshare, "--map-root-user", "--net", "sh", "-c", `"$0" link set lo up && exec "$@"`, ip)
	return false
}

const fakeAPIKey = "sk-made-up-0123456789"

// agentDriver is how a test points one agent at a model, and speaks to it.
type agentDriver struct {
	authEnv         func(url string) []string // the server's variables
	profileSettings func(url string) object   // settings that cut its retries short
	shellTool       string                    // the name of that tool
	writeStep       func(path, content string) modelStep
	shellStep       func(script string) modelStep
	readStep        func(path string) modelStep
}

var agentDrivers = map[task.Agent]agentDriver{
	task.Claude: {
		authEnv: func(url string) []string {
			return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + fakeAPIKey}
		},
		profileSettings: func(string) object {
			return object{"env": object{"CLAUDE_CODE_MAX_RETRIES": "0", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}}
		},
		shellTool: "Bash",
		writeStep: func(path, content string) modelStep {
			return callTool("Write", object{"file_path": path, "content": content})
		},
		shellStep: func(script string) modelStep { return callTool("Bash", object{"command": script}) },
		readStep:  func(path string) modelStep { return callTool("Read", object{"file_path": path}) },
	},
	task.Codex: {
		authEnv: func(string) []string { return []string{"CODEX_API_KEY=" + fakeAPIKey} },
		profileSettings: func(url string) object {
			return object{"args": []string{
				"-c", `model_provider="scripted"`, "-c", "features.plugins=false", "-c", "analytics.enabled=false",
				"-c", "sandbox_workspace_write.exclude_slash_tmp=true", "-c", // or the test's repository would be open to it
				`model_providers.scripted={name="scripted",base_url="` + url + `/v1",env_key="CODEX_API_KEY",request_max_retries=0,stream_max_retries=0}`,
			}}
		},
		shellTool: "exec_command",
		writeStep: func(path, content string) modelStep {
			return callTool("apply_patch", "*** Begin Patch\n*** Add File: "+path+"\n+"+content+"*** End Patch\n")
		},
		shellStep: func(script string) modelStep { return callTool("exec_command", object{"cmd": script}) },
		readStep:  func(path string) modelStep { return callTool("exec_command", object{"cmd": "cat " + path}) },
	},
	task.Gemini: {
		authEnv: func(url string) []string {
			return []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=" + fakeAPIKey}
		},
		profileSettings: func(string) object { return object{"model": "gemini-2.5-flash"} },
		shellTool:       "run_shell_command",
		writeStep: func(path, content string) modelStep {
			return callTool("write_file", object{"file_path": path, "content": content})
		},
		shellStep: func(script string) modelStep { return callTool("run_shell_command", object{"command": script}) },
		readStep:  func(path string) modelStep { return callTool("read_file", object{"file_path": path}) },
	},
}

// agentServer is a server whose profile "coder" is a real agent, with a repository and a scripted model.
type agentServer struct {
	*server
	agentDriver
	model *fakeModel
}

// newAgentServer gives the agent an empty HOME and a made-up key, and refuses to go on if it could reach a network.
func newAgentServer(t *testing.T, agent task.Agent, settings object) *agentServer {
	t.Helper()
	if all := must(net.Interfaces())(t); slices.ContainsFunc(all, func(i net.Interface) bool { return i.Flags&net.FlagLoopback == 0 }) {
		t.Fatalf("no agent is started where there is more than loopback: %v", all)
	}
	programs := must(filepath.Abs(filepath.Join(os.Getenv("ANDON_TEST_AGENTS"), "node_modules", ".bin")))(t)
	must(exec.LookPath(filepath.Join(programs, string(agent))))(t) // or PATH would lead to the user's own

	b := &agentServer{agentDriver: agentDrivers[agent], model: newFakeModel(t)}
	dir, profile := t.TempDir(), b.agentDriver.profileSettings(b.model.URL)
	maps.Copy(profile, object{"agent": agent, "workspace": "worktree:" + filepath.Join(dir, "shop")})
	maps.Copy(profile, settings)
	maps.DeleteFunc(profile, func(_ string, value any) bool { return value == nil })
	b.server = newServer(t, dir, fastConfig+"  coder: "+toJSON(profile))
	t.Cleanup(b.cleanUp)
	b.env = append([]string{"HOME=" + dir, "TMPDIR=" + t.TempDir(), "PATH=" + programs + ":" + os.Getenv("PATH")}, b.authEnv(b.model.URL)...)
	b.createRepository("shop")
	return b
}

// forEachAgent runs a test on all three.
func forEachAgent(t *testing.T, test func(t *testing.T, agent task.Agent)) {
	t.Helper()
	if !inOfflineNamespace(t) {
		return
	}
	for _, agent := range task.Agents {
		t.Run(string(agent), func(t *testing.T) {
			t.Parallel()
			test(t, agent)
		})
	}
}

func failWith(status int, problem object) modelStep {
	return replyWith(modelReply{status: status, problem: problem})
}

// withHook does something while the agent waits for a step.
func withHook(do func(), next modelStep) modelStep {
	return func(r *http.Request) modelReply {
		do()
		return next(r)
	}
}

// processesOfRuns returns the arguments of each live process of a run, by its pid, and the run's token.
func (s *server) processesOfRuns() (arguments map[string]string, token string) {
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
