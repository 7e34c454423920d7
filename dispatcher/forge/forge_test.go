package forge_test

import (
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"andon/dispatcher/forge"
	"andon/dispatcher/forge/forgetest"
	"andon/internal/task"
)

func newClient(t *testing.T, settings task.Forge, env ...string) *forge.Client {
	t.Helper()
	client, err := forge.New(settings, forgetest.Token+"\n", env)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func wantTrouble(t *testing.T, err error, kind task.TroubleKind, words string) *forge.Error {
	t.Helper()
	failure, ok := errors.AsType[*forge.Error](err)
	if !ok || failure.Kind != kind || !strings.Contains(failure.Message, words) {
		t.Fatalf("got %#v, want %s with %q", err, kind, words)
	}
	if strings.Contains(failure.Message, forgetest.Token) {
		t.Fatalf("the error shows the token: %v", err)
	}
	return failure
}

var proposal = forge.Proposal{Card: "t_1", Branch: "andon/t_1", Base: "main", Title: "Add a cart"}

func TestCreatingAPullRequestTwiceOpensOne(t *testing.T) {
	github := forgetest.NewGitHub(t)
	github.Add(forgetest.Pull{Head: proposal.Branch, Base: "main", FromFork: true})
	github.Add(forgetest.Pull{Head: proposal.Branch, Base: "release"})
	client := newClient(t, github.Forge())
	for range 2 {
		pull, err := client.Create(t.Context(), proposal)
		if err != nil || pull.Number != 3 || pull.State != forge.Open || pull.URL != github.URL+"/acme/shop/pull/3" {
			t.Fatalf("got %+v, %v", pull, err)
		}
	}
}

func TestAnInvalidPullRequestIsRefusedWithGitHubsReason(t *testing.T) {
	client := newClient(t, forgetest.NewGitHub(t).Forge())
	_, err := client.Create(t.Context(), forge.Proposal{Base: "main"})
	_ = wantTrouble(t, err, task.ForgeRefuses, "Validation Failed: head is invalid")
}

func TestASummaryStaysText(t *testing.T) {
	github := forgetest.NewGitHub(t)
	hostile := proposal
	hostile.Title = "Add\na \x1b[31mcart " + strings.Repeat("x", 300)
	hostile.Summary = "Ask @everyone\n```\n![](http://127.0.0.1/x.png)\n" + strings.Repeat("word ", 30)
	if _, err := newClient(t, github.Forge()).Create(t.Context(), hostile); err != nil {
		t.Fatal(err)
	}
	pull := github.Pulls()[0]
	want := "````text\nAsk @everyone\n```\n![](http://127.0.0.1/x.png)\n" +
		strings.Repeat("word ", 19) + "word\n" + strings.Repeat("word ", 9) + "word\n````\n\nAndon-Card: t_1"
	if pull.Body != want {
		t.Errorf("the description is %q", pull.Body)
	}
	if !strings.HasPrefix(pull.Title, "Add a cart x") || len(pull.Title) > 255 {
		t.Errorf("the title is %q", pull.Title)
	}
}

func TestFindPrefersAnOpenPullRequestOnAnyPage(t *testing.T) {
	github := forgetest.NewGitHub(t)
	client := newClient(t, github.Forge())
	find := func(number int, state forge.State) {
		t.Helper()
		pull, err := client.Find(t.Context(), "fix", "main")
		if err != nil || pull.Number != number || pull.State != state {
			t.Fatalf("got %+v, %v; want #%d, %s", pull, err, number, state)
		}
	}
	find(0, "")
	github.Add(forgetest.Pull{Head: "fix", Base: "main", Closed: true})
	github.Add(forgetest.Pull{Head: "fix", Base: "main", MergeCommit: strings.Repeat("a", 40)})
	find(2, forge.Merged)
	github.Change(1, func(p *forgetest.Pull) { p.Closed = false })
	for i := range 120 {
		github.Add(forgetest.Pull{Head: "fix", Base: fmt.Sprint("release-", i)})
	}
	find(1, forge.Open)
}

func TestRefreshCostsNothingUntilThePullRequestChanges(t *testing.T) {
	github := forgetest.NewGitHub(t)
	client := newClient(t, github.Forge())
	pull := forge.PullRequest{Number: github.Add(forgetest.Pull{Head: "fix", Base: "main"}), Branch: "fix"}
	refresh := func(state forge.State, commit string) {
		t.Helper()
		var err error
		pull, err = client.Refresh(t.Context(), pull)
		if err != nil || pull.State != state || pull.MergeCommit != commit {
			t.Fatalf("got %+v, %v; want %s by %q", pull, err, state, commit)
		}
	}
	for range 3 {
		refresh(forge.Open, "")
	}
	if all, charged := github.Calls(); all != 3 || charged != 1 {
		t.Errorf("%d of %d calls count towards the limit", charged, all)
	}
	github.Change(1, func(p *forgetest.Pull) { p.Closed = true })
	refresh(forge.Closed, "")
	github.Change(1, func(p *forgetest.Pull) { p.MergeCommit = strings.Repeat("a", 40) })
	refresh(forge.Merged, strings.Repeat("a", 40))
}

func TestAPullRequestThatIsGoneCountsAsClosed(t *testing.T) {
	github := forgetest.NewGitHub(t)
	github.Add(forgetest.Pull{Head: "other-work", Base: "main", MergeCommit: strings.Repeat("a", 40)})
	client := newClient(t, github.Forge())
	for number := 1; number <= 2; number++ {
		pull, err := client.Refresh(t.Context(), forge.PullRequest{Number: number, Branch: "fix"})
		if err != nil || pull.State != forge.Closed {
			t.Errorf("#%d: got %+v, %v", number, pull, err)
		}
	}
	github.Intercept(http.NotFound)
	_, err := client.Refresh(t.Context(), forge.PullRequest{Number: 1, Branch: "fix"})
	_ = wantTrouble(t, err, task.ForgeRefuses, "SHOP_TOKEN may see")
}

func TestEachFailureSaysWhoseFaultItIsAndWhenToRetry(t *testing.T) {
	reset := fmt.Sprint(time.Now().Add(20 * time.Minute).Unix())
	type header = map[string]string
	tests := []struct {
		status int
		header header
		body   string
		kind   task.TroubleKind
		words  string
		wait   time.Duration
	}{
		{401, nil, `{"message":"bad token ` + forgetest.Token + `"}`, task.ForgeRefuses, "SHOP_TOKEN", 0},
		{403, header{"X-RateLimit-Remaining": "41", "X-RateLimit-Reset": reset}, "", task.ForgeRefuses, "write", 0},
		{404, nil, "", task.ForgeRefuses, "check the forge's url", 0},
		{200, nil, "<html>Sign in</html>", task.ForgeRefuses, "correct the forge's url", 0},
		{200, nil, "{}", task.ForgeRefuses, "correct the forge's url", 0},
		{403, header{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}, "", task.ForgeIsDown, "rate",
			20 * time.Minute},
		{403, header{"Retry-After": "300"}, "", task.ForgeIsDown, "rate", 5 * time.Minute},
		{403, nil, `{"message":"You have exceeded a secondary rate limit."}`, task.ForgeIsDown, "rate", time.Minute},
		{429, nil, "", task.ForgeIsDown, "rate", time.Minute},
		{429, header{"Retry-After": "9999999"}, "", task.ForgeIsDown, "rate", time.Hour},
		{502, nil, "<html>", task.ForgeIsDown, "HTTP 502", 0},
		{503, header{"Retry-After": "600"}, "", task.ForgeIsDown, "HTTP 503", 10 * time.Minute},
	}
	github := forgetest.NewGitHub(t)
	client := newClient(t, github.Forge())
	for _, test := range tests {
		github.Intercept(func(w http.ResponseWriter, _ *http.Request) {
			for name, value := range test.header {
				w.Header().Set(name, value)
			}
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		_, err := client.Find(t.Context(), "fix", "main")
		retryAt := wantTrouble(t, err, test.kind, test.words).RetryAt
		wait := max(0, time.Until(retryAt)).Round(time.Minute)
		if wait != test.wait || retryAt.IsZero() != (wait == 0) {
			t.Errorf("%+v: the retry is at %v", test, retryAt)
		}
	}
	github.Close()
	_, err := client.Find(t.Context(), "fix", "main")
	_ = wantTrouble(t, err, task.ForgeIsDown, "does not answer")
}

func TestATokenThatCannotBeRightIsRefusedWithoutACall(t *testing.T) {
	settings := task.Forge{URL: "http://127.0.0.1:1/repos/acme/shop", TokenEnv: "SHOP_TOKEN"}
	for _, token := range []string{"", " \n", "Bearer " + forgetest.Token, forgetest.Token + "\nhost=other"} {
		_, err := forge.New(settings, token, nil)
		_ = wantTrouble(t, err, task.ForgeRefuses, "SHOP_TOKEN")
	}
}

func TestARedirectIsFollowedOnlyOnTheSameServer(t *testing.T) {
	var strayCalls atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayCalls.Add(1) }))
	defer other.Close()
	github := forgetest.NewGitHub(t)
	redirect := func(name, server string, status int) task.Forge {
		github.Mux.HandleFunc("/repos/old/"+name+"/", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, server+strings.Replace(r.URL.Path, "old/"+name, "acme/shop", 1), status)
		})
		return task.Forge{URL: github.URL + "/repos/old/" + name}
	}

	pull, err := newClient(t, redirect("renamed", github.URL, 307)).Create(t.Context(), proposal)
	if err != nil || pull.Number != 1 {
		t.Errorf("got %+v, %v", pull, err)
	}
	for _, settings := range []task.Forge{redirect("away", other.URL, 307), redirect("get", github.URL, 301)} {
		_, err = newClient(t, settings).Create(t.Context(), proposal)
		_ = wantTrouble(t, err, task.ForgeRefuses, "has moved to")
	}
	if strayCalls.Load() != 0 {
		t.Error("the other server was called")
	}
}

func TestAPrivateCertificateIsTrustedOnlyIfTheProfileNamesIt(t *testing.T) {
	server := httptest.NewTLSServer(forgetest.NewGitHub(t).Mux)
	defer server.Close()
	settings := task.Forge{URL: server.URL + "/repos/acme/shop"}
	_, err := newClient(t, settings).Create(t.Context(), proposal)
	_ = wantTrouble(t, err, task.ForgeRefuses, "GIT_SSL_CAINFO")

	path := filepath.Join(t.TempDir(), "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(path, certificate, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := newClient(t, settings, "GIT_SSL_CAINFO="+path).Create(t.Context(), proposal); err != nil {
		t.Error(err)
	}
}

func TestGitOriginIsTheForgesOwnHost(t *testing.T) {
	for api, want := range map[string]string{
		"https://api.github.com/repos/acme/shop":          "https://github.com",
		"https://api.acme.ghe.com/repos/acme/shop":        "https://acme.ghe.com",
		"https://api.example.com/api/v1/repos/acme/shop":  "https://api.example.com",
		"http://git.example.com:3000/api/v1/repos/a/shop": "http://git.example.com:3000",
	} {
		if got := forge.GitOrigin(task.Forge{URL: api}); got != want {
			t.Errorf("%s: got %s, want %s", api, got, want)
		}
	}
}
