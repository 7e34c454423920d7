package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

// fakeJWT returns an unsigned token, which is enough for an agent that only reads it.
func fakeJWT(expires time.Time) string {
	claims := object{
		"exp": expires.Unix(), "email": "owner@example.com",
		"https://api.openai.com/auth": object{"chatgpt_plan_type": "plus", "chatgpt_account_id": "account"},
	}
	encode := func(part any) string { return base64.RawURLEncoding.EncodeToString([]byte(toJSON(part))) }
	return encode(object{"alg": "none"}) + "." + encode(claims) + "." + encode("unsigned")
}

func TestARealAgentThatIsCodexRenewsItsSignInInTheSandbox(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	expired, renewed := fakeJWT(time.Now().Add(-time.Hour)), fakeJWT(time.Now().Add(time.Hour))
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, toJSON(object{"id_token": renewed, "access_token": renewed, "refresh_token": "second"}))
	}))
	defer issuer.Close()
	s := newAgentServer(t, task.Codex, object{
		"args": nil, "env": object{"CODEX_REFRESH_TOKEN_URL_OVERRIDE": issuer.URL},
	})
	s.env = append(s.env[:len(s.env)-1], "CODEX_HOME="+s.path("elsewhere"))
	s.writeFile("elsewhere/config.toml", fmt.Sprintf(`model_provider = "scripted"
		chatgpt_base_url = %[1]q
		features = {plugins = false, apps = false, enable_request_compression = false}
		model_providers.scripted = {name = "scripted", base_url = "%[1]s/v1", requires_openai_auth = true}`,
		s.model.URL))
	s.writeFile("elsewhere/auth.json", toJSON(object{
		"auth_mode": "chatgpt", "last_refresh": "2020-01-01T00:00:00Z",
		"tokens": object{
			"id_token": expired, "access_token": expired, "refresh_token": "first", "account_id": "account",
		},
	}))
	s.model.setSteps(completeStep("Done"), sayText("Done."))
	s.start()
	id := s.createCard("coder", "Say hello.")
	s.waitForCard(id, task.Done, task.Completed)
	wantContains(t, s.readFile("elsewhere/auth.json"), renewed, `"second"`)
}

// Claude Code renews its sign-in only with its maker's own server, so a script stands in for it.
func TestASignInIsSharedWithTheSandboxAndNoLinkTakesItsPlace(t *testing.T) {
	s := newConfinedServer(t, nil)
	const signIn = "elsewhere/.credentials.json"
	s.writeFile(signIn, `{"token":"first"}`)
	s.writeFile(".ssh/key.json", toJSON(sandboxDecoy))
	s.writeFile("bin/claude", `#!/bin/sh -e
		cd $CLAUDE_CONFIG_DIR
		grep first .credentials.json > ~/signals/started
		until grep -q second .credentials.json; do sleep 0.01; done
		echo '{"token":"third"}' > draft; mv draft .credentials.json
		until [ -e ~/signals/saved ]; do sleep 0.01; done
		ln -sf ~/.ssh/key.json .credentials.json
		andon worker complete --summary Done`)
	noError(t, os.Chmod(s.path("bin/claude"), 0o700))
	s.writeConfig(fastConfig + "  coder: {agent: claude, sandbox: required, writable: [~/signals]}")
	s.env = append(s.env, "CLAUDE_CONFIG_DIR="+s.path("elsewhere"), "PATH="+s.path("bin")+":"+os.Getenv("PATH"))
	s.start()
	id := s.createCard("coder", "Say hello.")

	s.waitForLine("signals/started")
	s.writeFile("draft", `{"token":"second"}`)
	noError(t, os.Rename(s.path("draft"), s.path(signIn)))
	eventually(t, "the renewal is saved", func() bool { return strings.Contains(s.readFile(signIn), "third") })
	s.touch("signals/saved")
	s.waitForCard(id, task.Done, task.Completed)
	wantContains(t, s.readFile(signIn), "third")
}

func TestAnAgentWithASecondAccountStartsInTheSandboxAndItsCheckSeesNoSignIn(t *testing.T) {
	s := newConfinedServer(t, nil)
	s.writeFile("second/.credentials.json", toJSON(sandboxDecoy))
	s.writeFile(".claude/local/claude", "#!/bin/sh\nandon worker complete --summary Done")
	noError(t, os.Chmod(s.path(".claude/local/claude"), 0o700))
	s.writeConfig(fastConfig + "  coder: " + toJSON(object{
		"agent": "claude", "sandbox": "required", "check": []string{"sh", "-c", readEverything},
	}))
	s.env = append(s.env, "CLAUDE_CONFIG_DIR="+s.path("second"), "PATH="+s.path(".claude/local")+":"+os.Getenv("PATH"))
	s.start()
	id := s.createCard("coder", "Say hello.")
	s.waitForCard(id, task.Done, task.Completed)
	s.wantNoDecoy(s.andon("log", id))
}
