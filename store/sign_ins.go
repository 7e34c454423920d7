package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
)

// How long a way in lasts.
const (
	LinkLifetime   = 10 * time.Minute
	SignInLifetime = 30 * 24 * time.Hour
)

// NewLink returns the code of a link that signs one browser in under a token's name.
func (ts Tokens) NewLink(ctx context.Context, name string) (string, error) {
	ctx = WithRequest(ctx, "") // a receipt would store the code itself
	return write(ctx, ts.s, func(t *tx) (string, error) { return t.createSignIn(name, true, LinkLifetime) })
}

// SignIn returns the secret of a new sign-in under a token's name.
func (ts Tokens) SignIn(ctx context.Context, name string) (string, error) {
	return write(ctx, ts.s, func(t *tx) (string, error) { return t.createSignIn(name, false, SignInLifetime) })
}

// SignInByLink uses up a link, and returns the secret of a new sign-in.
func (ts Tokens) SignInByLink(ctx context.Context, code string) (string, error) {
	return write(ctx, ts.s, func(t *tx) (string, error) {
		name, err := one(&t.view, value[string],
			`DELETE FROM sign_ins WHERE hash = ? AND is_link AND expires_at > ? RETURNING token`, hashSecret(code), at(&t.now))
		if err != nil {
			return "", unauthorized(err, "that link has been used, or is more than 10 minutes old: `andon open` makes a new one")
		}
		return t.createSignIn(name, false, SignInLifetime)
	})
}

func (t *tx) createSignIn(name string, isLink bool, lifetime time.Duration) (string, error) {
	if err := t.exec(`DELETE FROM sign_ins WHERE expires_at <= ?`, at(&t.now)); err != nil {
		return "", err
	}
	secret := newSecret("")
	return secret, t.exec(`INSERT INTO sign_ins (hash, token, is_link, expires_at) VALUES (?, ?, ?, ?)`,
		hashSecret(secret), name, isLink, at(new(t.now.Add(lifetime))))
}

// SignedIn returns whose token a browser is signed in with.
func (ts Tokens) SignedIn(ctx context.Context, secret string) (access.Caller, error) {
	return read(ctx, ts.s, func(v *view) (access.Caller, error) {
		caller, err := one(v, bindCaller, `SELECT name, role FROM sign_ins JOIN tokens ON name = token
			WHERE sign_ins.hash = ? AND NOT is_link AND expires_at > ?`, hashSecret(secret), at(&v.now))
		return caller, unauthorized(err, "you are not signed in")
	})
}

// SignOut ends a sign-in.
func (ts Tokens) SignOut(ctx context.Context, secret string) error {
	return update(ctx, ts.s, func(t *tx) error {
		t.changes.Topics |= TopicSignIns
		return t.exec(`DELETE FROM sign_ins WHERE hash = ?`, hashSecret(secret))
	})
}

// CookieKey returns the key that signs this database's cookies.
func (ts Tokens) CookieKey(ctx context.Context) ([]byte, error) {
	return read(ctx, ts.s, func(v *view) ([]byte, error) {
		return one(v, value[[]byte], `SELECT value FROM settings WHERE name = 'cookie_key'`)
	})
}

func unauthorized(err error, message string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fault.New(fault.Unauthorized, "%s", message)
	}
	return err
}
