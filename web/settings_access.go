package web

import (
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"andon/internal/fault"
	"andon/internal/input"
	"andon/internal/wire"
	"andon/store"
	"andon/templates"
)

// maxAccessRows is how many sign-ins the settings page shows, and how many invitations and tokens.
const maxAccessRows = 100

// accessRoutes registers the actions that change who may use the board.
func (s *server) accessRoutes(r chi.Router) {
	r.Post("/settings/tokens", s.handle(s.createToken))
	r.Post("/settings/tokens/{name}/revoke", s.handle(s.revokeToken))
	r.Post("/settings/invitations", s.handle(s.createInvitation))
	r.Post("/settings/invitations/{name}/withdraw", s.handle(s.withdrawInvitation))
	r.Post("/settings/sign-ins/{id}/end", s.handle(s.endSignIn))
}

// accessSettings returns the sections of the settings page that say who may use the board.
// They mark the reader's own sign-in, so no two browsers can share a render of them.
func (s *server) accessSettings(r *http.Request) ([]templates.SettingsSection, error) {
	oidc := s.host.Config().OIDC
	view := templates.AccessView{
		Now:       time.Now(),
		Provider:  oidc.Provider(),
		ServerURL: s.host.URL(),
		SecretEnv: oidc.ClientSecretEnv,
		HasSecret: oidc.ClientSecret() != "",
	}
	var err error
	view.Own, err = s.currentSignIn(r)
	if err != nil {
		return nil, err
	}
	signIns, err := s.store.SignIns.List(r.Context(), view.Provider, 0, maxAccessRows+1)
	if err != nil {
		return nil, err
	}
	invitations, err := s.store.Invitations.List(r.Context(), 0, maxAccessRows+1)
	if err != nil {
		return nil, err
	}
	tokens, err := s.store.Tokens.List(r.Context(), 0, maxAccessRows+1)
	if err != nil {
		return nil, err
	}
	view.SignIns = accessList(signIns)
	view.Invitations = accessList(invitations)
	view.Tokens = accessList(tokens)
	return templates.AccessSections(view), nil
}

func accessList[T any](rows []T) templates.AccessList[T] {
	return templates.AccessList[T]{Rows: rows[:min(len(rows), maxAccessRows)], HasMore: len(rows) > maxAccessRows}
}

// readLifetime returns zero if the form asks for none.
func readLifetime(r *http.Request) (time.Duration, error) {
	value := r.PostForm.Get("expires")
	if value == "" {
		return 0, nil
	}
	return input.Duration("expires", value)
}

// readShownID returns the id of what a button's row showed. A form that does not say is refused.
func readShownID(r *http.Request) (string, error) {
	id := r.PostForm.Get(templates.ShownIDField)
	if id == "" {
		return "", fault.New(fault.Invalid, "the form does not say what its page showed: reload the page")
	}
	return id, nil
}

func (s *server) createToken(w http.ResponseWriter, r *http.Request) error {
	lifetime, err := readLifetime(r)
	if err != nil {
		return err
	}
	token, err := s.store.Tokens.Create(r.Context(), actorOf(r),
		r.PostForm.Get("name"), r.PostForm.Get("role"), lifetime)
	if err != nil {
		return err
	}
	return renderResult(w, r, actionResult{
		title:   "Created the " + string(token.Role) + " token " + token.Name,
		content: templates.NewTokenSecret(token),
		keepAs:  "token " + token.Name,
	})
}

func (s *server) revokeToken(w http.ResponseWriter, r *http.Request) error {
	id, err := readShownID(r)
	if err != nil {
		return err
	}
	if err := s.store.Tokens.Revoke(r.Context(), nameParam(r), id); err != nil {
		return err
	}
	return s.confirm(w, r, "Revoked the token "+nameParam(r)+".")
}

func (s *server) createInvitation(w http.ResponseWriter, r *http.Request) error {
	lifetime, err := readLifetime(r)
	if err != nil {
		return err
	}
	invitation, err := s.store.Invitations.Create(r.Context(), actorOf(r), store.InvitationDraft{
		Name:     r.PostForm.Get("name"),
		Role:     r.PostForm.Get("role"),
		Lifetime: lifetime,
		Again:    r.PostForm.Has("again"),
	})
	if err != nil {
		return err
	}
	return renderResult(w, r, actionResult{
		title:   "Invited " + invitation.Name + " with the role " + string(invitation.Role),
		content: templates.NewInvitationLink(invitation, wire.InvitationURL(s.host.URL(), invitation.Code)),
		keepAs:  "invitation of " + invitation.Name,
	})
}

func (s *server) withdrawInvitation(w http.ResponseWriter, r *http.Request) error {
	id, err := readShownID(r)
	if err != nil {
		return err
	}
	if err := s.store.Invitations.Withdraw(r.Context(), nameParam(r), id); err != nil {
		return err
	}
	return s.confirm(w, r, "Withdrew the invitation of "+nameParam(r)+".")
}

func (s *server) endSignIn(w http.ResponseWriter, r *http.Request) error {
	name, err := s.store.SignIns.End(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return err
	}
	return s.confirm(w, r, "Ended a sign-in of "+name+".")
}
