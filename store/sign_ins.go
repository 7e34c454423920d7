package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/text"
)

// SignIns stores which browsers are signed in, and as whom.
type SignIns struct{ s *Store }

// SignIn is one browser that is signed in.
type SignIn struct {
	// The role is empty if the configuration no longer gives this person one. The sign-in is then refused.
	access.Caller
	ID     string
	Method access.Method
	// InvitedBy is set only for a sign-in by invitation.
	InvitedBy string
	// Identity is set only for a sign-in through a provider.
	Identity   access.Identity
	CreatedAt  time.Time
	ExpiresAt  time.Time
	LastUsedAt time.Time // LastUsedAt may be up to [useInterval] too early.
}

// validSignIns has the sign-ins and links that have not expired by ?1. None outlasts its token.
const validSignIns = `FROM (
	SELECT s.hash, ifnull(token, person) AS name, coalesce(tokens.role, invited_as, '') AS role, method, is_link,
		invited_by, issuer, subject, provider_groups, s.created_at, s.last_used_at,
		min(s.expires_at, ifnull(tokens.expires_at, s.expires_at)) AS expires_at
	FROM sign_ins AS s LEFT JOIN tokens ON tokens.name = token LEFT JOIN people ON people.name = person
	) WHERE expires_at > ?1 `

func bindSignIn(s *SignIn) []column {
	return append(bindCaller(&s.Caller),
		stringColumn(publicID, &s.ID),
		stringColumn("method", &s.Method),
		nullStringColumn("invited_by", &s.InvitedBy),
		nullStringColumn("issuer", &s.Identity.Issuer),
		nullStringColumn("subject", &s.Identity.Subject),
		jsonColumn("provider_groups", &s.Identity.Groups, equalSlices),
		timeColumn("created_at", &s.CreatedAt),
		timeColumn("expires_at", &s.ExpiresAt),
		timeColumn("last_used_at", &s.LastUsedAt),
	)
}

// applyRoles works out the role each time that a sign-in is read, so that a reload takes effect at once.
func (s *SignIn) applyRoles(provider access.Provider) {
	if s.Method == access.ByOIDC {
		s.Role = provider.RoleOf(s.Identity)
	}
}

var errNotSignedIn = fault.New(fault.Unauthorized, "you are not signed in")

// Identify returns the sign-in that a browser's secret belongs to, and records that it was used.
func (ss SignIns) Identify(ctx context.Context, secret string, provider access.Provider) (SignIn, error) {
	hash := hashSecret(secret)
	signIn, err := read(ctx, ss.s, func(v *view) (SignIn, error) {
		return selectRow(v, bindSignIn, validSignIns+`AND hash = ?2 AND NOT is_link`, timeArg(v.now), hash)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return SignIn{}, errNotSignedIn
	}
	if err != nil {
		return SignIn{}, err
	}
	signIn.applyRoles(provider)
	if signIn.Role == "" {
		return SignIn{}, errNotSignedIn
	}
	ss.s.recordUse(ctx, signIn.LastUsedAt, func(t *tx) error {
		if err := t.exec(`UPDATE sign_ins SET last_used_at = ? WHERE hash = ?`, timeArg(t.now), hash); err != nil {
			return err
		}
		return t.markTokenUsed(signIn.Name) // No token has the name of a person.
	})
	return signIn, nil
}

// List returns at most limit sign-ins, newest first, after skipping offset of them.
func (ss SignIns) List(ctx context.Context, provider access.Provider, offset int64, limit int) ([]SignIn, error) {
	signIns, err := read(ctx, ss.s, func(v *view) ([]SignIn, error) {
		return selectRows(v, bindSignIn, validSignIns+`AND NOT is_link ORDER BY created_at DESC LIMIT ?2 OFFSET ?3`,
			timeArg(v.now), limit, offset)
	})
	for i := range signIns {
		signIns[i].applyRoles(provider)
	}
	return signIns, err
}

// End ends the sign-in that has an id, and its open streams. It returns the name that was signed in.
func (ss SignIns) End(ctx context.Context, id string) (string, error) {
	return write(ctx, ss.s, func(t *tx) (string, error) {
		const withID = `FROM sign_ins WHERE ` + publicID + ` = lower(?) AND NOT is_link`
		name, err := queryString(&t.view, `SELECT ifnull(token, person) `+withID, id)
		if errors.Is(err, sql.ErrNoRows) {
			return "", fault.New(fault.NotFound,
				"there is no sign-in %s, so it may have ended already: `andon sign-in list` shows the ids",
				text.Quote(id))
		}
		if err != nil {
			return "", err
		}
		t.changes.Topics |= TopicSignIns
		return name, t.exec(`DELETE `+withID, id)
	})
}

// SignOut ends the sign-in that a browser's secret belongs to.
func (ss SignIns) SignOut(ctx context.Context, secret string) error {
	return update(ctx, ss.s, func(t *tx) error { return t.signOut(secret) })
}

func (t *tx) signOut(secret string) error {
	t.changes.Topics |= TopicSignIns
	return t.exec(`DELETE FROM sign_ins WHERE hash = ?`, hashSecret(secret))
}

// CookieKey returns the key that signs this database's cookies.
func (ss SignIns) CookieKey(ctx context.Context) ([]byte, error) {
	key, err := read(ctx, ss.s, func(v *view) (string, error) {
		return queryString(v, `SELECT value FROM settings WHERE name = 'cookie_key'`)
	})
	if err != nil {
		return nil, err
	}
	return []byte(key), nil
}
