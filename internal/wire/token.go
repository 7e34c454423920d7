package wire

import "andon/internal/access"

// NewToken is the body of a request to create a token.
type NewToken struct {
	Name             string   `json:"name" doc:"Recorded as the actor of everything that is done with the token."`
	Role             string   `json:"role" doc:"viewer, emitter, responder or operator."`
	ExpiresInSeconds *float64 `json:"expires_in_seconds,omitempty" doc:"By default the token never expires."`
}

// Token is a named credential with a role.
type Token struct {
	Name       string      `json:"name"`
	Role       access.Role `json:"role"`
	CreatedBy  *string     `json:"created_by" doc:"Null for admin, and for a token from before this was recorded."`
	CreatedAt  Unix        `json:"created_at"`
	ExpiresAt  *Unix       `json:"expires_at" doc:"Null if the token never expires."`
	LastUsedAt *Unix       `json:"last_used_at" doc:"Up to 5 minutes too early. Null if no use is recorded."`
	Token      string      `json:"token,omitempty" doc:"Present only in the response that creates the token."`
}

// NewInvitation is the body of a request to invite someone.
type NewInvitation struct {
	Name             string   `json:"name" doc:"Recorded as the actor of everything that the person does."`
	Role             string   `json:"role" doc:"viewer, responder or operator."`
	ExpiresInSeconds *float64 `json:"expires_in_seconds,omitempty" doc:"How long the link works: 7 days by default."`
	Again            bool     `json:"again,omitempty" doc:"This is the person who was invited under this name before."`
}

// Invitation is a link that signs one person in, once.
type Invitation struct {
	Name      string      `json:"name"`
	Role      access.Role `json:"role"`
	InvitedBy string      `json:"invited_by"`
	CreatedAt Unix        `json:"created_at"`
	ExpiresAt Unix        `json:"expires_at"`
	URL       string      `json:"url,omitempty" doc:"Present only in the response that creates the invitation."`
}

// SignIn is a browser that is signed in.
type SignIn struct {
	ID         string        `json:"id"`
	Name       string        `json:"name"`
	Role       *access.Role  `json:"role" doc:"Null if config.yaml no longer gives this person a role."`
	Method     access.Method `json:"method" enum:"token,link,invitation,oidc"`
	InvitedBy  *string       `json:"invited_by" doc:"Null unless the method is invitation."`
	Issuer     *string       `json:"issuer" doc:"Null unless the method is oidc."`
	Subject    *string       `json:"subject" doc:"Null unless the method is oidc."`
	CreatedAt  Unix          `json:"created_at"`
	ExpiresAt  Unix          `json:"expires_at"`
	LastUsedAt *Unix         `json:"last_used_at" doc:"Up to 5 minutes too early. Null if no use is recorded."`
	Yours      bool          `json:"yours" doc:"It was made with the token that sent this request."`
}

// SignInLink is a link that signs in one browser, once.
type SignInLink struct {
	URL       string `json:"url"`
	ExpiresAt Unix   `json:"expires_at"`
}

// SignInURL returns the URL of the sign-in link that has the given code.
func SignInURL(server, code string) string {
	return server + "/login?link=" + code
}

// InvitationURL returns the URL of the invitation that has the given code.
func InvitationURL(server, code string) string {
	return server + "/login?invitation=" + code
}
