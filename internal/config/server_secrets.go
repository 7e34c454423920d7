package config

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"

	"andon/internal/task"
)

// This file deals with the variables that only the server may read, such as a forge's token or a hook's secret.

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// pastedSecret matches the tokens of GitHub, Gitea and Forgejo, and the usual secrets of webhooks.
	// Some of those are valid names too.
	pastedSecret = regexp.MustCompile(`^(?:gh[pousr]_\w{30,}|github_pat_\w{30,}|whsec_\w{24,}|[0-9a-f]{32,})$`)
)

// secretVariable returns a parser for the name of the variable that holds a secret. Its error never repeats the value.
func secretVariable(noun, example string) func(key, s string) (string, error) {
	return func(key, s string) (string, error) {
		if !variableName.MatchString(s) || pastedSecret.MatchString(s) {
			return "", fmt.Errorf("%s must be the name of a variable in the server's environment, such as %s, "+
				"with no $, and not the %s itself", key, example, noun)
		}
		return s, nil
	}
}

// serverSecrets maps each of those variables to what it holds.
func serverSecrets(config Config) map[string]string {
	policy := config.Policy
	secrets := map[string]string{}
	for _, h := range policy.Hooks {
		secrets[h.SecretEnv] = "hook's secret"
	}
	for _, profile := range policy.Profiles {
		if profile.Forge.TokenEnv != "" {
			secrets[profile.Forge.TokenEnv] = "forge's token"
		}
	}
	if config.OIDC.ClientSecretEnv != "" {
		secrets[config.OIDC.ClientSecretEnv] = "sign-in client's secret"
	}
	if policy.SMTP.PasswordEnv != "" {
		secrets[policy.SMTP.PasswordEnv] = "mail server's password"
	}
	return secrets
}

// withholdServerSecrets keeps those variables from every profile and receiver. It refuses one that asks for any of them
// by name, since it would never get it. The node is the whole file.
func withholdServerSecrets(root *yaml.Node, config Config) error {
	policy := config.Policy
	secrets := serverSecrets(config)
	withheld := slices.Sorted(maps.Keys(secrets))
	profiles := map[string]task.Program{}
	for name, profile := range policy.Profiles {
		profile.Withheld = withheld
		policy.Profiles[name], profiles[name] = profile, profile.Program
	}
	for name, receiver := range policy.Receivers {
		receiver.Withheld = withheld
		policy.Receivers[name] = receiver
	}
	if err := checkPrograms(root, "profiles", profiles, secrets); err != nil {
		return err
	}
	return checkPrograms(root, "receivers", policy.Receivers, secrets)
}

func checkPrograms(
	root *yaml.Node, sectionName string, programs map[string]task.Program, secrets map[string]string,
) error {
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		for _, variable := range programs[name].Withheld {
			key := keyThatNames(programs[name], variable)
			if key == "" {
				continue
			}
			return errorAt(nodeAt(root, sectionName, name, key),
				"%s.%s.%s names %s, which is a %s, and only Andon itself gets that: "+
					"remove it, or keep the %[5]s in a variable of its own",
				sectionName, name, key, variable, secrets[variable])
		}
	}
	return nil
}

// keyThatNames returns the key by which a program asks for a variable, or "" if it does not.
func keyThatNames(program task.Program, variable string) string {
	if _, isSet := program.Env[variable]; isSet {
		return "env"
	}
	if slices.Contains(program.PassEnv, variable) {
		return "pass_env"
	}
	return ""
}
