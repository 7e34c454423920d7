package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"andon/internal/access"
	"andon/internal/config"
)

const (
	testClientSecret = "made-up-client-secret"
	testAccessToken  = "made-up-access-token"
)

type claims map[string]any

// fakeProvider is an OpenID Connect provider that signs whatever a test asks it to.
// It accepts a code any number of times, so that only Andon can refuse a replay.
type fakeProvider struct {
	*httptest.Server
	key *ecdsa.PrivateKey
	// grants holds a [grant] for each code.
	grants sync.Map
	// userInfo is what the endpoint of that name answers.
	userInfo atomic.Pointer[claims]
}

type grant struct{ challenge, redirectURI, idToken string }

func newSigningKey(t *testing.T) *ecdsa.PrivateKey {
	return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
}

func newFakeProvider(t *testing.T) *fakeProvider {
	p := &fakeProvider{key: newSigningKey(t)}
	mux := http.NewServeMux()
	mux.Handle("/keys", &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "1", Algorithm: oidc.ES256}},
	})
	mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		writeClaims(w, http.StatusOK, claims{
			"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
			"jwks_uri": p.URL + "/keys", "userinfo_endpoint": p.URL + "/userinfo",
			"id_token_signing_alg_values_supported": []string{oidc.ES256},
		})
	})
	mux.HandleFunc("/userinfo", func(w http.ResponseWriter, _ *http.Request) {
		writeClaims(w, http.StatusOK, *p.userInfo.Load())
	})
	mux.HandleFunc("/token", p.exchange)
	p.Server = httptest.NewServer(mux)
	t.Cleanup(p.Close)
	return p
}

func writeClaims(w http.ResponseWriter, status int, c claims) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(c) // The client fails the test if this is cut short.
}

func (p *fakeProvider) exchange(w http.ResponseWriter, r *http.Request) {
	stored, _ := p.grants.Load(r.FormValue("code"))
	g, _ := stored.(grant)
	_, secret, _ := r.BasicAuth()
	challenge := oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))
	if secret != testClientSecret || challenge != g.challenge || r.FormValue("redirect_uri") != g.redirectURI {
		writeClaims(w, http.StatusBadRequest, claims{"error": "invalid_grant", "error_description": r.Form.Encode()})
		return
	}
	tokens := claims{"access_token": testAccessToken, "token_type": "bearer", "id_token": g.idToken}
	writeClaims(w, http.StatusOK, tokens)
}

// oidcFixture is a server that trusts a fake provider, at which the group "on-call" has the role responder.
type oidcFixture struct {
	*fixture
	provider *fakeProvider
	oidc     *atomic.Pointer[config.OIDC]
}

func (f oidcFixture) Config() config.Config {
	c := f.fixture.Config()
	c.OIDC = *f.oidc.Load()
	return c
}

func newOIDCFixture(t *testing.T) oidcFixture {
	t.Setenv("TEST_CLIENT_SECRET", testClientSecret)
	f := oidcFixture{newFixture(t), newFakeProvider(t), new(atomic.Pointer[config.OIDC])}
	f.reload(f.provider.URL, access.Responder)
	f.server = httptest.NewServer(must(New(t.Context(), f.store, f.home, f))(t))
	t.Cleanup(f.server.Close)
	return f
}

// reload applies a configuration that gives the group "on-call" a role.
func (f oidcFixture) reload(issuer string, role access.Role) {
	f.oidc.Store(&config.OIDC{
		Issuer: issuer, ClientID: "andon", ClientSecretEnv: "TEST_CLIENT_SECRET",
		Roles: map[access.Role]*access.Members{role: {Groups: []string{"on-call"}}},
	})
	f.store.SetPolicy(f.store.Policy())
}

// start begins a sign-in, and returns the query that the browser takes to the provider.
func (f oidcFixture) start(next string) url.Values {
	f.t.Helper()
	location := f.send("GET /login/oidc?next="+url.QueryEscape(next), "").want(303).header.Get("Location")
	query, isAtProvider := strings.CutPrefix(location, f.provider.URL+"/authorize?")
	if !isAtProvider {
		f.t.Fatalf("the browser is sent to %s", location)
	}
	return must(url.ParseQuery(query))(f.t)
}

// authorize signs Maya in at the provider, with some claims replaced, and returns the request that comes back.
func (f oidcFixture) authorize(query url.Values, replaced claims) string {
	token := claims{
		"iss": f.provider.URL, "aud": "andon", "sub": "41", "exp": time.Now().Add(time.Hour).Unix(),
		"nonce": query.Get("nonce"), "preferred_username": "Maya", "groups": []string{"on-call"},
	}
	maps.Copy(token, replaced)
	code := rand.Text()
	f.provider.grants.Store(code, grant{
		challenge:   query.Get("code_challenge"),
		redirectURI: query.Get("redirect_uri"),
		idToken:     oidctest.SignIDToken(f.provider.key, "1", oidc.ES256, string(must(json.Marshal(token))(f.t))),
	})
	return "GET /login/oidc/callback?" + url.Values{"code": {code}, "state": {query.Get("state")}}.Encode()
}

func (f oidcFixture) signInWith(replaced claims) response {
	f.t.Helper()
	return f.send(f.authorize(f.start("/"), replaced), "")
}
