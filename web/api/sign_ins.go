package api

import (
	"context"
	"time"

	"andon/internal/access"
	"andon/internal/wire"
	"andon/store"
)

func (s *server) signInRoutes() {
	route(s, "sign-in-link", "POST /sign-in-links", "Create a link that signs in one browser", s.createSignInLink)
	route(s, "list-sign-ins", "GET /sign-ins", "List the browsers that are signed in, newest first", s.listSignIns)
	routeNoContent(s, "end-sign-in", "DELETE /sign-ins/{id}", "End a sign-in", s.endSignIn)
}

func (s *server) createSignInLink(ctx context.Context, _ *noInput) (wire.SignInLink, error) {
	code, err := s.store.SignIns.NewLink(ctx, actorOf(ctx))
	if err != nil {
		return wire.SignInLink{}, err
	}
	return wire.SignInLink{
		URL:       wire.SignInURL(s.host.URL(), code),
		ExpiresAt: wire.Unix(time.Now().Add(access.LinkLifetime).Unix()),
	}, nil
}

func (s *server) listSignIns(ctx context.Context, in *Paging) (wire.Page[wire.SignIn], error) {
	signIns, err := s.store.SignIns.List(ctx, s.host.Config().OIDC.Provider(), in.Cursor, in.Limit+1)
	if err != nil {
		return wire.Page[wire.SignIn]{}, err
	}
	return pageAtOffset(*in, signIns, func(signIn store.SignIn) wire.SignIn {
		return wire.SignIn{
			ID:         signIn.ID,
			Name:       signIn.Name,
			Role:       wire.OrNull(signIn.Role),
			Method:     signIn.Method,
			InvitedBy:  wire.OrNull(signIn.InvitedBy),
			Issuer:     wire.OrNull(signIn.Identity.Issuer),
			Subject:    wire.OrNull(signIn.Identity.Subject),
			CreatedAt:  wire.Unix(signIn.CreatedAt.Unix()),
			ExpiresAt:  wire.Unix(signIn.ExpiresAt.Unix()),
			LastUsedAt: unixOrNull(signIn.LastUsedAt),
			Yours:      signIn.Name == actorOf(ctx),
		}
	}), nil
}

type signInIDParam struct {
	ID string `path:"id" example:"3fa9c2d10b7e"`
}

func (s *server) endSignIn(ctx context.Context, in *signInIDParam) error {
	_, err := s.store.SignIns.End(ctx, in.ID)
	return err
}

func unixOrNull(t time.Time) *wire.Unix {
	if t.IsZero() {
		return nil
	}
	return new(wire.Unix(t.Unix()))
}
