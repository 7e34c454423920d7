package web

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/templates"
)

func (s *server) loginPage(w http.ResponseWriter, r *http.Request) error {
	next := localPath(r.Form.Get("next"))
	if _, err := s.signedInCaller(r); err == nil {
		http.Redirect(w, r, next, http.StatusSeeOther)
		return nil
	}
	return render(w, r, http.StatusOK, templates.Login(r.Form.Get("link"), next, ""))
}

func (s *server) login(w http.ResponseWriter, r *http.Request) error {
	next := localPath(r.PostForm.Get("next"))
	secret, err := s.createSignIn(r.Context(), r.PostForm)
	if code := fault.CodeOf(err); code == fault.Unauthorized || code == fault.Forbidden {
		return render(w, r, code.HTTPStatus(), templates.Login("", next, errorMessage(err)))
	}
	if err != nil {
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

// createSignIn exchanges the form's sign-in link or token for a new sign-in, and returns the sign-in's secret.
func (s *server) createSignIn(ctx context.Context, form url.Values) (string, error) {
	if code := form.Get("link"); code != "" {
		return s.store.Tokens.SignInByLink(ctx, code)
	}
	caller, err := s.store.Tokens.Identify(ctx, strings.TrimSpace(form.Get("token")))
	if err != nil {
		return "", err
	}
	if err := caller.Check(access.Read); err != nil {
		return "", err
	}
	return s.store.Tokens.SignIn(ctx, caller.Name)
}

func (s *server) logout(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.Tokens.SignOut(r.Context(), s.signInSecret(r)); err != nil {
		return err
	}
	http.SetCookie(w, &http.Cookie{Name: s.cookieName, Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/login", http.StatusSeeOther)
	return nil
}
