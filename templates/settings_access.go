package templates

import (
	"cmp"
	"time"

	"github.com/a-h/templ"

	"andon/internal/access"
	"andon/store"
)

// ShownIDField is the field in which a button sends the id of the token or the invitation that its row showed.
const ShownIDField = "id"

// AccessList is the start of a list that may be too long to show.
type AccessList[T any] struct {
	Rows    []T
	HasMore bool
}

// AccessView is what the settings page shows about who may use the board.
type AccessView struct {
	Now         time.Time
	Tokens      AccessList[store.Token]
	Invitations AccessList[store.Invitation]
	SignIns     AccessList[store.SignIn]
	// Own is the reader's sign-in, which is shown even if it is too old to be among the others.
	Own store.SignIn

	Provider  access.Provider
	ServerURL string
	// SecretEnv names the variable that holds the client's secret.
	SecretEnv string
	HasSecret bool
}

// AccessSections returns the sections of the settings page that say who may use the board.
func AccessSections(v AccessView) []SettingsSection {
	return []SettingsSection{
		{
			ID: "sign-ins", Title: "Sign-ins", Content: signInList(v),
			Summary: "The browsers that are signed in. Ending a sign-in also stops its open pages.",
		},
		{
			ID: "invitations", Title: "Invitations", Content: invitationSettings(v),
			Summary: "A link that signs a colleague in under their own name, once, with no token to paste.",
		},
		{
			ID: "provider", Title: "Single sign-on", Content: providerSettings(v),
			Summary: "People can sign in with the account that they have at an OpenID Connect provider.",
		},
		{
			ID: "tokens", Title: "Tokens", Content: tokenSettings(v),
			Summary: "For the command line and for programs. Give each its own, because actions are recorded by name.",
		},
	}
}

func describeMethod(s store.SignIn) string {
	switch s.Method {
	case access.ByOIDC:
		return "By single sign-on"
	case access.ByInvitation:
		return "Invited by " + cmp.Or(s.InvitedBy, "an operator")
	case access.ByLink:
		return "By a link"
	default:
		return "With a token"
	}
}

// lifetimeChoice is an option of a form's field "expires".
type lifetimeChoice struct{ value, label string }

var (
	tokenLifetimes = []lifetimeChoice{
		{"", "Never"}, {"1d", "In 1 day"}, {"7d", "In 7 days"}, {"30d", "In 30 days"}, {"90d", "In 90 days"},
		{"365d", "In 1 year"},
	}
	invitationLifetimes = []lifetimeChoice{{"7d", "In 7 days"}, {"1d", "In 1 day"}, {"1h", "In 1 hour"}}
)

// accessFormAttrs has a form keep what is chosen in it when the page is updated.
var accessFormAttrs = templ.Attributes{"class": "box access-form", "hx-morph-skip": true}
