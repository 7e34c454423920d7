package web

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"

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
	flashKey     = "flash"
	flashCardKey = "flash-card"
)

// maxFlashLength keeps the cookie within the size that browsers accept.
const maxFlashLength = 300

func (s *server) initCookies(ctx context.Context) error {
	key, err := s.store.Tokens.CookieKey(ctx)
	if err != nil {
		return err
	}
	s.cookies = sessions.NewCookieStore(key)
	s.cookies.Options = &sessions.Options{Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	s.cookies.MaxAge(int(store.SignInLifetime.Seconds()))
	// Cookies ignore ports, so two servers on one machine need different names.
	s.cookieName = fmt.Sprintf("andon-%.4x", sha256.Sum256(key))
	return nil
}

// session reads the request's cookie. A cookie that is missing or does not verify gives an empty session.
func (s *server) session(r *http.Request) *sessions.Session {
	session, _ := s.cookies.New(r, s.cookieName)
	session.Options.Secure = s.cameOverHTTPS(r)
	return session
}

// cameOverHTTPS reports whether the request was sent to the server's public URL, and that URL is https.
// The connection cannot show this, because TLS ends at a proxy.
func (s *server) cameOverHTTPS(r *http.Request) bool {
	public, err := url.Parse(s.host.URL())
	if err != nil || public.Scheme != "https" {
		return false
	}
	return r.Host == public.Host || r.Header.Get("Origin") == s.host.URL()
}

func (s *server) signInSecret(r *http.Request) string {
	secret, _ := s.session(r).Values[signInKey].(string)
	return secret
}

// signedInCaller returns the user whose sign-in the request's cookie holds.
func (s *server) signedInCaller(r *http.Request) (access.Caller, error) {
	return s.store.Tokens.SignedIn(r.Context(), s.signInSecret(r))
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
