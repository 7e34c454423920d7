package wire

import "andon/internal/access"

// NewToken is the body of a request to create a token.
type NewToken struct {
	Name string `json:"name" doc:"Recorded as the actor of everything that is done with the token."`
	Role string `json:"role" doc:"viewer, emitter or operator."`
}

// Token is a named credential with a role.
type Token struct {
	Name      string      `json:"name"`
	Role      access.Role `json:"role"`
	CreatedAt Unix        `json:"created_at"`
	Token     string      `json:"token,omitempty" doc:"Present only in the response that creates the token."`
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
