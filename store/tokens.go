package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"strings"
	"time"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

// Tokens is who may use the server, and which browsers are signed in as them.
type Tokens struct{ s *Store }

// Admin is the name of the token in the data folder.
const Admin = "admin"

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

// hashSecret needs no salt or stretching, as every secret is long and random.
func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

const insertToken = `INSERT INTO tokens (name, role, hash, created_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`

// SetAdmin makes token the admin's. A change of token signs its browsers out.
func (ts Tokens) SetAdmin(ctx context.Context, token string) error {
	return update(ctx, ts.s, func(t *tx) error {
		if err := t.exec(`DELETE FROM tokens WHERE name = ? AND hash != ?`, Admin, hashSecret(token)); err != nil {
			return err
		}
		return t.exec(insertToken, Admin, access.Operator, hashSecret(token), at(&t.now))
	})
}

func bindCaller(c *access.Caller) []any {
	return []any{&c.Name, &c.Role}
}

// Identify returns whose a token is.
func (ts Tokens) Identify(ctx context.Context, token string) (access.Caller, error) {
	return read(ctx, ts.s, func(v *view) (access.Caller, error) {
		caller, err := one(v, bindCaller, `SELECT name, role FROM tokens WHERE hash = ?`, hashSecret(token))
		return caller, unauthorized(err, "that token is not valid: the admin's is in admin.token, in the data folder")
	})
}

// Token is a named token. Its secret is known only when it is made.
type Token struct {
	access.Caller
	CreatedAt time.Time
	Secret    string
}

// Create makes a token.
func (ts Tokens) Create(ctx context.Context, name, role string) (token Token, err error) {
	var nameErr, roleErr error
	token.Name, nameErr = limit.Name("name", name)
	token.Role, roleErr = access.ParseRole(role)
	if err := cmp.Or(nameErr, roleErr); err != nil {
		return token, err
	}
	ctx = WithRequest(ctx, "") // a receipt would store the secret itself
	return write(ctx, ts.s, func(t *tx) (Token, error) {
		taken, err := one(&t.view, value[bool], `SELECT EXISTS (SELECT 1 FROM tokens WHERE name = ?)`, token.Name)
		if err != nil || taken || token.Name == task.Dispatcher {
			return token, cmp.Or(err, fault.New(fault.Conflict, "the name %s is taken: choose another, or revoke that token first", token.Name))
		}
		token.Secret, token.CreatedAt = NewToken(), t.now
		return token, t.exec(insertToken, token.Name, token.Role, hashSecret(token.Secret), at(&t.now))
	})
}

// List returns every token, by name.
func (ts Tokens) List(ctx context.Context) ([]Token, error) {
	return read(ctx, ts.s, func(v *view) ([]Token, error) {
		return all(v, func(t *Token) []any { return append(bindCaller(&t.Caller), at(&t.CreatedAt)) }, `SELECT name, role, created_at FROM tokens ORDER BY name`)
	})
}

// Revoke ends a token, with its sign-ins and its open streams.
func (ts Tokens) Revoke(ctx context.Context, name string) error {
	if name = strings.ToLower(name); name == Admin {
		return fault.New(fault.Conflict, "the admin's token cannot be revoked: delete admin.token and restart the server, which makes a new one")
	}
	return update(ctx, ts.s, func(t *tx) error {
		if _, err := one(&t.view, value[string], `SELECT name FROM tokens WHERE name = ?`, name); errors.Is(err, sql.ErrNoRows) {
			return fault.New(fault.NotFound, "there is no token %s: `andon token list` shows the names", text.Quote(name))
		}
		t.changes.Topics |= TopicSignIns
		return t.exec(`DELETE FROM tokens WHERE name = ?`, name)
	})
}
