package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"github.com/gorilla/sessions"

	"andon/internal/access"
	"andon/internal/task"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
)

// The session cookie holds only the secret of a stored sign-in, and at most one flash message for the next page.
const (
	signInKey    = "sign-in"
	secureKey    = "secure"
	flashKey     = "flash"
	flashCardKey = "flash-card"
)

// maxFlashLength keeps the cookie within the size that browsers accept.
const maxFlashLength = 300

func (s *server) initCookies(ctx context.Context) error {
	key, err := s.store.SignIns.CookieKey(ctx)
	if err != nil {
		return err
	}
	s.cookies = sessions.NewCookieStore(key)
	s.cookies.Options = &sessions.Options{Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	s.cookies.MaxAge(int(access.SignInLifetime.Seconds()))
	// Cookies ignore ports, so two servers on one machine need different names.
	s.cookieName = fmt.Sprintf("andon-%.4x", sha256.Sum256(key))
	return nil
}

// session reads the request's cookie. A cookie that is missing or does not verify gives an empty session.
func (s *server) session(r *http.Request) *sessions.Session {
	session, _ := s.cookies.New(r, s.cookieName)
	// A cookie that was secure stays so, because behind some proxies only a POST shows that it came over HTTPS.
	wasSecure, _ := session.Values[secureKey].(bool)
	session.Options.Secure = wasSecure || s.cameOverHTTPS(r)
	return session
}

// saveSignIn gives the browser the secret of a new sign-in, and a message for the next page unless that is empty.
// It drops a message that was meant for the sign-in before.
func (s *server) saveSignIn(w http.ResponseWriter, r *http.Request, secret string, secure bool, message string) error {
	session := s.session(r)
	clear(session.Values)
	session.Values[signInKey] = secret
	session.Values[secureKey] = secure
	if message != "" {
		session.Values[flashKey] = message
	}
	session.Options.Secure = secure
	return s.cookies.Save(r, w, session)
}

func (s *server) hasHTTPSURL() bool {
	return strings.HasPrefix(s.host.URL(), "https://")
}

// cameOverHTTPS reports whether the request was sent to the server's public URL, and that URL is https.
// The connection cannot show this, because TLS ends at a proxy.
func (s *server) cameOverHTTPS(r *http.Request) bool {
	return s.hasHTTPSURL() && ("https://"+r.Host == s.host.URL() || r.Header.Get("Origin") == s.host.URL())
}

func (s *server) signInSecret(r *http.Request) string {
	secret, _ := s.session(r).Values[signInKey].(string)
	return secret
}

// currentSignIn returns the sign-in that the request's cookie holds, with the role that it has right now.
func (s *server) currentSignIn(r *http.Request) (store.SignIn, error) {
	return s.store.SignIns.Identify(r.Context(), s.signInSecret(r), s.host.Config().OIDC.Provider())
}

// signedInCaller returns the user whose sign-in the request's cookie holds.
func (s *server) signedInCaller(r *http.Request) (access.Caller, error) {
	signIn, err := s.currentSignIn(r)
	return signIn.Caller, err
}

// setFlash saves a message for the next page to show.
func (s *server) setFlash(w http.ResponseWriter, r *http.Request, flash templates.Flash) error {
	session := s.session(r)
	session.Values[flashKey] = text.Truncate(flash.Message, maxFlashLength)
	session.Values[flashCardKey] = string(flash.Card)
	return s.cookies.Save(r, w, session)
}

// takeFlash returns the saved message, if there is one, and removes it from the cookie.
func (s *server) takeFlash(w http.ResponseWriter, r *http.Request) templates.Flash {
	session := s.session(r)
	message, ok := session.Values[flashKey].(string)
	card, _ := session.Values[flashCardKey].(string)
	if ok {
		delete(session.Values, flashKey)
		delete(session.Values, flashCardKey)
		_ = s.cookies.Save(r, w, session) // If this fails, the message is only shown twice.
	}
	return templates.Flash{Message: message, Card: task.ID(card)}
}
