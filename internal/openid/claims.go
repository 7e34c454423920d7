package openid

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// claims are what Andon reads from an ID token, apart from what the library checks.
type claims struct {
	AuthorizedParty   string     `json:"azp"`
	PreferredUsername string     `json:"preferred_username"`
	Nickname          string     `json:"nickname"`
	Name              string     `json:"name"`
	Groups            stringList `json:"groups"`
}

// stringList also accepts one string, which is how some providers write a list of one.
type stringList []string

func (l *stringList) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = make(stringList, 1)
	return json.Unmarshal(data, &(*l)[0])
}

// verify checks the ID token's signature, issuer, audience, expiry and nonce, and returns its subject and claims.
func (c Client) verify(
	ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, nonce string,
) (string, claims, error) {
	raw, _ := tokens.Extra("id_token").(string) // Verify refuses one that is missing.
	token, err := provider.Verifier(&oidc.Config{ClientID: c.ID}).Verify(ctx, raw)
	if err != nil {
		return "", claims{}, untrusted(err)
	}
	var found claims
	if err := token.Claims(&found); err != nil {
		return "", claims{}, untrusted(err)
	}
	switch {
	case token.Nonce != nonce:
		return "", claims{}, untrusted(errors.New("the ID token has the nonce of another sign-in"))
	case found.AuthorizedParty != "" && found.AuthorizedParty != c.ID:
		return "", claims{}, untrusted(errors.New("the ID token was issued to another client"))
	case token.Subject == "":
		return "", claims{}, untrusted(errors.New("the ID token has no subject"))
	}
	return token.Subject, found, nil
}

func (c *claims) addUserInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, subject string) error {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		// The library's error quotes the response, which may repeat the access token.
		return unreachable(errors.New("the request for the person's groups (userinfo) failed"))
	}
	if info.Subject != subject {
		return untrusted(errors.New("the user info has another subject than the ID token"))
	}
	if err := info.Claims(c); err != nil {
		return untrusted(err)
	}
	return nil
}
