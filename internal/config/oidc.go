package config

import (
	"go.yaml.in/yaml/v3"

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
			"groups":   stringList(&members.Groups),
			"subjects": stringList(&members.Subjects),
		})
	}
	decode := section(fields{
		"issuer":            scalar(&oidc.Issuer, parseString),
		"client_id":         scalar(&oidc.ClientID, parseString),
		"client_secret_env": scalar(&oidc.ClientSecretEnv, secretVariable("secret", "OIDC_CLIENT_SECRET")),
		"roles":             section(roles),
	})
	return func(key string, node *yaml.Node) error {
		if err := decode(key, node); err != nil {
			return err
		}
		if oidc.Issuer == "" || oidc.ClientID == "" || oidc.ClientSecretEnv == "" {
			return errorAt(node, "%s needs an issuer, a client_id and a client_secret_env", key)
		}
		return nil
	}
}
