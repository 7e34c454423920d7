package api

import (
	"context"
	"time"

	"andon/internal/input"
	"andon/internal/wire"
	"andon/store"
)

// tokenRoutes registers the endpoints that say who may use the board.
func (s *server) tokenRoutes() {
	routeCreated(s, "create-token", "POST /tokens", "Create a token, which is shown only once", s.createToken)
	route(s, "list-tokens", "GET /tokens", "List tokens", s.listTokens)
	routeNoContent(s, "revoke-token", "DELETE /tokens/{name}", "Revoke a token", s.revokeToken)
	s.invitationRoutes()
	s.signInRoutes()
}

func (s *server) createToken(ctx context.Context, in *withBody[wire.NewToken]) (wire.Token, error) {
	lifetime, err := parseLifetime(in.Body.ExpiresInSeconds)
	if err != nil {
		return wire.Token{}, err
	}
	token, err := s.store.Tokens.Create(ctx, actorOf(ctx), in.Body.Name, in.Body.Role, lifetime)
	if err != nil {
		return wire.Token{}, err
	}
	return fromToken(token), nil
}

// parseLifetime returns zero if the request gives none.
func parseLifetime(seconds *float64) (time.Duration, error) {
	if seconds == nil {
		return 0, nil
	}
	return input.Seconds("expires_in_seconds", *seconds)
}

func (s *server) listTokens(ctx context.Context, in *Paging) (wire.Page[wire.Token], error) {
	tokens, err := s.store.Tokens.List(ctx, in.Cursor, in.Limit+1)
	if err != nil {
		return wire.Page[wire.Token]{}, err
	}
	return pageAtOffset(*in, tokens, fromToken), nil
}

func (s *server) revokeToken(ctx context.Context, in *NameParam) error {
	return s.store.Tokens.Revoke(ctx, in.Name, "")
}

func fromToken(t store.Token) wire.Token {
	return wire.Token{
		Name:       t.Name,
		Role:       t.Role,
		CreatedBy:  wire.OrNull(t.CreatedBy),
		CreatedAt:  wire.Unix(t.CreatedAt.Unix()),
		ExpiresAt:  unixOrNull(t.ExpiresAt),
		LastUsedAt: unixOrNull(t.LastUsedAt),
		Token:      t.Secret,
	}
}
