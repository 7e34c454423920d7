package store

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
)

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

// publicID is an expression on a row that has a hash. It tells that row from a later one of the same name,
// and is of no use for finding the secret.
const publicID = `lower(hex(substr(hash, 1, 6)))`
