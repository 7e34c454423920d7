package web

import (
	"net/http"
	"net/url"
	"strings"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/templates"
)

// loginPage never uses up a link or an invitation, so that a chat app's preview does not either.
func (s *server) loginPage(w http.ResponseWriter, r *http.Request) error {
	view := s.loginView(r, r.Form.Get("next"))
	link, code := r.Form.Get("link"), r.Form.Get("invitation")
	var problem error
	switch {
	case link != "":
		view.Link = link
		view.LinkName, problem = s.store.SignIns.NameOfLink(r.Context(), link)
		// Every link is an operator's, so an operator who opens an old one again has lost nothing.
		if problem != nil && view.Current.May(access.Operate) {
			return seeOther(w, r, view.Next)
		}
	case code != "":
		view.Invitation, problem = s.store.Invitations.Find(r.Context(), code)
		view.Invitation.Code = code
	case view.Current.Name != "":
		return seeOther(w, r, view.Next)
	}
	if problem != nil {
		return s.refuseSignIn(w, r, view.Next, problem)
	}
	return render(w, r, http.StatusOK, templates.Login(view))
}

func (s *server) loginView(r *http.Request, next string) templates.LoginView {
	current, _ := s.signedInCaller(r) // A browser that is not signed in has the zero value.
	return templates.LoginView{
		Next:      localAddress(next),
		Current:   current,
		Issuer:    s.host.Config().OIDC.Issuer,
		ServerURL: s.host.URL(),
	}
}

// localAddress is like [localPath], but keeps the fragment, with which a notice's link points to its row.
func localAddress(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Fragment == "" {
		return localPath(address)
	}
	return localPath(address) + "#" + u.EscapedFragment()
}

func seeOther(w http.ResponseWriter, r *http.Request, address string) error {
	http.Redirect(w, r, address, http.StatusSeeOther)
	return nil
}

// refuseSignIn shows the sign-in page again, with the reason.
func (s *server) refuseSignIn(w http.ResponseWriter, r *http.Request, next string, err error) error {
	code := fault.CodeOf(err)
	if code == fault.Internal {
		return err
	}
	view := s.loginView(r, next)
	view.Problem = errorMessage(err)
	view.TriedToken = r.PostForm.Has("token")
	return render(w, r, code.HTTPStatus(), templates.Login(view))
}

func (s *server) login(w http.ResponseWriter, r *http.Request) error {
	next := localAddress(r.PostForm.Get("next"))
	var message string
	// A link takes the place of a viewer's sign-in without asking, so the next page has to say so.
	if before, err := s.signedInCaller(r); err == nil && before.Role == access.Viewer && r.PostForm.Has("link") {
		message = "That link has signed you in as an operator. You are no longer signed in as " + before.Name + "."
	}
	secret, err := s.createSignIn(r)
	if err != nil {
		return s.refuseSignIn(w, r, next, err)
	}
	if err := s.saveSignIn(w, r, secret, s.cameOverHTTPS(r), message); err != nil {
		return err
	}
	return seeOther(w, r, next)
}

// createSignIn exchanges the form's link, invitation or token for a new sign-in, and returns the sign-in's secret.
func (s *server) createSignIn(r *http.Request) (string, error) {
	replaced := s.signInSecret(r)
	if code := r.PostForm.Get("link"); code != "" {
		return s.store.SignIns.ByLink(r.Context(), code, replaced)
	}
	if code := r.PostForm.Get("invitation"); code != "" {
		return s.store.SignIns.ByInvitation(r.Context(), code, replaced)
	}
	return s.store.SignIns.ByToken(r.Context(), strings.TrimSpace(r.PostForm.Get("token")), replaced)
}

func (s *server) logout(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.SignIns.SignOut(r.Context(), s.signInSecret(r)); err != nil {
		return err
	}
	http.SetCookie(w, &http.Cookie{Name: s.cookieName, Path: "/", MaxAge: -1})
	return seeOther(w, r, "/login")
}
