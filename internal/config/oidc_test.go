package config

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/access"
)

const oidcFile = `server:
  oidc:
    issuer: %s
    client_id: andon
    client_secret_env: OIDC_CLIENT_SECRET
    roles:
      operator: {subjects: [007, 108977318812345678901]}
`

func TestIssuersAndSubjectsStayAsTheyAreWritten(t *testing.T) {
	for _, issuer := range []string{"https://example.com/realms/Acme/", "http://127.0.0.1:3000", "http://localhost"} {
		fromWindows := "\uFEFF" + strings.ReplaceAll(fmt.Sprintf(oidcFile, issuer), "\n", "\r\n")
		provider := mustParse(t, fromWindows).OIDC.Provider()
		for subject, want := range map[string]access.Role{
			"007": access.Operator, "108977318812345678901": access.Operator, "7": "",
		} {
			if got := provider.RoleOf(access.Identity{Issuer: issuer, Subject: subject}); got != want {
				t.Errorf("%s at %s has the role %q", subject, issuer, got)
			}
		}
	}
}

func TestAnUnsafeOrMistypedIssuerIsRefused(t *testing.T) {
	for issuer, want := range map[string]string{
		"http://git.example.com":           "must start with https://",
		"git.example.com":                  "must be the provider's address",
		"https://me:password@example.com":  "with no user",
		"https://example.com/.well-known/": "/.well-known/",
	} {
		wantParseError(t, fmt.Sprintf(oidcFile, issuer), "server.oidc.issuer", want)
	}
}
