package api

import (
	"context"

	"andon/internal/wire"
	"andon/store"
)

func (s *server) invitationRoutes() {
	routeCreated(s, "create-invitation", "POST /invitations",
		"Create a link that signs one person in, which is shown only once", s.createInvitation)
	route(s, "list-invitations", "GET /invitations", "List the invitations that can still be used", s.listInvitations)
	routeNoContent(s, "withdraw-invitation", "DELETE /invitations/{name}", "Withdraw an invitation",
		s.withdrawInvitation)
}

func (s *server) createInvitation(ctx context.Context, in *withBody[wire.NewInvitation]) (wire.Invitation, error) {
	lifetime, err := parseLifetime(in.Body.ExpiresInSeconds)
	if err != nil {
		return wire.Invitation{}, err
	}
	draft := store.InvitationDraft{Name: in.Body.Name, Role: in.Body.Role, Lifetime: lifetime, Again: in.Body.Again}
	invitation, err := s.store.Invitations.Create(ctx, actorOf(ctx), draft)
	if err != nil {
		return wire.Invitation{}, err
	}
	created := fromInvitation(invitation)
	created.URL = wire.InvitationURL(s.host.URL(), invitation.Code)
	return created, nil
}

func (s *server) listInvitations(ctx context.Context, in *Paging) (wire.Page[wire.Invitation], error) {
	invitations, err := s.store.Invitations.List(ctx, in.Cursor, in.Limit+1)
	if err != nil {
		return wire.Page[wire.Invitation]{}, err
	}
	return pageAtOffset(*in, invitations, fromInvitation), nil
}

func (s *server) withdrawInvitation(ctx context.Context, in *NameParam) error {
	return s.store.Invitations.Withdraw(ctx, in.Name, "")
}

func fromInvitation(i store.Invitation) wire.Invitation {
	return wire.Invitation{
		Name:      i.Name,
		Role:      i.Role,
		InvitedBy: i.InvitedBy,
		CreatedAt: wire.Unix(i.CreatedAt.Unix()),
		ExpiresAt: wire.Unix(i.ExpiresAt.Unix()),
	}
}
