package stream

import "time"

// After a rotation, the old secret signs too for this long.
const rotationOverlap = 24 * time.Hour

// Keys holds the secrets that sign a subscription's calls.
type Keys struct {
	Secret    string
	OldSecret string
	RotatedAt time.Time
}

// Signing returns the secrets that sign a call now.
func (k Keys) Signing(now time.Time) []string {
	if k.OldSecret != "" && now.Sub(k.RotatedAt) < rotationOverlap {
		return []string{k.Secret, k.OldSecret}
	}
	return []string{k.Secret}
}

// Rotate replaces the secret.
func Rotate(secret string) Action {
	return func(c *Change) error {
		c.Sub.Keys = Keys{Secret: secret, OldSecret: c.Sub.Secret, RotatedAt: c.Now}
		return nil
	}
}
