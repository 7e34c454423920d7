package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
)

const (
	// LinkLifetime is how long a sign-in link works.
	LinkLifetime = 10 * time.Minute
	// SignInLifetime is how long a browser stays signed in.
	SignInLifetime = 30 * 24 * time.Hour
)

// NewLink returns the code of a link that signs one browser in under a token's name.
func (ts Tokens) NewLink(ctx context.Context, name string) (string, error) {
	ctx = withoutReceipt(ctx) // A receipt would store the code itself.
	return write(ctx, ts.s, func(t *tx) (string, error) { return t.createSignIn(name, true, LinkLifetime) })
}

// SignIn returns the secret of a new sign-in under a token's name.
func (ts Tokens) SignIn(ctx context.Context, name string) (string, error) {
	return write(ctx, ts.s, func(t *tx) (string, error) { return t.createSignIn(name, false, SignInLifetime) })
}

// SignInByLink uses up a link, and returns the secret of a new sign-in.
func (ts Tokens) SignInByLink(ctx context.Context, code string) (string, error) {
	return write(ctx, ts.s, func(t *tx) (string, error) {
		name, err := queryString(&t.view,
			`DELETE FROM sign_ins WHERE hash = ? AND is_link AND expires_at > ? RETURNING token`,
			hashSecret(code), timeArg(t.now))
		if errors.Is(err, sql.ErrNoRows) {
			return "", fault.New(fault.Unauthorized,
				"that link has been used, or is more than 10 minutes old: `andon open` makes a new one")
		}
		if err != nil {
			return "", err
		}
		return t.createSignIn(name, false, SignInLifetime)
	})
}

// createSignIn stores a new sign-in or link, and returns its secret. It also deletes those that have expired.
func (t *tx) createSignIn(tokenName string, isLink bool, lifetime time.Duration) (string, error) {
	if err := t.exec(`DELETE FROM sign_ins WHERE expires_at <= ?`, timeArg(t.now)); err != nil {
		return "", err
	}
	secret := newSecret("")
	err := t.insertRow("sign_ins", []column{
		blobColumn("hash", new(hashSecret(secret))),
		stringColumn("token", &tokenName),
		boolColumn("is_link", &isLink),
		timeColumn("expires_at", new(t.now.Add(lifetime))),
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// SignedIn returns the caller whose token a browser is signed in with.
func (ts Tokens) SignedIn(ctx context.Context, secret string) (access.Caller, error) {
	return read(ctx, ts.s, func(v *view) (access.Caller, error) {
		caller, err := selectRow(v, bindCaller, `FROM sign_ins JOIN tokens ON name = token
			WHERE sign_ins.hash = ? AND NOT is_link AND expires_at > ?`, hashSecret(secret), timeArg(v.now))
		if errors.Is(err, sql.ErrNoRows) {
			err = fault.New(fault.Unauthorized, "you are not signed in")
		}
		return caller, err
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
	key, err := read(ctx, ts.s, func(v *view) (string, error) {
		return queryString(v, `SELECT value FROM settings WHERE name = 'cookie_key'`)
	})
	if err != nil {
		return nil, err
	}
	return []byte(key), nil
}
