package templates

import (
	"net/url"

	"andon/internal/access"
	"andon/store"
)

// These are the paths of a sign-in through an OpenID Connect provider.
const (
	OIDCStartPath    = "/login/oidc"
	OIDCCallbackPath = OIDCStartPath + "/callback"
)

// LoginView is what the sign-in page shows. It offers a link or an invitation if it has one, and otherwise asks.
type LoginView struct {
	Next string
	// Current is whom this browser is signed in as already, or the zero value.
	Current access.Caller
	// Link is the code of a sign-in link, and LinkName is whom it signs the browser in as.
	Link       string
	LinkName   string
	Invitation store.Invitation
	// Issuer is empty if there is no provider.
	Issuer    string
	ServerURL string
	Problem   string
	// TriedToken says that the problem is about a token that was typed.
	TriedToken bool
}

// linkNeedsConsent reports whether the link would record what this person does under another name than so far.
// Any page can send a browser to a link, so it then waits for a press.
func (v LoginView) linkNeedsConsent() bool {
	return v.Current.May(access.Respond) && v.Current.Name != v.LinkName
}

func (v LoginView) providerURL() string {
	return v.ServerURL + OIDCStartPath + "?next=" + url.QueryEscape(v.Next)
}

// providerName returns the part of an issuer that people know their provider by.
func providerName(issuer string) string {
	u, err := url.Parse(issuer)
	if err != nil {
		return issuer
	}
	return u.Host
}

// describeRole completes the sentence "You can …".
func describeRole(role access.Role) string {
	switch role {
	case access.Operator:
		return "do everything, which includes running programs on the server"
	case access.Responder:
		return "read the board, comment, and deal with what needs a person"
	default:
		return "read the board"
	}
}
