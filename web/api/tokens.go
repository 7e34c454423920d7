package api

import (
	"context"
	"net/http"

	"andon/internal/wire"
	"andon/store"
)

func (s *server) tokenRoutes() {
	routeWith(s, http.StatusCreated, "create-token", "POST /tokens", "Make a token, which is shown only now", s.createToken)
	route(s, "list-tokens", "GET /tokens", "List tokens", s.listTokens)
	routeRaw(s, operation("revoke-token", "DELETE /tokens/{name}", "Revoke a token"), s.revokeToken)
}

func fromToken(t store.Token) wire.Token {
	return wire.Token{Name: t.Name, Role: t.Role, CreatedAt: wire.Unix(t.CreatedAt.Unix()), Token: t.Secret}
}

func (s *server) createToken(ctx context.Context, in *withBody[wire.NewToken]) (wire.Token, error) {
	token, err := s.store.Tokens.Create(ctx, in.Body.Name, in.Body.Role)
	return fromToken(token), err
}

func (s *server) listTokens(ctx context.Context, in *Paging) (wire.Page[wire.Token], error) {
	list, err := s.store.Tokens.List(ctx)
	return pageFrom(*in, list, fromToken), err
}

func (s *server) revokeToken(ctx context.Context, in *NamePath) (*none, error) {
	return nil, s.store.Tokens.Revoke(ctx, in.Name)
}
