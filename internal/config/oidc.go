package config

import (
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
		"issuer": scalar(&oidc.Issuer, parseString).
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
