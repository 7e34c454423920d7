package e2e

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

// inOfflineNamespace reports whether the test is in a network namespace that has only loopback, where it may start the
// real agents that are installed in ANDON_TEST_AGENTS. If it is not, the test is run again in such a namespace, and the
// caller must return.
func inOfflineNamespace(t *testing.T) bool {
	t.Helper()
	if os.Getenv("ANDON_TEST_AGENTS") == "" {
		t.Skip("ANDON_TEST_AGENTS names no npm install of the agents; .ci/run makes one")
	}
	if isOffline() {
		return true
	}
	unshare := requireProgram(t, "it is part of util-linux, on Linux only", "unshare")
	ip := requireProgram(t, "install iproute2", "ip", "/usr/sbin/ip")
	rerunUnder(t, "ANDON_TEST_OFFLINE=1", unshare, "--map-root-user", "--net", "sh", "-c",
		`"$0" link set lo up && exec "$@"`, ip)
	return false
}

// isOffline reports whether this process is one that [inOfflineNamespace] has started.
func isOffline() bool {
	return os.Getenv("ANDON_TEST_OFFLINE") != ""
}

const fakeAPIKey = "sk-made-up-0123456789"

// agentDriver holds what differs between the coding agents: how to point one at a fake model, and its tool calls.
type agentDriver struct {
	// authEnv returns the server's environment variables that sign the agent in. The API key comes last.
	authEnv func(url string) []string

	// profileSettings returns the profile keys that the agent needs in a test, such as those that turn off retries.
	profileSettings func(url string) object

	// shellTool is the name of the agent's tool that runs shell commands.
	shellTool string

	// These return a step in which the model asks the agent to write a file, run a script or read a file.
	writeStep func(path, content string) modelStep
	shellStep func(script string) modelStep
	readStep  func(path string) modelStep
}

var agentDrivers = map[task.Agent]agentDriver{
	task.Claude: {
		authEnv: func(url string) []string {
			return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + fakeAPIKey}
		},
		profileSettings: func(string) object {
			return object{"env": object{
				"CLAUDE_CODE_MAX_RETRIES":                  "0",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			}}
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
				"-c", `model_provider="scripted"`,
				"-c", "features.plugins=false",
				"-c", "analytics.enabled=false",
				// Without this, the sandbox would let the agent write to the test's repository.
				"-c", "sandbox_workspace_write.exclude_slash_tmp=true",
				"-c", `model_providers.scripted={name="scripted",base_url="` + url +
					`/v1",env_key="CODEX_API_KEY",request_max_retries=0,stream_max_retries=0}`,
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

// agentServer is a server whose profile "coder" runs a real agent against a fake model, in the repository "shop".
type agentServer struct {
	*server
	agentDriver
	model *fakeModel
	// tempDir is the TMPDIR of the server and its agents.
	tempDir string
}

// newAgentServer prepares a server, but does not start it. The agent gets an empty HOME and a fake key, and the test
// fails if it could reach a network. settings overrides keys of the profile, and a nil value removes a key.
func newAgentServer(t *testing.T, agent task.Agent, settings object) *agentServer {
	t.Helper()
	all := must(net.Interfaces())(t)
	if slices.ContainsFunc(all, func(i net.Interface) bool { return i.Flags&net.FlagLoopback == 0 }) {
		t.Fatalf("no agent is started where there is more than loopback: %v", all)
	}
	programs := must(filepath.Abs(filepath.Join(os.Getenv("ANDON_TEST_AGENTS"), "node_modules", ".bin")))(t)
	// If the agent were missing here, PATH would lead to the user's own installation.
	must(exec.LookPath(filepath.Join(programs, string(agent))))(t)

	s := &agentServer{agentDriver: agentDrivers[agent], model: newFakeModel(t), tempDir: t.TempDir()}
	dir := t.TempDir()
	profile := s.profileSettings(s.model.URL)
	maps.Copy(profile, object{"agent": agent, "workspace": "worktree:" + filepath.Join(dir, "shop")})
	maps.Copy(profile, settings)
	maps.DeleteFunc(profile, func(_ string, value any) bool { return value == nil })
	s.server = newServer(t, dir, fastConfig+"  coder: "+toJSON(profile))
	t.Cleanup(s.cleanUp)
	s.env = []string{"HOME=" + dir, "TMPDIR=" + s.tempDir, "PATH=" + programs + ":" + os.Getenv("PATH")}
	s.env = append(s.env, s.authEnv(s.model.URL)...)
	s.createRepository("shop")
	return s
}

// forEachAgent runs a parallel subtest for each supported agent, in a namespace that has no network.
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

// processesOfRuns returns the command line of each live process that belongs to a run, by process id. It also returns
// the run token from their environment.
func (s *server) processesOfRuns() (arguments map[string]string, token string) {
	arguments = map[string]string{}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environ, _ := os.ReadFile(folder + "/environ") // The process may have just exited.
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

// attachmentPath finds the path that a card's context gives for an attachment.
func (s *server) attachmentPath(id, name string) string {
	s.t.Helper()
	for word := range strings.FieldsSeq(s.andon("context", id)) {
		if filepath.IsAbs(word) && strings.HasSuffix(word, name) {
			return word
		}
	}
	s.t.Fatalf("the context does not name %s", name)
	return ""
}
