package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/internal/health"
	"andon/internal/task"
	"andon/internal/wire"
)

// doctor runs `andon doctor`, whose exit status must agree with its findings.
func (s *server) doctor(args ...string) wire.Checkup {
	s.t.Helper()
	output, err := s.command(append([]string{"doctor", "--json"}, args...)...).Output()
	var checkup wire.Checkup
	if json.Unmarshal(output, &checkup) != nil || checkup.OK != (err == nil) {
		s.t.Fatalf("andon doctor ended with %v: %s", err, output)
	}
	for _, f := range checkup.Findings {
		if (f.Status == health.FoundOK) != (f.Fix == nil) {
			s.t.Errorf("only a finding that is ok has no fix: %s", toJSON(f))
		}
	}
	return checkup
}

// findingsOf lists the findings about a profile that have a status, one to a line.
func findingsOf(checkup wire.Checkup, profile string, status health.FindingStatus) string {
	var lines strings.Builder
	for _, f := range checkup.Findings {
		if wire.OrZero(f.Profile) == profile && f.Status == status {
			fmt.Fprintln(&lines, f.Subject+":", f.Summary, wire.OrZero(f.Fix), wire.OrZero(f.Detail))
		}
	}
	return lines.String()
}

func (s *server) writeProgram(name, content string) {
	s.t.Helper()
	s.writeFile(name, content)
	noError(s.t, os.Chmod(s.path(name), 0o700))
}

// newDoctorServer prepares a server that has ~/bin on its PATH, and the repository "shop". $HOME in the configuration
// stands for the server's.
func newDoctorServer(t *testing.T, configuration string) *server {
	t.Parallel()
	dir := t.TempDir()
	s := newServer(t, dir, strings.ReplaceAll(configuration, "$HOME", dir))
	t.Cleanup(s.cleanUp)
	s.env = append(s.env, "PATH="+s.path("bin")+":"+os.Getenv("PATH"))
	s.writeProgram("shop/test.sh", "#!/bin/sh\n")
	s.writeProgram("shop/crlf.sh", "#!/bin/sh\r\n")
	s.writeProgram("shop/bare.sh", "true\n")
	s.createRepository("shop")
	return s
}

func TestDoctorPassesExactlyTheProfilesWhoseFirstCardIsDone(t *testing.T) {
	requireProgram(t, "install bubblewrap", "bwrap")
	const inShop = `command: [work], workspace: "worktree:$HOME/shop", `
	cases := []struct{ name, settings, problem string }{
		{"plain", `command: [work]`, ""},
		{"confined", `command: [work], workspace: "dir:$HOME/shop", sandbox: required, check: [sh, test.sh]`, ""},
		{"lands", inShop + `land: merge, review: asked, setup: [work], check: ["{workspace}/test.sh"]`, ""},
		{"line", inShop + `check: [bash, -eo, pipefail, -c, "work && cd . && true"], setup: [sh, -c, ./test.sh]`, ""},
		{"bad-line", inShop + `sandbox: auto, check: [sh, -c, "no-such-tool -q && work"]`, `find "no-such-tool"`},
		{"missing", `command: [no-such-program]`, "program: the program \"no-such-program\" is not on PATH"},
		{"own-path", `command: [work], env: {PATH: /usr/bin}`, "is not on PATH"},
		{"crlf", `command: [crlf]`, "Windows line endings"},
		{"no-interpreter", `command: [orphan]`, `"no-such-shell" is not on PATH`},
		{"no-first-line", `command: [bare]`, "does not start with #!"},
		{"no-script", `command: [sh, $HOME/gone.sh]`, "gone.sh is missing"},
		{"hidden", `command: [$HOME/.ssh/work], sandbox: required`, "cannot be seen from inside the sandbox"},
		{"hidden-script", `command: [sh, $HOME/.ssh/work.sh], sandbox: required`, "cannot be seen from inside"},
		{"variable", inShop + `check: [sh, -c, "CI=1 no-such-tool"]`, `find "no-such-tool"`},
		{"crlf-in-base", inShop + `check: [sh, -c, ./crlf.sh]`, "crlf.sh in the branch main has Windows line endings"},
		{"crlf-in-folder", `command: [sh, -c, ./crlf.sh], workspace: "dir:$HOME/shop"`, "Windows line endings"},
		{"bare-in-base", inShop + `check: ["{workspace}/bare.sh"]`, "does not start with #!"},
		{"bare-by-shell", inShop + `check: [sh, -c, ./bare.sh]`, ""},
		{"path-in-base", inShop + `check: [sh, -c, bare.sh], env: {PATH: ".:$HOME/bin:/usr/bin:/bin"}`, ""},
		{"installed", inShop + `setup: [cp, $HOME/bin/work, $HOME/bin/later], check: [later]`, ""},
		{"no-folder", `command: [work], workspace: "dir:$HOME/gone"`, "workspace: the workspace"},
		{"data-folder", `command: [work], workspace: "dir:$HOME/.andon", sandbox: auto`, "cannot be writable"},
		{"no-repository", `command: [work], workspace: "worktree:$HOME/bin"`, "is not a git repository"},
		{"no-commit", `command: [work], workspace: "worktree:$HOME/empty"`, "has no commit to start from"},
		{"taken-name", `command: [work], workspace: "worktree:$HOME/taken"`, "git branch -m andon"},
		{"no-subfolder", `command: [work], workspace: "worktree:$HOME/shop/new"`, "has no folder new"},
		{"no-base", inShop + `base: trunk`, "base: the repository"},
		{"relative-setup", inShop + `setup: [./test.sh]`, "a relative one starts at the data folder"},
		{"one-string", inShop + `check: [sh test.sh]`, "each argument as an item of its own"},
		{"not-committed", inShop + `check: ["{workspace}/new/test.sh"]`, "the branch main has no new/test.sh"},
		{"not-executable", inShop + `check: ["{workspace}/prices.txt"]`, "chmod +x"},
	}
	configuration := "kanban: {failure_limit: 1}\nprofiles:\n"
	for _, c := range cases {
		configuration += fmt.Sprintf("  %s: {completion: exit, %s}\n", c.name, c.settings)
	}
	s := newDoctorServer(t, configuration)
	const work = "#!/bin/sh\necho >> $ANDON_TASK; test ! -w ~ || echo >> ~/ran\n"
	for name, content := range map[string]string{
		"bin/work": work, ".ssh/work": work, ".ssh/work.sh": work, "shop/new/test.sh": work,
		"bin/crlf": "#!/bin/sh\r\n", "bin/orphan": "#!/usr/bin/env no-such-shell\n", "bin/bare": "true\n",
	} {
		s.writeProgram(name, content)
	}
	s.createRepository("taken")
	s.runShell("git init -q empty; git -C taken branch andon")
	s.start()

	shop := listFiles(t, s.path("shop"))
	checkup := s.doctor()
	if _, err := os.Stat(s.path("ran")); err == nil || listFiles(t, s.path("shop")) != shop {
		t.Error("the doctor has run a profile's command, or changed the repository")
	}
	if left := must(filepath.Glob(s.path(".andon/rehearsal-*")))(t); len(left) > 0 {
		t.Errorf("the doctor has left %v", left)
	}
	for _, c := range cases {
		problems := findingsOf(checkup, c.name, health.FoundProblem)
		if !strings.Contains(problems, c.problem) || (c.problem == "") != (problems == "") {
			t.Errorf("%s has the problems %q, want %q", c.name, problems, c.problem)
		}
		id := s.createCard(c.name, "")
		var status task.Status
		eventually(t, c.name+"'s card has ended", func() bool {
			status = s.showCard(id).Task.Status
			return status == task.Done || status.NeedsPerson()
		})
		if (status == task.Done) != (problems == "") {
			t.Errorf("%s's card is %s, and the doctor found %q", c.name, status, problems)
			t.Log(s.andon("show", id))
		}
	}
}

func TestDoctorChecksTheServersEnvironmentOrElseItsOwn(t *testing.T) {
	const configuration = fastConfig + `
hooks: {forge: {verify: github, secret_env: HOOK_SECRET}}
receivers: {load: {command: [load]}}
server:
  smtp: {host: localhost, from: andon@example.test, username: andon, password_env: SMTP_PASSWORD}
  oidc:
    issuer: http://127.0.0.1:1
    client_id: andon
    client_secret_env: OIDC_SECRET
    roles: {viewer: {groups: [staff]}}
`
	s := newDoctorServer(t, configuration)
	alone := s.doctor()
	wantContains(t, findingsOf(alone, "", health.FoundProblem),
		"hook forge: HOOK_SECRET is unset", "receiver load:", "server.smtp: SMTP_PASSWORD is unset",
		"server.oidc: OIDC_SECRET is unset")
	s.wantRefused("No server is running", "doctor")

	s.writeProgram("bin/load", "#!/bin/sh\n")
	usersOwn := s.env
	s.env = append(s.env, "HOOK_SECRET=made-up-hook-secret", "SMTP_PASSWORD=made-up-password",
		"OIDC_SECRET=made-up-client-secret")
	s.start()
	s.env = usersOwn
	if served := s.doctor("SHELL"); alone.ByServer || !served.ByServer || !served.OK {
		t.Fatalf("got %s, and then %s", toJSON(alone), toJSON(served))
	}
	wantNotContains(t, s.andon("doctor"), "made-up", "No server")
	wantContains(t, s.andon("doctor"), "OIDC_SECRET is set")
	s.wantRefused(`no profile "coder"`, "doctor", "coder")

	s.writeConfig(configuration + "# a remark\n")
	s.andon("profiles", "pause", "shell")
	wantContains(t, s.andon("doctor"), "andon profiles resume shell", "1 warning.")
	s.writeConfig(strings.Replace(configuration, "0.2", "0.3", 1))
	s.wantRefused("andon reload", "doctor")
	s.writeConfig(configuration + "profile: {}\n")
	s.wantRefused("the server would refuse it", "doctor")

	s.stopWith(syscall.SIGTERM)
	wantContains(t, findingsOf(s.doctor(), "", health.FoundProblem), "config.yaml: the server would refuse it", "line ")
	s.env = append(s.env, "ANDON_URL="+s.url())
	s.wantRefused("cannot reach", "doctor")
}

func TestDoctorIgnoresAnotherBoardAtItsFoldersLastAddress(t *testing.T) {
	s := newDoctorServer(t, fastConfig)
	s.start()
	s.writeFile("other/config.yaml", fastConfig)
	s.writeFile("other/admin.token", "made-up")
	s.writeFile("other/server.url", s.url())
	if s.doctor("--home", s.path("other")).ByServer {
		t.Error("the other folder's server was asked")
	}
}

func TestOnlyAFindingsDetailQuotesACommandLine(t *testing.T) {
	s := newDoctorServer(t, `
profiles:
  report: {command: ["curl --user me:HUSH"], check: [TOKEN=HUSH, make], stop_command: ["{workspace}/stop HUSH"]}
`)
	checkup := s.doctor()
	for _, f := range checkup.Findings {
		wantNotContains(t, f.Summary+wire.OrZero(f.Fix), "HUSH")
	}
	wantContains(t, findingsOf(checkup, "report", health.FoundProblem), "me:HUSH", "in the profile's env")
}

func TestDoctorChecksAnAgentsVersionSignInAndPrices(t *testing.T) {
	s := newDoctorServer(t, `
profiles:
  coder: {agent: claude, workspace: "worktree:$HOME/shop", reviewer: critic, max_cost_usd: 5}
  critic: {agent: codex, sandbox: "off"}
  broken: {agent: gemini, env: {GEMINI_API_KEY: made-up-gemini-key}}
`)
	s.writeProgram("bin/claude",
		"#!/bin/sh\ntest $1 != --version && exec test -s ~/.claude/.credentials.json\necho 9.0.0\n")
	s.writeProgram("bin/codex", "#!/bin/sh\necho \"$@\" >> ~/asked; echo codex-cli 0.9.0\n")
	s.writeProgram("bin/gemini", "#!/bin/sh\necho cannot load $GEMINI_API_KEY; exit 7\n")

	checkup := s.doctor()
	wantContains(t, findingsOf(checkup, "coder", health.FoundProblem), "claude auth login", "critic needs `prices`")
	wantContains(t, findingsOf(checkup, "coder", health.FoundWarning), "reviewer: in the profile critic, codex 0.9.0")
	wantContains(t, findingsOf(checkup, "broken", health.FoundProblem), "(exit 7)", "cannot load [masked]")
	// An old version could take anything else for a prompt.
	wantNotContains(t, s.readFile("asked"), "login")

	s.writeFile(".claude/.credentials.json", "{}")
	wantContains(t, findingsOf(s.doctor("coder"), "coder", health.FoundOK), "claude 9.0.0", "it is signed in")
}

func TestDoctorKnowsEachRealAgentWithoutCallingItsModel(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, object{"args": nil})
		withKey := s.doctor("coder")
		wantNotContains(t, findingsOf(withKey, "coder", health.FoundWarning), "program", "sign-in")
		if !withKey.OK {
			t.Errorf("got %s", toJSON(withKey))
		}
		s.env = s.env[:len(s.env)-1]
		wantContains(t, findingsOf(s.doctor("coder"), "coder", health.FoundProblem), "has no key, and is not signed in")
		if agent == task.Codex {
			s.runShell("echo " + fakeAPIKey + " | codex login --with-api-key")
			wantContains(t, findingsOf(s.doctor("coder"), "coder", health.FoundOK), "it is signed in")
		}
		if len(s.model.requests) > 0 {
			t.Error("the model was called")
		}
	})
}

func TestDoctorFindsOutWhetherATokenMayPushToGitea(t *testing.T) {
	t.Parallel()
	g := startGitea(t)
	b := g.startBoard(t, "shop")
	refs := b.git("shop", "ls-remote", b.cloneURL)
	wantContains(t, findingsOf(b.doctor("coder"), "coder", health.FoundOK), "may push", "main on origin")
	if b.git("shop", "ls-remote", b.cloneURL) != refs || b.git("shop", "branch", "--remotes") != "" {
		t.Error("the doctor has pushed or fetched")
	}
	for token, want := range map[string]string{
		g.createToken("read:repository"): "forge: git cannot use the remote origin",
		"made-up-wrong-token":            "refuses the token",
		"":                               "has no variable SHOP_TOKEN",
	} {
		b.restartWithToken(token)
		problems := findingsOf(b.doctor("coder"), "coder", health.FoundProblem)
		wantContains(t, problems, want)
		if token != "" {
			wantNotContains(t, problems, token)
		}
	}
}
