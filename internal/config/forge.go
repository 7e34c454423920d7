package config

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"andon/internal/task"
)

// No error in this file repeats a value that could not be understood, because that value may be a token.

const forgeExample = "forge: {url: https://api.github.com/repos/OWNER/REPO, token_env: GITHUB_TOKEN}"

func forgeSection(forge *task.Forge) decoder {
	const defaultRemote = "origin"
	return section(fields{
		"url": scalar(&forge.URL, parseForgeURL).
			doc("The repository's address in the API, such as https://api.github.com/repos/OWNER/REPO."),
		"token_env": scalar(&forge.TokenEnv, secretVariable("token", "GITHUB_TOKEN")).
			doc("The name of the variable in the server's environment that holds the token."),
		"remote": showDefault(scalar(&forge.Remote, parseRemote), defaultRemote).
			doc("The git remote that Andon fetches from and pushes to."),
	}).requires("url", "token_env").then(func(key string, node *yaml.Node) error {
		if forge.URL == "" || forge.TokenEnv == "" {
			return errorAt(node, "%s needs a url and a token_env, such as %s", key, forgeExample)
		}
		forge.Remote = cmp.Or(forge.Remote, defaultRemote)
		return nil
	})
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

var remoteName = regexp.MustCompile(`^\w[\w./-]*$`)

func parseRemote(key, s string) (string, error) {
	if !remoteName.MatchString(s) {
		return "", fmt.Errorf("%s must be a name that `git remote` lists, such as origin", key)
	}
	return s, nil
}
