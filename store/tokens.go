package store

import (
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

// Tokens stores who may use the server, and which browsers are signed in as them.
type Tokens struct{ s *Store }

// Admin is the name of the token in the data folder.
const Admin = "admin"

const (
	tokenPrefix    = "andon_"
	runTokenPrefix = "andon_run_"
)

// NewToken returns a new random token.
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

// hashSecret needs no salt or stretching, because every secret is long and random.
func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Token is a named token.
type Token struct {
	access.Caller
	CreatedAt time.Time
	Secret    string // Secret is set only in the result of [Tokens.Create], because only its hash is stored.
}

func bindCaller(c *access.Caller) []column {
	return []column{
		stringColumn("name", &c.Name),
		stringColumn("role", &c.Role),
	}
}

func bindToken(t *Token) []column {
	return append(bindCaller(&t.Caller), timeColumn("created_at", &t.CreatedAt))
}

// insertToken does nothing if the token is already stored.
func (t *tx) insertToken(token Token) error {
	hash := hashSecret(token.Secret)
	return t.upsertRow("tokens", append(bindToken(&token), blobColumn("hash", &hash)), `ON CONFLICT DO NOTHING`)
}

func (v *view) tokenExists(name string) (bool, error) {
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM tokens WHERE name = ?)`, name)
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

// Identify returns the caller that a token belongs to.
func (ts Tokens) Identify(ctx context.Context, token string) (access.Caller, error) {
	return read(ctx, ts.s, func(v *view) (access.Caller, error) {
		caller, err := selectRow(v, bindCaller, `FROM tokens WHERE hash = ?`, hashSecret(token))
		if errors.Is(err, sql.ErrNoRows) {
			err = fault.New(fault.Unauthorized,
				"that token is not valid: the admin's is in admin.token, in the data folder")
		}
		return caller, err
	})
}

// Create creates a token.
func (ts Tokens) Create(ctx context.Context, name, roleName string) (Token, error) {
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
		taken, err := t.tokenExists(name)
		if err != nil {
			return Token{}, err
		}
		if taken || name == task.Dispatcher {
			return Token{}, fault.New(fault.Conflict,
				"the name %s is taken: choose another, or revoke that token first", name)
		}
		token := Token{Caller: access.Caller{Name: name, Role: role}, CreatedAt: t.now, Secret: NewToken()}
		if err := t.insertToken(token); err != nil {
			return Token{}, err
		}
		return token, nil
	})
}

// List returns every token, sorted by name.
func (ts Tokens) List(ctx context.Context) ([]Token, error) {
	return read(ctx, ts.s, func(v *view) ([]Token, error) {
		return selectRows(v, bindToken, `FROM tokens ORDER BY name`)
	})
}

// Revoke deletes a token, which also ends its sign-ins and its open streams.
func (ts Tokens) Revoke(ctx context.Context, name string) error {
	name = strings.ToLower(name)
	if name == Admin {
		return fault.New(fault.Conflict,
			"the admin's token cannot be revoked: delete admin.token and restart the server, which makes a new one")
	}
	return revoke(ctx, ts.s, func(t *tx) error {
		exists, err := t.tokenExists(name)
		if err != nil {
			return err
		}
		if !exists {
			return fault.New(fault.NotFound,
				"there is no token %s: `andon token list` shows the names", text.Quote(name))
		}
		t.changes.Topics |= TopicSignIns
		key, err := queryString(&t.view, `DELETE FROM tokens WHERE name = ? RETURNING `+tokenKey, name)
		if err != nil {
			return err
		}
		return t.recordRemoval(removal{Kind: revokedToken, Key: key})
	})
}
