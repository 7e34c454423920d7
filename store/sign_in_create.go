package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
)

// newSignIn is a sign-in or a link that is about to be stored. It has either a token or a person.
type newSignIn struct {
	token, person string
	method        access.Method
	invitedAs     access.Role
	invitedBy     string
	groups        []string
	isLink        bool
}

// NewLink returns the code of a link that signs one browser in under a token's name.
func (ss SignIns) NewLink(ctx context.Context, name string) (string, error) {
	ctx = withoutReceipt(ctx) // A receipt would store the code itself.
	return write(ctx, ss.s, func(t *tx) (string, error) {
		return t.insertSignIn(newSignIn{token: name, method: access.ByLink, isLink: true}, access.LinkLifetime)
	})
}

// NameOfLink returns the name under which a link signs a browser in. It does not use the link up.
func (ss SignIns) NameOfLink(ctx context.Context, code string) (string, error) {
	return read(ctx, ss.s, func(v *view) (string, error) { return v.tokenOfLink(code) })
}

func (v *view) tokenOfLink(code string) (string, error) {
	name, err := queryString(v, `SELECT name `+validSignIns+`AND hash = ?2 AND is_link`,
		timeArg(v.now), hashSecret(code))
	if errors.Is(err, sql.ErrNoRows) {
		return "", fault.New(fault.Unauthorized,
			"that link has been used, or is more than 10 minutes old: `andon open` makes a new one")
	}
	return name, err
}

// The four methods below each return the secret of a new sign-in. They end the one that the browser had before,
// whose secret is replaced, but only if they succeed.

// ByToken signs a browser in with a token.
func (ss SignIns) ByToken(ctx context.Context, secret, replaced string) (string, error) {
	return ss.create(ctx, replaced, func(t *tx) (newSignIn, error) {
		token, err := t.validToken(secret)
		if err != nil {
			return newSignIn{}, err
		}
		return newSignIn{token: token.Name, method: access.ByToken}, token.Check(access.Read)
	})
}

// ByLink signs a browser in with a link, and uses that up.
func (ss SignIns) ByLink(ctx context.Context, code, replaced string) (string, error) {
	return ss.create(ctx, replaced, func(t *tx) (newSignIn, error) {
		name, err := t.tokenOfLink(code)
		if err != nil {
			return newSignIn{}, err
		}
		return newSignIn{token: name, method: access.ByLink}, t.signOut(code)
	})
}

// ByInvitation signs a browser in with an invitation, and uses that up.
func (ss SignIns) ByInvitation(ctx context.Context, code, replaced string) (string, error) {
	return ss.create(ctx, replaced, func(t *tx) (newSignIn, error) {
		invitation, err := t.validInvitation(code)
		if err != nil {
			return newSignIn{}, err
		}
		if err := t.exec(`DELETE FROM invitations WHERE name = ?`, invitation.Name); err != nil {
			return newSignIn{}, err
		}
		if err := t.exec(`INSERT OR IGNORE INTO people (name) VALUES (?)`, invitation.Name); err != nil {
			return newSignIn{}, err
		}
		return newSignIn{
			person:    invitation.Name,
			method:    access.ByInvitation,
			invitedAs: invitation.Role,
			invitedBy: invitation.InvitedBy,
		}, nil
	})
}

// ByProvider signs in someone whom an identity provider has vouched for. The handle comes from [access.Handle].
func (ss SignIns) ByProvider(ctx context.Context, who access.Identity, handle, replaced string) (string, error) {
	return ss.create(ctx, replaced, func(t *tx) (newSignIn, error) {
		name, err := t.nameAtProvider(who, handle)
		return newSignIn{person: name, method: access.ByOIDC, groups: who.Groups}, err
	})
}

func (ss SignIns) create(ctx context.Context, replaced string, admit func(*tx) (newSignIn, error)) (string, error) {
	ctx = withoutReceipt(ctx) // A receipt would store the secret itself.
	return write(ctx, ss.s, func(t *tx) (string, error) {
		signIn, err := admit(t)
		if err != nil {
			return "", err
		}
		if err := t.signOut(replaced); err != nil {
			return "", err
		}
		return t.insertSignIn(signIn, signIn.method.Lifetime())
	})
}

// insertSignIn stores a new sign-in or link, and returns its secret. It also deletes those that have expired.
func (t *tx) insertSignIn(s newSignIn, lifetime time.Duration) (string, error) {
	if err := t.exec(`DELETE FROM sign_ins WHERE expires_at <= ?`, timeArg(t.now)); err != nil {
		return "", err
	}
	if !s.isLink {
		if err := t.markTokenUsed(s.token); err != nil {
			return "", err
		}
	}
	secret := newSecret("")
	err := t.insertRow("sign_ins", []column{
		blobColumn("hash", new(hashSecret(secret))),
		nullStringColumn("token", &s.token),
		nullStringColumn("person", &s.person),
		stringColumn("method", &s.method),
		nullStringColumn("invited_as", &s.invitedAs),
		nullStringColumn("invited_by", &s.invitedBy),
		jsonColumn("provider_groups", &s.groups, equalSlices),
		boolColumn("is_link", &s.isLink),
		timeColumn("created_at", &t.now),
		timeColumn("expires_at", new(t.now.Add(lifetime))),
		timeColumn("last_used_at", &t.now),
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}
