package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/sessions"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/text"
	"andon/store"
	"andon/templates"
)

// The cookie holds only the secret of a stored sign-in, and at most one message for the next page.
const (
	signInKey = "sign-in"
	flashKey  = "flash"
)

func (s *site) prepareCookies(ctx context.Context) error {
	key, err := s.store.Tokens.CookieKey(ctx)
	s.cookies = sessions.NewCookieStore(key)
	s.cookies.Options = &sessions.Options{Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	s.cookies.MaxAge(int(store.SignInLifetime.Seconds()))
	// Cookies ignore ports, so two servers on one machine need different names.
	s.cookieName = fmt.Sprintf("andon-%.4x", sha256.Sum256(key))
	return err
}

func (s *site) session(r *http.Request) *sessions.Session {
	session, _ := s.cookies.New(r, s.cookieName) // a cookie that does not verify is as good as none
	public, _ := url.Parse(s.host.URL())
	session.Options.Secure = public.Scheme == "https" && (r.Host == public.Host || r.Header.Get("Origin") == s.host.URL())
	return session
}

func (s *site) signInSecret(r *http.Request) string {
	secret, _ := s.session(r).Values[signInKey].(string)
	return secret
}

func (s *site) setFlash(w http.ResponseWriter, r *http.Request, message string) error {
	session := s.session(r)
	session.Values[flashKey] = text.Truncate(message, 300)
	return s.cookies.Save(r, w, session)
}

func (s *site) takeFlash(w http.ResponseWriter, r *http.Request) string {
	session := s.session(r)
	message, ok := session.Values[flashKey].(string)
	if ok {
		delete(session.Values, flashKey)
		_ = s.cookies.Save(r, w, session) // at worst the message shows twice
	}
	return message
}

func actorOf(r *http.Request) string {
	return access.CallerOf(r.Context()).Name
}

func (s *site) loginPage(w http.ResponseWriter, r *http.Request) error {
	next := localPath(r.Form.Get("next"))
	if _, err := s.store.Tokens.SignedIn(r.Context(), s.signInSecret(r)); err == nil {
		http.Redirect(w, r, next, http.StatusSeeOther)
		return nil
	}
	return render(w, r, http.StatusOK, templates.Login(r.Form.Get("link"), next, ""))
}

func (s *site) login(w http.ResponseWriter, r *http.Request) error {
	next := localPath(r.PostForm.Get("next"))
	secret, err := s.signIn(r.Context(), r.PostForm)
	if code := fault.CodeOf(err); code == fault.Unauthorized || code == fault.Forbidden {
		return render(w, r, code.Status(), templates.Login("", next, explain(err)))
	} else if err != nil {
		return err
	}
	session := s.session(r)
	session.Values[signInKey] = secret
	if err := s.cookies.Save(r, w, session); err != nil {
		return err
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

func (s *site) signIn(ctx context.Context, form url.Values) (secret string, err error) {
	if code := form.Get("link"); code != "" {
		return s.store.Tokens.SignInByLink(ctx, code)
	}
	caller, err := s.store.Tokens.Identify(ctx, strings.TrimSpace(form.Get("token")))
	if err := cmp.Or(err, caller.Check(access.Read)); err != nil {
		return "", err
	}
	return s.store.Tokens.SignIn(ctx, caller.Name)
}

func (s *site) logout(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.Tokens.SignOut(r.Context(), s.signInSecret(r)); err != nil {
		return err
	}
	http.SetCookie(w, &http.Cookie{Name: s.cookieName, Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/login", http.StatusSeeOther)
	return nil
}
