package stream

import (
	"slices"
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

const (
	// rotationOverlap is how long a secret keeps signing after it is replaced, so that a receiver can switch.
	rotationOverlap = 24 * time.Hour
	// maxOldSecrets limits how many replaced secrets sign at once, because each adds a signature to every call.
	maxOldSecrets = 10
)

// Keys holds the secrets that sign a subscription's calls.
type Keys struct {
	Secret string
	// OldSecrets lists the secrets that rotations replaced, newest first. A rotation removes those that have expired.
	OldSecrets []OldSecret
}

// OldSecret is a signing secret that has been replaced. It is stored as JSON.
type OldSecret struct {
	Secret string `json:"secret"`
	// RotatedAt is when it was replaced, in Unix milliseconds.
	RotatedAt int64 `json:"rotated_at"`
}

func (o OldSecret) expiresAt() time.Time {
	return time.UnixMilli(o.RotatedAt).Add(rotationOverlap)
}

// unexpired returns the old secrets that still sign at the given time.
func (k Keys) unexpired(now time.Time) []OldSecret {
	return slices.DeleteFunc(slices.Clone(k.OldSecrets), func(o OldSecret) bool { return !now.Before(o.expiresAt()) })
}

// SigningSecrets returns the secrets with which a call is signed at the given time, newest first.
func (k Keys) SigningSecrets(now time.Time) []string {
	secrets := []string{k.Secret}
	for _, old := range k.unexpired(now) {
		secrets = append(secrets, old.Secret)
	}
	return secrets
}

// RotateSecret replaces the signing secret. Calls are also signed with the old one for another day, whatever
// rotations follow. At the limit it refuses, because the receiver may hold any of the secrets that still sign.
func RotateSecret(secret string) Action {
	return func(c *Change) error {
		if c.Sub.IsTrigger {
			return fault.New(fault.Conflict, "%s is a trigger, so it signs nothing and has no secret", c.Sub.Name)
		}
		signing := c.Sub.unexpired(c.Now)
		if len(signing) >= maxOldSecrets {
			return fault.New(fault.Conflict,
				"%s already signs with %d old secrets, which is the limit: rotate again when the oldest expires, %s",
				c.Sub.Name, len(signing), text.Relative(signing[len(signing)-1].expiresAt(), c.Now))
		}
		replaced := OldSecret{Secret: c.Sub.Secret, RotatedAt: c.Now.UnixMilli()}
		c.Sub.Keys = Keys{Secret: secret, OldSecrets: slices.Insert(signing, 0, replaced)}
		return nil
	}
}
