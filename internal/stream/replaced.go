package stream

import (
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
)

// HaltReplaced halts a restored subscription whose address or signing secret was replaced after the backup,
// if the newer one is lost.
const HaltReplaced HaltReason = "replaced"

// ReplacesAddress reports whether these settings drop a URL, a receiver or a header that the old ones had.
func (s Settings) ReplacesAddress(old Settings) bool {
	for name, value := range old.Headers {
		if s.Headers[name] != value {
			return true
		}
	}
	return s.URL != old.URL || s.Receiver != old.Receiver || (old.ReadyURL != "" && s.ReadyURL != old.ReadyURL)
}

// WithAddressOf returns the settings with everything from other that says where and how to reach the receiver.
func (s Settings) WithAddressOf(other Settings) Settings {
	s.URL = other.URL
	s.Receiver = other.Receiver
	s.ReadyURL = other.ReadyURL
	s.Headers = other.Headers
	s.Format = other.Format
	return s
}

// SecretAt returns the secret that was the newest at a time, or the next newer one if that has been dropped.
func (k Keys) SecretAt(at time.Time) string {
	for _, old := range slices.Backward(k.OldSecrets) {
		if old.RotatedAt > at.UnixMilli() {
			return old.Secret
		}
	}
	return k.Secret
}

// WithoutExpired returns the keys without the old secrets that no longer sign.
func (k Keys) WithoutExpired(now time.Time) Keys {
	k.OldSecrets = k.unexpired(now)
	return k
}

// HaltForLostAddress drops an address that must not be called again, and halts the subscription.
func HaltForLostAddress(c *Change) error {
	c.Sub.Settings = c.Sub.WithAddressOf(Settings{Format: c.Sub.Format, Headers: map[string]string{}})
	c.haltAsReplaced("its address or headers were replaced after the backup that was restored: " +
		"give them again with `andon subscription edit`")
	return nil
}

// standInMark starts the key of a signing secret that nobody knows. It is valid base64, so a test call can be signed.
const standInMark = "whsec_lostlost"

// NeedsAddress reports whether the subscription is halted until a person gives it an address again.
func (s Subscription) NeedsAddress() bool {
	return s.Halt == HaltReplaced && s.URL == "" && s.Receiver == ""
}

// NeedsSecret reports whether the subscription is halted until a person gets it a new signing secret.
func (s Subscription) NeedsSecret() bool {
	return s.Halt == HaltReplaced && s.IsWebhook() && strings.HasPrefix(s.Secret, standInMark)
}

// HaltForLostSecret drops the signing secrets that must not sign again in favour of one that nobody knows.
// It halts a webhook, whose receiver would refuse that signature. A command or a mail gets none.
func HaltForLostSecret(secret string) Action {
	return func(c *Change) error {
		c.Sub.Keys = Keys{Secret: standInMark + strings.TrimPrefix(secret, "whsec_")}
		if c.Sub.Receiver == "" && !c.Sub.IsMail() {
			c.haltAsReplaced("its signing secret was rotated after the backup that was restored: " +
				"get a new one with `andon subscription rotate-secret`, and give it to the receiver")
		}
		return nil
	}
}

// haltAsReplaced adds to the error of an earlier such halt, because the address and the secret can both be lost.
func (c *Change) haltAsReplaced(why string) {
	s := &c.Sub
	if s.Halt == HaltReplaced && s.LastError != why {
		why = s.LastError + "; and " + why
	}
	s.LastError = why
	s.LastErrorSummary = why
	c.halt(HaltReplaced)
}

// RequireAddress refuses an action that would let a subscription deliver before its lost address has been given again.
func RequireAddress(action Action) Action {
	return func(c *Change) error {
		if err := action(c); err != nil {
			return err
		}
		if s := c.Sub; s.Halt == "" && s.URL == "" && s.Receiver == "" && !s.IsTrigger {
			return fault.New(fault.Conflict,
				"%s has no address: give it a URL or a receiver with `andon subscription edit` first", s.Name)
		}
		return nil
	}
}
