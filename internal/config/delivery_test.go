package config

import (
	"reflect"
	"strings"
	"testing"

	"andon/internal/task"
)

const forgeKeys = "land: pr, forge: {url: 'https://api.github.com/repos/acme/shop', token_env: SHOP_TOKEN}"

func TestParseDelivery(t *testing.T) {
	config := mustParse(t, `profiles:
  coder:
    agent: claude
    workspace: worktree:/srv/shop
    base: release/2.0
    setup: [npm, ci]
    review: Always
    reviewer: Critic
    land: PR
    forge:
      url: https://gitea.example.com/git/api/v1/repos/acme/shop/
      token_env: SHOP_TOKEN
      remote: upstream
  critic:
    agent: codex
`)
	want := task.Delivery{
		Base:     "release/2.0",
		Setup:    []string{"npm", "ci"},
		Review:   task.ReviewAlways,
		Reviewer: "critic",
		Land:     task.LandPR,
		Forge: task.Forge{
			URL:      "https://gitea.example.com/git/api/v1/repos/acme/shop",
			TokenEnv: "SHOP_TOKEN",
			Remote:   "upstream",
		},
	}
	if got := config.Policy.Profiles["coder"].Delivery; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDeliveryDefaults(t *testing.T) {
	forge := task.Forge{URL: "https://api.github.com/repos/acme/shop", TokenEnv: "SHOP_TOKEN", Remote: "origin"}
	tests := map[string]task.Delivery{
		"":                           {Review: task.ReviewAsked, Land: task.LandNone},
		"base: HEAD":                 {Review: task.ReviewAsked, Land: task.LandNone, Base: task.CheckedOutBranch},
		"land: merge":                {Review: task.ReviewAlways, Land: task.LandMerge},
		"review: asked, land: merge": {Review: task.ReviewAsked, Land: task.LandMerge},
		forgeKeys:                    {Review: task.ReviewAsked, Land: task.LandPR, Forge: forge},
	}
	for keys, want := range tests {
		got := mustParse(t, profileFile("agent: claude, "+keys)).Policy.Profiles["a"].Delivery
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, want %+v", keys, got, want)
		}
	}
}

// coderFile returns a file with the profiles shell and coder. The given lines are coder's, and start at line 5.
func coderFile(lines ...string) string {
	return "profiles:\n  shell: {command: ['{body_file}']}\n  Coder:\n    agent: claude\n    " +
		strings.Join(lines, "\n    ")
}

func forgeFile(url, tokenEnv, remote string) string {
	return coderFile("land: pr", "forge:", "  url: "+url, "  token_env: "+tokenEnv, "  remote: "+remote)
}

func TestDeliveryErrorsSayWhatToFix(t *testing.T) {
	const api = "https://api.github.com/repos/acme/shop"
	const forge = "forge: {url: '" + api + "', token_env: SHOP_TOKEN}"
	tests := []struct{ file, line, want string }{
		{coderFile("land: squash"), "line 5", "use none, merge or pr"},
		{coderFile("base: my branch"), "line 5", `profiles.coder.base "my branch" is not a name that git takes`},
		{coderFile("review: never"), "line 5", "use always or asked"},
		{coderFile("setup: npm ci"), "line 5", "profiles.coder.setup must be a list"},
		{coderFile("model: small", "reviewer: critic"), "line 6", `"critic" is not a profile: add it`},
		{coderFile("model: small", "reviewer: shell"), "line 6", "runs a card's body as a script"},
		{coderFile("model: small", "land: pr"), "line 6", "needs a forge"},
		{coderFile("land: merge", forge), "line 6", "add land: pr"},
		{coderFile("workspace: dir:/srv/shop", "land: merge"), "line 6", "use workspace: worktree:REPO"},
		{coderFile("land: pr", "forge: {url: '"+api+"'}"), "line 6", "needs a url and a token_env"},
		{forgeFile("https://github.com/acme/shop.git", "T", ""), "line 7", "in the API, " + api},
		{forgeFile("http://git.lan:3000/acme/shop", "T", ""), "line 7", "http://git.lan:3000/api/v1/repos/acme/shop"},
		{forgeFile("git@github.com:acme/shop.git", "T", ""), "line 7", "the repository's address in the API"},
		{forgeFile("https://api.github.com", "T", ""), "line 7", "the repository's address in the API"},
		{forgeFile(api, "$SHOP_TOKEN", ""), "line 8", "with no $"},
		{forgeFile(api, "T", "--mirror"), "line 9", "a name that `git remote` lists"},
		{coderFile("land: pr", forge, "pass_env: [SHOP_TOKEN]"), "line 7", "profiles.coder.pass_env names SHOP_TOKEN"},
		{coderFile("land: pr", forge, "env: {SHOP_TOKEN: x}"), "line 7", "profiles.coder.env names SHOP_TOKEN"},
		{
			coderFile("land: pr", forge) + "\nreceivers:\n  r:\n    command: [x]\n    pass_env: [SHOP_TOKEN]",
			"line 10", "receivers.r.pass_env names SHOP_TOKEN",
		},
	}
	for _, test := range tests {
		wantParseError(t, test.file, test.line+":", test.want)
	}
}

func TestForgeErrorsDoNotRepeatAToken(t *testing.T) {
	const api = "https://api.github.com/repos/acme/shop"
	token := "ghp_" + strings.Repeat("x1", 18)
	files := []string{
		forgeFile("https://me:"+token+"@api.github.com/repos/acme/shop", "T", ""),
		forgeFile("https://"+token+"@github.com/acme/shop", "T", ""),
		forgeFile(api+"?token="+token, "T", ""),
		forgeFile(api, token, ""),
		forgeFile(api, "T", "https://"+token+"@github.com/acme/shop"),
	}
	for _, file := range files {
		_, err := Parse([]byte(file), "/data")
		if err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("%q gives %v", file, err)
		}
	}
}

func TestNoProgramGetsAForgesTokenThroughAPrefix(t *testing.T) {
	policy := mustParse(t, `
profiles:
  coder: {agent: claude, pass_env: ["SHOP_*"], `+forgeKeys+`}
  other: {agent: claude, pass_env: ["SHOP_*"]}
receivers:
  pager: {command: [sh], pass_env: ["SHOP_*"]}`).Policy
	for _, program := range []task.Program{
		policy.Profiles["coder"].Program, policy.Profiles["other"].Program, policy.Receivers["pager"],
	} {
		env := program.Environment([]string{"SHOP_TOKEN=secret", "SHOP_NAME=tea"})
		if len(env) != 1 || env["SHOP_NAME"] == "" {
			t.Errorf("got %v", env)
		}
	}
}
