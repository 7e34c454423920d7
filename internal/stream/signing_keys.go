package stream

import "time"

// rotationOverlap is how long calls are signed with both secrets after a rotation, so that a receiver can switch.
const rotationOverlap = 24 * time.Hour

// Keys holds the secrets that sign a subscription's calls.
type Keys struct {
	Secret string
	// OldSecret is the secret that the latest rotation replaced. It is empty if there has been no rotation.
	OldSecret string
	RotatedAt time.Time
}

// SigningSecrets returns the secrets with which a call is signed at the given time.
func (k Keys) SigningSecrets(now time.Time) []string {
	if k.OldSecret != "" && now.Sub(k.RotatedAt) < rotationOverlap {
		return []string{k.Secret, k.OldSecret}
	}
	return []string{k.Secret}
}

// RotateSecret replaces the signing secret. Calls are also signed with the old one for another day.
func RotateSecret(secret string) Action {
	return func(c *Change) error {
		c.Sub.Keys = Keys{Secret: secret, OldSecret: c.Sub.Secret, RotatedAt: c.Now}
		return nil
	}
}
