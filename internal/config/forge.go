package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"andon/internal/task"
)

// No error in this file repeats a value that could not be understood, because that value may be a token.

const forgeExample = "forge: {url: https://api.github.com/repos/OWNER/REPO, token_env: GITHUB_TOKEN}"

func forgeSection(forge *task.Forge) decoder {
	decode := section(fields{
		"url":       scalar(&forge.URL, parseForgeURL),
		"token_env": scalar(&forge.TokenEnv, parseTokenVariable),
		"remote":    scalar(&forge.Remote, parseRemote),
	})
	return func(key string, node *yaml.Node) error {
		if err := decode(key, node); err != nil {
			return err
		}
		if forge.URL == "" || forge.TokenEnv == "" {
			return errorAt(node, "%s needs a url and a token_env, such as %s", key, forgeExample)
		}
		forge.Remote = cmp.Or(forge.Remote, "origin")
		return nil
	}
}

var (
	repositoryInAPI = regexp.MustCompile(`/repos/[^/]+/[^/]+$`)
	repositoryPage  = regexp.MustCompile(`^/[^/]+/[^/]+$`)
)

// parseForgeURL parses a repository's address in the API of GitHub, Gitea or Forgejo.
func parseForgeURL(key, s string) (string, error) {
	address := strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(s), "/"), ".git")
	u, err := url.Parse(address)
	isWebAddress := err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	switch {
	case isWebAddress && (u.User != nil || strings.ContainsAny(address, "?#")):
		return "", fmt.Errorf("%s must have no user, password, ? or #: the token goes in the variable "+
			"that token_env names", key)
	case isWebAddress && repositoryInAPI.MatchString(u.Path):
		return u.String(), nil
	case isWebAddress && repositoryPage.MatchString(u.Path):
		return "", fmt.Errorf("%s is the repository's web page: use its address in the API, %s", key, apiAddress(u))
	default:
		return "", fmt.Errorf("%s must be the repository's address in the API, such as "+
			"https://api.github.com/repos/OWNER/REPO or https://gitea.example.com/api/v1/repos/OWNER/REPO", key)
	}
}

// apiAddress says where the API has the repository whose web page is given.
func apiAddress(page *url.URL) string {
	path := page.EscapedPath()
	if strings.HasSuffix("."+strings.ToLower(page.Host), ".github.com") {
		return "https://api.github.com/repos" + path
	}
	return fmt.Sprintf("%s://%s/api/v1/repos%s (with v3 for GitHub Enterprise Server)", page.Scheme, page.Host, path)
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// pastedToken matches the tokens of GitHub, and those of Gitea and Forgejo, some of which are valid names too.
	pastedToken = regexp.MustCompile(`^(?:gh[pousr]_\w{30,}|github_pat_\w{30,}|[0-9a-f]{40})$`)
	remoteName  = regexp.MustCompile(`^\w[\w./-]*$`)
)

func parseTokenVariable(key, s string) (string, error) {
	if !variableName.MatchString(s) || pastedToken.MatchString(s) {
		return "", fmt.Errorf("%s must be the name of a variable in the server's environment, such as GITHUB_TOKEN, "+
			"with no $, and not the token itself", key)
	}
	return s, nil
}

func parseRemote(key, s string) (string, error) {
	if !remoteName.MatchString(s) {
		return "", fmt.Errorf("%s must be a name that `git remote` lists, such as origin", key)
	}
	return s, nil
}

// withholdForgeTokens keeps every forge's token from every profile and receiver. It refuses one that asks for a token
// by name, since it would never get it. The node is the whole file.
func withholdForgeTokens(root *yaml.Node, policy *task.Policy) error {
	var tokens []string
	for _, profile := range policy.Profiles {
		if profile.Forge.TokenEnv != "" {
			tokens = append(tokens, profile.Forge.TokenEnv)
		}
	}
	slices.Sort(tokens)
	profiles := map[string]task.Program{}
	for name, profile := range policy.Profiles {
		profile.Withheld = tokens
		policy.Profiles[name], profiles[name] = profile, profile.Program
	}
	for name, receiver := range policy.Receivers {
		receiver.Withheld = tokens
		policy.Receivers[name] = receiver
	}
	if err := checkPrograms(root, "profiles", profiles, tokens); err != nil {
		return err
	}
	return checkPrograms(root, "receivers", policy.Receivers, tokens)
}

func checkPrograms(root *yaml.Node, sectionName string, programs map[string]task.Program, tokens []string) error {
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		for _, token := range tokens {
			key := keyThatNames(programs[name], token)
			if key == "" {
				continue
			}
			return errorAt(nodeAt(root, sectionName, name, key),
				"%s.%s.%s names %s, which is a forge's token, and only Andon itself gets that: "+
					"remove it, or keep the forge's token in a variable of its own", sectionName, name, key, token)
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
