package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"strings"
	"time"

	"andon/internal/fault"
)

// Tokens is who may use the server, and which browsers are signed in as them.
type Tokens struct{ s *Store }

// Admin is the name of the token in the data folder.
const Admin = "admin"

// How long a way in lasts.
const (
	LinkLifetime   = 10 * time.Minute
	SignInLifetime = 30 * 24 * time.Hour
)

const (
	tokenPrefix    = "andon_"
	runTokenPrefix = "andon_run_"
)

// NewToken draws a token.
func NewToken() string {
	return newSecret(tokenPrefix)
}

// IsRunToken reports whether a token has the form of a worker's.
func IsRunToken(token string) bool {
	return strings.HasPrefix(token, runTokenPrefix)
}

func newSecret(prefix string) string {
	return prefix + rand.Text()
}

// digest needs no salt or stretching, as every secret is long and random.
func digest(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// SetAdmin makes token the admin's. A change of token signs its browsers out.
func (ts Tokens) SetAdmin(ctx context.Context, token string) error {
	return update(ctx, ts.s, func(t *tx) error {
		if err := t.exec(`DELETE FROM tokens WHERE name = ? AND hash != ?`, Admin, digest(token)); err != nil {
			return err
		}
		return t.exec(`INSERT INTO tokens (name, hash) VALUES (?, ?) ON CONFLICT DO NOTHING`, Admin, digest(token))
	})
}

// Name returns the name of a token, which is the actor of what it does.
func (ts Tokens) Name(ctx context.Context, token string) (string, error) {
	return read(ctx, ts.s, func(v *view) (string, error) {
		name, err := one(v, value[string], `SELECT name FROM tokens WHERE hash = ?`, digest(token))
		return name, unauthorized(err, "that token is not valid: the admin's is in admin.token, in the data folder")
	})
}

// NewLink returns the code of a link that signs one browser in under a token's name.
func (ts Tokens) NewLink(ctx context.Context, name string) (string, error) {
	ctx = WithRequest(ctx, "") // a receipt would store the code itself
	return write(ctx, ts.s, func(t *tx) (string, error) { return t.admit(name, true, LinkLifetime) })
}

// SignIn returns the secret of a new sign-in under a token's name.
func (ts Tokens) SignIn(ctx context.Context, name string) (string, error) {
	return write(ctx, ts.s, func(t *tx) (string, error) { return t.admit(name, false, SignInLifetime) })
}

// SignInByLink uses up a link, and returns the secret of a new sign-in.
func (ts Tokens) SignInByLink(ctx context.Context, code string) (string, error) {
	return write(ctx, ts.s, func(t *tx) (string, error) {
		name, err := one(&t.view, value[string],
			`DELETE FROM sign_ins WHERE hash = ? AND is_link AND expires_at > ? RETURNING token`, digest(code), at(&t.now))
		if err != nil {
			return "", unauthorized(err, "that link has been used, or is more than 10 minutes old: `andon open` makes a new one")
		}
		return t.admit(name, false, SignInLifetime)
	})
}

func (t *tx) admit(name string, isLink bool, lifetime time.Duration) (string, error) {
	if err := t.exec(`DELETE FROM sign_ins WHERE expires_at <= ?`, at(&t.now)); err != nil {
		return "", err
	}
	secret := newSecret("")
	return secret, t.exec(`INSERT INTO sign_ins (hash, token, is_link, expires_at) VALUES (?, ?, ?, ?)`,
		digest(secret), name, isLink, at(new(t.now.Add(lifetime))))
}

// SignedIn returns the name of the token that a browser is signed in with.
func (ts Tokens) SignedIn(ctx context.Context, secret string) (string, error) {
	return read(ctx, ts.s, func(v *view) (string, error) {
		name, err := one(v, value[string],
			`SELECT token FROM sign_ins WHERE hash = ? AND NOT is_link AND expires_at > ?`, digest(secret), at(&v.now))
		return name, unauthorized(err, "you are not signed in")
	})
}

// SignOut ends a sign-in.
func (ts Tokens) SignOut(ctx context.Context, secret string) error {
	return update(ctx, ts.s, func(t *tx) error {
		t.news.Topics |= TopicSignIns
		return t.exec(`DELETE FROM sign_ins WHERE hash = ?`, digest(secret))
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
