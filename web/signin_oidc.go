package web

import (
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/securecookie"

	"andon/internal/fault"
	"andon/internal/openid"
	"andon/internal/text"
	"andon/templates"
)

const (
	// attemptLifetime is how long a person has to sign in at the provider.
	attemptLifetime = 30 * time.Minute
	// maxAttempts and maxNextLength keep a browser's cookies within what proxies accept in one header.
	maxAttempts   = 4
	maxNextLength = 600
)

// oidcAttempt is kept in a cookie that is named after its state, so that two tabs can sign in at once.
type oidcAttempt struct {
	openid.Attempt
	Next string
}

func (s *server) oidcClient() (openid.Client, error) {
	c := s.host.Config().OIDC
	if c.Issuer == "" {
		return openid.Client{}, fault.New(fault.NotFound, "this server has no sign-in provider")
	}
	secret := c.ClientSecret()
	if secret == "" {
		return openid.Client{}, fault.New(fault.Unavailable,
			"%s is not set in the server's environment: an operator must set it, and restart the server",
			c.ClientSecretEnv)
	}
	return openid.Client{
		Provider:    c.Provider(),
		ID:          c.ClientID,
		Secret:      secret,
		RedirectURL: s.host.URL() + templates.OIDCCallbackPath,
	}, nil
}

// startOIDC sends the browser to the provider. A link leads here, because the content security policy lets no form
// end up on another site. That link names the server's public URL, so that the cookie is on the host to which the
// provider sends the browser back.
func (s *server) startOIDC(w http.ResponseWriter, r *http.Request) error {
	next := localAddress(r.Form.Get("next"))
	if _, err := s.signedInCaller(r); err == nil {
		return seeOther(w, r, next) // Any site can link here, and must not be able to replace a sign-in.
	}
	client, err := s.oidcClient()
	if err != nil {
		return s.refuseSignIn(w, r, next, err)
	}
	attempt, address, err := client.Start(r.Context())
	if err != nil {
		return s.refuseSignIn(w, r, next, err)
	}
	if len(next) > maxNextLength {
		next = "/"
	}
	if err := s.saveAttempt(w, r, oidcAttempt{Attempt: attempt, Next: next}); err != nil {
		return err
	}
	return seeOther(w, r, address)
}

func (s *server) finishOIDC(w http.ResponseWriter, r *http.Request) error {
	attempt, err := s.takeAttempt(w, r, r.Form.Get("state"))
	if err != nil {
		return s.refuseSignIn(w, r, "/", err)
	}
	if refusal := r.Form.Get("error"); refusal != "" {
		err := fault.New(fault.Unauthorized, "the provider did not sign you in, and said %s", text.Quote(refusal))
		return s.refuseSignIn(w, r, attempt.Next, err)
	}
	client, err := s.oidcClient()
	if err != nil {
		return s.refuseSignIn(w, r, attempt.Next, err)
	}
	person, err := client.Finish(r.Context(), attempt.Attempt, r.Form.Get("code"))
	if err != nil {
		return s.refuseSignIn(w, r, attempt.Next, err)
	}
	if client.Provider.RoleOf(person.Identity) == "" {
		return render(w, r, http.StatusForbidden, templates.NoRole(s.loginView(r, attempt.Next), person.Identity))
	}
	secret, err := s.store.SignIns.ByProvider(r.Context(), person.Identity, person.Handle, s.signInSecret(r))
	if err != nil {
		return err
	}
	if err := s.saveSignIn(w, r, secret, s.hasHTTPSURL(), ""); err != nil {
		return err
	}
	return seeOther(w, r, attempt.Next)
}

func (s *server) attemptCookieName(state string) string {
	return s.cookieName + "-oidc-" + state
}

// setAttemptCookie deletes the cookie if its lifetime is negative.
func (s *server) setAttemptCookie(w http.ResponseWriter, name, value string, lifetime time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: templates.OIDCStartPath, MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: s.hasHTTPSURL(), SameSite: http.SameSiteLaxMode,
	})
}

// saveAttempt also drops the browser's oldest attempts, which it sends first.
func (s *server) saveAttempt(w http.ResponseWriter, r *http.Request, attempt oidcAttempt) error {
	var earlier []string
	for _, cookie := range r.Cookies() {
		if strings.HasPrefix(cookie.Name, s.attemptCookieName("")) {
			earlier = append(earlier, cookie.Name)
		}
	}
	for _, name := range earlier[:max(0, len(earlier)+1-maxAttempts)] {
		s.setAttemptCookie(w, name, "", -time.Second)
	}
	name := s.attemptCookieName(attempt.State)
	value, err := securecookie.EncodeMulti(name, attempt, s.cookies.Codecs...)
	if err != nil {
		return err
	}
	s.setAttemptCookie(w, name, value, attemptLifetime)
	return nil
}

var errUnknownAttempt = fault.New(fault.Unauthorized,
	"that sign-in is over, took too long or was started in another browser: try again")

// takeAttempt returns this browser's attempt that has a state, and deletes it.
func (s *server) takeAttempt(w http.ResponseWriter, r *http.Request, state string) (oidcAttempt, error) {
	cookie, err := r.Cookie(s.attemptCookieName(state))
	if err != nil {
		return oidcAttempt{}, errUnknownAttempt
	}
	s.setAttemptCookie(w, cookie.Name, "", -time.Second)
	// The signature covers the cookie's name, and so the state.
	var attempt oidcAttempt
	if err := securecookie.DecodeMulti(cookie.Name, cookie.Value, &attempt, s.cookies.Codecs...); err != nil {
		return oidcAttempt{}, errUnknownAttempt
	}
	return attempt, nil
}
