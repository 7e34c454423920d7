package store

import (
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

// Tokens stores the named tokens, with which people and programs use the server.
type Tokens struct{ s *Store }

// Admin is the name of the token in the data folder.
const Admin = "admin"

// Token is a named token.
type Token struct {
	access.Caller
	CreatedBy  string // CreatedBy is empty for the admin's token, and for one from before this was recorded.
	CreatedAt  time.Time
	ExpiresAt  time.Time // ExpiresAt is zero for a token that never expires.
	LastUsedAt time.Time // LastUsedAt may be up to [useInterval] too early.
	ID         string    // ID is set only in the result of [Tokens.List].
	Secret     string    // Secret is set only in the result of [Tokens.Create], because only its hash is stored.
}

// HasExpired reports whether the token no longer works at a time.
func (t Token) HasExpired(at time.Time) bool {
	return !t.ExpiresAt.IsZero() && !at.Before(t.ExpiresAt)
}

func bindCaller(c *access.Caller) []column {
	return []column{
		stringColumn("name", &c.Name),
		stringColumn("role", &c.Role),
	}
}

func bindToken(t *Token) []column {
	return append(bindCaller(&t.Caller),
		nullStringColumn("created_by", &t.CreatedBy),
		timeColumn("created_at", &t.CreatedAt),
		timeColumn("expires_at", &t.ExpiresAt),
		timeColumn("last_used_at", &t.LastUsedAt),
	)
}

// insertToken does nothing if the token is already stored.
func (t *tx) insertToken(token Token) error {
	hash := hashSecret(token.Secret)
	return t.upsertRow("tokens", append(bindToken(&token), blobColumn("hash", &hash)), `ON CONFLICT DO NOTHING`)
}

// SetAdmin sets the admin's token. If that changes it, the admin's browsers are signed out.
func (ts Tokens) SetAdmin(ctx context.Context, token string) error {
	return update(ctx, ts.s, func(t *tx) error {
		if err := t.exec(`DELETE FROM tokens WHERE name = ? AND hash != ?`, Admin, hashSecret(token)); err != nil {
			return err
		}
		admin := access.Caller{Name: Admin, Role: access.Operator}
		return t.insertToken(Token{Caller: admin, CreatedAt: t.now, Secret: token})
	})
}

// Identify returns the caller that a token belongs to, and records that it was used.
func (ts Tokens) Identify(ctx context.Context, secret string) (access.Caller, error) {
	token, err := read(ctx, ts.s, func(v *view) (Token, error) { return v.validToken(secret) })
	if err != nil {
		return access.Caller{}, err
	}
	ts.s.recordUse(ctx, token.LastUsedAt, func(t *tx) error { return t.markTokenUsed(token.Name) })
	return token.Caller, nil
}

func (v *view) validToken(secret string) (Token, error) {
	token, err := selectRow(v, bindToken, `FROM tokens WHERE hash = ?`, hashSecret(secret))
	if errors.Is(err, sql.ErrNoRows) {
		return Token{}, fault.New(fault.Unauthorized,
			"that token is not valid: the admin's is in admin.token, in the data folder")
	}
	if err != nil {
		return Token{}, err
	}
	if token.HasExpired(v.now) {
		return Token{}, fault.New(fault.Unauthorized, "the token %s expired on %s: ask an operator for a new one",
			token.Name, token.ExpiresAt.UTC().Format("2006-01-02 at 15:04 UTC"))
	}
	return token, nil
}

func (t *tx) markTokenUsed(name string) error {
	return t.exec(`UPDATE tokens SET last_used_at = ? WHERE name = ?`, timeArg(t.now), name)
}

// Create creates a token. With a lifetime of zero, it never expires.
func (ts Tokens) Create(ctx context.Context, actor, name, roleName string, lifetime time.Duration) (Token, error) {
	name, err := limit.CleanName("name", name)
	if err != nil {
		return Token{}, err
	}
	role, err := access.ParseRole(roleName)
	if err != nil {
		return Token{}, err
	}
	ctx = withoutReceipt(ctx) // A receipt would store the secret itself.
	return write(ctx, ts.s, func(t *tx) (Token, error) {
		if err := t.checkTokenName(name); err != nil {
			return Token{}, err
		}
		token := Token{
			Caller:    access.Caller{Name: name, Role: role},
			CreatedBy: actor,
			CreatedAt: t.now,
			Secret:    NewToken(),
		}
		if lifetime != 0 {
			token.ExpiresAt = t.now.Add(lifetime)
		}
		t.changes.Topics |= TopicSignIns
		if err := t.insertToken(token); err != nil {
			return Token{}, err
		}
		return token, nil
	})
}

// List returns at most limit tokens, sorted by name, after skipping offset of them.
func (ts Tokens) List(ctx context.Context, offset int64, limit int) ([]Token, error) {
	bind := func(t *Token) []column { return append(bindToken(t), stringColumn(publicID, &t.ID)) }
	return read(ctx, ts.s, func(v *view) ([]Token, error) {
		return selectRows(v, bind, `FROM tokens ORDER BY name LIMIT ? OFFSET ?`, limit, offset)
	})
}

// Revoke deletes a token, which also ends its sign-ins and its open streams.
// If id is not empty, it refuses a token that has that name but another id.
func (ts Tokens) Revoke(ctx context.Context, name, id string) error {
	name = strings.ToLower(name)
	if name == Admin {
		return fault.New(fault.Conflict,
			"the admin's token cannot be revoked: delete admin.token and restart the server, which makes a new one")
	}
	return revoke(ctx, ts.s, func(t *tx) error {
		current, err := queryString(&t.view, `SELECT `+publicID+` FROM tokens WHERE name = ?`, name)
		if errors.Is(err, sql.ErrNoRows) {
			return fault.New(fault.NotFound,
				"there is no token %s: `andon token list` shows the names", text.Quote(name))
		}
		if err != nil {
			return err
		}
		if id != "" && id != current {
			return fault.New(fault.Conflict,
				"that token has been revoked already, and a new one is named %s now, so nothing was changed", name)
		}
		t.changes.Topics |= TopicSignIns
		key, err := queryString(&t.view, `DELETE FROM tokens WHERE name = ? RETURNING `+tokenKey, name)
		if err != nil {
			return err
		}
		return t.recordRemoval(removal{Kind: revokedToken, Key: key})
	})
}
