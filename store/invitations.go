package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Invitations stores the links that each sign one colleague in, under a name of their own.
type Invitations struct{ s *Store }

// Invitation is a link that has yet to be used.
type Invitation struct {
	access.Caller
	InvitedBy string
	CreatedAt time.Time
	ExpiresAt time.Time
	ID        string // ID is set only in the result of [Invitations.List].
	Code      string // Code is set only in the result of [Invitations.Create], because only its hash is stored.
}

// InvitationDraft is what an operator asks for.
type InvitationDraft struct {
	Name, Role string
	Lifetime   time.Duration // Zero stands for [access.InvitationLifetime].
	// Again says that this is the person who was invited under that name before. It ends their unused link.
	Again bool
}

func bindInvitation(i *Invitation) []column {
	return append(bindCaller(&i.Caller),
		stringColumn("invited_by", &i.InvitedBy),
		timeColumn("created_at", &i.CreatedAt),
		timeColumn("expires_at", &i.ExpiresAt),
	)
}

func (t *tx) saveInvitation(i Invitation) error {
	return t.replaceRow("invitations", append(bindInvitation(&i), blobColumn("hash", new(hashSecret(i.Code)))))
}

// Create creates an invitation. It also deletes those that have expired.
func (is Invitations) Create(ctx context.Context, actor string, draft InvitationDraft) (Invitation, error) {
	name, err := limit.CleanName("name", draft.Name)
	if err != nil {
		return Invitation{}, err
	}
	role, err := access.ParseSignInRole(draft.Role)
	if err != nil {
		return Invitation{}, err
	}
	ctx = withoutReceipt(ctx) // A receipt would store the code itself.
	return write(ctx, is.s, func(t *tx) (Invitation, error) {
		if err := t.checkInvitedName(name, draft.Again); err != nil {
			return Invitation{}, err
		}
		if err := t.exec(`DELETE FROM invitations WHERE expires_at <= ?`, timeArg(t.now)); err != nil {
			return Invitation{}, err
		}
		invitation := Invitation{
			Caller:    access.Caller{Name: name, Role: role},
			InvitedBy: actor,
			CreatedAt: t.now,
			ExpiresAt: t.now.Add(cmp.Or(draft.Lifetime, access.InvitationLifetime)),
			Code:      newSecret(""),
		}
		t.changes.Topics |= TopicSignIns
		if err := t.saveInvitation(invitation); err != nil {
			return Invitation{}, err
		}
		return invitation, nil
	})
}

// List returns at most limit invitations that can still be used, sorted by name, after skipping offset of them.
func (is Invitations) List(ctx context.Context, offset int64, limit int) ([]Invitation, error) {
	bind := func(i *Invitation) []column { return append(bindInvitation(i), stringColumn(publicID, &i.ID)) }
	return read(ctx, is.s, func(v *view) ([]Invitation, error) {
		return selectRows(v, bind, `FROM invitations WHERE expires_at > ? ORDER BY name LIMIT ? OFFSET ?`,
			timeArg(v.now), limit, offset)
	})
}

// Find returns the invitation that has a code, without using it up.
func (is Invitations) Find(ctx context.Context, code string) (Invitation, error) {
	return read(ctx, is.s, func(v *view) (Invitation, error) { return v.validInvitation(code) })
}

func (v *view) validInvitation(code string) (Invitation, error) {
	invitation, err := selectRow(v, bindInvitation, `FROM invitations WHERE hash = ? AND expires_at > ?`,
		hashSecret(code), timeArg(v.now))
	if errors.Is(err, sql.ErrNoRows) {
		return Invitation{}, fault.New(fault.Unauthorized,
			"that invitation has been used or withdrawn, or has expired: ask whoever sent it for a new one")
	}
	return invitation, err
}

// Withdraw deletes an invitation. If id is not empty, it refuses one that has that name but another id.
func (is Invitations) Withdraw(ctx context.Context, name, id string) error {
	name = strings.ToLower(name)
	return update(ctx, is.s, func(t *tx) error {
		current, err := queryString(&t.view, `SELECT `+publicID+` FROM invitations WHERE name = ?`, name)
		if errors.Is(err, sql.ErrNoRows) {
			return fault.New(fault.NotFound,
				"there is no unused invitation for %s: if it has been used, end that sign-in", text.Quote(name))
		}
		if err != nil {
			return err
		}
		if id != "" && id != current {
			return fault.New(fault.Conflict, "%s has been invited again since, so nothing was changed", name)
		}
		t.changes.Topics |= TopicSignIns
		return t.exec(`DELETE FROM invitations WHERE name = ?`, name)
	})
}
