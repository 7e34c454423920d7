package access

import (
	"time"

	"andon/internal/limit"
)

// Method is how a browser has signed in.
type Method string

// The ways to sign in.
const (
	ByToken      Method = "token"
	ByLink       Method = "link" // The link was made with a token, and stands for it.
	ByInvitation Method = "invitation"
	ByOIDC       Method = "oidc"
)

const (
	// LinkLifetime is how long a sign-in link works.
	LinkLifetime = 10 * time.Minute
	// InvitationLifetime is how long an invitation works, unless its sender says otherwise.
	InvitationLifetime = 7 * 24 * time.Hour
	// SignInLifetime is how long a browser stays signed in at most.
	SignInLifetime = 30 * 24 * time.Hour
	// OIDCLifetime is how long a sign-in through an identity provider lasts. Andon cannot ask the provider again
	// in that time, so this is also how long a removed group or a disabled account keeps working.
	OIDCLifetime = 12 * time.Hour
)

// Lifetime returns how long a sign-in of this kind lasts.
func (m Method) Lifetime() time.Duration {
	if m == ByOIDC {
		return OIDCLifetime
	}
	return SignInLifetime
}

// ParseSignInRole parses a role that may use the dashboard, ignoring letter case.
func ParseSignInRole(s string) (Role, error) {
	return limit.OneOf("role", s, SignInRoles)
}
