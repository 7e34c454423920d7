package config

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/access"
)

// OIDC is the OpenID Connect provider through which people sign in. Its Issuer is empty if there is none.
type OIDC struct {
	Issuer   string
	ClientID string
	// ClientSecretEnv names the variable in the server's environment that holds the client's secret.
	ClientSecretEnv string
	Roles           map[access.Role]*access.Members
}

// Provider returns the part of the configuration that decides a person's role.
func (o OIDC) Provider() access.Provider {
	return access.Provider{Issuer: o.Issuer, Roles: o.Roles}
}

// ClientSecret returns the client's secret from this process's environment, or "" if it is not set there.
func (o OIDC) ClientSecret() string {
	return strings.TrimSpace(os.Getenv(o.ClientSecretEnv))
}

func oidcSection(oidc *OIDC) decoder {
	oidc.Roles = map[access.Role]*access.Members{}
	roles := fields{}
	for _, role := range access.SignInRoles {
		members := &access.Members{}
		oidc.Roles[role] = members
		roles[string(role)] = section(fields{
			"groups": stringList(&members.Groups).
				doc("The provider's groups whose members get this role."),
			"subjects": stringList(&members.Subjects).
				doc("The people who get this role, each by the provider's subject (sub) for them."),
		}).doc("Who signs in with the role " + string(role) + ".")
	}
	return section(fields{
		"issuer": scalar(&oidc.Issuer, parseIssuer).
			doc("The provider's address, as its discovery document gives it."),
		"client_id": scalar(&oidc.ClientID, parseString).
			doc("The id that the provider gave this application."),
		"client_secret_env": scalar(&oidc.ClientSecretEnv, secretVariable("secret", "OIDC_CLIENT_SECRET")).
			doc("The name of the variable in the server's environment that holds the client's secret."),
		"roles": section(roles).
			doc("The groups and subjects that get each role. Anyone else is refused."),
	}).then(func(key string, node *yaml.Node) error {
		if oidc.Issuer == "" || oidc.ClientID == "" || oidc.ClientSecretEnv == "" {
			return errorAt(node, "%s needs an issuer, a client_id and a client_secret_env", key)
		}
		return nil
	})
}

// parseIssuer leaves the issuer as it is written, because the provider's own must equal it, even in a final slash.
// Its errors do not repeat the value, which may have a password in it.
func parseIssuer(key, s string) (string, error) {
	u, err := url.Parse(s)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Host == "" || u.User != nil ||
		strings.ContainsAny(s, "?#") || strings.Contains(u.Path, "/.well-known/") {
		return "", fmt.Errorf("%s must be the provider's address, such as https://git.example.com, "+
			"with no user, query or /.well-known/ in it", key)
	}
	if u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return "", fmt.Errorf("%s must start with https://, or anyone on the network could sign in as anyone else; "+
			"only a provider on this machine may use http://", key)
	}
	return s, nil
}
