package api

import (
	"context"
	"time"

	"andon/internal/wire"
	"andon/store"
)

func (s *server) tokenRoutes() {
	routeCreated(s, "create-token", "POST /tokens", "Create a token, which is shown only once", s.createToken)
	route(s, "list-tokens", "GET /tokens", "List tokens", s.listTokens)
	routeNoContent(s, "revoke-token", "DELETE /tokens/{name}", "Revoke a token", s.revokeToken)
	route(s, "sign-in-link", "POST /sign-in-links", "Create a link that signs in one browser", s.createSignInLink)
}

func (s *server) createToken(ctx context.Context, in *withBody[wire.NewToken]) (wire.Token, error) {
	token, err := s.store.Tokens.Create(ctx, in.Body.Name, in.Body.Role)
	if err != nil {
		return wire.Token{}, err
	}
	return fromToken(token), nil
}

func (s *server) listTokens(ctx context.Context, in *Paging) (wire.Page[wire.Token], error) {
	tokens, err := s.store.Tokens.List(ctx)
	if err != nil {
		return wire.Page[wire.Token]{}, err
	}
	return pageByOffset(*in, tokens, fromToken), nil
}

func (s *server) revokeToken(ctx context.Context, in *NameParam) error {
	return s.store.Tokens.Revoke(ctx, in.Name)
}

func (s *server) createSignInLink(ctx context.Context, _ *noInput) (wire.SignInLink, error) {
	code, err := s.store.Tokens.NewLink(ctx, actorOf(ctx))
	if err != nil {
		return wire.SignInLink{}, err
	}
	return wire.SignInLink{
		URL:       wire.SignInURL(s.host.URL(), code),
		ExpiresAt: wire.Unix(time.Now().Add(store.LinkLifetime).Unix()),
	}, nil
}

func fromToken(t store.Token) wire.Token {
	return wire.Token{
		Name:      t.Name,
		Role:      t.Role,
		CreatedAt: wire.Unix(t.CreatedAt.Unix()),
		Token:     t.Secret,
	}
}
